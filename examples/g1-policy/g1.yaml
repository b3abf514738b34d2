# A stock Unitree G1 on Unitree's learned policy: an IMU, encoders, motor torques, and a pose from its head's LiDAR.
# Put g1_12dof.xml and weights.npz beside this file, or point to them.
version: 1
name: g1
model: {file: g1_12dof.xml}
base: pelvis
soles:
  left: {body: left_ankle_roll_link, position_m: [0.035, 0.0, -0.035]}
  right: {body: right_ankle_roll_link, position_m: [0.035, 0.0, -0.035]}
  length_m: 0.17
  width_m: 0.06
  material: rubber
actuators:
  - {joints: ["*_hip_pitch_joint", "*_hip_yaw_joint"], torque_limit_nm: 88, armature_kgm2: 0.01, damping_nms: 0.001, friction_nm: 0.1}
  - {joints: ["*_hip_roll_joint", "*_knee_joint"], torque_limit_nm: 139, armature_kgm2: 0.01, damping_nms: 0.001, friction_nm: 0.1}
  - {joints: ["*_ankle_*"], torque_limit_nm: 50, armature_kgm2: 0.01, damping_nms: 0.001, friction_nm: 0.1}
sensors:
  imu: {mount: {body: pelvis}}
  joint_torque: {source: current}
  localisation: {rate_hz: 10, latency_s: 0.05, sigma_m: 0.02, sigma_rad: 0.003}
controller:
  name: unitree-rl-gym
  files: [weights.npz, unitree_policy.py]
  accepts: [velocity]
  com_height_m: 0.69
  step_length_m: 0.45
  step_width_m: 0.3
  reach_m: 0.5
