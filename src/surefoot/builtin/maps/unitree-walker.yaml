# The filtered command goes to the G1's built-in walker.
version: 1
live:
  output: {topic: /api/sport/request, walker: unitree}
