# Every kind of problem that `surefoot check` names. `make reference` writes the manual's page from this.

Physics:
  sign: >-
    A wrist's force that points against gravity; a foot force that is negative under load; a foot that is lower in the
    air than on the ground; an accelerometer that points down; a rate that runs against its angle; leg torques that
    pull the robot down.
  frame: >-
    A wrist's force that follows gravity along other axes, or does not turn with the sensor; an inverse orientation; a
    foot's load on x or y; a loaded sole over 35° from level; an IMU over 35° from its mount; with `--robot`, odometry
    that contradicts the legs and the IMU.
  gravity_direction: >-
    Poses that fit a weight over 10° from −z, as for an arm on a wall. The direction is reported.
  moment: >-
    A moment that no centre of mass explains, as when it is taken about the robot's base; a centre of pressure over
    0.3 m from the sole.
  not_rigid: >-
    Wrist forces that no rigid load explains: contact, or a load that moved.
  quaternion, rotation: >-
    Not of unit length, all zeros, or not a rotation matrix.
  quaternion_order: >-
    xyzw read as wxyz, or the reverse, fits gravity or the gyro where the declared order does not.
  units: >-
    Degrees, g, kgf, lbf, kN, mm or N·mm, from the sizes and from rates against angles.
  gravity: >-
    An IMU that does not feel the stated gravity, within 10% on the base and 30% on a foot.
  weight: >-
    Over the first 4 s the feet do not carry the model's weight: within 5% for force sensors, 8% for torque sensors
    and 12% for motor currents. Model error must not be taken for a payload.
  drift: >-
    A wrist's bias that grows steadily by over 1 N; a foot's force in the air that changes by over 5% of the load,
    along any axis.
  force_offset: >-
    A foot that reads a steady force in the air, as when it was zeroed standing. That is taken as its zero, so this is
    a note. The foot's own motion tells an offset from a flipped sign.
  compensated, behind_sensor: >-
    A payload that the arm's controller still subtracts: a moment that turns with gravity while the force does not;
    or, as a note, a centre of mass on the sensor's −z side.
  hot: >-
    A winding at 100 °C or more. A note.
  stuck: >-
    A channel that is constant beside live ones. A sensor, or one of its channels, that holds a reading which its
    noise would have changed; for under 0.25 s in all, that is INCOMPLETE. A foot's height that holds while the foot
    steps.
  filler: >-
    Three or more rows of zeros from a sensor that cannot read zero there. Odometry that is zero throughout while the
    legs move.
  slow: >-
    In a log of the body, an IMU, joints or feet with under 85 new readings a second, however fast the rows come. It
    is INCOMPLETE.
  sensor_fault: >-
    In a run log, each sensor that the guard failed. It is INCOMPLETE.
  flagged: >-
    Odometry whose covariance marks it as lost. It is INCOMPLETE.
  constant: >-
    A channel that never changes. It counts as absent, not as zero, so this is a note.
  clipped: >-
    Samples piled on an extreme value; an accelerometer at both ends of a 2, 4, 8 or 16 g range.
  joint_range, missing_joints: >-
    Angles over 0.35 rad outside the model's range; a leg joint that the log lacks.
  not_finite: >-
    Infinite values.

Time and files:
  time_unit: >-
    Foot or body signals under 2.5 Hz, any stream over 100 kHz, or times too large for their unit. It is FAIL.
  clock_offset: >-
    Two streams never overlap, or the motion that both saw is over 30 ms apart (50 ms for a foot's height). Offsets up
    to 1 s are measured. The message gives the `offset_s`. It is FAIL.
  gap: >-
    A pause in a stream that is read. A pause that only the recorder's clock shows is a note. It is INCOMPLETE.
  time_jump: >-
    The clock starts again. It is INCOMPLETE.
  empty_cells, missing_time: >-
    Holes in a column that is otherwise full. It is INCOMPLETE.
  repeated_time: >-
    Over a tenth of the rows share a time with a row that has other values. Fewer is a note. It is INCOMPLETE.
  truncated, damaged, missing_file, missing_messages: >-
    The file is cut, fails its checksum, or holds less than its index lists. It is INCOMPLETE.
  unknown_streams, unsupported, too_short: >-
    There is too little to judge. It is INCOMPLETE.
  out_of_order, stray_stamps, no_stamps: >-
    Rows were sorted, rows with a stray stamp were left out, or the recorder's time was used. It is a note.
  needs_map, built_in_map, guessed_robot: >-
    A stream needs a map to be read, a built-in map was used, or the robot's parts were guessed from a bare model. It
    is a note.
  undecodable, definition, metadata: >-
    A topic's type, a message definition or a bag's metadata cannot be read. It is a note.
  no_overlap: >-
    Streams that are read together share no time. It is FAIL.
  cut: >-
    `survey` was given a run log that did not end properly. It is INCOMPLETE.

Notes on what a log cannot show:
  no_load: A wrist's force barely changes between poses, or a foot's force never rises above its noise.
  rates: A rate follows the change in its angle poorly.
  constant_channel: "`survey` takes a column that never changes to be absent."
  relative_motion: A sole's motion seems to be given relative to the base, so `survey` does not use it.
