# Someone comes down the path, stops to look, and crosses in front of the robot.
version: 1
robot: porter
speed: 1.0
course:
  - {length: 6.0, ground: PAVED, condition: DRY}
people:
  - start: [9.0, 1.5]
    speed: 1.5
    after_s: 1.0
    scatter: 0.3
    route:
      - {to: [5.0, 1.0], wait: 1.0}
      - {to: [3.5, -7.0]}
