# The robot stands on its dock with its drives on. It fails dock.ledge.
based_on: greeter-corrected.yaml
set:
  dock.ledge: false
