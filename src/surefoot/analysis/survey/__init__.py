"""Runs the guard's own estimators over a log's foot or body columns."""
