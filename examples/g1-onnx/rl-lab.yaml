# Unitree's policy for the 29-joint G1 (unitreerobotics/unitree_rl_lab, Apache-2.0). The network is velocity/v0's policy.onnx.
network: rl-lab.onnx
rate_hz: 50
joints: ["*_hip_pitch_*", waist_yaw_joint, "*_hip_roll_*", waist_roll_joint, "*_hip_yaw_*", waist_pitch_joint, "*_knee_*",
         "*_shoulder_pitch_*", "*_ankle_pitch_*", "*_shoulder_roll_*", "*_ankle_roll_*", "*_shoulder_yaw_*", "*_elbow_*",
         "*_wrist_roll_*", "*_wrist_pitch_*", "*_wrist_yaw_*"]
rest_rad: {"*_hip_pitch_*": -0.1, "*_knee_*": 0.3, "*_ankle_pitch_*": -0.2, "*_shoulder_pitch_*": 0.3,
           "*_shoulder_roll_*": [0.25, -0.25], "*_elbow_*": 0.97, "*_wrist_roll_*": [0.15, -0.15], others: 0}
kp: {"*_hip_*": 100, "*_knee_*": 150, "waist_*": 200, others: 40}
kd: {"*_hip_*": 2, "*_knee_*": 4, "*_ankle_*": 2, "waist_*": 5, others: 10}
action: {scale: 0.25}
arms:
  joints: [left_shoulder_*, left_elbow_*, left_wrist_*, right_shoulder_*, right_elbow_*, right_wrist_*]
  targets: held
history: {frames: 5, by: term, start: first}
observations:
  - {term: gyro, scale: 0.2}
  - gravity
  - command
  - joint_offsets
  - {term: joint_velocities, scale: 0.05}
  - last_action
