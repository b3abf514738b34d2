# 40 m through a closed hall, past someone who should not be there and over a spill, which is then mopped.
robot: g1.yaml
site: hall.yaml
speed: 0.6
route: [[41.5, 4]]
truth:
  patches:
    - {polygon: [[12, 0], [12.5, 0], [12.5, 8], [12, 8]], friction: 0.1, cleared_s: 55}
people:
  - start: [10.0, 4.3]
    speed: 1.2
    after_s: 6.0
    route:
      - {meet: 2.0, wait: 3.0}
      - {to: [10.0, 30.0]}
