"""Answers from a log: what the feet found, what the hands held, and whether a run was earned."""
