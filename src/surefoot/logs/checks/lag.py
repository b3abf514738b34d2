"""The time between two streams, from a motion that both saw."""

from collections.abc import Callable

import numpy as np

from surefoot.core.units import Array
from surefoot.logs.checks.findings import Findings
from surefoot.logs.mapping.log import Log

_LAGS_S = np.linspace(-1.0, 1.0, 201)
_POINTS = 2000


def check_lag(
    log: Log,
    columns: tuple[str, str],
    t_s: Array,
    signals: tuple[Array, Array],
    misfit: Callable[[Array, Array], float],
    tolerance_s: float,
    found: Findings,
) -> bool:
    """Shifts the second signal against the first. `misfit` is the share of the first left unexplained."""
    first, second = (log.stream_of(column).name for column in columns)
    whole = np.isfinite(np.column_stack(signals)).all(axis=1)
    t_s, fixed, moved = (
        t_s[whole],
        signals[0][whole],
        signals[1][whole].reshape(whole.sum(), -1 if whole.any() else 1),
    )
    if first == second or len(t_s) < 50 or t_s[-1] - t_s[0] < 4 * _LAGS_S[-1]:
        return False
    inner = np.flatnonzero((t_s > t_s[0] + _LAGS_S[-1]) & (t_s < t_s[-1] - _LAGS_S[-1]))
    inner = inner[:: len(inner) // _POINTS + 1]
    if len(inner) < 25:
        return False
    misfits = np.array(
        [
            misfit(
                fixed[inner], np.column_stack([np.interp(t_s[inner] + lag, t_s, axis) for axis in moved.T])
            )
            for lag in _LAGS_S
        ]
    )
    if not misfits.min() < 0.6:
        return False
    found.ran("clock offsets between streams")
    # A gait repeats itself, so take the nearest dip that is about as deep as the deepest.
    dips = np.flatnonzero((misfits <= np.roll(misfits, 1)) & (misfits <= np.roll(misfits, -1)))
    dips = dips[misfits[dips] <= misfits.min() + 0.1 * np.ptp(misfits)]
    best = dips[np.abs(_LAGS_S[dips]).argmin()]
    lag_s = _LAGS_S[best]
    if abs(lag_s) <= tolerance_s or misfits[best] > 0.7 * misfits[len(_LAGS_S) // 2]:
        return False
    message = (
        f"its clock is {abs(lag_s) * 1e3:.0f} ms {'ahead of' if lag_s > 0 else 'behind'} that of {first}."
    )
    found.fail("clock_offset", second, f"{message} Add {-lag_s:+.2f} to its 'offset_s' in a map.")
    return True


def uncorrelated(first: Array, second: Array) -> float:
    """A misfit for two signals that should rise and fall together."""
    correlation = np.nan_to_num(np.corrcoef(first, second[:, 0])[0, 1])
    return float(1 - max(correlation, 0.0) ** 2)
