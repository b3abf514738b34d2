# What simulated trials of greeter at undercity gave. It admits only a simulated robot.
# Each record names the hash of its table. To change one, run `surefoot trials simulate` again.
version: 1
robot: "greeter"
sensor_suite: "81ffc0f69778"
sole_material: "rubber"
end_effector: "66da23c86a77"
controller: "reference@4f4da5914dc8"
gravity_mps2: 3.71
site: "undercity"
friction:
  - {origin: "simulated", trials: 59, note: "μ 0.65", logs: ["15d428fcb16bd2062ded94006722d79367d9293af4256ec038a18a63b86970fc"], ground: "PAVED", condition: "DRY", mu_p05: 0.65}
walks:
  - {origin: "simulated", trials: 3, note: "brakes at 0.44 m/s², longest stop 0.29 m and 1.10 s", logs: ["cb072583cacc92eea7601556345c776267423e5e06b2d329a8553b4981c31015"], ground: "PAVED", conditions: ["DRY"], speed_mps: 0.36, braking_mps2: 0.44}
checks:
  - {origin: "simulated", trials: 12, note: "12 of 12 steps agree with the plate", logs: ["9854febe5aa6f20aa374e6675fc248b04e6b865684d11d7d3170c88bedde1bb1"], kind: "plate", ground: "PAVED"}
  - {origin: "simulated", trials: 14, note: "10 real slips, median latency 43 ms", logs: ["b458e27d7e66349bfa4f6a83196d46d5a56b18dabd920f713c5419b390f921bf"], kind: "induced-slip"}
  - {origin: "simulated", trials: 3, note: "seen 0.25 s ahead at least, the pads took 65 J of 400", logs: ["b85263696682841b37d93881d7ad6b7e0d1abaffed8f8c99fa70ab8d76610b0b"], kind: "fall", ground: "PAVED", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 5.66 m", logs: ["1aa26fba33e1762f8e18f2b00cdf95dc2608ef13fb5d1e293793bbef9d24f62e"], kind: "dummy", condition: "DRY"}
