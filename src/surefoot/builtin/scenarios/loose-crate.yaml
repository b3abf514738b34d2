# A crate that weighs as rigid, until a weight in it works loose and slides. The robot stops and weighs again.
version: 1
robot: porter
speed: 1.0
course:
  - {length: 4.0, ground: PAVED, condition: DRY}
payload:
  truth: {mass: 4.0, ballast: {mass: 4.0, travel: 0.1, friction: 0.05, loose_after: 1.2}}
  manifest: {mass: 8.0}
