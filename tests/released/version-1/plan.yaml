robot: robot.yaml
site: lab.yaml
steps: [slip-onset, walk, dummy]
grounds:
  - {ground: PAVED, condition: DRY, friction: [0.7, 0.9], indoor: true}
walks:
  - {ground: PAVED, conditions: [DRY], speed_mps: 0.8, braking_mps2: 0.8}
