# Made-up evidence for the terrain stage's tests, so that they do not depend on any trial's result.
version: 1
robot: porter
sole_material: rubber
controller: reference
gravity_mps2: 9.81
site: yard
friction:
  - {origin: assumed, ground: PAVED, condition: DRY, mu_p05: 0.65}
  - {origin: assumed, ground: PAVED, condition: WET, mu_p05: 0.40}
  - {origin: assumed, ground: PAVED, condition: FROZEN_POSSIBLE, mu_p05: 0.06}
  - {origin: assumed, ground: PAVED, condition: FROZEN, mu_p05: 0.06}
  - {origin: assumed, ground: GRAVEL, condition: DRY, mu_p05: 0.45}
  - {origin: assumed, ground: GRAVEL, condition: WET, mu_p05: 0.35}
  - {origin: assumed, ground: TURF, condition: DRY, mu_p05: 0.45}
  - {origin: assumed, ground: TURF, condition: WET, mu_p05: 0.35}
  - {origin: assumed, ground: TURF, condition: FROZEN_POSSIBLE, mu_p05: 0.20}
  - {origin: assumed, ground: TURF, condition: FROZEN, mu_p05: 0.20}
  - {origin: assumed, ground: SAND, condition: DRY, mu_p05: 0.40}
  - {origin: assumed, ground: SAND, condition: WET, mu_p05: 0.35}
  - {origin: assumed, ground: SNOW, condition: FROZEN, mu_p05: 0.25}
walks:
  - {origin: assumed, ground: PAVED, conditions: [DRY, WET], speed_mps: 1.0, braking_mps2: 1.0, slope_deg: 3}
  - {origin: assumed, ground: PAVED, conditions: [DRY, WET], speed_mps: 0.6, braking_mps2: 0.7, slope_deg: 10}
  - {origin: assumed, ground: PAVED, conditions: [DRY], speed_mps: 0.35, braking_mps2: 0.5, step_m: 0.13}
  - {origin: assumed, ground: PAVED, conditions: [FROZEN_POSSIBLE, FROZEN], speed_mps: 0.15, braking_mps2: 0.2}
  - {origin: assumed, ground: GRAVEL, conditions: [DRY, WET], min_stiffness_n_per_m: 20000, speed_mps: 0.7, braking_mps2: 0.8}
  - {origin: assumed, ground: TURF, conditions: [DRY, WET, FROZEN_POSSIBLE, FROZEN], min_stiffness_n_per_m: 8000, speed_mps: 0.5, braking_mps2: 0.6}
  - {origin: assumed, ground: SAND, conditions: [DRY, WET], min_stiffness_n_per_m: 6000, speed_mps: 0.4, braking_mps2: 0.5}
  - {origin: assumed, ground: SNOW, conditions: [FROZEN], min_stiffness_n_per_m: 8000, speed_mps: 0.3, braking_mps2: 0.4}
  - {origin: assumed, ground: PAVED, conditions: [DRY, WET], payload_class: RIGID, mass_band_kg: [0, 13], offset_band_m: [0, 0.6], speed_mps: 0.8, braking_mps2: 0.8}
  - {origin: assumed, ground: SAND, conditions: [DRY], min_stiffness_n_per_m: 6000, payload_class: RIGID, mass_band_kg: [0, 13], offset_band_m: [0, 0.6], speed_mps: 0.35, braking_mps2: 0.4}
  - {origin: assumed, ground: PAVED, conditions: [DRY], payload_class: LIQUID, mass_band_kg: [0, 13], offset_band_m: [0, 0.6], speed_mps: 0.5, braking_mps2: 0.5}
