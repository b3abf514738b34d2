# What `surefoot trials plan` asks for on the campus, made in the simulator.
robot: g1.yaml
site: campus.yaml
steps: [plate, slip-onset, induced-slip, walk]
or_slower: true
grounds:
  - {ground: PAVED, condition: DRY, friction: [0.7, 0.9]}
  - {ground: GRAVEL, condition: DRY, friction: [0.45, 0.6]}
walks:
  - {ground: PAVED, conditions: [DRY], speed_mps: 0.8, braking_mps2: 0.8}
  - {ground: GRAVEL, conditions: [DRY], softest_n_per_m: 60000, speed_mps: 0.8, braking_mps2: 0.8}
