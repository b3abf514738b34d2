# A cold box sweats, and slides in the hands. The robot grips harder, slows, and sets it down: STOPPED.
version: 1
robot: porter
speed: 1.0
course:
  - {length: 5.0, ground: PAVED, condition: DRY}
payload:
  truth: {mass: 7.0, slick: {after: 1.0, friction: 0.28}}
  manifest: {mass: 7.0}
