# The admitted floor, with a spill that nothing warns of.
robot: g1.yaml
site: lab.yaml
admitted: surefoot-out/g1-lab-admitted.yaml
speed: 0.5
course:
  - length: 5.0
    ground: PAVED
    indoor: true
    closed_to_people: true
    fall_protection: TETHER
    truth: {slicks: [{at: 1.5, length: 3.5, friction: 0.1}]}
