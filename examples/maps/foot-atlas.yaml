# A table with no header and no time. Columns go by their number, from 1.
#   surefoot survey ATLAS_01ground_003slip.csv --map foot-atlas.yaml
version: 1
streams:
  - part: left_foot
    time: {rate_hz: 1000}
    columns:
      force: [1, 2, 3]
      moment: [4, 5, 6]
      # Gravity has been taken out of these. `check` notes that, and `survey` can do without it.
      acceleration: [7, 8, 9]
      gyro: [10, 11, 12]
