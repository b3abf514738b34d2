"""People near the robot, and falls."""
