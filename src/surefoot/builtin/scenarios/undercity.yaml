# The Mars humanoid ends a shift: it patrols a figure of eight past a low crate and a pillar in the dark, turns to a
# voice, greets a visitor, loses its camera for a while, and docks once its charge is low.
version: 1
robot: greeter
speed: 0.55
time_limit: 420
course:
  - {length: 12.0, ground: PAVED, condition: DRY, indoor: true}
dock: {position_m: [6.0, 6.9], heading_deg: 90}
shift:
  patrol: {centre: [6.0, 0.0], length: 9.0, width: 4.5}
  charge: 0.2805
  voices: [{person: 0, at_s: 30, duration_s: 22}]
  outages: [{from_s: 150, until_s: 162}]
scenery:
  hall: {corners: [[-4, -8], [16, 8]]}
  lamps:
    - {at: [0.5, 0.0, 3.3]}
    - {at: [3.5, 2.5, 3.3]}
    - {at: [3.5, -2.5, 3.3]}
    - {at: [6.0, 5.5, 3.3]}
  props:
    - name: crate
      centre: [{uniform: [3.2, 4.2]}, {uniform: [1.6, 2.4]}]
      size: [0.5, 0.5, 0.45]
      colour: [0.05, 0.06, 0.08]
    - name: pillar
      shape: cylinder
      centre: [{uniform: [10.0, 10.8]}, {uniform: [-1.8, -0.6]}]
      size: [0.5, 0.5, 4.5]
      colour: [0.4, 0.4, 0.4]
    - {name: door, centre: [-4.0, 0.0], size: [0.06, 2.4, 2.6], colour: [0.03, 0.03, 0.04]}
    - {name: door, centre: [1.5, 8.0], size: [2.4, 0.06, 2.6], colour: [0.03, 0.03, 0.04]}
    - {name: door, centre: [3.0, -8.0], size: [2.4, 0.06, 2.6], colour: [0.03, 0.03, 0.04]}
people:
  - start: [3.0, -7.0]
    speed: 1.0
    eye_height: 1.25
    after_s: {uniform: [52, 70]}
    scatter: 0.4
    route:
      - {meet: 1.6, wait: 7}
      - {to: [3.0, -7.0]}
      - {to: [3.0, -9.5]}
  - start: [1.5, 9.5]
    after_s: {uniform: [90, 200]}
    scatter: 0.5
    route:
      - {to: [1.5, 6.5]}
      - {to: [13.0, 4.0]}
      - {to: [14.5, -6.5]}
