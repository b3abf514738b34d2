# A brisk walk, then marking time: two speeds, from which the gait is measured.
robot: g1.yaml
speed: 0.9
emergency_stop_at: 6.5
time_limit: 12.5
course:
  - {length: 10.0, ground: PAVED, condition: DRY, indoor: true, closed_to_people: true}
