"""The work that a ledger bills: as it was logged, or as a controller does it in simulation."""
