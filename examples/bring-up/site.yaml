# A path, and a lawn with a strip in the shade of trees. Add `trust` with your own keys before proposing it.
version: 1
name: yard
gravity_mps2: 9.81
stopping_budget_m: 0.8
stopping_time_s: 1.5
zones:
  - name: path
    polygon: [[-2, -2], [3, -2], [3, 2], [-2, 2]]
    ground: PAVED
    conditions: [DRY, WET]
  - name: lawn
    polygon: [[3, -4], [15, -4], [15, 4], [3, 4]]
    ground: TURF
    # The robot checks this against its own sensors, in the sun and in the shade apart.
    condition: DRY
    # Frost is left out, so the robot stops at the strip while the shade is cold.
    conditions: [DRY, WET]
    subzones:
      - name: under-trees
        polygon: [[8, -4], [10, -4], [10, 4], [8, 4]]
        shaded: true
containers:
  - {payload_class: LIQUID, size_m: [0.3, 0.3, 0.3]}
