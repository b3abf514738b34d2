# Unitree's policy for the 12-joint G1 (unitreerobotics/unitree_rl_gym, BSD-3): motion.pt, an LSTM, exported to ONNX.
network: rl-gym.onnx
rate_hz: 50
rest_rad: [-0.1, 0, 0, 0.3, -0.2, 0, -0.1, 0, 0, 0.3, -0.2, 0]
kp: [100, 100, 100, 150, 40, 40, 100, 100, 100, 150, 40, 40]
kd: [2, 2, 2, 4, 2, 2, 2, 2, 2, 4, 2, 2]
action: {scale: 0.25}
phase: {period_s: 0.8}
observations:
  - {term: gyro, scale: 0.25}
  - gravity
  - {term: command, scale: [2, 2, 0.25]}
  - joint_offsets
  - {term: joint_velocities, scale: 0.05}
  - last_action
  - phase_sin
  - phase_cos
