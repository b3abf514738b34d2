# A few seconds in which a seated visitor is greeted, with a pillar in the LiDAR's near field.
robot: greeter
speed: 0.5
time_limit: 4.0
course: [{length: 4.0, ground: PAVED, indoor: true}]
shift: {overlay: true}
scenery:
  lamps: [{at: [1.5, 0, 3.3]}]
  props: [{name: pillar, shape: cylinder, centre: [1.6, -1.3], size: [0.4, 0.4, 3.0]}]
people: [{start: [1.5, 0.55], eye_height: 1.2}]
