# Every bound that can limit the robot, by subject. `make reference` writes docs/bounds.md from this.

The robot:
  robot:
    meaning: The robot's own top speed and longest step.
    remedy: Change `controller` in its description.
  emergency_stop:
    meaning: The emergency stop is pressed.
    remedy: Release it once the cause is gone.
  runaway:
    meaning: The robot was told to stand, and passed its stopping budget or drifted from where it halted.
    remedy: Halt it with its stronger stop, find the cause, and send `RESET_RUNAWAY`.
  sensor:
    meaning: A sensor that the trials were made with has failed. Its name follows the dot, as in `sensor.odometry`.
    remedy: See the reason. It clears after 2 s of good samples.
  state:
    meaning: The base estimate is settling, or the IMU or encoders are silent.
    remedy: Check both streams.
  position:
    meaning: The robot cannot be placed among the zones.
    remedy: Check the IMU and the encoders.
  localisation:
    meaning: The position fix has jumped far, or the robot may have been moved while the guard was off.
    remedy: Check where it is, and send `CONFIRM_POSITION`, or stand it at the site's start and send `AT_START`.
  fall:
    meaning: No step can catch the robot.
    remedy: Stand it up. The bound clears after 2 s upright.

The map:
  wall:
    meaning: The robot must be able to stop short of a wall of the signed map, with its load and 3σ of its position.
    rule: v·t + v²/2a ≤ the room in that direction, less 0.1 m forward and backward. A load's overhang counts toward a wall.
    remedy: Turn away, or plan farther from walls. If the position's σ is large, check the localisation.
  keep_out:
    meaning: The robot must be able to stop short of a keep-out area, with 3σ of its position. Inside one, it may only leave.
    rule: v·t + v²/2a ≤ the room in that direction, less 0.1 m forward and backward.
    remedy: Turn away, and go round.
  speed_mask:
    meaning: The signed map limits the speed here, or just ahead.
    rule: The map's speed holds within 3σ of its region, and the robot is down to it a stride beforehand.
    remedy: Sign a map with another speed mask.

Evidence:
  admission:
    meaning: No evidence in force admits this ground, condition and load.
    rule: A stop, with the reason, when no walking trial covers the case, or no slip trial gives the friction.
    remedy: Run `surefoot admit` to see what is missing, and make those trials.
  trial:
    meaning: The fastest that a trial has shown on this ground, with this load.
    rule: The speed of the fastest walking trial that covers this ground, condition, stiffness, slope, step and load at once.
    remedy: Pass a faster trial.
  commissioning:
    meaning: The cap for trials.
    remedy: Earn the evidence, and run in service mode.

The ground underfoot:
  friction:
    meaning: Friction must stop the robot within the site's budget.
    rule: A stop at a = g(μ·cos θ − sin θ). μ is the lower of the trials' 5th percentile and any slip, divided once by the safety factor.
    remedy: Dry or grit the ground.
  gait:
    meaning: Walking itself must need no more friction than is admitted.
    rule: The step length, step width and double support whose own need for friction fits μ, and the speed that they give.
    remedy: Dry or grit the ground.
  torque:
    meaning: The drives must stop the robot within the site's budget.
    rule: A stop at the trial's braking, times the torque scale.
    remedy: Restore the torque scale.
  capture:
    meaning: A step must be able to catch the robot.
    rule: v = ω·(reach + authority − 3σ)·e^(−ω·t_d), so that one step can still catch the robot.
    remedy: Improve the velocity estimate with odometry.
  descent:
    meaning: A landing must absorb the step down.
    rule: m·v²/2 + m·g·h within what a landing may absorb, with the load's mass counted.
    remedy: Take a lower step, or a lighter load.
  clearance:
    meaning: The swing must clear the deepest sinkage.
    rule: A swing that clears canopy and sinkage by 40 mm, and in snow the footprint's rim too. It is measured from the lift-off height.
    remedy: If the gait cannot, keep the robot off this ground, or use a gait that lifts its feet higher.
  cop_authority:
    meaning: The centre of pressure must stay where the sole does not tilt into the ground.
    remedy: None is needed.
  suction:
    meaning: A foot must lift slowly out of ground that holds it.
    rule: Lift-off at 0.15 m/s, or less if suction would take a quarter of the knee's or hip's torque, while any of the last 8 steps on this ground class was ADHESIVE. Lifting slowly out of mud uses most of the swing time, so speed is capped at 0.4 m/s.
    remedy: Route round the mud.
  slip_reaction:
    meaning: A foot slipped, or may have, so the next steps are shorter.
    rule: For 0.8 s, speed and step length fall to 70%.
    remedy: It clears by itself.
  slip_ceiling:
    meaning: A foot slipped here, so no more friction is counted on.
    remedy: Treat the ground, and end the walk.
  mismatch:
    meaning: A foot found other ground than was expected.
    remedy: It clears once a probe finds admitted ground.
  probe:
    meaning: The feet have yet to measure this ground.
    remedy: It clears once a step has measured it. If the robot takes no step at this speed, set `controller.least_speed_mps`.

