# The yard with zones and a map: a road, a stretch of sand, a ramp, and a path in the shade of a building.
# It keeps the name `yard`, so the evidence made there holds. Every value here is assumed.
version: 1
name: yard
gravity_mps2: 9.81
stopping_budget_m: 0.8
stopping_time_s: 1.5
containers:
  - {payload_class: RIGID, size_m: [0.4, 0.4, 0.3]}
start: [0.0, 0.0, 0.0]
zones:
  - {name: road, ground: PAVED, polygon: [[-3, -2.5], [27, -2.5], [27, 2.5], [-3, 2.5]]}
  - {name: loose, ground: SAND, polygon: [[22, 2.5], [27, 2.5], [27, 8.5], [22, 8.5]]}
  - {name: link, ground: PAVED, polygon: [[22, 8.5], [27, 8.5], [27, 14], [22, 14]]}
  - {name: ramp, ground: PAVED, slope_deg: 3, polygon: [[22, 14], [27, 14], [27, 18], [22, 18]]}
  - name: front
    ground: PAVED
    polygon: [[22, 18], [53, 18], [53, 23], [22, 23]]
    subzones:
      - {name: shade, polygon: [[38, 18], [40, 18], [40, 23], [38, 23]]}
map:
  walls:
    - {name: building, polygon: [[31, 27], [53, 27], [53, 38], [31, 38]]}
