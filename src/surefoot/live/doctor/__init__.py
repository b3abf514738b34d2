"""Drafts a map, and the sensors of a description, from what a running stack publishes."""
