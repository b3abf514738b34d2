# The robot gives way at 1.2 m. It fails people.avoidance.
based_on: greeter-corrected.yaml
set:
  design.people.avoid_m: 1.2 m
