"""The ground around the robot: zones, surface condition, height map and footholds."""
