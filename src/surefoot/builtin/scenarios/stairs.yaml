# Up three stairs, along a landing, and down a curb and two stairs.
version: 1
robot: porter
speed: 1.0
course:
  - {length: 1.2, ground: PAVED}
  - {length: 1.14, ground: PAVED, steps: {rise: 0.12, count: 3}}
  - {length: 0.6, ground: PAVED}
  - {length: 1.0, ground: PAVED, steps: {rise: -0.12}}
  - {length: 0.76, ground: PAVED, steps: {rise: -0.12, count: 2}}
  - {length: 0.6, ground: PAVED}
