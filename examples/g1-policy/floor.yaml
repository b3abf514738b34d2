# The admitted walk.
robot: g1.yaml
site: lab.yaml
admitted: surefoot-out/g1-lab-admitted.yaml
speed: 0.8
course:
  - {length: 4.0, ground: PAVED, indoor: true, closed_to_people: true, fall_protection: TETHER}
