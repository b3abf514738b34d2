# The robot is sent sprawling with a rigid box, where dropping is allowed and nobody is near: FELL.
# It lets go if release is still admitted when the fall is seen, and otherwise keeps the box.
version: 1
robot: porter
speed: 1.0
course:
  - {length: 12.0, ground: PAVED, condition: DRY, drop_allowed: true}
payload:
  truth: {mass: 6.0}
  manifest: {mass: 6.0}
shoves:
  - {at_s: 10.62, impulse: 160, duration_s: 0.12, direction_deg: 0, height: 0.1}
