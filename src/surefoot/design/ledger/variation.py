"""Several designs side by side: a sweep of one key, and a comparison of two."""

import math
from collections.abc import Sequence

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.progress import counted
from surefoot.design.ledger.account import Worked
from surefoot.design.ledger.keys import number_in, unit_of
from surefoot.design.ledger.records import (
    Account,
    Comparison,
    Difference,
    Grid,
    Solution,
    Sweep,
    Trend,
    relative_change,
)

Points = tuple[str, tuple[float, ...]]
MOST_POINTS = 50
MOST_CELLS = 100
BISECTIONS = 10
FLAT = 1e-3
"""A step smaller than this share of a result's size is rounding, not a turn."""
_NOISE = 1e-6
_RESIDUALS = "heat.elements."
"""A solver's errors wander by nature. Their checks watch them."""
_FORM = "Write KEY=FIRST:LAST:COUNT or KEY=A,B,C, as in battery.capacity_wh=400:600:5."


def sweep_points(text: str) -> Points:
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


def grid(worked: Worked, first: Points, second: Points) -> Grid:
    if len(first[1]) * len(second[1]) > MOST_CELLS:
        raise InputError(f"that is over {MOST_CELLS} designs", "Sweep fewer values.", "--sweep")
    failed = tuple(
        tuple(
            worked.with_changes({first[0]: row, second[0]: column}, "--sweep").failed for column in second[1]
        )
        for row in counted("the sweep", first[1])
    )
    return Grid((first[0], second[0]), (first[1], second[1]), failed)


def solve(worked: Worked, key: str, low: float, high: float) -> Solution:
    """By bisection, to 0.1% of the range, for the checks that fail at one end alone. The answer passes them."""

    def failed(value: float) -> set[str]:
        return set(worked.with_changes({key: value}, "--solve").failed)

    at_low = failed(low)
    at_high = failed(high)
    passes_above = len(at_low - at_high) >= len(at_high - at_low)
    checks = at_low - at_high if passes_above else at_high - at_low
    bad, good = (low, high) if passes_above else (high, low)
    for _ in range(BISECTIONS if checks else 0):
        middle = (bad + good) / 2
        bad, good = (middle, good) if failed(middle) & checks else (bad, middle)
    return Solution(key, unit_of(key), good if checks else None, passes_above, tuple(sorted(checks)))


def ends_of(text: str, option: str) -> tuple[str, float, float]:
    key, _, span = (part.strip() for part in text.partition("="))
    ends = [number_in(word, key, option) for word in span.split(":")]
    if len(ends) != 2 or ends[0] is None or ends[1] is None or not -math.inf < ends[0] < ends[1] < math.inf:
        raise InputError(
            f"'{text}' is no range", "Write KEY=LOW:HIGH, as in battery.capacity_wh=300:900.", option
        )
    return key, ends[0], ends[1]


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
