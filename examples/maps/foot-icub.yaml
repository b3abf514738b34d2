# A MATLAB file of matrices. The feet's poses are the makers' reference, as roll, pitch and yaw.
#   surefoot survey walking.mat --map foot-icub.yaml --robot model.urdf
version: 1
streams:
  - time: estimatorJointsTime
    joints: [neck_pitch, neck_roll, neck_yaw, torso_pitch, torso_roll, torso_yaw,
             l_shoulder_pitch, l_shoulder_roll, l_shoulder_yaw, l_elbow,
             r_shoulder_pitch, r_shoulder_roll, r_shoulder_yaw, r_elbow,
             l_hip_pitch, l_hip_roll, l_hip_yaw, l_knee, l_ankle_pitch, l_ankle_roll,
             r_hip_pitch, r_hip_roll, r_hip_yaw, r_knee, r_ankle_pitch, r_ankle_roll]
    columns:
      q: estimatorJointsPos
      dq: estimatorJointsVel
      imu_acceleration: imuAcc
      imu_gyro: imuOmega
      left_fz: lfForceZ
      left_position: lfPos
      left_quaternion: {from: lfRot, order: rpy}
      right_fz: rfForceZ
      right_position: rfPos
      right_quaternion: {from: rfRot, order: rpy}
