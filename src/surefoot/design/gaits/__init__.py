"""Baking, mapping and proving gaits on the free-standing simulated robot."""
