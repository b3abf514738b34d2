"""The simulated load and its contents."""
