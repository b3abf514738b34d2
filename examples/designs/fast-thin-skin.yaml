# 0.55 m/s behind 3 mm of foam. It fails speed.contact.
based_on: greeter-corrected.yaml
set:
  design.duty.speed_mps: 0.55
  design.people.skin_m: 3 mm
