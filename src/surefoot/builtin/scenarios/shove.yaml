# A push that a step can catch, then one that none can. The robot sees the fall coming and chooses how to land.
version: 1
robot: porter
speed: 0.6
course:
  - {length: 6.0, ground: PAVED, condition: DRY}
shoves:
  - {at_s: 2.5, impulse: 15, direction_deg: 0}
  - {at_s: 5.0, impulse: 130}
