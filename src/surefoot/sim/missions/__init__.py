"""Runs in which a machine decides for itself."""
