# The classifier takes loose sand for packed gravel. The feet do not.
version: 1
robot: porter
speed: 1.0
course:
  - {length: 1.5, ground: PAVED}
  - {length: 2.5, ground: SAND, label: GRAVEL, truth: {stiffness: 20000}}
