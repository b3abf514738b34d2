# An outdoor path of paving and gravel, fenced off from people. A sensor on a mast reads its surface.
version: 1
name: campus
gravity_mps2: 9.81
stopping_budget_m: 0.8
stopping_time_s: 1.5
start: [0.0, 0.0, 0.0]
zones:
  - name: road
    ground: PAVED
    closed_to_people: true
    fall_protection: EXCLUSION_ZONE
    polygon: [[-3, -2.5], [27, -2.5], [27, 2.5], [-3, 2.5]]
  - name: gravel
    ground: GRAVEL
    closed_to_people: true
    fall_protection: EXCLUSION_ZONE
    polygon: [[22, 2.5], [27, 2.5], [27, 18], [22, 18]]
  - name: front
    ground: PAVED
    closed_to_people: true
    fall_protection: EXCLUSION_ZONE
    polygon: [[22, 18], [51, 18], [51, 23], [22, 23]]
surface_sensors:
  - {name: mast, zones: [road, gravel, front]}
