"""What the robot can catch and how fast it can stop."""
