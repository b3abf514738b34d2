# Dry paving 4 m wide, with one turn. It keeps the name `yard`, so the evidence made there holds.
version: 1
name: yard
gravity_mps2: 9.81
stopping_budget_m: 0.8
stopping_time_s: 1.5
zones:
  - {name: first, ground: PAVED, polygon: [[-2, -2], [14, -2], [14, 2], [-2, 2]]}
  - {name: second, ground: PAVED, polygon: [[10, 2], [14, 2], [14, 16], [10, 16]]}
map:
  keep_out:
    - {name: pit, polygon: [[5, 1.4], [8, 1.4], [8, 2], [5, 2]]}
  speed_limits:
    - {name: door, speed_mps: 0.4, polygon: [[10, 8], [14, 8], [14, 9], [10, 9]]}
