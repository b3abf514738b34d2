# A moving run. The wrench and the orientation are in two files, each with its own clock.
# Both already use the native column names; only the unit of time differs.
#   surefoot weigh 1-baseline_wrench.csv --map wrist-kuka.yaml --gravity 9.82085
version: 1
time: {from: t, unit: us}
streams:
  - file: "*_wrench.csv"
  - file: "*_orientations.csv"
