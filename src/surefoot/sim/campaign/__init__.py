"""Many seeded runs of a scenario, on local processes or a cluster."""
