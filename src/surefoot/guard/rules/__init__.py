"""Everything that limits the robot: from views and policy to named bounds."""
