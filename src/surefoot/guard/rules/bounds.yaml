# Every bound that can limit the robot, by subject. `python -m bench._bound_index` writes docs/bounds.md from this.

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
    remedy: Turn away, or plan farther from walls. If the position's σ is large, check the localisation.
  keep_out:
    meaning: The robot must be able to stop short of a keep-out area, with 3σ of its position. Inside one, it may only leave.
    remedy: Turn away, and go round.
  speed_mask:
    meaning: The signed map limits the speed here, or just ahead.
    remedy: Sign a map with another speed mask.

Evidence:
  admission:
    meaning: No evidence in force admits this ground, condition and load.
    remedy: Run `surefoot admit` to see what is missing, and make those trials.
  trial:
    meaning: The fastest that a trial has shown on this ground, with this load.
    remedy: Pass a faster trial.
  commissioning:
    meaning: The cap for trials.
    remedy: Earn the evidence, and run in service mode.

The ground underfoot:
  friction:
    meaning: Friction must stop the robot within the site's budget.
    remedy: Dry or grit the ground.
  gait:
    meaning: Walking itself must need no more friction than is admitted.
    remedy: Dry or grit the ground.
  torque:
    meaning: The drives must stop the robot within the site's budget.
    remedy: Restore the torque scale.
  capture:
    meaning: A step must be able to catch the robot.
    remedy: Improve the velocity estimate with odometry.
  descent:
    meaning: A landing must absorb the step down.
    remedy: Take a lower step, or a lighter load.
  clearance:
    meaning: The swing must clear the deepest sinkage.
    remedy: If the gait cannot, keep the robot off this ground, or use a gait that lifts its feet higher.
  cop_authority:
    meaning: The centre of pressure must stay where the sole does not tilt into the ground.
    remedy: None is needed.
  suction:
    meaning: A foot must lift slowly out of ground that holds it.
    remedy: Route round the mud.
  slip_reaction:
    meaning: A foot slipped, or may have, so the next steps are shorter.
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
    remedy: Clean the depth camera.
  obstacle:
    meaning: The LiDAR ranges something ahead, or a sector counts as occupied.
    remedy: Clear the way, or turn.
  obstacle_sensing:
    meaning: There is no fresh LiDAR scan.
    remedy: Check the LiDAR's stream.
  dock:
    meaning: A mapped dock saturates the LiDAR, so the robot creeps.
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
    remedy: Run the weighing poses.
  payload_refused:
    meaning: The load could not be identified.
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
    remedy: Carry less, or pass a loaded trial.
  loaded_capture:
    meaning: A step must be able to catch the loaded robot.
    remedy: Carry the load closer.
  worst_case:
    meaning: The load's centre of mass may be at any corner of its container.
    remedy: Secure its contents.
  slosh:
    meaning: The cadence must keep clear of the liquid's slosh.
    remedy: Fill the container, or use a narrower one.
  slosh_friction:
    meaning: The liquid takes a share of the friction.
    remedy: Carry less liquid.
  arms_busy:
    meaning: The arms cannot swing, so turning is slower.
    remedy: None is needed.
  grasp:
    meaning: The load is slipping or lost, or its grasp cannot be watched.
    remedy: Set it down, and grasp it again.
  hold:
    meaning: A harder stop would slide or tip the load off its hold.
    remedy: Level the carrying pose, put the load on the middle of its supports, or give them more friction.
  grip_limit:
    meaning: The load takes most of the grip that the hands have.
    remedy: Use a lighter or rougher load.
  collision:
    meaning: Something other than the load pushed the robot.
    remedy: It clears by itself.
  torque_budget:
    meaning: The carry needs more torque than the drives are allowed.
    remedy: Carry less.
  delicate_load:
    meaning: A fragile or hazardous load is not carried near people.
    remedy: Clear the route of people.

Heat:
  heat:
    meaning: The load must be set down until the drives have cooled.
    remedy: Let the robot rest.
  derate:
    meaning: A hot leg drive gives less braking.
    remedy: Let the robot rest.
  overheated:
    meaning: A winding is at its temperature limit.
    remedy: Let the robot cool, seated or supported.
  heat_unknown:
    meaning: The winding temperatures are not being read.
    remedy: Check their stream.

Simulated comparisons:
  slow:
    meaning: The one speed of the `slow` strategy.
    remedy: None is needed.
  softest:
    meaning: The `slow` and `label` strategies assume the softest admitted ground.
    remedy: None is needed.
