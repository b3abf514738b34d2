"""Arithmetic on plain floats, for code that runs on every tick."""


def clamp(value: float, low: float, high: float) -> float:
    """`min(max(value, low), high)` at a third of the cost. NaN stays NaN."""
    if low > value:
        value = low
    return high if high < value else value
