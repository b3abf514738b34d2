# What simulated trials of greeter at undercity gave. It admits only a simulated robot.
# Each record names the hash of its table. To change one, run `surefoot trials simulate` again.
version: 1
robot: "greeter"
sensor_suite: "81ffc0f69778"
sole_material: "rubber"
end_effector: "66da23c86a77"
controller: "reference@e29e9a881332"
gravity_mps2: 3.71
site: "undercity"
friction:
  - {origin: "simulated", trials: 59, note: "μ 0.65", logs: ["15d428fcb16bd2062ded94006722d79367d9293af4256ec038a18a63b86970fc"], ground: "PAVED", condition: "DRY", mu_p05: 0.65}
walks:
  - {origin: "simulated", trials: 3, note: "brakes at 0.44 m/s², longest stop 0.29 m and 1.10 s", logs: ["5d0819b2b96c32cc033321ab07c803b48c24a15e5e87cceb38ea8c98c23b9869"], ground: "PAVED", conditions: ["DRY"], speed_mps: 0.36, braking_mps2: 0.44}
checks:
  - {origin: "simulated", trials: 12, note: "12 of 12 steps agree with the plate", logs: ["429a62a0d188f648f90e4fcf9ba5046e5e7eb7d93f1dc892bd1dbde070e32c3e"], kind: "plate", ground: "PAVED"}
  - {origin: "simulated", trials: 20, note: "10 real slips, median latency 62 ms", logs: ["433edd58299862bc43b8e8a256a82a78cda095732f905bc06987c37253ff487a"], kind: "induced-slip"}
  - {origin: "simulated", trials: 3, note: "seen 0.24 s ahead at least, the pads took 48 J of 400", logs: ["82d2fb2e9b4e09cf08f5c790266ce919039a9c30473a956773cfdea1ec03e532"], kind: "fall", ground: "PAVED", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 5.66 m", logs: ["5b5d0ea0f4e9efb89863bcec4c52f2cb07a890bf6d80a572617154aa79cb28c6"], kind: "dummy", condition: "DRY"}
