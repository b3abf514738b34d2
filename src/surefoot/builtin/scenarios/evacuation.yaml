# An alarm sends the Mars humanoid to an exit. Running is refused while someone is near, armed once they have gone,
# and dropped when someone else comes within the separation radius.
version: 1
robot: greeter
site: escape-route
speed: 0.7
time_limit: 120
course:
  - {length: 12.0, ground: PAVED, condition: DRY, indoor: true}
shift:
  evacuation: {exit: [11.0, 0.0], alarm_at_s: 0, arm_at_s: [2, 7, 24]}
scenery:
  hall: {corners: [[-10, -12], [22, 12]]}
  lamps: [{at: [1, 0, 4]}, {at: [6, 0, 4]}, {at: [11, 0, 4]}, {at: [16, 0, 4]}]
people:
  - {start: [1.0, 7.0], after_s: 2, speed: 1.4, route: [{to: [-7.0, 11.0]}]}
  - {start: [9.0, -11.0], after_s: 12, route: [{to: [6.0, -7.0]}, {to: [-3.0, -11.0]}]}
