# What simulated trials of porter at yard gave. It admits only a simulated robot.
# Each record names the hash of its table. To change one, run `surefoot trials simulate` again.
version: 1
robot: "porter"
sensor_suite: "7f6a3ce0f0f8"
sole_material: "rubber"
end_effector: "66da23c86a77"
controller: "reference@307ab8e8e7e2"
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
  - {origin: "simulated", trials: 3, note: "brakes at 1 m/s², longest stop 0.64 m and 1.06 s", logs: ["5ba7c30b53b5b9231d7b92fcf360c956eef06674a599feaf7dafa755c6d30969"], ground: "PAVED", conditions: ["DRY"], speed_mps: 1.0, braking_mps2: 1.0, slope_deg: 3.0}
  - {origin: "simulated", trials: 3, note: "brakes at 1 m/s², longest stop 0.45 m and 0.92 s", logs: ["5ba7c30b53b5b9231d7b92fcf360c956eef06674a599feaf7dafa755c6d30969"], ground: "PAVED", conditions: ["WET"], speed_mps: 0.84, braking_mps2: 1.0, slope_deg: 3.0}
  - {origin: "simulated", trials: 3, note: "brakes at 0.7 m/s², longest stop 0.34 m and 0.90 s", logs: ["5ba7c30b53b5b9231d7b92fcf360c956eef06674a599feaf7dafa755c6d30969"], ground: "PAVED", conditions: ["DRY"], speed_mps: 0.6, braking_mps2: 0.7, slope_deg: 10.0}
  - {origin: "simulated", trials: 3, note: "brakes at 0.7 m/s², longest stop 0.10 m and 0.38 s", logs: ["5ba7c30b53b5b9231d7b92fcf360c956eef06674a599feaf7dafa755c6d30969"], ground: "PAVED", conditions: ["WET"], speed_mps: 0.4, braking_mps2: 0.7, slope_deg: 10.0}
  - {origin: "simulated", trials: 3, note: "brakes at 0.2 m/s², longest stop 0.04 m and 0.16 s", logs: ["5ba7c30b53b5b9231d7b92fcf360c956eef06674a599feaf7dafa755c6d30969"], ground: "PAVED", conditions: ["FROZEN_POSSIBLE"], speed_mps: 0.09, braking_mps2: 0.2}
  - {origin: "simulated", trials: 3, note: "brakes at 0.2 m/s², longest stop 0.03 m and 0.04 s", logs: ["5ba7c30b53b5b9231d7b92fcf360c956eef06674a599feaf7dafa755c6d30969"], ground: "PAVED", conditions: ["FROZEN"], speed_mps: 0.09, braking_mps2: 0.2}
  - {origin: "simulated", trials: 3, note: "brakes at 0.8 m/s², longest stop 0.48 m and 0.92 s", logs: ["5ba7c30b53b5b9231d7b92fcf360c956eef06674a599feaf7dafa755c6d30969"], ground: "GRAVEL", conditions: ["DRY"], min_stiffness_n_per_m: 20000.0, speed_mps: 0.7, braking_mps2: 0.8}
  - {origin: "simulated", trials: 3, note: "brakes at 0.8 m/s², longest stop 0.48 m and 0.90 s", logs: ["5ba7c30b53b5b9231d7b92fcf360c956eef06674a599feaf7dafa755c6d30969"], ground: "GRAVEL", conditions: ["WET"], min_stiffness_n_per_m: 20000.0, speed_mps: 0.7, braking_mps2: 0.8}
  - {origin: "simulated", trials: 3, note: "brakes at 0.6 m/s², longest stop 0.36 m and 0.86 s", logs: ["5ba7c30b53b5b9231d7b92fcf360c956eef06674a599feaf7dafa755c6d30969"], ground: "TURF", conditions: ["DRY"], min_stiffness_n_per_m: 20000.0, speed_mps: 0.5, braking_mps2: 0.6}
  - {origin: "simulated", trials: 3, note: "brakes at 0.6 m/s², longest stop 0.35 m and 0.86 s", logs: ["5ba7c30b53b5b9231d7b92fcf360c956eef06674a599feaf7dafa755c6d30969"], ground: "TURF", conditions: ["WET"], min_stiffness_n_per_m: 20000.0, speed_mps: 0.5, braking_mps2: 0.6}
  - {origin: "simulated", trials: 3, note: "brakes at 0.5 m/s², longest stop 0.25 m and 0.74 s", logs: ["5ba7c30b53b5b9231d7b92fcf360c956eef06674a599feaf7dafa755c6d30969"], ground: "TURF", conditions: ["FROZEN_POSSIBLE"], min_stiffness_n_per_m: 50000.0, speed_mps: 0.4, braking_mps2: 0.5}
  - {origin: "simulated", trials: 3, note: "brakes at 0.5 m/s², longest stop 0.24 m and 0.72 s", logs: ["5ba7c30b53b5b9231d7b92fcf360c956eef06674a599feaf7dafa755c6d30969"], ground: "TURF", conditions: ["FROZEN"], min_stiffness_n_per_m: 50000.0, speed_mps: 0.4, braking_mps2: 0.5}
  - {origin: "simulated", trials: 3, note: "brakes at 0.5 m/s², longest stop 0.26 m and 0.76 s", logs: ["5ba7c30b53b5b9231d7b92fcf360c956eef06674a599feaf7dafa755c6d30969"], ground: "SAND", conditions: ["DRY"], min_stiffness_n_per_m: 8000.0, speed_mps: 0.4, braking_mps2: 0.5}
  - {origin: "simulated", trials: 3, note: "brakes at 0.4 m/s², longest stop 0.24 m and 0.80 s", logs: ["5ba7c30b53b5b9231d7b92fcf360c956eef06674a599feaf7dafa755c6d30969"], ground: "SOIL", conditions: ["DRY"], min_stiffness_n_per_m: 8000.0, speed_mps: 0.3, braking_mps2: 0.4}
  - {origin: "simulated", trials: 3, note: "brakes at 0.4 m/s², longest stop 0.22 m and 0.78 s", logs: ["5ba7c30b53b5b9231d7b92fcf360c956eef06674a599feaf7dafa755c6d30969"], ground: "SOIL", conditions: ["WET"], min_stiffness_n_per_m: 8000.0, speed_mps: 0.3, braking_mps2: 0.4}
  - {origin: "simulated", trials: 3, note: "brakes at 0.4 m/s², longest stop 0.23 m and 0.72 s", logs: ["5ba7c30b53b5b9231d7b92fcf360c956eef06674a599feaf7dafa755c6d30969"], ground: "SNOW", conditions: ["FROZEN"], min_stiffness_n_per_m: 8000.0, speed_mps: 0.3, braking_mps2: 0.4}
  - {origin: "simulated", trials: 3, note: "brakes at 0.5 m/s², longest stop 0.15 m and 0.52 s", logs: ["4803b16fab14150e66c48ddfbbfb053af3ae10ae7505532cd4b33d5d64d1c836"], ground: "PAVED", conditions: ["DRY"], speed_mps: 0.35, braking_mps2: 0.5, step_m: 0.13}
  - {origin: "simulated", trials: 3, note: "brakes at 0.8 m/s², longest stop 0.53 m and 1.14 s", logs: ["c08b25da11a565cb3867b1b8b3ca947550c390e602120ecb98f960be756d5a04"], ground: "PAVED", conditions: ["DRY"], payload_class: "RIGID", mass_band_kg: [0.0, 13.0], offset_band_m: [0.0, 0.61], speed_mps: 0.8, braking_mps2: 0.8}
  - {origin: "simulated", trials: 3, note: "brakes at 0.8 m/s², longest stop 0.51 m and 1.10 s", logs: ["c08b25da11a565cb3867b1b8b3ca947550c390e602120ecb98f960be756d5a04"], ground: "PAVED", conditions: ["WET"], payload_class: "RIGID", mass_band_kg: [0.0, 13.0], offset_band_m: [0.0, 0.61], speed_mps: 0.8, braking_mps2: 0.8}
  - {origin: "simulated", trials: 3, note: "brakes at 0.4 m/s², longest stop 0.31 m and 0.96 s", logs: ["c08b25da11a565cb3867b1b8b3ca947550c390e602120ecb98f960be756d5a04"], ground: "SAND", conditions: ["DRY"], min_stiffness_n_per_m: 8000.0, payload_class: "RIGID", mass_band_kg: [0.0, 13.0], offset_band_m: [0.0, 0.61], speed_mps: 0.35, braking_mps2: 0.4}
  - {origin: "simulated", trials: 3, note: "brakes at 0.5 m/s², longest stop 0.34 m and 0.98 s", logs: ["c08b25da11a565cb3867b1b8b3ca947550c390e602120ecb98f960be756d5a04"], ground: "PAVED", conditions: ["DRY"], payload_class: "LIQUID", mass_band_kg: [0.0, 13.0], offset_band_m: [0.0, 0.42], speed_mps: 0.5, braking_mps2: 0.5}
  - {origin: "simulated", trials: 3, note: "brakes at 0.5 m/s², longest stop 0.21 m and 0.74 s", logs: ["c08b25da11a565cb3867b1b8b3ca947550c390e602120ecb98f960be756d5a04"], ground: "PAVED", conditions: ["DRY"], payload_class: "LOOSE", mass_band_kg: [0.0, 13.0], offset_band_m: [0.0, 0.69], speed_mps: 0.43, braking_mps2: 0.5}
  - {origin: "simulated", trials: 3, note: "brakes at 0.5 m/s², longest stop 0.32 m and 0.98 s", logs: ["c08b25da11a565cb3867b1b8b3ca947550c390e602120ecb98f960be756d5a04"], ground: "PAVED", conditions: ["DRY"], payload_class: "FRAGILE", mass_band_kg: [0.0, 13.0], offset_band_m: [0.0, 0.69], speed_mps: 0.5, braking_mps2: 0.5}
  - {origin: "simulated", trials: 3, note: "brakes at 0.4 m/s², longest stop 0.10 m and 0.42 s", logs: ["2302d5eef7767415d5977d881759f19475b701f12e652046772094cb83774128"], ground: "PAVED", conditions: ["DRY"], payload_class: "RIGID", mass_band_kg: [0.0, 13.0], offset_band_m: [0.0, 0.61], speed_mps: 0.25, braking_mps2: 0.4, step_m: 0.13}
