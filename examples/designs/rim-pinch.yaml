# The tray is pinched by its rim. It fails grasp.moment.
based_on: greeter-corrected.yaml
set:
  design.grasp.hold: pinch
