# Nav2's AMCL. It publishes /amcl_pose only after the robot has moved, so the fix is taken from tf.
# Give `planar: true` under `sensors.localisation`.
version: 1
streams:
  - {topic: /tf, part: base, pose: {parent: map, child: base_link}}
