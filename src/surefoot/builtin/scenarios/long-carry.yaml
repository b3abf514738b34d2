# A heavy box, late in a hot shift. The carry outlasts the shoulders, so the robot sets the box down to rest.
version: 1
robot: porter
speed: 1.0
course:
  - {length: 9.0, ground: PAVED, condition: DRY}
heat: {air_c: 30, drives_c: 70}
payload:
  truth: {mass: 12.0}
  manifest: {mass: 12.0}
