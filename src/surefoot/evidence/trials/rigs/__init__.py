"""Simulated rigs. Each runs in commissioning mode, and gives the rows that a real trial would."""
