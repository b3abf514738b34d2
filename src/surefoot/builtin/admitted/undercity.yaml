# What greeter may do in the undercity. No trial stands behind any value here: each is assumed, and holds only
# for the simulated robot.
version: 1
robot: greeter
sensor_suite: "81ffc0f69778"
end_effector: "66da23c86a77"
sole_material: rubber
controller: reference
gravity_mps2: 3.71
site: undercity
friction:
  - {origin: assumed, ground: PAVED, condition: DRY, mu_p05: 0.65}
walks:
  - {origin: assumed, ground: PAVED, conditions: [DRY], speed_mps: 0.55, braking_mps2: 0.4}
checks:
  - {origin: assumed, kind: plate, ground: PAVED}
  - {origin: assumed, kind: induced-slip}
  - {origin: assumed, kind: dummy, condition: DRY}
  - {origin: assumed, kind: fall, ground: PAVED, condition: DRY}
