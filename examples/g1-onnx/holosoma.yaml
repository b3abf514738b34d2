# Holosoma's walking policy (amazon-far/holosoma, Apache-2.0). The network is ppo_g1_29dof.onnx.
network: holosoma.onnx
rate_hz: 50
rest_rad: {"*_hip_pitch_*": -0.312, "*_knee_*": 0.669, "*_ankle_pitch_*": -0.363, "*_shoulder_pitch_*": 0.2,
           "*_shoulder_roll_*": [0.2, -0.2], "*_elbow_*": 0.6, others: 0}
kp: {"*_hip_pitch_*": 40.18, "*_hip_roll_*": 99.1, "*_hip_yaw_*": 40.18, "*_knee_*": 99.1, "*_ankle_*": 28.5,
     "waist_*": [40.18, 28.5, 28.5], "*_wrist_pitch_*": 16.78, "*_wrist_yaw_*": 16.78, others: 14.25}
kd: {"*_hip_pitch_*": 2.558, "*_hip_roll_*": 6.309, "*_hip_yaw_*": 2.558, "*_knee_*": 6.309, "*_ankle_*": 1.814,
     "waist_*": [2.558, 1.814, 1.814], "*_wrist_pitch_*": 1.068, "*_wrist_yaw_*": 1.068, others: 0.907}
action: {scale: 0.25}
arms:
  joints: [left_shoulder_*, left_elbow_*, left_wrist_*, right_shoulder_*, right_elbow_*, right_wrist_*]
  targets: held
phase: {period_s: 1.0, offsets: [0, 0.5], standing: 0.5}
observations:
  - last_action
  - {term: gyro, scale: 0.25}
  - {term: command, pick: [2, 0, 1]}
  - phase_cos
  - joint_offsets
  - {term: joint_velocities, scale: 0.05}
  - gravity
  - phase_sin
