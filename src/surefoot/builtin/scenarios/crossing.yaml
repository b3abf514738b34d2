# Weigh a mislabelled box, then carry it over paving and across sand.
version: 1
robot: porter
speed: 1.0
course:
  - {length: 3.0, ground: PAVED, condition: DRY}
  - {length: 3.0, ground: SAND, condition: DRY, truth: {stiffness: 15000, friction: 0.5}}
payload:
  truth: {mass: 10.0}
  manifest: {mass: 8.0, tags: []}
