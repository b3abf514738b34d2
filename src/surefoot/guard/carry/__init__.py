"""The grasp, the carry's posture and heat, and whether a falling robot may let go."""
