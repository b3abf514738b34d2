"""Weighing from a recording, which unlike the guard may say nothing of its sensors or its routine."""
