# Every stage of the guard has work: a load, soft ground, glare on the depth camera, and two people.
version: 1
robot: porter
speed: 1.0
weather: {sun: 0.3}
course:
  - {length: 4.0, ground: SAND, condition: DRY, drop_allowed: true, truth: {stiffness: 20000, friction: 0.5}}
payload:
  truth: {mass: 10.0}
  manifest: {mass: 8.0, tags: []}
people:
  - start: [9.0, 3.5]
    speed: 1.0
    after_s: 9.0
    route:
      - {to: [4.0, 3.0], wait: 1.0}
      - {to: [-3.0, 3.5]}
  - start: [3.0, -4.5]
