"""The simulated world and its truth."""
