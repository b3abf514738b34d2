# The evidence in force. The guard checks it against the change set's signatures, so do not edit it.
version: 1
robot: "walker"
sensor_suite: "7f6a3ce0f0f8"
sole_material: "rubber"
end_effector: "66da23c86a77"
controller: "reference@30334afb22cb"
gravity_mps2: 9.81
site: "lab"
friction:
  - {origin: "simulated", trials: 59, note: "μ 0.7", logs: ["f8b8742a884d3611093be6d3faed9ce4f2afefa35eeaf5cdd5f49fffc390b752"], ground: "PAVED", condition: "DRY", mu_p05: 0.7}
walks:
  - {origin: "simulated", trials: 3, note: "brakes at 0.8 m/s², longest stop 0.51 m and 1.06 s", logs: ["a10d1060bed1c9a1f7a328a0790d63569ac01decc3c41764301e9c3ab9704706"], ground: "PAVED", conditions: ["DRY"], speed_mps: 0.8, braking_mps2: 0.8}
checks:
  - {origin: "simulated", trials: 3, note: "no violation, envelope 5.40 m", logs: ["e26e2840a88cf48b52a5c203f1f07b2136a193d096ea62c12d55e3f707705c49"], kind: "dummy", condition: "DRY"}
approval: {change: {site: "lab", number: 1, site_sha256: "8f5e4177f537c5d78da4dd8b3d94c16af35f2924eb62c4bc395b82c2a6e9acba", records: ["44e99579d79fb5dd1ac5775a372b6ee460a7838e5aa669c25185819da8152f5a", "4deaf970af32629ce037f7a3871334d19e753009abc685b69a43aee5a3a7650c", "e9a8d6c565cbcac14a6210580f80052bb83d94b3f8f8367526933d325725a3d0"], reason: "First bring-up", proposed: "2026-12-26T09:50:17+00:00"}, signatures: [{"key": "ed25519:0ecdc107834428c29fd30c666df1148374c222a4c3c6afb1b4d60f1975dbf29f", "signature": "bd8146e4d3e915e1fff5b41db5ab17dd35304110ddef47a40ce472eea2b510bf3c7f53180ac3feb800e233bc907a487a7bb6aa13f3d51fb2cb0edaed27044c03"}]}
