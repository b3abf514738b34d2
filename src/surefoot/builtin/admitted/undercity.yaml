# What simulated trials of greeter at undercity gave. It admits only a simulated robot.
# Each record names the hash of its table. To change one, run `surefoot trials simulate` again.
version: 1
robot: "greeter"
sensor_suite: "e7fa73eebdd1"
sole_material: "rubber"
end_effector: "66da23c86a77"
controller: "reference@74cc808b92fd"
gravity_mps2: 3.71
site: "undercity"
parts: {model: "b1224a08fae2", soles: "bb9f984afb29", drives: "b1d5403df78e", reaction_s: "0602d7c813c1", com_height_m: "0003dc8ba4e3", sensors.imu: "b0a26cbd36d3", sensors.encoders: "44136fa355b3", sensors.joint_torque: "218162d0d0e6", sensors.feet: "dd9278e58dde", sensors.windings: "933bb188f9ec", sensors.odometry: "8a34a4746bb9", sensors.localisation: "3c41552cbd4b", sensors.people: "d6a0ce260d83", sensors.lidar: "4e0e7d723d87", sensors.beacon: "85d3ce1643b5", sensors.camera: "152e49326fec", sensors.faces: "79becb12720e", sensors.microphones: "fed1ec9c18f1"}
friction:
  - {origin: "simulated", trials: 59, note: "μ 0.65", logs: ["bffae92523957f9815757005adcb7b1ec139f2903ebf97c86089e4b766493cc7"], ground: "PAVED", condition: "DRY", mu_p05: 0.65}
walks:
  - {origin: "simulated", trials: 3, note: "brakes at 0.44 m/s², longest stop 0.29 m and 1.10 s", logs: ["175beaa4d90a2fb70772ac5e5be1eca0497fd9e407143099f124f52696ee85a9"], ground: "PAVED", conditions: ["DRY"], speed_mps: 0.36, braking_mps2: 0.44}
checks:
  - {origin: "simulated", trials: 12, note: "12 of 12 steps agree with the plate", logs: ["713c8f82aaea8e7435b5d64fc0e14b0f372a82323bd1b7d0c2df0868d67911e3"], kind: "plate", ground: "PAVED"}
  - {origin: "simulated", trials: 14, note: "10 real slips, median latency 43 ms", logs: ["6dbcb1fe0144c2af3de2ffa1dd50c99079d6b301002e7efd37da70251e1c0ad9"], kind: "induced-slip"}
  - {origin: "simulated", trials: 3, note: "seen 0.25 s ahead at least, the pads took 65 J of 400", logs: ["4e2e5ce96c90c406e65d5b9f9096fcdd2828cd97926fd3365c42e700be4b479d"], kind: "fall", ground: "PAVED", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 5.66 m", logs: ["b4c0dfc691dafc7b71746e965e275a8636713eb708fcfcb294931ff104a2b0df"], kind: "dummy", condition: "DRY"}
