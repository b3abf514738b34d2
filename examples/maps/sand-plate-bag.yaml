# The same rig's raw files: a ROS 1 bag with the wrench inside a custom type, and a table with no header.
#   surefoot survey force-displacement_4.bag --map sand-plate-bag.yaml
version: 1
streams:
  - topic: /rokubimini_cosmo/forcetorque_readings
    columns:
      # The sensor reads a load as negative.
      left_fz: -wrench.wrench.force.z
  - file: "*.txt"
    # This computer's clock was five hours behind the recorder's.
    time: {from: 7, unit: s, offset_s: 18000}
    columns:
      left_z: {from: 5, unit: mm}
