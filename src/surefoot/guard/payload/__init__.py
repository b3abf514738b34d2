"""What the hands hold, and the machine that the robot becomes with it."""
