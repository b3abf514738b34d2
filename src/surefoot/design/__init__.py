"""Studies of the machine: its budgets, its gaits and its LiDAR's chip."""
