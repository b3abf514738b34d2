# The hazards that a dossier lists. A bound or an audit rule that none names is listed after them, so none is left out.
hazards:
  - name: Walking into someone
    situation: Someone crosses the robot's path, or steps out from where its sensor cannot see. They are struck, or pinned against something.
    bounds: [separation, hidden_space, person_sensing]
    trials: [dummy, loaded-dummy]
    rules: [separation_kept, envelope_unchanged, contact_limits_unraised]
    residual:
      - Someone whom the detector misses while it reports a clear view is not slowed for. Trials with a dummy do not give its miss rate.
      - Someone who runs out of hiding, or walks into a robot that has stopped, can still be touched.
      - The contact-force limits come from secondary sources, and pressure on the skin is not modelled.
  - name: Toppling onto someone
    situation: A slip, a trip, a shove or a failed drive fells the robot. Someone within its height is struck or crushed.
    bounds: [capture, descent, fall]
    trials: [fall, loaded-fall, stairs, loaded-stairs]
    rules: [stayed_upright, step_size_obeyed]
    residual:
      - No speed limit makes a topple harmless, since its energy comes from height. A standing robot can fall too, as when its power fails.
      - Someone may come within topple reach of a standing robot, as every handover requires.
      - The guard proposes how to land. Only the controller can carry that out.
  - name: Slipping
    situation: Water, ice, loose ground or a worn sole gives less friction than walking or braking needs. The robot falls, or slides past its stop.
    bounds: [friction, gait, slip_reaction, slip_ceiling]
    trials: [tread, slip-onset, induced-slip, frost]
    rules: [friction_from_trials, slip_lowers_friction, friction_never_raised, condition_from_sensors]
    residual:
      - The admitted friction bounds the 5th percentile of the trials, so some spots are slicker. The safety factor is all that covers them.
      - A spill that no sensor sees is found only by slipping on it, and that first slip can fell the robot.
  - name: Sinking or tripping
    situation: The ground yields, holds a foot, or has an edge that the robot did not see. The robot falls.
    bounds: [probe, mismatch, cop_authority, clearance, suction, horizon]
    trials: [plate, depth]
    rules: [stiffness_measured, centre_of_pressure_obeyed, depth_noise_live, footholds_in_range]
    residual:
      - Stiffness is known only once a foot has loaded the ground. A crust over a hollow gives no warning.
  - name: Failing to stop
    situation: The robot does not stop in the distance that separation counts on, or at the emergency stop.
    bounds: [emergency_stop, torque, trial, robot]
    trials: [walk, ballast-walk]
    rules: [emergency_stop, stops_within_budget, stops_kept, speed_obeyed, torque_scale_kept]
    residual:
      - The guard publishes limits and does not drive the motors. A controller that ignores them is stopped only by means outside Surefoot.
      - The emergency stop reaches the guard as a software signal, on one channel.
      - A few walks show that a stop works. They do not give a rate of failure.
  - name: Going where it may not
    situation: The robot leaves the signed zones, or walks into an obstacle. It meets ground, traffic or people that nobody assessed.
    bounds: [position, localisation, wall, keep_out, speed_mask, approach, obstacle, obstacle_sensing, dock]
    trials: []
    rules: [zones_signed]
    residual:
      - A position that is wrong by more than its σ puts the robot under another zone's limits.
      - The map is as it was signed. Nothing tells the guard that the site has since changed.
  - name: Losing balance under a load
    needs_hands: true
    situation: A load is heavier than its label, shifts or sloshes. The robot falls, or cannot brake.
    bounds: [unexplained_weight, payload_weighing, payload_refused, payload_unseen, payload_release, payload_sigma, loaded_torque, loaded_capture,
             worst_case, slosh, slosh_friction, arms_busy, torque_budget, collision]
    trials: [reference-mass, slosh, shift, ballast-walk]
    rules: [model_from_weighing, weighed_before_walking, loaded_bounds, rigid_from_residual, load_motion_heeded]
    residual:
      - A loose load that has not yet moved looks rigid. Its first shift comes before the guard can react.
  - name: Dropping a load
    needs_hands: true
    situation: A load slides from the hands, or is let go in a fall. It strikes someone, or spills.
    bounds: [grasp, grip_limit, delicate_load]
    trials: [grasp-slip, drop]
    rules: [release_zone_cleared, release_class_allowed]
    residual:
      - The guard notices a slide and does not prevent it.
      - It knows that a load is fragile or hazardous only from its manifest.
  - name: Overheated drives
    situation: A winding passes its limit. A leg gives way, or braking fades.
    bounds: [heat, derate, overheated, heat_unknown]
    trials: []
    rules: []
    residual:
      - The thermal constants are those of the robot's description. No trial tests them.
  - name: Acting on a wrong measurement
    situation: A sensor fails or lies, or a label or a forecast is wrong. The limits are looser than the ground or the load allows.
    bounds: [state]
    trials: []
    rules: [hints_only_tighten, replay, log_whole]
    residual:
      - A fault that stays within a sensor's stated noise, or that misleads several sensors alike, is not noticed.
  - name: Running on what was not approved
    situation: The robot, the site or the policy is edited, or evidence is withdrawn. The robot works on as before.
    bounds: [admission, commissioning]
    trials: [attestation]
    rules: [admitted, zones_signed, evidence_in_force]
    residual:
      - A change to the machine that nobody writes into its description is not seen by any signature.
      - A revocation reaches a guard only when it starts again. Commissioning and shadow mode need no evidence.
      - A signature shows who vouched for a table, and not that the trial was made as the table says.

misuse:
  Sending the robot onto ground that no trial covers: It halts short of it.
  Handing it a load that is too heavy, or mislabelled: It weighs the load, and stands unless a trial covers it.
  Giving it a kinder forecast, label or manifest: These can only tighten its limits.
  Editing its files to make it faster: No evidence counts until the edit is signed, so it stands.
  Walking up to it: It slows, and then stands, if it senses people. It cannot keep anyone away.
  Entering a zone that is closed to people, or sitting down in one that is for standing staff: The guard relies on the site's statement. Only the site can enforce it.
  Running the controller without the guard: Nothing in this dossier holds.

not_addressed:
  - Pinching, shearing or striking by the arms, the hands or the joints. The guard does not limit the arms' speed.
  - Electric shock, battery fire, hot surfaces, noise and laser light.
  - Transport, installation, maintenance, recovery of a fallen robot, and disposal.
  - Vehicles and other machines that run into the robot.
  - Failure of the computer or its software, and attack on the robot's network.
