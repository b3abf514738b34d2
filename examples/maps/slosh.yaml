# A wrench sent as a Twist. It has no header, so the time of recording is its clock.
#   surefoot check y_noRot.bag --map slosh.yaml
version: 1
streams:
  - topic: /atift_sensor/data
    columns:
      force: linear
      moment: angular
