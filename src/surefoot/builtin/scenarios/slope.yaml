# Up a ramp of 8°, and down again.
version: 1
robot: porter
speed: 1.0
course:
  - {length: 1.0, ground: PAVED}
  - {length: 1.5, ground: PAVED, slope_deg: 8}
  - {length: 0.8, ground: PAVED}
  - {length: 1.5, ground: PAVED, slope_deg: -8}
  - {length: 0.7, ground: PAVED}
