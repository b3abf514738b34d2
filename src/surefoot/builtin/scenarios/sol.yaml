# The Mars humanoid's whole day: it leaves its dock, patrols, greets a visitor and hands over a leaflet, charges just
# in time, works a second shift and docks again. Each second of patrol stands for four minutes.
version: 1
robot: greeter
speed: 0.55
time_limit: 600
course:
  - {length: 12.0, ground: PAVED, condition: DRY, indoor: true}
dock: {position_m: [6.0, 6.9], heading_deg: 90}
shift:
  patrol: {centre: [6.0, 0.0], length: 9.0, width: 4.5}
  starts_docked: true
  shifts: 2
  shift_h: 4
  next_shift_in_h: 12.33
  time_compression: 240
  gift_kg: 0.2
  outages: [{from_s: 200, until_s: 215}]
scenery:
  hall: {corners: [[-4, -8], [16, 8]]}
  lamps:
    - {at: [0.5, 0.0, 3.3]}
    - {at: [3.5, 2.5, 3.3]}
    - {at: [3.5, -2.5, 3.3]}
    - {at: [8.5, 1.5, 3.3]}
    - {at: [6.0, 5.5, 3.3]}
  props:
    - name: crate
      centre: [{uniform: [3.2, 4.2]}, {uniform: [1.6, 2.4]}]
      size: [0.5, 0.5, 0.45]
      colour: [0.05, 0.06, 0.08]
people:
  - start: [3.0, -7.0]
    speed: 1.0
    after_s: {uniform: [30, 45]}
    scatter: 0.4
    route:
      - {meet: 1.6, wait: 6}
      - {meet: 0.65, wait: 12}
      - {meet: 2.0}
      - {to: [3.0, -7.0]}
      - {to: [3.0, -9.5]}
