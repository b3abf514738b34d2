# With no force sensor in its wrists, the robot weighs this box by its arms' torques.
version: 1
robot: g1.yaml
mode: shadow
speed: 0.4
course:
  - {length: 1.0, ground: PAVED, indoor: true, closed_to_people: true}
payload:
  truth: {mass: 3.0}
