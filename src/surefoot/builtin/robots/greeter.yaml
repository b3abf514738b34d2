# A 39.8 kg, 1.65 m humanoid that meets people in a settlement under the surface of Mars. It exists only in simulation.
# The design states its mass, height and soles' length, the 100:1 gears and the hips' 150 N·m. The rest is assumed.
version: 1
name: greeter
site: undercity
model:
  humanoid:
    mass_kg: 39.8
    ankle_height_m: 0.07
    shank_m: 0.425
    thigh_m: 0.425
    hip_width_m: 0.17
    trunk_m: 0.48
    shoulder_width_m: 0.40
    head_m: 0.25
    upper_arm_m: 0.28
    forearm_m: 0.23
    neck: true
base: pelvis
head: {body: head}
soles:
  left: {body: left_foot, position_m: [0.02, 0, -0.07]}
  right: {body: right_foot, position_m: [0.02, 0, -0.07]}
  length_m: 0.24
  width_m: 0.10
  material: rubber
hands:
  left: {body: left_hand, position_m: [0.08, -0.02, 0]}
  right: {body: right_hand, position_m: [0.08, 0.02, 0]}
fall_pads: true
actuators:
  # The hip's drives share a housing the size of a mug, which takes motors about 45 mm across.
  - joints: ["*_hip_pitch", "*_hip_roll"]
    torque_limit_nm: 150
    gear_ratio: 100
    gear_efficiency: 0.7
    motor_constant: 0.045
    friction_nm: 0.3
    thermal: {winding_j_per_k: 45, housing_j_per_k: 450, winding_to_housing_k_per_w: 0.6, housing_to_air_k_per_w: 0.9}
  - joints: ["*_knee"]
    torque_limit_nm: 150
    gear_ratio: 100
    gear_efficiency: 0.7
    motor_constant: 0.09
    friction_nm: 0.3
    thermal: {winding_j_per_k: 45, housing_j_per_k: 450, winding_to_housing_k_per_w: 0.6, housing_to_air_k_per_w: 0.9}
  - joints: ["*_hip_yaw", "*_ankle_*"]
    torque_limit_nm: 80
    gear_ratio: 100
    gear_efficiency: 0.7
    motor_constant: 0.06
    friction_nm: 0.2
    thermal: {winding_j_per_k: 25, housing_j_per_k: 250, winding_to_housing_k_per_w: 1.0, housing_to_air_k_per_w: 1.8}
  - joints: ["*_shoulder_*", "*_elbow"]
    torque_limit_nm: 40
    gear_ratio: 100
    gear_efficiency: 0.7
    motor_constant: 0.04
    friction_nm: 0.15
    thermal: {winding_j_per_k: 12, housing_j_per_k: 150, winding_to_housing_k_per_w: 1.5, housing_to_air_k_per_w: 2.5}
  - joints: ["*_wrist", "neck_*"]
    torque_limit_nm: 10
    armature_kgm2: 0.02
    gear_ratio: 100
    gear_efficiency: 0.7
    motor_constant: 0.015
    friction_nm: 0.05
    thermal: {winding_j_per_k: 6, housing_j_per_k: 60, winding_to_housing_k_per_w: 3.0, housing_to_air_k_per_w: 5.0}
sensors:
  imu: {mount: {body: pelvis}, rate_hz: 500, latency_s: 0.002}
  encoders: {rate_hz: 500, latency_s: 0.002}
  joint_torque: {source: sensor, noise_nm: 0.15, bias_nm: 0.2}
  feet: {rate_hz: 500, latency_s: 0.002, force_noise_n: 0.5, moment_noise_nm: 0.02, force_bias_n: 0.5, moment_bias_nm: 0.03}
  windings: {rate_hz: 2, latency_s: 0.1}
  odometry: {rate_hz: 30, latency_s: 0.03, noise_mps: 0.02}
  localisation: {rate_hz: 10, latency_s: 0.05, sigma_m: 0.02, sigma_rad: 0.003}
  people: {rate_hz: 15, latency_s: 0.08}
  lidar:
    # In the chest, 10° below the horizon, so that open floor gives an echo and does not count as occupied.
    mount: {body: pelvis, position_m: [0.11, 0, 0.38], quat: [0.9961947, 0, 0.0871557, 0]}
  camera: {width: 64, height: 64, rate_hz: 5, position_m: [0.11, 0, 0.42], f_number: 1.4, infrared_cut: true}
  beacon: {rate_hz: 5, latency_s: 0.04}
  faces: {rate_hz: 10, latency_s: 0.06}
  microphones: {rate_hz: 5, latency_s: 0.1}
controller:
  name: reference
  digest: "1310bf6f8762"
  accepts: [velocity, step, friction, cop, cadence, clearance, liftoff, probe]
  com_height_m: 0.89
  cadence_hz: [0.6, 2.6]
  forward_mps: 0.7
  reach_m: 0.7
  crouch_m: 0.04
  quick_steps: true
# Awake, each of the 22 drives adds a watt for its logic.
electronics: {awake_w: 41, docked_w: 19}
battery: {capacity_wh: 480, floor: 0.25, ceiling: 0.95, dock_below: 0.15, neighbour_w: 11, shell_coupling: 0.25}
dock: {voltage_v: 48, current_a: 3.1, ledge: true, dead_until_mated: true, charging: just-in-time}
design:
  duty: {speed_mps: 0.35, shift_s: 14400, shifts_per_day: 2, day_s: 88775}
  thigh: {radius_m: 0.06, wall_m: 0.002}
  grasp: {hold: palm, tray_kg: 3, press_n: 24, rim_to_centre_m: 0.15}
  people: {avoid_m: 2.4, greet_m: 1.6, force_limited: true, skin_m: 0.003, meets_eyes: true}
  visor: {guard_m: 0.003}
  voice:
    microphones: 6
    # Sealed rock, a stone floor and a ceiling of painted panels.
    room:
      length_m: 16
      width_m: 12
      height_m: 6
      walls: [0.02, 0.03, 0.03, 0.04, 0.05, 0.07]
      floor: [0.01, 0.01, 0.015, 0.02, 0.02, 0.02]
      ceiling: [0.15, 0.11, 0.10, 0.07, 0.06, 0.07]
  assumed:
    - model.humanoid.*_m
    - actuators.*.motor_constant
    - actuators.*.gear_efficiency
    - actuators.*.friction_nm
    - actuators.*.thermal
    - actuators.*.armature_kgm2
    - soles.width_m
    - sensors.camera.position_m
    - controller
    - sensors.people
    - electronics
    - battery.shell_coupling
    - site.stopping_time_s
    - design.thigh
    - design.grasp.tray_kg
    - design.voice.room
