"""The position on the site: the robot's localisation, checked against dead reckoning."""
