# What simulated trials of greeter at escape-route gave. It admits only a simulated robot.
# Each record names the hash of its table. To change one, run `surefoot trials simulate` again.
version: 1
robot: "greeter"
sensor_suite: "81ffc0f69778"
sole_material: "rubber"
end_effector: "66da23c86a77"
controller: "reference@8c27a24c87f3"
gravity_mps2: 3.71
site: "escape-route"
friction:
  - {origin: "simulated", trials: 59, note: "μ 0.65", logs: ["cb66160fc7be1358f7649d25ef055b5c725ff283a4e5311d6171a5bb2eaaef49"], ground: "PAVED", condition: "DRY", mu_p05: 0.65}
walks:
  - {origin: "simulated", trials: 3, note: "brakes at 0.6 m/s², longest stop 0.44 m and 1.20 s", logs: ["e772bb2a9881ca1d9d3d18c852999148f416de72b7a43990362065b8f8100d60"], ground: "PAVED", conditions: ["DRY"], speed_mps: 0.65, braking_mps2: 0.6}
checks:
  - {origin: "simulated", trials: 3, note: "seen 0.34 s ahead at least, the pads took 75 J of 400", logs: ["93059ba959247c8923bbc7a9bee4da675a054b7fdd428fe7117b5413602322d4"], kind: "fall", ground: "PAVED", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 6.96 m", logs: ["0d02693419a7bf1d5d8afec1d0c2770cd5f73f017ccece42106e93f59af8e406"], kind: "dummy", condition: "DRY"}
