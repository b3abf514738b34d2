name: park
gravity_mps2: 9.81
stopping_budget_m: 0.8
stopping_time_s: 1.5
zones:
  - name: lawn
    polygon: [[-2, -4], [12, -4], [12, 4], [-2, 4]]
    ground: TURF
    condition: DRY            # as last attested
    conditions: [DRY, WET]    # it may not be walked in any other
    slope_deg: 0
    subzones:
      - {name: trees, shaded: true, polygon: [[3, -4], [5, -4], [5, 4], [3, 4]]}
