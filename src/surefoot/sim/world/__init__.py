"""The ground, the weather and the people around the robot."""
