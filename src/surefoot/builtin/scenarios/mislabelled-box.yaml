# The label says 4 kg and the box weighs 11. The robot carries what it has weighed, and files the difference.
version: 1
robot: porter
speed: 1.0
course:
  - {length: 3.0, ground: PAVED, condition: DRY}
payload:
  truth: {mass: 11.0}
  manifest: {mass: 4.0}
