# What porter is tried at in the yard. `make evidence` runs it, and writes the tables in yard/ and the
# admitted set. Each range of friction is assumed: it is the truth of the simulated samples.
version: 1
robot: porter
site: yard
# On wet ground, and with a loose load, another bound holds some walks under their speed.
or_slower: true
grounds:
  - {ground: PAVED, condition: DRY, friction: [0.65, 0.85]}
  - {ground: PAVED, condition: WET, friction: [0.40, 0.60]}
  - {ground: PAVED, condition: FROZEN_POSSIBLE, friction: [0.06, 0.08]}
  - {ground: PAVED, condition: FROZEN, friction: [0.06, 0.08]}
  - {ground: GRAVEL, condition: DRY, friction: [0.45, 0.60]}
  - {ground: GRAVEL, condition: WET, friction: [0.35, 0.45]}
  - {ground: GRAVEL, condition: FROZEN_POSSIBLE, friction: [0.20, 0.30]}
  - {ground: TURF, condition: DRY, friction: [0.45, 0.65]}
  - {ground: TURF, condition: WET, friction: [0.35, 0.50]}
  - {ground: TURF, condition: FROZEN_POSSIBLE, friction: [0.20, 0.30]}
  - {ground: TURF, condition: FROZEN, friction: [0.20, 0.30]}
  - {ground: SAND, condition: DRY, friction: [0.40, 0.60]}
  - {ground: SAND, condition: WET, friction: [0.35, 0.50]}
  - {ground: SAND, condition: FROZEN_POSSIBLE, friction: [0.25, 0.35]}
  - {ground: SOIL, condition: DRY, friction: [0.50, 0.70]}
  - {ground: SOIL, condition: WET, friction: [0.35, 0.50]}
  - {ground: SOIL, condition: FROZEN_POSSIBLE, friction: [0.20, 0.30]}
  - {ground: SNOW, condition: FROZEN, friction: [0.25, 0.35]}
  - {ground: GRAVEL, condition: FROZEN, friction: [0.20, 0.30]}
loads: {heaviest_kg: 13, longest_m: 1.0, drop_kg: 12.5}
walks:
  - {ground: PAVED, conditions: [DRY, WET], speed_mps: 1.0, braking_mps2: 1.0, slope_deg: 3}
  - {ground: PAVED, conditions: [DRY, WET], speed_mps: 0.6, braking_mps2: 0.7, slope_deg: 10}
  - {ground: PAVED, conditions: [DRY], speed_mps: 0.35, braking_mps2: 0.5, step_m: 0.13}
  - {ground: PAVED, conditions: [FROZEN_POSSIBLE, FROZEN], speed_mps: 0.09, up_to_mps: 0.15, braking_mps2: 0.2}
  - {ground: GRAVEL, conditions: [DRY, WET], softest_n_per_m: 20000, speed_mps: 0.7, up_to_mps: 1.0, braking_mps2: 0.8}
  - {ground: TURF, conditions: [DRY, WET], softest_n_per_m: 20000, speed_mps: 0.5, up_to_mps: 1.0, braking_mps2: 0.6}
  - {ground: TURF, conditions: [FROZEN], softest_n_per_m: 50000, speed_mps: 0.4, up_to_mps: 0.6, braking_mps2: 0.5}
  - {ground: SAND, conditions: [DRY, WET], softest_n_per_m: 7000, speed_mps: 0.4, up_to_mps: 1.0, braking_mps2: 0.5}
  - {ground: SOIL, conditions: [DRY], softest_n_per_m: 8000, speed_mps: 0.3, up_to_mps: 1.0, braking_mps2: 0.4}
  - {ground: SOIL, conditions: [WET], softest_n_per_m: 8000, speed_mps: 0.3, up_to_mps: 0.7, braking_mps2: 0.4}
  - {ground: SNOW, conditions: [FROZEN], softest_n_per_m: 8000, speed_mps: 0.3, braking_mps2: 0.4}
  - {ground: PAVED, conditions: [DRY, WET], payload_class: RIGID, speed_mps: 0.8, up_to_mps: 1.0, braking_mps2: 0.8}
  - {ground: SAND, conditions: [DRY, WET], softest_n_per_m: 8000, payload_class: RIGID, speed_mps: 0.35, up_to_mps: 0.9, braking_mps2: 0.4}
  - {ground: PAVED, conditions: [DRY, WET], payload_class: LIQUID, speed_mps: 0.5, up_to_mps: 1.0, braking_mps2: 0.5}
  # A longer container sloshes too slowly for the gait on turf, and fails this trial.
  - {ground: TURF, conditions: [DRY], softest_n_per_m: 20000, payload_class: LIQUID, longest_m: 0.26, speed_mps: 0.35, braking_mps2: 0.4}
  - {ground: PAVED, conditions: [DRY, WET], payload_class: LOOSE, speed_mps: 0.5, up_to_mps: 0.8, braking_mps2: 0.5}
  - {ground: PAVED, conditions: [DRY], payload_class: FRAGILE, speed_mps: 0.5, braking_mps2: 0.5}
  - {ground: PAVED, conditions: [DRY], payload_class: RIGID, speed_mps: 0.25, braking_mps2: 0.4, step_m: 0.13}
  # A forecast of frost tightens every zone to these, though the ground may be thawed and soft.
  - {ground: SAND, conditions: [FROZEN_POSSIBLE], softest_n_per_m: 7000, speed_mps: 0.35, up_to_mps: 0.7, braking_mps2: 0.4}
  - {ground: GRAVEL, conditions: [FROZEN_POSSIBLE], softest_n_per_m: 20000, speed_mps: 0.35, up_to_mps: 0.55, braking_mps2: 0.45}
  - {ground: SOIL, conditions: [FROZEN_POSSIBLE], softest_n_per_m: 8000, speed_mps: 0.3, braking_mps2: 0.4}
  # A longer box fails these trials.
  - {ground: SAND, conditions: [FROZEN_POSSIBLE], softest_n_per_m: 8000, payload_class: RIGID, longest_m: 0.4, speed_mps: 0.2, up_to_mps: 0.55, braking_mps2: 0.25}
  - {ground: PAVED, conditions: [FROZEN_POSSIBLE, FROZEN], payload_class: RIGID, longest_m: 0.4, speed_mps: 0.09, braking_mps2: 0.2}
  - {ground: PAVED, conditions: [FROZEN_POSSIBLE, FROZEN], payload_class: LIQUID, longest_m: 0.26, speed_mps: 0.09, braking_mps2: 0.2}
  - {ground: PAVED, conditions: [FROZEN_POSSIBLE, FROZEN], payload_class: LOOSE, longest_m: 0.4, speed_mps: 0.09, braking_mps2: 0.2}
  - {ground: SAND, conditions: [DRY, WET], softest_n_per_m: 8000, payload_class: LOOSE, longest_m: 0.4, speed_mps: 0.3, braking_mps2: 0.35}
  - {ground: SAND, conditions: [FROZEN_POSSIBLE], softest_n_per_m: 8000, payload_class: LOOSE, longest_m: 0.4, speed_mps: 0.2, up_to_mps: 0.45, braking_mps2: 0.25}
  - {ground: TURF, conditions: [FROZEN_POSSIBLE], softest_n_per_m: 20000, speed_mps: 0.35, up_to_mps: 0.6, braking_mps2: 0.44}
  # A camera's label of gravel may fall on ice.
  - {ground: GRAVEL, conditions: [FROZEN], softest_n_per_m: 20000, speed_mps: 0.35, braking_mps2: 0.45}
