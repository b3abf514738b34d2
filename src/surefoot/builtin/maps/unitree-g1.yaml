# Unitree's LowState (unitree_hg) on a G1. Motors are known only by their place in the array.
version: 1
streams:
  - part: base
    joints:
      - left_hip_pitch_joint
      - left_hip_roll_joint
      - left_hip_yaw_joint
      - left_knee_joint
      - left_ankle_pitch_joint
      - left_ankle_roll_joint
      - right_hip_pitch_joint
      - right_hip_roll_joint
      - right_hip_yaw_joint
      - right_knee_joint
      - right_ankle_pitch_joint
      - right_ankle_roll_joint
      - waist_yaw_joint
      - waist_roll_joint
      - waist_pitch_joint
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
      winding: "motor_state[*].temperature[1]"   # [0] is the casing's
      acceleration: imu_state.accelerometer
      gyro: imu_state.gyroscope
      quaternion: {from: imu_state.quaternion, order: wxyz}
