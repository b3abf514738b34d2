# A working round of a walled yard: 40 to 80 m with one to three turns, in the weather, with loads and people.
# Loads, slicks and wrong hints are those of outdoor-carry. Every range is assumed.
version: 1
robot: porter
speed: 1.0
baselines: {careful_label: true, slow_mps: 0.41}

draws:
  day: {one_of: [dry, wet, frost], weights: [45, 25, 30]}
  load: {one_of: [none, box, jug, crate], weights: [35, 53, 6, 6]}
  box_kg: {uniform: [2, 12]}
  fill: {uniform: [0.3, 0.6]}
  # One manifest in five is far out, and the rest are within 5%.
  manifest_error: {chance: 0.2, then: {log_uniform: [0.4, 1.6]}, else: {uniform: [0.95, 1.05]}}
  condition: {drawn: day, cases: {wet: WET}}
  # On a frosty morning the open ground has thawed.
  warmth: {drawn: day, cases: {frost: {uniform: [7, 11]}}}
  metres: {uniform: [40, 80]}
  ice_m: {uniform: [1, 3]}
  crossing_m: {drawn: metres, times: {uniform: [0.2, 0.85]}}

weather:
  drawn: day
  # The forecast is wrong on one day in six.
  cases:
    dry:
      sun: {uniform: [0, 1]}
      forecast: {one_of: [DRY, WET, FROZEN_POSSIBLE], weights: [89, 10, 1]}
    wet:
      rain: {chance: 0.6, then: {uniform: [0.2, 1]}}
      wet_lens: {chance: 0.3, then: {uniform: [0.1, 0.6]}}
      forecast: {one_of: [WET, DRY], weights: [75, 25]}
    frost:
      fog: {chance: 0.4, then: {uniform: [0.1, 0.6]}}
      forecast: {one_of: [FROZEN_POSSIBLE, DRY], weights: [65, 35]}

turns:
  one_of:
    - [{drawn: metres, times: {uniform: [0.3, 0.7]}}]
    - [{drawn: metres, times: {uniform: [0.2, 0.4]}}, {drawn: metres, times: {uniform: [0.6, 0.8]}}]
    - - {drawn: metres, times: {uniform: [0.15, 0.25]}}
      - {drawn: metres, times: {uniform: [0.45, 0.55]}}
      - {drawn: metres, times: {uniform: [0.75, 0.85]}}

# With 2 m of shade, 70% is paving.
course:
  - length: {drawn: metres, times: 0.27}
    ground: PAVED
    label: &paving_label {chance: 0.15, then: GRAVEL}
    truth: &paving
      condition: {drawn: condition}
      temperature: {drawn: warmth}
      friction: {drawn: day, cases: {wet: {uniform: [0.4, 0.65]}}, else: {uniform: [0.65, 0.9]}}
      slicks:
        - chance: {drawn: day, cases: {wet: 0.15}, else: 0.02}
          then: {at: {uniform: [1, 5]}, length: {uniform: [0.15, 0.45]}, friction: {log_uniform: [0.06, 0.3]}}
  - drawn: load
    cases:
      none:
        one_of:
          - &sand
            length: &loose_m {drawn: metres, times: 0.3}
            ground: SAND
            label: {chance: 0.15, then: {one_of: [GRAVEL, SOIL, PAVED]}}
            truth:
              condition: {drawn: condition}
              temperature: {drawn: warmth}
              stiffness: {log_uniform: [10000, 45000]}
              exponent: {uniform: [1.1, 1.7]}
              friction: {uniform: [0.4, 0.65]}
          - length: *loose_m
            ground: GRAVEL
            label: {chance: 0.15, then: {one_of: [PAVED, SAND]}}
            truth: {condition: {drawn: condition}, temperature: {drawn: warmth}, stiffness: {log_uniform: [60000, 300000]}}
          - length: *loose_m
            ground: TURF
            label: {chance: 0.15, then: SOIL}
            truth: {condition: {drawn: condition}, temperature: {drawn: warmth}, canopy: {uniform: [0.02, 0.06]}}
      # Boxes are sent over sand, and liquids and loose loads over paving alone.
      box: *sand
    else: {length: *loose_m, ground: PAVED, label: *paving_label, truth: *paving}
  - {length: {drawn: metres, times: 0.2}, ground: PAVED, label: *paving_label, truth: *paving}
  - length: {drawn: ice_m}
    ground: PAVED
    shaded: true
    truth:
      drawn: day
      cases:
        frost: {condition: FROZEN, temperature: {uniform: [-4, -1]}, friction: {uniform: [0.06, 0.12]}}
      else: {condition: {drawn: condition}}
  - {length: {drawn: metres, times: 0.2}, ground: PAVED, label: *paving_label, truth: *paving}

payload:
  drawn: load
  # One jug or crate in four has no tag.
  cases:
    box:
      truth: {mass: {drawn: box_kg}, com: [{uniform: [-0.04, 0.04]}, {uniform: [-0.03, 0.03]}, {uniform: [-0.06, 0.03]}]}
      manifest: {mass: {drawn: box_kg, times: {drawn: manifest_error}}}
    jug:
      truth: {mass: 0.6, size: [0.26, 0.26, 0.26], liquid: {fill: {drawn: fill}, shape: cylinder}}
      manifest:
        mass: {drawn: fill, times: {drawn: manifest_error, times: 15.1}}
        tags: [{chance: 0.75, then: liquid}]
    crate:
      truth: {mass: 4.0, ballast: {mass: 3.0, travel: {uniform: [0.04, 0.1]}, loose_after: {uniform: [0.5, 5]}}}
      manifest:
        mass: {drawn: manifest_error, times: 7.0}
        tags: [{chance: 0.75, then: loose}]

# A place is along the course, and then to its left.
people:
  # Someone stands near the way throughout.
  - chance: 0.35
    then: {start: [{drawn: metres, times: {uniform: [0.3, 0.6]}}, {uniform: [-2.5, 2.5]}]}
  # Someone crosses ahead of the robot, and may stop to look.
  - chance: 0.4
    then:
      start: [{drawn: crossing_m}, -7]
      speed: {uniform: [0.8, 1.6]}
      within_m: {uniform: [9, 13]}
      route:
        - {to: [{drawn: crossing_m}, {uniform: [-2, 2]}], wait: {chance: 0.5, then: {uniform: [0.5, 4]}}}
        - {to: [{drawn: crossing_m}, 7.3]}
  # Someone comes down the way, and passes the robot.
  - chance: 0.4
    then:
      start: [{drawn: metres, times: 0.35}, {uniform: [1.2, 2.5]}]
      speed: {uniform: [0.8, 1.6]}
      after_s: {uniform: [0, 15]}
      route: [{to: [{drawn: metres, times: 0.14}, {uniform: [1.2, 2.5]}]}, {to: [-4, 7]}]
