# What simulated trials of greeter at escape-route gave. It admits only a simulated robot.
# Each record names the hash of its table. To change one, run `surefoot trials simulate` again.
version: 1
robot: "greeter"
sensor_suite: "81ffc0f69778"
sole_material: "rubber"
end_effector: "66da23c86a77"
controller: "reference@307ab8e8e7e2"
gravity_mps2: 3.71
site: "escape-route"
friction:
  - {origin: "simulated", trials: 59, note: "μ 0.65", logs: ["cb66160fc7be1358f7649d25ef055b5c725ff283a4e5311d6171a5bb2eaaef49"], ground: "PAVED", condition: "DRY", mu_p05: 0.65}
walks:
  - {origin: "simulated", trials: 3, note: "brakes at 0.6 m/s², longest stop 0.46 m and 1.20 s", logs: ["edce3ce877b5074061dfed5eed4441e4b0fe0faada57217d9520544276a0eabf"], ground: "PAVED", conditions: ["DRY"], speed_mps: 0.65, braking_mps2: 0.6}
checks:
  - {origin: "simulated", trials: 3, note: "seen 0.33 s ahead at least, the pads took 65 J of 400", logs: ["3e96ad890598fb648b98cfc96dbd7385cc3e7bdd99af3edbdcb62f1a0e91a8a7"], kind: "fall", ground: "PAVED", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 6.96 m", logs: ["46bdecfcedbeebfadbb4ac8605f0a603ae088ffc069fced93dec041b98237660"], kind: "dummy", condition: "DRY"}
