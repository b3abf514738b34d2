# What porter needs to carry a box over the depot's dry floor, made in the simulator.
robot: porter
site: depot.yaml
steps: [slip-onset, walk, fall, dummy, reference-mass, grasp-slip, slosh, shift, ballast-walk, loaded-fall, loaded-dummy]
grounds:
  - {ground: PAVED, condition: DRY, friction: [0.65, 0.85], indoor: true}
loads: {heaviest_kg: 13, longest_m: 1.0}
walks:
  - {ground: PAVED, conditions: [DRY], speed_mps: 1.0, braking_mps2: 1.0}
  - {ground: PAVED, conditions: [DRY], payload_class: RIGID, speed_mps: 0.8, braking_mps2: 0.8}
