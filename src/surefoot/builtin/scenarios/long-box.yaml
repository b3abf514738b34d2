# A plank held near one end. Its centre of mass is 200 mm beyond the palms, and it twists in them.
version: 1
robot: porter
speed: 1.0
course:
  - {length: 3.0, ground: PAVED, condition: DRY}
payload:
  truth: {mass: 3.0, size: [0.7, 0.32, 0.12]}
  manifest: {mass: 3.0, size: [0.7, 0.32, 0.12]}