The ground ahead:
  approach:
    meaning: The robot must slow for the ground ahead, or halt short of it.
    remedy: See the reason for that ground.
  horizon:
    meaning: The robot must be able to stop within what it can see.
    rule: A stop within r_max less one step, and short of where the footholds end.
    remedy: Clean the depth camera.
  obstacle:
    meaning: The LiDAR ranges something ahead, or a sector counts as occupied.
    rule: A saturated or unseen sector ahead stops forward and sideways motion, and one to the side stops sideways motion. An echo ahead allows the speed that can stop short of it.
    remedy: Clear the way, or turn.
  obstacle_sensing:
    meaning: There is no fresh LiDAR scan.
    rule: No forward or sideways speed while the scan is missing, broken, or more than two frames late.
    remedy: Check the LiDAR's stream.
  dock:
    meaning: A mapped dock saturates the LiDAR, so the robot creeps.
    rule: The sectors that the panel of one of the site's `docks` saturates are exempt while the robot faces it, at the dock's `creep_mps` (0.15).
    remedy: None is needed.

People:
  separation:
    meaning: The robot must be able to stop before someone reaches it.
    remedy: Give it room.
  hidden_space:
    meaning: Someone may be where the sensor cannot see.
    remedy: Keep the route clear of blind corners.
  person_sensing:
    meaning: People cannot be sensed here.
    remedy: Check the scan, or close the zone to people.

Weighing a load:
  unexplained_weight:
    meaning: The feet bear a load that nobody announced.
    remedy: Take it off, or announce the grasp so that it is weighed. If the hands are empty, give the robot's `model.weighed_kg`.
  payload_weighing:
    meaning: The robot stands until its load is weighed.
    rule: A stop from the grasp until IDENTIFIED, and again after a shift, with `identify_again`.
    remedy: Run the weighing poses.
  payload_refused:
    meaning: The load could not be identified.
    rule: A stop after three weighings that fail, with `set_down`.
    remedy: Set it down, and secure its contents.
  payload_unseen:
    meaning: The sensors that watch the load are not valid.
    remedy: Check the wrists or joint torques.
  payload_release:
    meaning: The hands have opened, and the weight is not yet gone.
    remedy: Finish setting it down.
  payload_sigma:
    meaning: The centre of pressure gives up the σ of the load's centre of mass.
    remedy: None is needed.

Carrying:
  loaded_torque:
    meaning: The drives must stop the loaded robot within the budget.
    rule: Braking is the lesser of the loaded trial's and the empty trial's × M/(M + m), times the torque scale and the legs' derate. M is the robot's mass, and m the load's plus 3σ.
    remedy: Carry less, or pass a loaded trial.
  loaded_capture:
    meaning: A step must be able to catch the loaded robot.
    rule: The pelvis shifts back by m·d/(M + m), which shortens the step that catches the robot. d includes 3σ.
    remedy: Carry the load closer.
  worst_case:
    meaning: The load's centre of mass may be at any corner of its container.
    rule: Until the load is shown to be RIGID or SLOSHING, d reaches to the container's farthest corner, and the speed is 0.4 m/s at most.
    remedy: Secure its contents.
  slosh:
    meaning: The cadence must keep clear of the liquid's slosh.
    remedy: Fill the container, or use a narrower one.
  slosh_friction:
    meaning: The liquid takes a share of the friction.
    rule: Mass buys no friction. A liquid's measured sideways force, over the total weight, is taken off μ.
    remedy: Carry less liquid.
  arms_busy:
    meaning: The arms cannot swing, so turning is slower.
    rule: 70% of the turn rate, where no waist joint stands in for the arms' swing.
    remedy: None is needed.
  grasp:
    meaning: The load is slipping or lost, or its grasp cannot be watched.
    remedy: Set it down, and grasp it again.
  hold:
    meaning: A harder stop would slide or tip the load off its hold.
    remedy: Level the carrying pose, put the load on the middle of its supports, or give them more friction.
  grip_limit:
    meaning: The load takes most of the grip that the hands have.
    rule: 0.4 m/s, once the load needs more than 55% of the grip that the hands have.
    remedy: Use a lighter or rougher load.
  collision:
    meaning: Something other than the load pushed the robot.
    remedy: It clears by itself.
  torque_budget:
    meaning: The carry needs more torque than the drives are allowed.
    rule: Set down if any joint needs more than the torque scale and its derate leave. The scale is only read.
    remedy: Carry less.
  delicate_load:
    meaning: A fragile or hazardous load is not carried near people.
    rule: A fragile or hazardous load may be neither dropped nor fallen on, so the robot stands while anyone is within its topple reach plus 1 m.
    remedy: Clear the route of people.

Heat:
  heat:
    meaning: The load must be set down until the drives have cooled.
    remedy: Let the robot rest.
  derate:
    meaning: A hot leg drive gives less braking.
    rule: A drive's torque limit falls to 30% between its `derate_from_c` (100) and its `limit_c` (120).
    remedy: Let the robot rest.
  overheated:
    meaning: A winding is at its temperature limit.
    remedy: Let the robot cool, seated or supported.
  heat_unknown:
    meaning: The winding temperatures are not being read.
    rule: 0.3 m/s.
    remedy: Check their stream.

Simulated comparisons:
  slow:
    meaning: The one speed of the `slow` strategy.
    remedy: None is needed.
  softest:
    meaning: The `slow` and `label` strategies assume the softest admitted ground.
    remedy: None is needed.
