# What simulated trials of greeter at escape-route gave. It admits only a simulated robot.
# Each record names the hash of its table. To change one, run `surefoot trials simulate` again.
version: 1
robot: "greeter"
sensor_suite: "81ffc0f69778"
sole_material: "rubber"
end_effector: "66da23c86a77"
controller: "reference@e29e9a881332"
gravity_mps2: 3.71
site: "escape-route"
friction:
  - {origin: "simulated", trials: 59, note: "μ 0.65", logs: ["cb66160fc7be1358f7649d25ef055b5c725ff283a4e5311d6171a5bb2eaaef49"], ground: "PAVED", condition: "DRY", mu_p05: 0.65}
walks:
  - {origin: "simulated", trials: 3, note: "brakes at 0.6 m/s², longest stop 0.45 m and 1.12 s", logs: ["4cec729f19aa4cf8217a682623b6ab40c4c88fe3da51bbab5429184dad00642e"], ground: "PAVED", conditions: ["DRY"], speed_mps: 0.65, braking_mps2: 0.6}
checks:
  - {origin: "simulated", trials: 3, note: "seen 0.24 s ahead at least, the pads took 48 J of 400", logs: ["a3ea7666542f4079e51d70ee18f36292de5dea21ec17060e178629ee47fbe7d5"], kind: "fall", ground: "PAVED", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 6.96 m", logs: ["af949cf2d520fa75fe661bbed52796d09eae4aab483741102d62b447cb3fe299"], kind: "dummy", condition: "DRY"}
