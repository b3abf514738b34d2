"""Findings that cross packages or are logged."""
