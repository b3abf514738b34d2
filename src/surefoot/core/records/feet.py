"""Findings of the feet."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class FeetView:
    """What the feet know now, for the other stages."""
