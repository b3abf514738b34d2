# Fresh snow, which leaves a rim around each footprint for the foot to clear.
version: 1
robot: porter
speed: 1.0
course:
  - {length: 3.0, ground: SNOW, condition: FROZEN}
