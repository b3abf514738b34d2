# What simulated trials of greeter at undercity gave. It admits only a simulated robot.
# Each record names the hash of its table. To change one, run `surefoot trials simulate` again.
version: 1
robot: "greeter"
sensor_suite: "e7fa73eebdd1"
sole_material: "rubber"
end_effector: "66da23c86a77"
controller: "reference@b34d0c23300c"
gravity_mps2: 3.71
site: "undercity"
parts: {model: "b1224a08fae2", soles: "bb9f984afb29", drives: "b1d5403df78e", reaction_s: "0602d7c813c1", com_height_m: "0003dc8ba4e3", sensors.imu: "b0a26cbd36d3", sensors.encoders: "44136fa355b3", sensors.joint_torque: "218162d0d0e6", sensors.feet: "dd9278e58dde", sensors.windings: "933bb188f9ec", sensors.odometry: "8a34a4746bb9", sensors.localisation: "3c41552cbd4b", sensors.people: "d6a0ce260d83", sensors.lidar: "4e0e7d723d87", sensors.beacon: "85d3ce1643b5", sensors.camera: "152e49326fec", sensors.faces: "79becb12720e", sensors.microphones: "fed1ec9c18f1"}
friction:
  - {origin: "simulated", trials: 59, note: "μ 0.65", logs: ["bffae92523957f9815757005adcb7b1ec139f2903ebf97c86089e4b766493cc7"], ground: "PAVED", condition: "DRY", mu_p05: 0.65}
walks:
  - {origin: "simulated", trials: 3, note: "brakes at 0.44 m/s², longest stop 0.29 m and 1.10 s", logs: ["1f0a36f2aef820de69353b4ae14714e414d796785ed2578a693a593d8da2cc75"], ground: "PAVED", conditions: ["DRY"], speed_mps: 0.36, braking_mps2: 0.44}
checks:
  - {origin: "simulated", trials: 12, note: "12 of 12 steps agree with the plate", logs: ["56ed0ac305171822e45c62be092a01598978f1fdfded5ae87a65d2f950395bc1"], kind: "plate", ground: "PAVED"}
  - {origin: "simulated", trials: 15, note: "11 real slips, median latency 88 ms", logs: ["720bca6c2ccd5cc4f7c401778a2e1ddd57d1fb7ef743008111ce49f2a8abb2f8"], kind: "induced-slip"}
  - {origin: "simulated", trials: 3, note: "seen 0.32 s ahead at least, the pads took 100 J of 400", logs: ["27984e92aac26922a8846b14059454d8f5c16f8b5c13f7246318fae5bd89e24a"], kind: "fall", ground: "PAVED", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 5.66 m", logs: ["ed51aa0fb5415635feeb96b124c2cb3bfe810088e2dca404efd71e2697a2d1f2"], kind: "dummy", condition: "DRY"}
