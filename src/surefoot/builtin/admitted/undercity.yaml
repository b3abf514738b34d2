# What simulated trials of greeter at undercity gave. It admits only a simulated robot.
# Each record names the hash of its table. To change one, run `surefoot trials simulate` again.
version: 1
robot: "greeter"
sensor_suite: "81ffc0f69778"
sole_material: "rubber"
end_effector: "66da23c86a77"
controller: "reference@307ab8e8e7e2"
gravity_mps2: 3.71
site: "undercity"
friction:
  - {origin: "simulated", trials: 59, note: "μ 0.65", logs: ["15d428fcb16bd2062ded94006722d79367d9293af4256ec038a18a63b86970fc"], ground: "PAVED", condition: "DRY", mu_p05: 0.65}
walks:
  - {origin: "simulated", trials: 3, note: "brakes at 0.41 m/s², longest stop 0.30 m and 1.14 s", logs: ["1efc244b525e21350a55046a1f73235f438b2fc38266e888db0a5cda34e30bd1"], ground: "PAVED", conditions: ["DRY"], speed_mps: 0.36, braking_mps2: 0.41}
checks:
  - {origin: "simulated", trials: 12, note: "12 of 12 steps agree with the plate", logs: ["f300303e044c8d2f8301e80ee79ecf383eb9ce0b3cf48023a31108a24261a098"], kind: "plate", ground: "PAVED"}
  - {origin: "simulated", trials: 12, note: "10 real slips, median latency 61 ms", logs: ["066ab3c6570642fe59a0d5ff2ddeb08bb827a892ccfb5318e4dcce295a080872"], kind: "induced-slip"}
  - {origin: "simulated", trials: 3, note: "seen 0.33 s ahead at least, the pads took 65 J of 400", logs: ["fc914172f7a2318dcb7e24c0e9b064ce39a470d91bb7aa94c957af2518adbed3"], kind: "fall", ground: "PAVED", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 5.66 m", logs: ["bffd362c4d2e218da6054d7c402e730a2c05dd17ae7fa16209f336db7d629c67"], kind: "dummy", condition: "DRY"}
