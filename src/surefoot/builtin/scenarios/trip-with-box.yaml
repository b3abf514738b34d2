# The robot is sent sprawling with a rigid box, where dropping is allowed and nobody is near. It lets go: FELL.
version: 1
robot: porter
speed: 1.0
course:
  - {length: 8.0, ground: PAVED, condition: DRY, drop_allowed: true}
payload:
  truth: {mass: 6.0}
  manifest: {mass: 6.0}
shoves:
  - {at_s: 10.5, impulse: 140, direction_deg: 0, height: 0.1}
