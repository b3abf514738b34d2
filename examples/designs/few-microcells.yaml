# Every microcell fires on the echo's leading edge. It fails lidar.saturation.
based_on: greeter-corrected.yaml
set:
  sensors.lidar.receiver.cells: 64
