# A Universal Robots log: cells separated by spaces, joints known by their index.
#   surefoot check robot_data.csv --map ur-rtde.yaml
version: 1
streams:
  - time: timestamp
    joints: [shoulder_pan, shoulder_lift, elbow, wrist_1, wrist_2, wrist_3]
    columns:
      q: actual_q
      dq: actual_qd
