"""Catching a stumble, falling as planned, and getting up."""
