# A sealed, windless foyer under the surface of Mars. A scenario's course supplies its zones.
version: 1
name: undercity
gravity_mps2: 3.71
stopping_budget_m: 0.30
# Assumed: three steps under this gravity.
stopping_time_s: 2.0
enclosed: true
