# What simulated trials of greeter at escape-route gave. It admits only a simulated robot.
# Each record names the hash of its table. To change one, run `surefoot trials simulate` again.
version: 1
robot: "greeter"
sensor_suite: "e7fa73eebdd1"
sole_material: "rubber"
end_effector: "66da23c86a77"
controller: "reference@74cc808b92fd"
gravity_mps2: 3.71
site: "escape-route"
parts: {model: "b1224a08fae2", soles: "bb9f984afb29", drives: "b1d5403df78e", reaction_s: "0602d7c813c1", com_height_m: "0003dc8ba4e3", sensors.imu: "b0a26cbd36d3", sensors.encoders: "44136fa355b3", sensors.joint_torque: "218162d0d0e6", sensors.feet: "dd9278e58dde", sensors.windings: "933bb188f9ec", sensors.odometry: "8a34a4746bb9", sensors.localisation: "3c41552cbd4b", sensors.people: "d6a0ce260d83", sensors.lidar: "4e0e7d723d87", sensors.beacon: "85d3ce1643b5", sensors.camera: "152e49326fec", sensors.faces: "79becb12720e", sensors.microphones: "fed1ec9c18f1"}
friction:
  - {origin: "simulated", trials: 59, note: "μ 0.65", logs: ["a2c5696b72c33a3682d2feb4479a9245b7bf3cbdbfc38ddc967eec8d3364bc36"], ground: "PAVED", condition: "DRY", mu_p05: 0.65}
walks:
  - {origin: "simulated", trials: 3, note: "brakes at 0.6 m/s², longest stop 0.47 m and 1.22 s", logs: ["3e524e6a5e9a7a179997f135812841421f8ecbf1ccff097b39f8351c9b54d23d"], ground: "PAVED", conditions: ["DRY"], speed_mps: 0.65, braking_mps2: 0.6}
checks:
  - {origin: "simulated", trials: 3, note: "seen 0.25 s ahead at least, the pads took 65 J of 400", logs: ["a736a542e658ba180434417789b9965cfd6bdb4da7efd1d5ab4edcce10c2d678"], kind: "fall", ground: "PAVED", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 6.96 m", logs: ["5009fbd0b4f1b130407886554ddd336680da33720735cf873e089c80b446b5f2"], kind: "dummy", condition: "DRY"}
