# A PlotJuggler export. Each topic fills only its own rows, so each is a stream with its own clock.
# These are a toy's velocity commands, and stand in here for a base's odometry.
#   surefoot check turtle.csv --map plotjuggler-turtle.yaml
version: 1
streams:
  - columns:
      odometry_velocity: /turtle2/cmd_vel/linear
