# Two recordings at different rates, pasted side by side in one table.
#   surefoot check GO1_normal_surface.csv --map foot-go1.yaml
version: 1
streams:
  - time: {rate_hz: 500}
    columns:
      left_fz: 1
  - part: left_foot
    time: {rate_hz: 250}
    columns:
      acceleration: {from: [2, 3, 4], unit: g}
      gyro: {from: [5, 6, 7], unit: deg/s}
