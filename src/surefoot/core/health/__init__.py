"""The tests of a sensor's soundness that the guard and the log checks share."""
