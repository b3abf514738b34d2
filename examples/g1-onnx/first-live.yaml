# The empty robot walks a few metres in Nav2's depot.
robot: g1.yaml
site: depot.yaml
admitted: surefoot-out/g1-depot-admitted.yaml
speed: 0.6
route: [[10.0, 7.0]]
