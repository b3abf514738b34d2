# What simulated trials of greeter at undercity gave. It admits only a simulated robot.
# Each record names the hash of its table. To change one, run `surefoot trials simulate` again.
version: 1
robot: "greeter"
sensor_suite: "81ffc0f69778"
sole_material: "rubber"
end_effector: "66da23c86a77"
controller: "reference@30334afb22cb"
gravity_mps2: 3.71
site: "undercity"
friction:
  - {origin: "simulated", trials: 59, note: "μ 0.65", logs: ["15d428fcb16bd2062ded94006722d79367d9293af4256ec038a18a63b86970fc"], ground: "PAVED", condition: "DRY", mu_p05: 0.65}
walks:
  - {origin: "simulated", trials: 3, note: "brakes at 0.44 m/s², longest stop 0.29 m and 1.10 s", logs: ["8c63cf03102cebccf5d08ec85da81b82b39d7a07a707502ad2e69372c2e98348"], ground: "PAVED", conditions: ["DRY"], speed_mps: 0.36, braking_mps2: 0.44}
checks:
  - {origin: "simulated", trials: 12, note: "12 of 12 steps agree with the plate", logs: ["9854febe5aa6f20aa374e6675fc248b04e6b865684d11d7d3170c88bedde1bb1"], kind: "plate", ground: "PAVED"}
  - {origin: "simulated", trials: 14, note: "10 real slips, median latency 43 ms", logs: ["b458e27d7e66349bfa4f6a83196d46d5a56b18dabd920f713c5419b390f921bf"], kind: "induced-slip"}
  - {origin: "simulated", trials: 3, note: "seen 0.25 s ahead at least, the pads took 65 J of 400", logs: ["9b879ed90f81a8a59a49c33e731cb3e1c4a87db9024ae0b932174ee8b189f5a2"], kind: "fall", ground: "PAVED", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 5.66 m", logs: ["04409850a472cfc0037d2a415bd0583d5d957e901cd525cec5c76309df519554"], kind: "dummy", condition: "DRY"}
