"""Runs the estimators in order and intersects their bounds."""
