"""Where the robot is and how it moves, from its own sensors."""
