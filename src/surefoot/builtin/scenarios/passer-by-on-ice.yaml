# The encounter of passer-by, on ice: the same envelope, and a lower speed.
version: 1
robot: porter
speed: 1.0
course:
  - {length: 2.0, ground: PAVED, condition: FROZEN}
people:
  - start: [7.0, 1.5]
    speed: 1.5
    after_s: 3.0
    scatter: 0.3
    route:
      - {to: [2.2, 1.0], wait: 1.0}
      - {to: [0.7, -7.0]}
