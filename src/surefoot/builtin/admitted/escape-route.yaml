# What simulated trials of greeter at escape-route gave. It admits only a simulated robot.
# Each record names the hash of its table. To change one, run `surefoot trials simulate` again.
version: 1
robot: "greeter"
sensor_suite: "81ffc0f69778"
sole_material: "rubber"
end_effector: "66da23c86a77"
controller: "reference@44397b1e7563"
gravity_mps2: 3.71
site: "escape-route"
friction:
  - {origin: "simulated", trials: 59, note: "μ 0.65", logs: ["cb66160fc7be1358f7649d25ef055b5c725ff283a4e5311d6171a5bb2eaaef49"], ground: "PAVED", condition: "DRY", mu_p05: 0.65}
walks:
  - {origin: "simulated", trials: 3, note: "brakes at 0.6 m/s², longest stop 0.44 m and 1.20 s", logs: ["59415a8fe57ef3ab97b0af28ef539a39be738f34469c165bafd3c981a020268b"], ground: "PAVED", conditions: ["DRY"], speed_mps: 0.65, braking_mps2: 0.6}
checks:
  - {origin: "simulated", trials: 3, note: "seen 0.34 s ahead at least, the pads took 75 J of 400", logs: ["3349926029aadc92abe211692e335e304ce7f5f3eb13a89dbd858b8bd369fd96"], kind: "fall", ground: "PAVED", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 6.96 m", logs: ["d86e9812fef18fbac6d45ac01800ab05709a74c1d2157edaac949283ab219f00"], kind: "dummy", condition: "DRY"}
