robot: porter
speed: 1.0
course:
  - {length: 4.0, ground: PAVED, condition: DRY, drop_allowed: true}
heat: {air_c: 30, drives_c: 50}
payload:
  truth:
    mass: 3.0
    size: [0.35, 0.30, 0.25]
    com: [0.03, 0.0, -0.05]
    friction: 0.8
    ballast: {mass: 2.0, travel: 0.08, friction: 0.05, loose_after: 1.5}
  manifest: {mass: 4.0, tags: [fragile]}
policy:
  carry:
    grasp: {persists_s: 0.5}
