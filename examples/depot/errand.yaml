# A box goes down the slow aisle, up between two racks that are kept out, back along the wall, and into the hall.
robot: porter
site: depot.yaml
admitted: surefoot-out/porter-depot-admitted.yaml
speed: 1.0
route: [[19.1, 7.0], [19.1, 14.2], [4.5, 14.0], [4.5, 5.0]]
payload:
  truth: {mass: 8.0}
  manifest: {mass: 8.0, tags: []}
