# A plate pressed into sand, taken as a left foot. Sinkage counts downward, and height upward.
#   surefoot survey trial4_plate100mm.csv --map sand-plate.yaml
version: 1
streams:
  - time: t_s
    columns:
      left_fz: force_N
      left_z: -sinkage_m
