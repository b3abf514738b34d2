# A 3 kg tote goes across the open floor of Nav2's depot, round a corner.
robot: g1.yaml
site: depot.yaml
admitted: surefoot-out/g1-depot-admitted.yaml
speed: 0.6
route: [[10.0, 7.0], [10.0, 11.0], [6.0, 11.0]]
payload:
  truth: {mass: 3.0}
  manifest: {mass: 3.0, tags: []}