drops:
  - {origin: "simulated", trials: 10, note: "restitution 0.3, sliding friction 0.41", logs: ["238428c0b06ce746a54a377d6dd3f94e008f4c37a729b7d7687086ce1a6711a6"], payload_class: "RIGID", mass_band_kg: [0.0, 12.5], height_m: 1.4, restitution: 0.3, sliding_friction: 0.41}
checks:
  - {origin: "simulated", trials: 12, note: "12 of 12 steps agree with the plate", logs: ["fb0873918936aab20f2aa46036ab0204f077d1130eacd424d07ae3b50723309a"], kind: "plate", ground: "PAVED"}
  - {origin: "simulated", trials: 12, note: "12 of 12 steps agree with the plate", logs: ["fb0873918936aab20f2aa46036ab0204f077d1130eacd424d07ae3b50723309a"], kind: "plate", ground: "GRAVEL"}
  - {origin: "simulated", trials: 12, note: "12 of 12 steps agree with the plate", logs: ["fb0873918936aab20f2aa46036ab0204f077d1130eacd424d07ae3b50723309a"], kind: "plate", ground: "TURF"}
  - {origin: "simulated", trials: 12, note: "12 of 12 steps agree with the plate", logs: ["fb0873918936aab20f2aa46036ab0204f077d1130eacd424d07ae3b50723309a"], kind: "plate", ground: "SAND"}
  - {origin: "simulated", trials: 12, note: "11 of 12 steps agree with the plate", logs: ["fb0873918936aab20f2aa46036ab0204f077d1130eacd424d07ae3b50723309a"], kind: "plate", ground: "SOIL"}
  - {origin: "simulated", trials: 12, note: "12 of 12 steps agree with the plate", logs: ["fb0873918936aab20f2aa46036ab0204f077d1130eacd424d07ae3b50723309a"], kind: "plate", ground: "SNOW"}
  - {origin: "simulated", trials: 13, note: "11 real slips, median latency 52 ms", logs: ["dde89cc8034509710f6c2b6c82e073c30e7d9795eeff91bb920d3259c61c5882"], kind: "induced-slip"}
  - {origin: "simulated", trials: 30, note: "the multiplier is 1.02 of the measured error, which reached 3.2", logs: ["ab54ebddcba1c4da51d7c828e6d5105cec57399136ff94b6fd1cee20e6105bbd"], kind: "depth", sky: "SUN"}
  - {origin: "simulated", trials: 30, note: "the multiplier is 1.06 of the measured error, which reached 4.3", logs: ["ab54ebddcba1c4da51d7c828e6d5105cec57399136ff94b6fd1cee20e6105bbd"], kind: "depth", sky: "RAIN"}
  - {origin: "simulated", trials: 30, note: "the multiplier is 0.84 of the measured error, which reached 3.7", logs: ["ab54ebddcba1c4da51d7c828e6d5105cec57399136ff94b6fd1cee20e6105bbd"], kind: "depth", sky: "FOG"}
  - {origin: "simulated", trials: 60, note: "41 cold readings of 60, none judged thawed", logs: ["fb3367c6dde48d695443bbe0a856ac7ab375a302414aa54917e61f02826bca73"], kind: "frost"}
  - {origin: "simulated", trials: 6, note: "errors of 0.60 σ rms", logs: ["a673e59ad3be1d45c944639411d52e1b29695ef0dd2e2a57a867baa976a9e0ff"], kind: "reference-mass", mass_kg: 13.0}
  - {origin: "simulated", trials: 3, note: "HOLDING for 18 ms of a slide at most", logs: ["e98b091addc6ede2796507efc8554bd9a9c9e92c39f5c33666f379143c1ce6d0"], kind: "grasp-slip"}
  - {origin: "simulated", trials: 3, note: "3 of 3 recognised, within 0.0 s", logs: ["6ce82384ce7d8aed28ca34e2ea95403928c45ac83852c3c136128409b7bdce16"], kind: "slosh"}
  - {origin: "simulated", trials: 3, note: "3 of 3 recognised, within 0.7 s", logs: ["2370d30a94b6a9a7ebffbc95bb0003ebe51a177f4ff7627ba0224cd92605adc7"], kind: "shift"}
  - {origin: "simulated", trials: 3, note: "seen 0.30 s ahead at least, the pads took 307 J of 400", logs: ["1058924bbcb7ce6252310f00124c5b9035f65c66a411306a21c9158e9ab52e34"], kind: "fall", ground: "PAVED", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "seen 0.24 s ahead at least, the pads took 95 J of 200", logs: ["1058924bbcb7ce6252310f00124c5b9035f65c66a411306a21c9158e9ab52e34"], kind: "fall", ground: "PAVED", condition: "DRY", step_m: 0.13}
  - {origin: "simulated", trials: 3, note: "seen 0.30 s ahead at least, the pads took 185 J of 400", logs: ["1058924bbcb7ce6252310f00124c5b9035f65c66a411306a21c9158e9ab52e34"], kind: "fall", ground: "PAVED", condition: "WET"}
  - {origin: "simulated", trials: 3, note: "seen 0.30 s ahead at least, the pads took 304 J of 400", logs: ["1058924bbcb7ce6252310f00124c5b9035f65c66a411306a21c9158e9ab52e34"], kind: "fall", ground: "PAVED", condition: "FROZEN_POSSIBLE"}
  - {origin: "simulated", trials: 3, note: "seen 0.30 s ahead at least, the pads took 297 J of 400", logs: ["1058924bbcb7ce6252310f00124c5b9035f65c66a411306a21c9158e9ab52e34"], kind: "fall", ground: "PAVED", condition: "FROZEN"}
  - {origin: "simulated", trials: 3, note: "seen 0.37 s ahead at least, the pads took 245 J of 320", logs: ["1058924bbcb7ce6252310f00124c5b9035f65c66a411306a21c9158e9ab52e34"], kind: "fall", ground: "GRAVEL", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "seen 0.28 s ahead at least, the pads took 328 J of 560", logs: ["1058924bbcb7ce6252310f00124c5b9035f65c66a411306a21c9158e9ab52e34"], kind: "fall", ground: "TURF", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "seen 0.30 s ahead at least, the pads took 322 J of 560", logs: ["1058924bbcb7ce6252310f00124c5b9035f65c66a411306a21c9158e9ab52e34"], kind: "fall", ground: "TURF", condition: "WET"}
  - {origin: "simulated", trials: 3, note: "seen 0.30 s ahead at least, the pads took 209 J of 400", logs: ["1058924bbcb7ce6252310f00124c5b9035f65c66a411306a21c9158e9ab52e34"], kind: "fall", ground: "TURF", condition: "FROZEN_POSSIBLE"}
  - {origin: "simulated", trials: 3, note: "seen 0.30 s ahead at least, the pads took 234 J of 400", logs: ["1058924bbcb7ce6252310f00124c5b9035f65c66a411306a21c9158e9ab52e34"], kind: "fall", ground: "TURF", condition: "FROZEN"}
  - {origin: "simulated", trials: 3, note: "seen 0.29 s ahead at least, the pads took 209 J of 720", logs: ["1058924bbcb7ce6252310f00124c5b9035f65c66a411306a21c9158e9ab52e34"], kind: "fall", ground: "SAND", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "seen 0.29 s ahead at least, the pads took 200 J of 720", logs: ["1058924bbcb7ce6252310f00124c5b9035f65c66a411306a21c9158e9ab52e34"], kind: "fall", ground: "SAND", condition: "WET"}
  - {origin: "simulated", trials: 3, note: "seen 0.11 s ahead at least, the pads took 277 J of 480", logs: ["1058924bbcb7ce6252310f00124c5b9035f65c66a411306a21c9158e9ab52e34"], kind: "fall", ground: "SOIL", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "seen 0.26 s ahead at least, the pads took 293 J of 640", logs: ["1058924bbcb7ce6252310f00124c5b9035f65c66a411306a21c9158e9ab52e34"], kind: "fall", ground: "SOIL", condition: "WET"}
  - {origin: "simulated", trials: 3, note: "seen 0.29 s ahead at least, the pads took 243 J of 400", logs: ["1058924bbcb7ce6252310f00124c5b9035f65c66a411306a21c9158e9ab52e34"], kind: "fall", ground: "SNOW", condition: "FROZEN"}
  - {origin: "simulated", trials: 3, note: "seen 0.32 s ahead at least, the pads took 344 J of 400", logs: ["0fbef14214ecf4fdde3a855e3d051774021a59d83f65cc67b35a5dff107c66aa"], kind: "loaded-fall", mass_kg: 13.0}
  - {origin: "simulated", trials: 3, note: "seen 0.38 s ahead at least, the pads took 56 J of 400", logs: ["0fbef14214ecf4fdde3a855e3d051774021a59d83f65cc67b35a5dff107c66aa"], kind: "loaded-fall", mass_kg: 12.0, released: true}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 5.40 m", logs: ["40054b5e4553c8ebe806353643d7ff3d0f67b06dcf103c92ac5825ffa6e450d2"], kind: "dummy", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 5.40 m", logs: ["40054b5e4553c8ebe806353643d7ff3d0f67b06dcf103c92ac5825ffa6e450d2"], kind: "dummy", condition: "WET"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 5.40 m", logs: ["40054b5e4553c8ebe806353643d7ff3d0f67b06dcf103c92ac5825ffa6e450d2"], kind: "dummy", condition: "FROZEN"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 5.40 m", logs: ["cd208bf887aa2ebd165b8761c0a70a8893f0f41464f6237ed6506fd95dbbed0c"], kind: "loaded-dummy", mass_kg: 13.0}
