# FALCON (LeCAR-Lab/FALCON, MIT), which walks and takes arm targets. The network is sim2real/models/falcon/g1_29dof.onnx.
network: falcon.onnx
rate_hz: 50
rest_rad: {"*_hip_pitch_*": -0.1, "*_knee_*": 0.3, "*_ankle_pitch_*": -0.2, others: 0}
kp: {"*_hip_*": 100, "*_knee_*": 200, "*_ankle_*": 20, "waist_*": 300, "*_shoulder_pitch_*": 90,
     "*_shoulder_roll_*": 60, "*_shoulder_yaw_*": 20, "*_elbow_*": 60, "*_wrist_*": 4}
kd: {"*_hip_*": 2.5, "*_knee_*": 5, "*_ankle_pitch_*": 0.2, "*_ankle_roll_*": 0.1, "waist_*": 5, "*_shoulder_pitch_*": 2,
     "*_shoulder_roll_*": 1, "*_shoulder_yaw_*": 0.4, "*_elbow_*": 1, "*_wrist_*": 0.2}
action: {scale: 0.25}
arms:
  joints: [left_shoulder_*, left_elbow_*, left_wrist_*, right_shoulder_*, right_elbow_*, right_wrist_*]
  targets: added
history: {frames: 5}
observations:
  - last_action
  - {term: gyro, scale: 0.25}
  - {term: command, pick: [2]}
  - {term: constant, value: 0.75, scale: 2}   # the base's height
  - {term: command, pick: [0, 1]}
  - walking
  - {term: constant, value: [0, 0, 0]}        # the waist's targets
  - joint_offsets
  - {term: joint_velocities, scale: 0.05}
  - gravity
  - arm_targets
