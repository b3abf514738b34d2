# 40 m through a closed hall, past someone who should not be there and over a spill.
robot: g1.yaml
site: hall.yaml
speed: 0.6
route: [[41.5, 4]]
truth:
  patches:
    - {polygon: [[20, 0], [20.5, 0], [20.5, 8], [20, 8]], friction: 0.1}
people:
  - start: [9.0, 4.3]
    speed: 1.2
    after_s: 20.0
    route:
      - {to: [9.0, 30.0]}
