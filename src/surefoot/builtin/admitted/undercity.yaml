# What simulated trials of greeter at undercity gave. It admits only a simulated robot.
# Each record names the hash of its table. To change one, run `surefoot trials simulate` again.
version: 1
robot: "greeter"
sensor_suite: "e7fa73eebdd1"
sole_material: "rubber"
end_effector: "66da23c86a77"
controller: "reference@15ea24c47e31"
gravity_mps2: 3.71
site: "undercity"
parts: {model: "b1224a08fae2", soles: "bb9f984afb29", drives: "b1d5403df78e", reaction_s: "0602d7c813c1", com_height_m: "0003dc8ba4e3", sensors.imu: "b0a26cbd36d3", sensors.encoders: "44136fa355b3", sensors.joint_torque: "218162d0d0e6", sensors.feet: "dd9278e58dde", sensors.windings: "933bb188f9ec", sensors.odometry: "8a34a4746bb9", sensors.localisation: "3c41552cbd4b", sensors.people: "d6a0ce260d83", sensors.lidar: "4e0e7d723d87", sensors.beacon: "85d3ce1643b5", sensors.camera: "152e49326fec", sensors.faces: "79becb12720e", sensors.microphones: "fed1ec9c18f1"}
friction:
  - {origin: "simulated", trials: 59, note: "μ 0.65", logs: ["0494bcbf3be02e2e1ba013fbfc3d7ca076422cbf249320d4da8f32df3bc59665"], ground: "PAVED", condition: "DRY", mu_p05: 0.65}
  - {origin: "simulated", trials: 59, note: "μ 0.4", logs: ["0494bcbf3be02e2e1ba013fbfc3d7ca076422cbf249320d4da8f32df3bc59665"], ground: "PAVED", condition: "WET", mu_p05: 0.4}
walks:
  - {origin: "simulated", trials: 3, note: "brakes at 0.44 m/s², longest stop 0.29 m and 1.10 s", logs: ["732d193901a1de45eb75dc76cdf7189526cfb29caef3ca456b1905d0888b5d85"], ground: "PAVED", conditions: ["DRY"], speed_mps: 0.36, braking_mps2: 0.44}
  - {origin: "simulated", trials: 3, note: "brakes at 0.39 m/s², longest stop 0.30 m and 1.16 s", logs: ["732d193901a1de45eb75dc76cdf7189526cfb29caef3ca456b1905d0888b5d85"], ground: "PAVED", conditions: ["WET"], speed_mps: 0.36, braking_mps2: 0.39}
checks:
  - {origin: "simulated", trials: 12, note: "12 of 12 steps agree with the plate", logs: ["56ed0ac305171822e45c62be092a01598978f1fdfded5ae87a65d2f950395bc1"], kind: "plate", ground: "PAVED"}
  - {origin: "simulated", trials: 15, note: "11 real slips, median latency 88 ms", logs: ["720bca6c2ccd5cc4f7c401778a2e1ddd57d1fb7ef743008111ce49f2a8abb2f8"], kind: "induced-slip"}
  - {origin: "simulated", trials: 3, note: "seen 0.32 s ahead at least, the pads took 100 J of 400", logs: ["36c3314b3d69656199521783e9e281964a5a8a13f5bdd468958ceb4d0836c33d"], kind: "fall", ground: "PAVED", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "seen 0.35 s ahead at least, the pads took 51 J of 400", logs: ["36c3314b3d69656199521783e9e281964a5a8a13f5bdd468958ceb4d0836c33d"], kind: "fall", ground: "PAVED", condition: "WET"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 5.66 m", logs: ["00823997a2daf5196e3bbd093449c640995d0426f0aa3ca619dd195fa40cb487"], kind: "dummy", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 5.66 m", logs: ["00823997a2daf5196e3bbd093449c640995d0426f0aa3ca619dd195fa40cb487"], kind: "dummy", condition: "WET"}
