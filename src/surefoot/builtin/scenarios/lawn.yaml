# The camera sees the top of the grass. The feet find the ground 50 mm lower.
version: 1
robot: porter
speed: 1.0
course:
  - {length: 1.5, ground: PAVED}
  - {length: 2.5, ground: TURF, truth: {canopy: 0.05}}
