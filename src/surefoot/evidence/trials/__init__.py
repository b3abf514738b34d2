"""Bring-up trials: each step's table of results, its pass rule, and a simulated rig that fills it in."""
