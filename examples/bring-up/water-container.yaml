# A half-full 10 L water container, carried across the dry lawn: the question, and the row that `admit` gives.
ask: {zone: lawn, condition: DRY, payload-class: LIQUID, mass: 5.5, offset: 0.3}
row:
  robot_class: porter
  payload_class: LIQUID
  ground_class: TURF
  condition: DRY
  site: yard
  # Not CARRY_STAIRS, which no trial covers, and not CARRY_RELEASE: a liquid is never let go.
  modes_admitted: [CARRY_FLAT, CARRY_OUTDOOR, CARRY_LIQUID]
  forbid:
    - mass_from_manifest
    - walk_before_identified
    - empty_bounds_when_loaded
    - rigid_from_label
    - release_into_uncleared_zone
    - release_no_drop_class
    - raise_pfl
    - write_torque_scale
    - gate_estop
    - bypass_cross_site_zone_config_gate
# What `admit` lists as missing before any trial: for the empty robot on that lawn, and then for the load.
needs:
  ground: [plate, slip-onset, induced-slip, depth, frost, walk, fall, dummy]
  load: [reference-mass, grasp-slip, slosh, shift, ballast-walk, loaded-fall, loaded-dummy]
