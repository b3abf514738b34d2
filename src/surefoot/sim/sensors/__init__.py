"""Simulated sensors, each with its errors."""
