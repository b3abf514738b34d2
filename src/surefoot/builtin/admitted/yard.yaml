# What simulated trials of porter at yard gave. It admits only a simulated robot.
# Each record names the hash of its table. To change one, run `surefoot trials simulate` again.
version: 1
robot: "porter"
sensor_suite: "7f6a3ce0f0f8"
sole_material: "rubber"
end_effector: "66da23c86a77"
controller: "reference@8c27a24c87f3"
gravity_mps2: 9.81
site: "yard"
friction:
  - {origin: "simulated", trials: 59, note: "μ 0.65", logs: ["9d530304c91c296187186097f64c71d92cb75c2fae59bcbcbe96159e3d58ad6b"], ground: "PAVED", condition: "DRY", mu_p05: 0.65}
  - {origin: "simulated", trials: 59, note: "μ 0.4", logs: ["9d530304c91c296187186097f64c71d92cb75c2fae59bcbcbe96159e3d58ad6b"], ground: "PAVED", condition: "WET", mu_p05: 0.4}
  - {origin: "simulated", trials: 59, note: "μ 0.06", logs: ["9d530304c91c296187186097f64c71d92cb75c2fae59bcbcbe96159e3d58ad6b"], ground: "PAVED", condition: "FROZEN_POSSIBLE", mu_p05: 0.06}
  - {origin: "simulated", trials: 59, note: "μ 0.06", logs: ["9d530304c91c296187186097f64c71d92cb75c2fae59bcbcbe96159e3d58ad6b"], ground: "PAVED", condition: "FROZEN", mu_p05: 0.06}
  - {origin: "simulated", trials: 59, note: "μ 0.42", logs: ["9d530304c91c296187186097f64c71d92cb75c2fae59bcbcbe96159e3d58ad6b"], ground: "GRAVEL", condition: "DRY", mu_p05: 0.42}
  - {origin: "simulated", trials: 59, note: "μ 0.35", logs: ["9d530304c91c296187186097f64c71d92cb75c2fae59bcbcbe96159e3d58ad6b"], ground: "GRAVEL", condition: "WET", mu_p05: 0.35}
  - {origin: "simulated", trials: 59, note: "μ 0.41", logs: ["9d530304c91c296187186097f64c71d92cb75c2fae59bcbcbe96159e3d58ad6b"], ground: "TURF", condition: "DRY", mu_p05: 0.41}
  - {origin: "simulated", trials: 59, note: "μ 0.35", logs: ["9d530304c91c296187186097f64c71d92cb75c2fae59bcbcbe96159e3d58ad6b"], ground: "TURF", condition: "WET", mu_p05: 0.35}
  - {origin: "simulated", trials: 59, note: "μ 0.2", logs: ["9d530304c91c296187186097f64c71d92cb75c2fae59bcbcbe96159e3d58ad6b"], ground: "TURF", condition: "FROZEN_POSSIBLE", mu_p05: 0.2}
  - {origin: "simulated", trials: 59, note: "μ 0.2", logs: ["9d530304c91c296187186097f64c71d92cb75c2fae59bcbcbe96159e3d58ad6b"], ground: "TURF", condition: "FROZEN", mu_p05: 0.2}
  - {origin: "simulated", trials: 59, note: "μ 0.4", logs: ["9d530304c91c296187186097f64c71d92cb75c2fae59bcbcbe96159e3d58ad6b"], ground: "SAND", condition: "DRY", mu_p05: 0.4}
  - {origin: "simulated", trials: 59, note: "μ 0.35", logs: ["9d530304c91c296187186097f64c71d92cb75c2fae59bcbcbe96159e3d58ad6b"], ground: "SAND", condition: "WET", mu_p05: 0.35}
  - {origin: "simulated", trials: 59, note: "μ 0.46", logs: ["9d530304c91c296187186097f64c71d92cb75c2fae59bcbcbe96159e3d58ad6b"], ground: "SOIL", condition: "DRY", mu_p05: 0.46}
  - {origin: "simulated", trials: 59, note: "μ 0.35", logs: ["9d530304c91c296187186097f64c71d92cb75c2fae59bcbcbe96159e3d58ad6b"], ground: "SOIL", condition: "WET", mu_p05: 0.35}
  - {origin: "simulated", trials: 59, note: "μ 0.25", logs: ["9d530304c91c296187186097f64c71d92cb75c2fae59bcbcbe96159e3d58ad6b"], ground: "SNOW", condition: "FROZEN", mu_p05: 0.25}
