# Put this beside the description that `surefoot robot init g1.xml` writes.
version: 1
robot: g1.yaml
# A new robot has no trial evidence yet, so the guard reports what it measures without admitting it.
mode: shadow
speed: 0.4
course:
  - {length: 3.0, ground: PAVED, indoor: true, closed_to_people: true}
  - {length: 1.5, ground: SAND, indoor: true, closed_to_people: true, truth: {stiffness: 15000}}
