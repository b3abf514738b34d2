# A half-full jug. It is weighed without a tilt, and carried at a cadence clear of its slosh.
version: 1
robot: porter
speed: 1.0
course:
  - {length: 4.0, ground: PAVED, condition: DRY}
payload:
  truth: {mass: 0.6, size: [0.26, 0.26, 0.26], liquid: {fill: 0.5, shape: cylinder}}
  manifest: {mass: 7.5, tags: [liquid]}
