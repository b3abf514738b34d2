"""Drafts a robot's description from its URDF or MJCF."""
