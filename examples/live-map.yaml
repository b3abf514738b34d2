version: 1
streams:
  - {topic: /imu/data, part: base}
  - {topic: /joint_states}
  - {topic: /vio/odom, part: base}
  - {topic: /ft/left, part: left_foot, sensor: {position_m: [0, 0, 0.06]}}
  - {topic: /ft/right, part: right_foot, sensor: {position_m: [0, 0, 0.06]}}
live:
  command: /teleop/cmd_vel
  output: {topic: /walker/cmd_vel, stamped: true}
  emergency_stop: {topic: /estop, timeout_s: 0.2}
  people: {topic: /tracker/people, field_of_view_deg: 360}
  surface: {topic: /env, fields: {temperature_c: ground_temp, moisture: {from: wet_percent, scale: 0.01}}}
  fixed_joints: ["*_finger_*"]