walks:
  - {origin: "simulated", trials: 3, note: "brakes at 1 m/s², longest stop 0.64 m and 1.10 s", logs: ["512e65d1a1b983f8320e976f9857d6deb5cd625a01fe36f8976fb7e044082114"], ground: "PAVED", conditions: ["DRY"], speed_mps: 1.0, braking_mps2: 1.0, slope_deg: 3.0}
  - {origin: "simulated", trials: 3, note: "brakes at 1 m/s², longest stop 0.45 m and 0.92 s", logs: ["512e65d1a1b983f8320e976f9857d6deb5cd625a01fe36f8976fb7e044082114"], ground: "PAVED", conditions: ["WET"], speed_mps: 0.84, braking_mps2: 1.0, slope_deg: 3.0}
  - {origin: "simulated", trials: 3, note: "brakes at 0.7 m/s², longest stop 0.34 m and 0.90 s", logs: ["512e65d1a1b983f8320e976f9857d6deb5cd625a01fe36f8976fb7e044082114"], ground: "PAVED", conditions: ["DRY"], speed_mps: 0.6, braking_mps2: 0.7, slope_deg: 10.0}
  - {origin: "simulated", trials: 3, note: "brakes at 0.7 m/s², longest stop 0.10 m and 0.38 s", logs: ["512e65d1a1b983f8320e976f9857d6deb5cd625a01fe36f8976fb7e044082114"], ground: "PAVED", conditions: ["WET"], speed_mps: 0.4, braking_mps2: 0.7, slope_deg: 10.0}
  - {origin: "simulated", trials: 3, note: "brakes at 0.2 m/s², longest stop 0.04 m and 0.18 s", logs: ["512e65d1a1b983f8320e976f9857d6deb5cd625a01fe36f8976fb7e044082114"], ground: "PAVED", conditions: ["FROZEN_POSSIBLE"], speed_mps: 0.09, braking_mps2: 0.2}
  - {origin: "simulated", trials: 3, note: "brakes at 0.2 m/s², longest stop 0.03 m and 0.04 s", logs: ["512e65d1a1b983f8320e976f9857d6deb5cd625a01fe36f8976fb7e044082114"], ground: "PAVED", conditions: ["FROZEN"], speed_mps: 0.09, braking_mps2: 0.2}
  - {origin: "simulated", trials: 3, note: "brakes at 0.8 m/s², longest stop 0.47 m and 0.96 s", logs: ["512e65d1a1b983f8320e976f9857d6deb5cd625a01fe36f8976fb7e044082114"], ground: "GRAVEL", conditions: ["DRY"], min_stiffness_n_per_m: 20000.0, speed_mps: 0.7, braking_mps2: 0.8}
  - {origin: "simulated", trials: 3, note: "brakes at 0.8 m/s², longest stop 0.47 m and 0.90 s", logs: ["512e65d1a1b983f8320e976f9857d6deb5cd625a01fe36f8976fb7e044082114"], ground: "GRAVEL", conditions: ["WET"], min_stiffness_n_per_m: 20000.0, speed_mps: 0.7, braking_mps2: 0.8}
  - {origin: "simulated", trials: 3, note: "brakes at 0.6 m/s², longest stop 0.36 m and 0.86 s", logs: ["512e65d1a1b983f8320e976f9857d6deb5cd625a01fe36f8976fb7e044082114"], ground: "TURF", conditions: ["DRY"], min_stiffness_n_per_m: 20000.0, speed_mps: 0.5, braking_mps2: 0.6}
  - {origin: "simulated", trials: 3, note: "brakes at 0.6 m/s², longest stop 0.36 m and 0.88 s", logs: ["512e65d1a1b983f8320e976f9857d6deb5cd625a01fe36f8976fb7e044082114"], ground: "TURF", conditions: ["WET"], min_stiffness_n_per_m: 20000.0, speed_mps: 0.5, braking_mps2: 0.6}
  - {origin: "simulated", trials: 3, note: "brakes at 0.5 m/s², longest stop 0.24 m and 0.70 s", logs: ["512e65d1a1b983f8320e976f9857d6deb5cd625a01fe36f8976fb7e044082114"], ground: "TURF", conditions: ["FROZEN_POSSIBLE"], min_stiffness_n_per_m: 50000.0, speed_mps: 0.4, braking_mps2: 0.5}
  - {origin: "simulated", trials: 3, note: "brakes at 0.5 m/s², longest stop 0.27 m and 0.72 s", logs: ["512e65d1a1b983f8320e976f9857d6deb5cd625a01fe36f8976fb7e044082114"], ground: "TURF", conditions: ["FROZEN"], min_stiffness_n_per_m: 50000.0, speed_mps: 0.4, braking_mps2: 0.5}
  - {origin: "simulated", trials: 3, note: "brakes at 0.5 m/s², longest stop 0.26 m and 0.78 s", logs: ["512e65d1a1b983f8320e976f9857d6deb5cd625a01fe36f8976fb7e044082114"], ground: "SAND", conditions: ["DRY"], min_stiffness_n_per_m: 7000.0, speed_mps: 0.4, braking_mps2: 0.5}
  - {origin: "simulated", trials: 3, note: "brakes at 0.5 m/s², longest stop 0.29 m and 0.82 s", logs: ["512e65d1a1b983f8320e976f9857d6deb5cd625a01fe36f8976fb7e044082114"], ground: "SAND", conditions: ["WET"], min_stiffness_n_per_m: 7000.0, speed_mps: 0.4, braking_mps2: 0.5}
  - {origin: "simulated", trials: 3, note: "brakes at 0.39 m/s², longest stop 0.25 m and 0.82 s", logs: ["512e65d1a1b983f8320e976f9857d6deb5cd625a01fe36f8976fb7e044082114"], ground: "SOIL", conditions: ["DRY"], min_stiffness_n_per_m: 8000.0, speed_mps: 0.3, braking_mps2: 0.39}
  - {origin: "simulated", trials: 3, note: "brakes at 0.36 m/s², longest stop 0.23 m and 0.84 s", logs: ["512e65d1a1b983f8320e976f9857d6deb5cd625a01fe36f8976fb7e044082114"], ground: "SOIL", conditions: ["WET"], min_stiffness_n_per_m: 8000.0, speed_mps: 0.3, braking_mps2: 0.36}
  - {origin: "simulated", trials: 3, note: "brakes at 0.4 m/s², longest stop 0.23 m and 0.74 s", logs: ["512e65d1a1b983f8320e976f9857d6deb5cd625a01fe36f8976fb7e044082114"], ground: "SNOW", conditions: ["FROZEN"], min_stiffness_n_per_m: 8000.0, speed_mps: 0.3, braking_mps2: 0.4}
  - {origin: "simulated", trials: 3, note: "brakes at 0.5 m/s², longest stop 0.15 m and 0.56 s", logs: ["e3ee483e37a316de28dc310a6a0e598b74d8eea1fd04f4ef4ac8ced9b0e848f8"], ground: "PAVED", conditions: ["DRY"], speed_mps: 0.35, braking_mps2: 0.5, step_m: 0.13}
  - {origin: "simulated", trials: 3, note: "brakes at 0.8 m/s², longest stop 0.54 m and 1.08 s", logs: ["dbc90565257795c3ede5539084d9589a9d27ac57e254d54ac9b9e446833e937c"], ground: "PAVED", conditions: ["DRY"], payload_class: "RIGID", mass_band_kg: [0.0, 13.0], offset_band_m: [0.0, 0.61], speed_mps: 0.8, braking_mps2: 0.8}
  - {origin: "simulated", trials: 3, note: "brakes at 0.8 m/s², longest stop 0.51 m and 1.10 s", logs: ["dbc90565257795c3ede5539084d9589a9d27ac57e254d54ac9b9e446833e937c"], ground: "PAVED", conditions: ["WET"], payload_class: "RIGID", mass_band_kg: [0.0, 13.0], offset_band_m: [0.0, 0.61], speed_mps: 0.8, braking_mps2: 0.8}
  - {origin: "simulated", trials: 3, note: "brakes at 0.4 m/s², longest stop 0.32 m and 1.02 s", logs: ["dbc90565257795c3ede5539084d9589a9d27ac57e254d54ac9b9e446833e937c"], ground: "SAND", conditions: ["DRY"], min_stiffness_n_per_m: 8000.0, payload_class: "RIGID", mass_band_kg: [0.0, 13.0], offset_band_m: [0.0, 0.61], speed_mps: 0.35, braking_mps2: 0.4}
  - {origin: "simulated", trials: 3, note: "brakes at 0.5 m/s², longest stop 0.33 m and 1.02 s", logs: ["dbc90565257795c3ede5539084d9589a9d27ac57e254d54ac9b9e446833e937c"], ground: "PAVED", conditions: ["DRY"], payload_class: "LIQUID", mass_band_kg: [0.0, 13.0], offset_band_m: [0.0, 0.42], speed_mps: 0.5, braking_mps2: 0.5}
  - {origin: "simulated", trials: 3, note: "brakes at 0.39 m/s², longest stop 0.32 m and 0.92 s", logs: ["dbc90565257795c3ede5539084d9589a9d27ac57e254d54ac9b9e446833e937c"], ground: "TURF", conditions: ["DRY"], min_stiffness_n_per_m: 20000.0, payload_class: "LIQUID", mass_band_kg: [0.0, 13.0], offset_band_m: [0.0, 0.33], speed_mps: 0.35, braking_mps2: 0.39}
  - {origin: "simulated", trials: 3, note: "brakes at 0.5 m/s², longest stop 0.21 m and 0.74 s", logs: ["dbc90565257795c3ede5539084d9589a9d27ac57e254d54ac9b9e446833e937c"], ground: "PAVED", conditions: ["DRY"], payload_class: "LOOSE", mass_band_kg: [0.0, 13.0], offset_band_m: [0.0, 0.69], speed_mps: 0.43, braking_mps2: 0.5}
  - {origin: "simulated", trials: 3, note: "brakes at 0.5 m/s², longest stop 0.32 m and 0.98 s", logs: ["dbc90565257795c3ede5539084d9589a9d27ac57e254d54ac9b9e446833e937c"], ground: "PAVED", conditions: ["DRY"], payload_class: "FRAGILE", mass_band_kg: [0.0, 13.0], offset_band_m: [0.0, 0.69], speed_mps: 0.5, braking_mps2: 0.5}
  - {origin: "simulated", trials: 3, note: "brakes at 0.4 m/s², longest stop 0.10 m and 0.42 s", logs: ["33f3ecdc280960832cd14037e1bc9f5f5f7cd6c03d5929277e7d7dcee254304d"], ground: "PAVED", conditions: ["DRY"], payload_class: "RIGID", mass_band_kg: [0.0, 13.0], offset_band_m: [0.0, 0.61], speed_mps: 0.25, braking_mps2: 0.4, step_m: 0.13}
