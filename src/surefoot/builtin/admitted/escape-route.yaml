# What simulated trials of greeter at escape-route gave. It admits only a simulated robot.
# Each record names the hash of its table. To change one, run `surefoot trials simulate` again.
version: 1
robot: "greeter"
sensor_suite: "81ffc0f69778"
sole_material: "rubber"
end_effector: "66da23c86a77"
controller: "reference@30334afb22cb"
gravity_mps2: 3.71
site: "escape-route"
friction:
  - {origin: "simulated", trials: 59, note: "μ 0.65", logs: ["cb66160fc7be1358f7649d25ef055b5c725ff283a4e5311d6171a5bb2eaaef49"], ground: "PAVED", condition: "DRY", mu_p05: 0.65}
walks:
  - {origin: "simulated", trials: 3, note: "brakes at 0.6 m/s², longest stop 0.47 m and 1.22 s", logs: ["824c6c7dacae348517643ca5ae0d7ab415f376c204fa11bccee59a8c842e0471"], ground: "PAVED", conditions: ["DRY"], speed_mps: 0.65, braking_mps2: 0.6}
checks:
  - {origin: "simulated", trials: 3, note: "seen 0.25 s ahead at least, the pads took 65 J of 400", logs: ["838f2ec9a711de804d18ce3cc4f23ff648496e6193c6d0fece801a8fd85751dc"], kind: "fall", ground: "PAVED", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 6.96 m", logs: ["8c01832b4b981ccc4285326e76891298c4ef8b7aff08efc2008b03780ea50113"], kind: "dummy", condition: "DRY"}
