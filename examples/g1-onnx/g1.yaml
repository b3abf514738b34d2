# A stock 29-joint Unitree G1: an IMU, encoders, motor torques, and a pose from its head's LiDAR.
# Put g1.xml beside this file. Its meshes are not needed.
version: 1
name: g1
model: {file: g1.xml}
base: pelvis
soles:
  left: {body: left_ankle_roll_link, position_m: [0.039, 0.0, -0.035]}
  right: {body: right_ankle_roll_link, position_m: [0.039, 0.0, -0.035]}
  length_m: 0.18
  width_m: 0.06
  material: rubber
hands:
  left: {body: left_wrist_yaw_link, position_m: [0.08, 0.0, 0.0]}
  right: {body: right_wrist_yaw_link, position_m: [0.08, 0.0, 0.0]}
actuators:
  - {joints: ["*_hip_pitch_*", "*_hip_yaw_*", "waist_yaw_*"], torque_limit_nm: 88, armature_kgm2: 0.0102, damping_nms: 0.001, friction_nm: 0.1}
  - {joints: ["*_hip_roll_*", "*_knee_*"], torque_limit_nm: 139, armature_kgm2: 0.0251, damping_nms: 0.001, friction_nm: 0.1}
  - {joints: ["*_ankle_*", "waist_*"], torque_limit_nm: 50, armature_kgm2: 0.0072, damping_nms: 0.001, friction_nm: 0.1}
  - {joints: ["*_shoulder_*", "*_elbow_*", "*_wrist_roll_*"], torque_limit_nm: 25, armature_kgm2: 0.0036, damping_nms: 0.001, friction_nm: 0.1}
  - {joints: ["*_wrist_*"], torque_limit_nm: 5, armature_kgm2: 0.00425, damping_nms: 0.001, friction_nm: 0.1}
sensors:
  imu: {mount: {body: pelvis, position_m: [0.04525, 0.0, -0.08339]}}
  joint_torque: {source: current}
  localisation: {rate_hz: 10, latency_s: 0.05, sigma_m: 0.02, sigma_rad: 0.003}
controller:
  name: learned
  policy: falcon.yaml
  accepts: [velocity]
  com_height_m: 0.69
  step_length_m: 0.45
  step_width_m: 0.3
  reach_m: 0.5
