# The accelerometer that rode on the same tool, in g.
#   surefoot check 1-baseline_accel.csv --map wrist-kuka-accelerometer.yaml
version: 1
streams:
  - time: {from: t, unit: us}
    columns:
      imu_acceleration: {from: [ax, ay, az], unit: g}
