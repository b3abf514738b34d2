"""Design budgets, all from one description."""
