"""Kinematics and dynamics from a robot description."""
