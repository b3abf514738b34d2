# The Mars humanoid crosses an empty indoor floor.
version: 1
robot: greeter
speed: 0.55
course:
  - {length: 3.0, ground: PAVED, condition: DRY, indoor: true}
