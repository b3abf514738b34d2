robot: g1.yaml
speed: 0.8
course:
  - {length: 5.0, ground: PAVED, condition: DRY, indoor: true, closed_to_people: true}
