"""Formulas and models that the estimators and the rules share. None makes a bound."""
