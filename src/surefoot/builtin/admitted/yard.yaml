# What porter may do in the yard. No trial stands behind any value here: each is assumed, and holds only
# for the simulated robot. A ground, condition, stiffness or load with no record is not admitted.
version: 1
robot: porter
sensor_suite: "7f6a3ce0f0f8"
end_effector: "66da23c86a77"
sole_material: rubber
controller: reference@e29e9a881332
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
  - {origin: assumed, ground: SOIL, condition: DRY, mu_p05: 0.50}
  - {origin: assumed, ground: SOIL, condition: WET, mu_p05: 0.35}
  - {origin: assumed, ground: SNOW, condition: FROZEN, mu_p05: 0.25}
walks:
  - {origin: assumed, ground: PAVED, conditions: [DRY, WET], speed_mps: 1.0, braking_mps2: 1.0, slope_deg: 3}
  - {origin: assumed, ground: PAVED, conditions: [DRY, WET], speed_mps: 0.6, braking_mps2: 0.7, slope_deg: 10}
  - {origin: assumed, ground: PAVED, conditions: [DRY], speed_mps: 0.35, braking_mps2: 0.5, step_m: 0.13}
  - {origin: assumed, ground: PAVED, conditions: [FROZEN_POSSIBLE, FROZEN], speed_mps: 0.15, braking_mps2: 0.2}
  - {origin: assumed, ground: GRAVEL, conditions: [DRY, WET], min_stiffness_n_per_m: 20000, speed_mps: 0.7, braking_mps2: 0.8}
  - {origin: assumed, ground: TURF, conditions: [DRY, WET, FROZEN_POSSIBLE, FROZEN], min_stiffness_n_per_m: 8000, speed_mps: 0.5, braking_mps2: 0.6}
  - {origin: assumed, ground: SAND, conditions: [DRY, WET], min_stiffness_n_per_m: 6000, speed_mps: 0.4, braking_mps2: 0.5}
  - {origin: assumed, ground: SOIL, conditions: [DRY, WET], min_stiffness_n_per_m: 8000, speed_mps: 0.3, braking_mps2: 0.4}
  - {origin: assumed, ground: SNOW, conditions: [FROZEN], min_stiffness_n_per_m: 8000, speed_mps: 0.3, braking_mps2: 0.4}
  - {origin: assumed, ground: PAVED, conditions: [DRY, WET], payload_class: RIGID, mass_band_kg: [0, 13], offset_band_m: [0, 0.6], speed_mps: 0.8, braking_mps2: 0.8}
  - {origin: assumed, ground: SAND, conditions: [DRY], min_stiffness_n_per_m: 6000, payload_class: RIGID, mass_band_kg: [0, 13], offset_band_m: [0, 0.6], speed_mps: 0.35, braking_mps2: 0.4}
  - {origin: assumed, ground: PAVED, conditions: [DRY], payload_class: LIQUID, mass_band_kg: [0, 13], offset_band_m: [0, 0.6], speed_mps: 0.5, braking_mps2: 0.5}
  - {origin: assumed, ground: PAVED, conditions: [DRY], payload_class: LOOSE, mass_band_kg: [0, 13], offset_band_m: [0, 0.6], speed_mps: 0.5, braking_mps2: 0.5}
  - {origin: assumed, ground: PAVED, conditions: [DRY], payload_class: FRAGILE, mass_band_kg: [0, 13], offset_band_m: [0, 0.6], speed_mps: 0.5, braking_mps2: 0.5}
drops:
  - {origin: assumed, payload_class: RIGID, mass_band_kg: [0, 12], height_m: 1.4, restitution: 0.35, sliding_friction: 0.4}
checks:
  - {origin: assumed, kind: plate, ground: PAVED}
  - {origin: assumed, kind: plate, ground: GRAVEL}
  - {origin: assumed, kind: plate, ground: TURF}
  - {origin: assumed, kind: plate, ground: SAND}
  - {origin: assumed, kind: plate, ground: SOIL}
  - {origin: assumed, kind: plate, ground: SNOW}
  - {origin: assumed, kind: induced-slip}
  - {origin: assumed, kind: frost}
  - {origin: assumed, kind: grasp-slip}
  - {origin: assumed, kind: slosh}
  - {origin: assumed, kind: shift}
  - {origin: assumed, kind: depth, sky: SUN}
  - {origin: assumed, kind: depth, sky: RAIN}
  - {origin: assumed, kind: depth, sky: FOG}
  - {origin: assumed, kind: dummy, condition: DRY}
  - {origin: assumed, kind: dummy, condition: WET}
  - {origin: assumed, kind: dummy, condition: FROZEN}
  - {origin: assumed, kind: fall, ground: PAVED, condition: DRY, step_m: 0.2}
  - {origin: assumed, kind: fall, ground: PAVED, condition: WET, step_m: 0.2}
  - {origin: assumed, kind: fall, ground: PAVED, condition: FROZEN_POSSIBLE, step_m: 0.2}
  - {origin: assumed, kind: fall, ground: PAVED, condition: FROZEN, step_m: 0.2}
  - {origin: assumed, kind: fall, ground: GRAVEL, condition: DRY, step_m: 0.2}
  - {origin: assumed, kind: fall, ground: GRAVEL, condition: WET, step_m: 0.2}
  - {origin: assumed, kind: fall, ground: TURF, condition: DRY, step_m: 0.2}
  - {origin: assumed, kind: fall, ground: TURF, condition: WET, step_m: 0.2}
  - {origin: assumed, kind: fall, ground: TURF, condition: FROZEN_POSSIBLE, step_m: 0.2}
  - {origin: assumed, kind: fall, ground: TURF, condition: FROZEN, step_m: 0.2}
  - {origin: assumed, kind: fall, ground: SAND, condition: DRY, step_m: 0.2}
  - {origin: assumed, kind: fall, ground: SAND, condition: WET, step_m: 0.2}
  - {origin: assumed, kind: fall, ground: SOIL, condition: DRY, step_m: 0.2}
  - {origin: assumed, kind: fall, ground: SOIL, condition: WET, step_m: 0.2}
  - {origin: assumed, kind: fall, ground: SNOW, condition: FROZEN, step_m: 0.2}
  - {origin: assumed, kind: reference-mass, mass_kg: 16}
  - {origin: assumed, kind: loaded-fall, mass_kg: 16}
  - {origin: assumed, kind: loaded-dummy, mass_kg: 16}
  - {origin: assumed, kind: loaded-fall, released: true, mass_kg: 16}
