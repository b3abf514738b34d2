# Wet paving that grips, but for one patch that no sensor sees.
version: 1
robot: porter
speed: 0.6
course:
  - length: 4.5
    ground: PAVED
    condition: WET
    truth:
      slicks:
        - {at: 2.0, length: 0.45, friction: 0.1}
