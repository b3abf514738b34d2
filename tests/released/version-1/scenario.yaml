version: 1
robot: porter
speed: 0.5
time_limit: 0.6
course:
  - {length: 3.0, ground: PAVED, condition: DRY}
payload:
  truth: {mass: 5.0}
  manifest: {mass: 4.0, tags: [fragile]}
people:
  - {start: [4.0, 1.0]}
