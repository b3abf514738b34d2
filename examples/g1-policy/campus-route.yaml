# About 62 m with two turns: paving, gravel, and paving again.
robot: g1.yaml
site: campus.yaml
admitted: campus/admitted.yaml
speed: 0.8
route: [[48, 20.5]]
truth:
  zones:
    road: {friction: {uniform: [0.7, 0.9]}}
    gravel: {stiffness: {log_uniform: [80000, 200000]}, friction: {uniform: [0.45, 0.6]}}
    front: {friction: {uniform: [0.7, 0.9]}}
