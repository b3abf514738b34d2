# Wet soil that goes on sinking under a foot, and holds it at lift-off.
version: 1
robot: porter
speed: 1.0
course:
  - {length: 1.5, ground: PAVED}
  - {length: 2.0, ground: SOIL, condition: WET, truth: {stiffness: 25000, creep: 0.025, suction: 80}}
