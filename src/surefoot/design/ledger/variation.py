"""Several designs side by side: a sweep of one key, and a comparison of two."""

import math
from collections.abc import Sequence

import numpy as np

from surefoot.core.errors import InputError
from surefoot.design.ledger.keys import number_in, unit_of
from surefoot.design.ledger.records import Account, Comparison, Difference, Sweep, Trend, relative_change

MOST_POINTS = 50
FLAT = 1e-3
"""A step smaller than this share of a result's size is rounding, not a turn."""
_NOISE = 1e-6
_RESIDUALS = "heat.elements."
"""A solver's errors wander by nature. Their checks watch them."""
_FORM = "Write KEY=FIRST:LAST:COUNT or KEY=A,B,C, as in battery.capacity_wh=400:600:5."


def sweep_points(text: str) -> tuple[str, tuple[float, ...]]:
    key, _, span = (part.strip() for part in text.partition("="))

    def number(word: str) -> float:
        value = number_in(word, key, "--sweep")
        if value is None or not math.isfinite(value):
            raise InputError(f"'{word}' is not a number", _FORM, "--sweep")
        return value

    if span.count(":") == 2:
        first, last, count = span.split(":")
        if not (count.strip().isdecimal() and len(count) < 6):
            raise InputError(f"'{count}' is not a count", _FORM, "--sweep")
        values = np.linspace(number(first), number(last), int(count)).tolist()
    else:
        values = [number(word) for word in span.split(",")]
    points = tuple(sorted(set(values)))
    if not (key and 2 <= len(points) <= MOST_POINTS):
        raise InputError(f"a sweep needs a key, and 2 to {MOST_POINTS} different values", _FORM, "--sweep")
    return key, points


def is_monotonic(values: Sequence[float]) -> bool:
    """Whether it only rises or only falls. What is unknown is left out, and infinity counts as large."""
    known = np.array([value for value in values if not math.isnan(value)])
    slack = max(FLAT * np.abs(known[np.isfinite(known)]).max(initial=0.0), _NOISE)
    return any(bool(np.all(each >= np.maximum.accumulate(each) - slack)) for each in (known, -known))


def sweep(key: str, values: tuple[float, ...], accounts: Sequence[Account]) -> Sweep:
    units = {entry.name: entry.unit for each in accounts for entry in each.entries if not entry.given}
    columns = [each.values for each in accounts]
    trends = []
    for name, unit in units.items():
        series = tuple(column.get(name, math.nan) for column in columns)
        if not name.startswith(_RESIDUALS) and not all(_same(series[0], value) for value in series):
            trends.append(Trend(name, unit, series, is_monotonic(series)))
    turning = tuple(trend.name for trend in trends if not trend.monotonic)
    return Sweep(key, unit_of(key), values, tuple(each.failed for each in accounts), tuple(trends), turning)


def compare(this: Account, other: Account) -> Comparison:
    ours, theirs = this.values, other.values
    units = {entry.name: entry.unit for entry in (*this.entries, *other.entries)}
    differences = []
    for name, unit in units.items():
        value, before = ours.get(name), theirs.get(name)
        if value is None or before is None:
            differences.append(Difference(name, unit, value, before, None))
        elif not _same(value, before) and not name.startswith(_RESIDUALS):
            differences.append(Difference(name, unit, value, before, relative_change(before, value)))
    return Comparison(other, tuple(differences))


def _same(first: float, second: float) -> bool:
    return math.isclose(first, second, rel_tol=1e-9, abs_tol=1e-15) or (
        math.isnan(first) and math.isnan(second)
    )
