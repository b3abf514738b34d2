"""The columns and the pass rule of each step."""
