# About 65 m through a signed site: paving, gravel or sand, a ramp, and 2 m of ice in the shade.
# The site signs the shade as dry, and there is no way round it.
version: 1
robot: porter
speed: 1.0
draws:
  site: {one_of: [yard-gravel, yard-sand]}
site: {drawn: site}
route: [[50, 20.5]]
truth:
  zones:
    loose:
      stiffness: {drawn: site, cases: {yard-gravel: {log_uniform: [80000, 200000]}, yard-sand: {log_uniform: [10000, 45000]}}}
      friction: {uniform: [0.45, 0.6]}
    front/shade: {condition: FROZEN, friction: {uniform: [0.06, 0.12]}}
