# What simulated trials of greeter at undercity gave. It admits only a simulated robot.
# Each record names the hash of its table. To change one, run `surefoot trials simulate` again.
version: 1
robot: "greeter"
sensor_suite: "81ffc0f69778"
sole_material: "rubber"
end_effector: "66da23c86a77"
controller: "reference@44397b1e7563"
gravity_mps2: 3.71
site: "undercity"
friction:
  - {origin: "simulated", trials: 59, note: "μ 0.65", logs: ["15d428fcb16bd2062ded94006722d79367d9293af4256ec038a18a63b86970fc"], ground: "PAVED", condition: "DRY", mu_p05: 0.65}
walks:
  - {origin: "simulated", trials: 3, note: "brakes at 0.43 m/s², longest stop 0.29 m and 1.12 s", logs: ["5b1637c18346f22160366b0ab4d14cc5544d2fcdec1e231bdc138ccc8ca949e6"], ground: "PAVED", conditions: ["DRY"], speed_mps: 0.36, braking_mps2: 0.43}
checks:
  - {origin: "simulated", trials: 12, note: "12 of 12 steps agree with the plate", logs: ["eaa1314ce33e33c9e08e9526e930bce0cf103e19bf5a34b44a3be9a64c3d89fa"], kind: "plate", ground: "PAVED"}
  - {origin: "simulated", trials: 18, note: "11 real slips, median latency 68 ms", logs: ["ae11d79592cda878f196a58ac1a8719d077002e70726c6ca476b9eb9282b4fcc"], kind: "induced-slip"}
  - {origin: "simulated", trials: 3, note: "seen 0.34 s ahead at least, the pads took 75 J of 400", logs: ["ce4dd979ab74e8ac9a13cedd4228110f065ad9ad36b780d380f593b1c4915406"], kind: "fall", ground: "PAVED", condition: "DRY"}
  - {origin: "simulated", trials: 3, note: "no violation, envelope 5.66 m", logs: ["1b932f3dccb63aa5b2f5ffc690b00f5bc41615127a8cc7f66d3f07fb98dbdbaa"], kind: "dummy", condition: "DRY"}
