# Unitree's LowState (unitree_hg) on an H1-2. Its hips and arms are in other places of the array than a G1's.
version: 1
streams:
  - part: base
    joints:
      - left_hip_yaw_joint
      - left_hip_pitch_joint
      - left_hip_roll_joint
      - left_knee_joint
      - left_ankle_pitch_joint
      - left_ankle_roll_joint
      - right_hip_yaw_joint
      - right_hip_pitch_joint
      - right_hip_roll_joint
      - right_knee_joint
      - right_ankle_pitch_joint
      - right_ankle_roll_joint
      - torso_joint
      - left_shoulder_pitch_joint
      - left_shoulder_roll_joint
      - left_shoulder_yaw_joint
      - left_elbow_joint
      - left_wrist_roll_joint
      - left_wrist_pitch_joint
      - left_wrist_yaw_joint
      - right_shoulder_pitch_joint
      - right_shoulder_roll_joint
      - right_shoulder_yaw_joint
      - right_elbow_joint
      - right_wrist_roll_joint
      - right_wrist_pitch_joint
      - right_wrist_yaw_joint
    columns:
      q: "motor_state[*].q"
      dq: "motor_state[*].dq"
      tau: "motor_state[*].tau_est"
      acceleration: imu_state.accelerometer
      gyro: imu_state.gyroscope
      quaternion: {from: imu_state.quaternion, order: wxyz}
