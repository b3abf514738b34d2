# A 62 kg humanoid that carries boxes. It exists only in simulation.
version: 1
name: porter
site: yard
model:
  humanoid:
    mass_kg: 62.0
    ankle_height_m: 0.07
    shank_m: 0.44
    thigh_m: 0.44
    hip_width_m: 0.17
    trunk_m: 0.52
    shoulder_width_m: 0.44
    head_m: 0.28
    upper_arm_m: 0.30
    forearm_m: 0.24
base: pelvis
head: {body: pelvis, position_m: [0, 0, 0.70]}
soles:
  left: {body: left_foot, position_m: [0.02, 0, -0.07]}
  right: {body: right_foot, position_m: [0.02, 0, -0.07]}
  length_m: 0.22
  width_m: 0.095
  material: rubber
hands:
  left: {body: left_hand, position_m: [0.08, -0.02, 0]}
  right: {body: right_hand, position_m: [0.08, 0.02, 0]}
fall_pads: true
actuators:
  - joints: ["*_knee"]
    torque_limit_nm: 300
    gear_ratio: 30
    motor_constant: 0.45
    friction_nm: 0.6
    thermal: {winding_j_per_k: 90, housing_j_per_k: 900, winding_to_housing_k_per_w: 0.45, housing_to_air_k_per_w: 0.9}
  - joints: ["*_hip_pitch", "*_hip_roll"]
    torque_limit_nm: 220
    gear_ratio: 30
    motor_constant: 0.4
    friction_nm: 0.6
    thermal: {winding_j_per_k: 90, housing_j_per_k: 900, winding_to_housing_k_per_w: 0.45, housing_to_air_k_per_w: 0.9}
  - joints: ["*_hip_yaw", "*_ankle_*"]
    torque_limit_nm: 120
    gear_ratio: 30
    motor_constant: 0.25
    friction_nm: 0.6
    thermal: {winding_j_per_k: 45, housing_j_per_k: 450, winding_to_housing_k_per_w: 0.8, housing_to_air_k_per_w: 1.5}
  - joints: ["*_shoulder_*", "*_elbow"]
    torque_limit_nm: 100
    gear_ratio: 50
    motor_constant: 0.25
    friction_nm: 0.4
    thermal: {winding_j_per_k: 12, housing_j_per_k: 260, winding_to_housing_k_per_w: 1.1, housing_to_air_k_per_w: 1.8}
  - joints: ["*_wrist"]
    torque_limit_nm: 40
    gear_ratio: 50
    motor_constant: 0.08
    friction_nm: 0.1
    thermal: {winding_j_per_k: 8, housing_j_per_k: 120, winding_to_housing_k_per_w: 2.5, housing_to_air_k_per_w: 3.5}
sensors:
  imu: {mount: {body: pelvis}, rate_hz: 500, latency_s: 0.002}
  encoders: {rate_hz: 500, latency_s: 0.002}
  joint_torque: {source: sensor, noise_nm: 0.3, bias_nm: 0.5}
  feet: {rate_hz: 500, latency_s: 0.002, force_noise_n: 1.5, moment_noise_nm: 0.05, force_bias_n: 1.5}
  wrists:
    left: {body: left_hand}
    right: {body: right_hand}
    rate_hz: 250
    latency_s: 0.002
  touch: {rate_hz: 100, latency_s: 0.004}
  windings: {rate_hz: 2, latency_s: 0.1}
  odometry: {rate_hz: 30, latency_s: 0.03, noise_mps: 0.02}
  localisation: {rate_hz: 10, latency_s: 0.05, sigma_m: 0.02, sigma_rad: 0.003}
  depth:
    # At the waist, 55° below the horizon, so that a carried box does not hide the ground.
    mount: {body: pelvis, position_m: [0.12, 0, -0.05], quat: [0.2126311, -0.6743797, 0.6743797, -0.2126311]}
    rate_hz: 10
    latency_s: 0.04
  surface: {rate_hz: 10, latency_s: 0.05}
  people: {rate_hz: 15, latency_s: 0.08}
controller:
  name: reference
  digest: "1310bf6f8762"
  accepts: [velocity, step, friction, cop, footholds, cadence, clearance, liftoff, probe, payload]
  com_height_m: 0.92
  forward_mps: 1.0
  cadence_hz: [0.55, 2.6]
electronics: {awake_w: 90, docked_w: 25}
battery: {capacity_wh: 1500, dock_below: 0.3}
dock: {voltage_v: 48, current_a: 15, ledge: true, dead_until_mated: true, charging: just-in-time}
design:
  duty: {speed_mps: 0.7, shift_s: 7200, shifts_per_day: 3}
  shell: {vented_share: 0.5}
  thigh: {radius_m: 0.06, wall_m: 0.003, housing_area_m2: 0.06}
  grasp: {hold: palm, tray_kg: 3, press_n: 40}
  assumed: [actuators, electronics, battery, dock, design]
