"""A scenario served on DDS as a stock Unitree G1, for a team's own stack to drive."""
