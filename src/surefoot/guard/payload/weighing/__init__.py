"""Identifies a load's mass and centre of mass from wrists or joint torques."""
