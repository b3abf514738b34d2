# What simulated trials of greeter at escape-route gave. It admits only a simulated robot.
# Each record names the hash of its table. To change one, run `surefoot trials simulate` again.
version: 1
robot: "greeter"
sensor_suite: "e7fa73eebdd1"
sole_material: "rubber"
end_effector: "66da23c86a77"
controller: "reference@1310bf6f8762"
gravity_mps2: 3.71
site: "escape-route"
parts: {model: "b1224a08fae2", soles: "bb9f984afb29", drives: "b1d5403df78e", reaction_s: "0602d7c813c1", com_height_m: "0003dc8ba4e3", sensors.imu: "b0a26cbd36d3", sensors.encoders: "44136fa355b3", sensors.joint_torque: "218162d0d0e6", sensors.feet: "dd9278e58dde", sensors.windings: "933bb188f9ec", sensors.odometry: "8a34a4746bb9", sensors.localisation: "3c41552cbd4b", sensors.people: "d6a0ce260d83", sensors.lidar: "4e0e7d723d87", sensors.beacon: "85d3ce1643b5", sensors.camera: "152e49326fec", sensors.faces: "79becb12720e", sensors.microphones: "fed1ec9c18f1"}
friction:
  - {origin: "simulated", trials: 59, note: "μ 0.65", logs: ["a2c5696b72c33a3682d2feb4479a9245b7bf3cbdbfc38ddc967eec8d3364bc36"], ground: "PAVED", condition: "DRY", mu_p05: 0.65}
walks:
  - {origin: "simulated", trials: 3, note: "brakes at 0.6 m/s², longest stop 0.46 m and 1.22 s", logs: ["2099dfcce690c257169c2f2e79c21d321807ab0f9c5f99c7bb636ab84dc5c130"], ground: "PAVED", conditions: ["DRY"], speed_mps: 0.65, braking_mps2: 0.6}
checks:
  - {origin: "simulated", trials: 3, note: "seen 0.32 s ahead at least, the pads took 87 J of 400", logs: ["19ce19135d56b834b97617f545d40238e3d7edd7b98c603d8b4574700f71f945"], kind: "fall", ground: "PAVED", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 6.96 m", logs: ["69753f481154bc2c7865f08f3da09290b25730906f8f13e8c9aeb05781a48f2b"], kind: "dummy", condition: "DRY"}