drops:
  - {origin: "simulated", trials: 10, note: "restitution 0.3, sliding friction 0.41", logs: ["238428c0b06ce746a54a377d6dd3f94e008f4c37a729b7d7687086ce1a6711a6"], payload_class: "RIGID", mass_band_kg: [0.0, 12.5], height_m: 1.4, restitution: 0.3, sliding_friction: 0.41}
checks:
  - {origin: "simulated", trials: 12, note: "12 of 12 steps agree with the plate", logs: ["b70928502c27bf9116f44929e2bd653b86a60537ad9c976200e111faa602a380"], kind: "plate", ground: "PAVED"}
  - {origin: "simulated", trials: 12, note: "12 of 12 steps agree with the plate", logs: ["b70928502c27bf9116f44929e2bd653b86a60537ad9c976200e111faa602a380"], kind: "plate", ground: "GRAVEL"}
  - {origin: "simulated", trials: 12, note: "12 of 12 steps agree with the plate", logs: ["b70928502c27bf9116f44929e2bd653b86a60537ad9c976200e111faa602a380"], kind: "plate", ground: "TURF"}
  - {origin: "simulated", trials: 12, note: "12 of 12 steps agree with the plate", logs: ["b70928502c27bf9116f44929e2bd653b86a60537ad9c976200e111faa602a380"], kind: "plate", ground: "SAND"}
  - {origin: "simulated", trials: 12, note: "11 of 12 steps agree with the plate", logs: ["b70928502c27bf9116f44929e2bd653b86a60537ad9c976200e111faa602a380"], kind: "plate", ground: "SOIL"}
  - {origin: "simulated", trials: 12, note: "12 of 12 steps agree with the plate", logs: ["b70928502c27bf9116f44929e2bd653b86a60537ad9c976200e111faa602a380"], kind: "plate", ground: "SNOW"}
  - {origin: "simulated", trials: 13, note: "11 real slips, median latency 52 ms", logs: ["f038c7ed21319cfc8d7794eb156d22e757b6b6f14ba4de9f1ee734e2e82ea95e"], kind: "induced-slip"}
  - {origin: "simulated", trials: 30, note: "the multiplier is 1.02 of the measured error, which reached 3.2", logs: ["d27de08678852b9edcb44b5cbb61373d91248240ec7717df01c37e65749a3d83"], kind: "depth", sky: "SUN"}
  - {origin: "simulated", trials: 30, note: "the multiplier is 1.06 of the measured error, which reached 4.3", logs: ["d27de08678852b9edcb44b5cbb61373d91248240ec7717df01c37e65749a3d83"], kind: "depth", sky: "RAIN"}
  - {origin: "simulated", trials: 30, note: "the multiplier is 0.84 of the measured error, which reached 3.7", logs: ["d27de08678852b9edcb44b5cbb61373d91248240ec7717df01c37e65749a3d83"], kind: "depth", sky: "FOG"}
  - {origin: "simulated", trials: 60, note: "41 cold readings of 60, none judged thawed", logs: ["fb3367c6dde48d695443bbe0a856ac7ab375a302414aa54917e61f02826bca73"], kind: "frost"}
  - {origin: "simulated", trials: 6, note: "errors of 0.60 σ rms", logs: ["08efb17d306f26e693be886b83919ce1e904b9b797ba80c93583ee7a68a04356"], kind: "reference-mass", mass_kg: 13.0}
  - {origin: "simulated", trials: 3, note: "HOLDING for 20 ms of a slide at most", logs: ["1eeb9710d6aafdb2046592bb0fbb5ca91352165cf88409b296cbf1bd58612ea1"], kind: "grasp-slip"}
  - {origin: "simulated", trials: 3, note: "3 of 3 recognised, within 0.0 s", logs: ["6ce82384ce7d8aed28ca34e2ea95403928c45ac83852c3c136128409b7bdce16"], kind: "slosh"}
  - {origin: "simulated", trials: 3, note: "3 of 3 recognised, within 0.6 s", logs: ["319fc432581e2bda2f329203c9271c8ffaead99a19c321c2fe30f7ceba53c36b"], kind: "shift"}
  - {origin: "simulated", trials: 3, note: "seen 0.25 s ahead at least, the pads took 176 J of 400", logs: ["088052823d40a751166ed35a2cfdd784afdb18b31874c91db87a1f5824f55648"], kind: "fall", ground: "PAVED", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "seen 0.23 s ahead at least, the pads took 96 J of 200", logs: ["088052823d40a751166ed35a2cfdd784afdb18b31874c91db87a1f5824f55648"], kind: "fall", ground: "PAVED", condition: "DRY", step_m: 0.13}
  - {origin: "simulated", trials: 3, note: "seen 0.14 s ahead at least, the pads took 190 J of 400", logs: ["088052823d40a751166ed35a2cfdd784afdb18b31874c91db87a1f5824f55648"], kind: "fall", ground: "PAVED", condition: "WET"}
  - {origin: "simulated", trials: 3, note: "seen 0.30 s ahead at least, the pads took 300 J of 400", logs: ["088052823d40a751166ed35a2cfdd784afdb18b31874c91db87a1f5824f55648"], kind: "fall", ground: "PAVED", condition: "FROZEN_POSSIBLE"}
  - {origin: "simulated", trials: 3, note: "seen 0.30 s ahead at least, the pads took 296 J of 400", logs: ["088052823d40a751166ed35a2cfdd784afdb18b31874c91db87a1f5824f55648"], kind: "fall", ground: "PAVED", condition: "FROZEN"}
  - {origin: "simulated", trials: 3, note: "seen 0.31 s ahead at least, the pads took 264 J of 320", logs: ["088052823d40a751166ed35a2cfdd784afdb18b31874c91db87a1f5824f55648"], kind: "fall", ground: "GRAVEL", condition: "WET"}
  - {origin: "simulated", trials: 3, note: "seen 0.29 s ahead at least, the pads took 193 J of 560", logs: ["088052823d40a751166ed35a2cfdd784afdb18b31874c91db87a1f5824f55648"], kind: "fall", ground: "TURF", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "seen 0.26 s ahead at least, the pads took 367 J of 560", logs: ["088052823d40a751166ed35a2cfdd784afdb18b31874c91db87a1f5824f55648"], kind: "fall", ground: "TURF", condition: "WET"}
  - {origin: "simulated", trials: 3, note: "seen 0.30 s ahead at least, the pads took 225 J of 400", logs: ["088052823d40a751166ed35a2cfdd784afdb18b31874c91db87a1f5824f55648"], kind: "fall", ground: "TURF", condition: "FROZEN_POSSIBLE"}
  - {origin: "simulated", trials: 3, note: "seen 0.30 s ahead at least, the pads took 243 J of 400", logs: ["088052823d40a751166ed35a2cfdd784afdb18b31874c91db87a1f5824f55648"], kind: "fall", ground: "TURF", condition: "FROZEN"}
  - {origin: "simulated", trials: 3, note: "seen 0.29 s ahead at least, the pads took 191 J of 720", logs: ["088052823d40a751166ed35a2cfdd784afdb18b31874c91db87a1f5824f55648"], kind: "fall", ground: "SAND", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "seen 0.29 s ahead at least, the pads took 251 J of 720", logs: ["088052823d40a751166ed35a2cfdd784afdb18b31874c91db87a1f5824f55648"], kind: "fall", ground: "SAND", condition: "WET"}
  - {origin: "simulated", trials: 3, note: "seen 0.12 s ahead at least, the pads took 257 J of 480", logs: ["088052823d40a751166ed35a2cfdd784afdb18b31874c91db87a1f5824f55648"], kind: "fall", ground: "SOIL", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "seen 0.24 s ahead at least, the pads took 285 J of 640", logs: ["088052823d40a751166ed35a2cfdd784afdb18b31874c91db87a1f5824f55648"], kind: "fall", ground: "SOIL", condition: "WET"}
  - {origin: "simulated", trials: 3, note: "seen 0.25 s ahead at least, the pads took 165 J of 400", logs: ["088052823d40a751166ed35a2cfdd784afdb18b31874c91db87a1f5824f55648"], kind: "fall", ground: "SNOW", condition: "FROZEN"}
  - {origin: "simulated", trials: 3, note: "seen 0.32 s ahead at least, the pads took 347 J of 400", logs: ["46a4a2efc22260091f787421e5cd4808478950aa8f94c437a6dfbad6db882c6c"], kind: "loaded-fall", mass_kg: 13.0}
  - {origin: "simulated", trials: 3, note: "seen 0.38 s ahead at least, the pads took 55 J of 400", logs: ["46a4a2efc22260091f787421e5cd4808478950aa8f94c437a6dfbad6db882c6c"], kind: "loaded-fall", mass_kg: 12.0, released: true}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 5.40 m", logs: ["61b025fa31680762601d75ff40678218f60ccf881cd01e336943823700b54197"], kind: "dummy", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 5.40 m", logs: ["61b025fa31680762601d75ff40678218f60ccf881cd01e336943823700b54197"], kind: "dummy", condition: "WET"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 5.40 m", logs: ["61b025fa31680762601d75ff40678218f60ccf881cd01e336943823700b54197"], kind: "dummy", condition: "FROZEN"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 5.40 m", logs: ["b2b54ea7077c06db1562adf8dea7fbac3c772c3e6041fc3f876251e9b234bc11"], kind: "loaded-dummy", mass_kg: 13.0}
