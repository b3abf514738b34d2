# An outdoor yard on Earth. A scenario's course supplies its zones. Every value here is assumed.
version: 1
name: yard
gravity_mps2: 9.81
# A biped at 1 m/s needs a step or two to stop.
stopping_budget_m: 0.8
stopping_time_s: 1.5
containers:
  - {payload_class: RIGID, size_m: [0.4, 0.4, 0.3]}
  - {payload_class: LIQUID, size_m: [0.3, 0.4, 0.3]}
  - {payload_class: LOOSE, size_m: [0.4, 0.4, 0.3]}
