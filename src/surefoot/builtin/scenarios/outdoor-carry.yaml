# Errands around a yard: up to 8 m of mixed ground, in the weather, with loads and passers-by. Each seed draws one.
# The zones name each ground rightly. Labels, manifests and forecasts are wrong at the rates below, all assumed.
version: 1
robot: porter
speed: 1.0
baselines: {careful_label: true, slow_mps: 0.64}

draws:
  day: {one_of: [dry, wet, frost], weights: [65, 25, 10]}
  load: {one_of: [none, box, jug, crate], weights: [35, 53, 6, 6]}
  box_kg: {uniform: [2, 12]}
  fill: {uniform: [0.3, 0.6]}
  # One manifest in five is far out, and the rest are within 5%.
  manifest_error: {chance: 0.2, then: {log_uniform: [0.4, 1.6]}, else: {uniform: [0.95, 1.05]}}
  condition: {drawn: day, cases: {wet: WET}}
  # On a frosty morning the open ground has thawed.
  warmth: {drawn: day, cases: {frost: {uniform: [7, 11]}}}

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

course:
  - {length: {uniform: [1.5, 2.5]}, ground: PAVED, truth: {condition: {drawn: condition}, temperature: {drawn: warmth}}}
  - &stretch
    drawn: load
    cases:
      # The empty robot is sent anywhere. One label in seven names another ground.
      none:
        weights: [20, 20, 20, 20, 20]
        one_of:
          - &paving
            drawn: day
            cases:
              dry:
                length: &length {uniform: [1.5, 2.75]}
                ground: PAVED
                label: &paving_label {chance: 0.15, then: GRAVEL}
                slope_deg: {chance: 0.15, then: {uniform: [-6, 6]}}
                truth:
                  friction: {uniform: [0.65, 0.9]}
                  slicks:
                    - chance: 0.02
                      then: &slick
                        at: {uniform: [0.3, 1.0]}
                        length: {uniform: [0.15, 0.45]}
                        friction: {log_uniform: [0.06, 0.3]}
              wet:
                length: *length
                ground: PAVED
                label: *paving_label
                truth: {condition: WET, friction: {uniform: [0.4, 0.65]}, slicks: [{chance: 0.15, then: *slick}]}
              # Half of the paving lies in the shade, under black ice.
              frost:
                chance: 0.5
                then:
                  length: *length
                  ground: PAVED
                  label: *paving_label
                  shaded: true
                  truth: {condition: FROZEN, temperature: {uniform: [-4, -1]}, friction: {uniform: [0.06, 0.12]}}
                else: {length: *length, ground: PAVED, label: *paving_label, truth: {temperature: {drawn: warmth}}}
          - &sand
            length: *length
            ground: SAND
            label: {chance: 0.15, then: {one_of: [GRAVEL, SOIL, PAVED]}}
            truth:
              condition: {drawn: condition}
              temperature: {drawn: warmth}
              stiffness: {log_uniform: [10000, 45000]}
              exponent: {uniform: [1.1, 1.7]}
              friction: {uniform: [0.4, 0.65]}
          - length: *length
            ground: GRAVEL
            label: {chance: 0.15, then: {one_of: [PAVED, SAND]}}
            truth: {condition: {drawn: condition}, temperature: {drawn: warmth}, stiffness: {log_uniform: [60000, 300000]}}
          - length: *length
            ground: TURF
            label: {chance: 0.15, then: SOIL}
            truth: {condition: {drawn: condition}, temperature: {drawn: warmth}, canopy: {uniform: [0.02, 0.06]}}
          # On a wet day this is mud.
          - length: *length
            ground: SOIL
            label: {chance: 0.15, then: {one_of: [PAVED, GRAVEL]}}
            truth:
              condition: {drawn: condition}
              temperature: {drawn: warmth}
              stiffness: {drawn: day, cases: {wet: {uniform: [18000, 40000]}}}
      # Liquids and loose loads are sent over paving, and boxes over sand as well.
      box: {one_of: [*paving, *sand]}
    else: *paving
  - {chance: 0.7, then: *stretch}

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

people:
  # Someone comes down the path, may stop to look, and crosses it.
  - chance: 0.3
    then:
      start: [{uniform: [9, 12]}, {uniform: [1.2, 2.5]}]
      speed: {uniform: [0.8, 1.6]}
      after_m: {uniform: [0.05, 2]}
      route:
        - {to: [{uniform: [3, 7]}, {uniform: [1, 2]}], wait: {chance: 0.5, then: {uniform: [0.5, 2]}}}
        - {to: [{uniform: [2, 6]}, -9]}
  # Someone crosses from the side.
  - chance: 0.2
    then:
      start: [{uniform: [2, 7]}, -7]
      speed: {uniform: [0.8, 1.6]}
      after_m: {uniform: [0.05, 2]}
      route: [{to: [{uniform: [2, 7]}, 9]}]
