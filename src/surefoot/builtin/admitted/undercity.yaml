# What simulated trials of greeter at undercity gave. It admits only a simulated robot.
# Each record names the hash of its table. To change one, run `surefoot trials simulate` again.
version: 1
robot: "greeter"
sensor_suite: "e7fa73eebdd1"
sole_material: "rubber"
end_effector: "66da23c86a77"
controller: "reference@1310bf6f8762"
gravity_mps2: 3.71
site: "undercity"
parts: {model: "b1224a08fae2", soles: "bb9f984afb29", drives: "b1d5403df78e", reaction_s: "0602d7c813c1", com_height_m: "0003dc8ba4e3", sensors.imu: "b0a26cbd36d3", sensors.encoders: "44136fa355b3", sensors.joint_torque: "218162d0d0e6", sensors.feet: "dd9278e58dde", sensors.windings: "933bb188f9ec", sensors.odometry: "8a34a4746bb9", sensors.localisation: "3c41552cbd4b", sensors.people: "d6a0ce260d83", sensors.lidar: "4e0e7d723d87", sensors.beacon: "85d3ce1643b5", sensors.camera: "152e49326fec", sensors.faces: "79becb12720e", sensors.microphones: "fed1ec9c18f1"}
friction:
  - {origin: "simulated", trials: 59, note: "μ 0.65", logs: ["0494bcbf3be02e2e1ba013fbfc3d7ca076422cbf249320d4da8f32df3bc59665"], ground: "PAVED", condition: "DRY", mu_p05: 0.65}
  - {origin: "simulated", trials: 59, note: "μ 0.4", logs: ["0494bcbf3be02e2e1ba013fbfc3d7ca076422cbf249320d4da8f32df3bc59665"], ground: "PAVED", condition: "WET", mu_p05: 0.4}
walks:
  - {origin: "simulated", trials: 3, note: "brakes at 0.44 m/s², longest stop 0.29 m and 1.10 s", logs: ["50075988ccfa829dcaca5bbb62e1da9b4abff32ea8a1c997a7a051b0457a7c9b"], ground: "PAVED", conditions: ["DRY"], speed_mps: 0.36, braking_mps2: 0.44}
  - {origin: "simulated", trials: 3, note: "brakes at 0.39 m/s², longest stop 0.30 m and 1.16 s", logs: ["50075988ccfa829dcaca5bbb62e1da9b4abff32ea8a1c997a7a051b0457a7c9b"], ground: "PAVED", conditions: ["WET"], speed_mps: 0.36, braking_mps2: 0.39}
checks:
  - {origin: "simulated", trials: 12, note: "12 of 12 steps agree with the plate", logs: ["3df97e785a7784300e6737663e1a0d6cbbd6f58bfb8e321b5b74d08dc3ebff8f"], kind: "plate", ground: "PAVED"}
  - {origin: "simulated", trials: 16, note: "11 real slips, median latency 88 ms", logs: ["ef87b489ea0817c03364cd6e8fbf5387131d89dd04ff6421d05f3e473d98c0ea"], kind: "induced-slip"}
  - {origin: "simulated", trials: 3, note: "seen 0.32 s ahead at least, the pads took 87 J of 400", logs: ["2a4a1129cc13b3d48166a0b8f7a0af54827484b4f2d29611fad2b4a607df3fc4"], kind: "fall", ground: "PAVED", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "seen 0.33 s ahead at least, the pads took 52 J of 400", logs: ["2a4a1129cc13b3d48166a0b8f7a0af54827484b4f2d29611fad2b4a607df3fc4"], kind: "fall", ground: "PAVED", condition: "WET"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 5.66 m", logs: ["dd2758017c89922c890c9c9957a2d26e55a4bd2219ca1b558c870dc9b3b12b3b"], kind: "dummy", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 5.66 m", logs: ["dd2758017c89922c890c9c9957a2d26e55a4bd2219ca1b558c870dc9b3b12b3b"], kind: "dummy", condition: "WET"}
