"""What is measured of a walk: speed and stopping from the centre of mass's track, and heat."""

from collections.abc import Iterable

import numpy as np

from surefoot.core.records.carry import JointHeat
from surefoot.core.units import STRIDE_S, Array

AT_REST_M = 0.03
"""A stop is over once the robot stays this near to where it ends, along its way. Sway is less."""


def measure_stop(track: Array, stop_s: float) -> dict[str, float]:
    """The four measured columns of a walk that was told to stop at `stop_s`. Rows are t, x and y."""
    t_s, place = track[:, 0], track[:, 1] + 1j * track[:, 2]
    before = t_s[t_s <= stop_s]
    strides = np.interp(before, t_s, place) - np.interp(before - STRIDE_S, t_s, place)
    way = strides[-1] / abs(strides[-1]) if strides[-1] else 1.0
    after = t_s >= before[-1]
    along = ((place[after] - place[after][0]) / way).real
    moving = np.flatnonzero(np.abs(along - along[-1]) > AT_REST_M)
    return {
        "reached_mps": float(np.abs(strides).max() / STRIDE_S),
        "stop_from_mps": float(abs(strides[-1]) / STRIDE_S),
        "stop_distance_m": float(along.max()),
        "stop_time_s": float(t_s[after][moving[-1]] - before[-1]) if moving.size else 0.0,
    }


def heat_margin_c(heats: Iterable[JointHeat]) -> float | None:
    """How far the hottest joint stayed under its derate. None if no joint has thermal constants."""
    pairs = (pair for heat in heats for pair in zip(heat.derate_from_c, heat.winding_c, strict=True))
    return min((limit_c - winding_c for limit_c, winding_c in pairs), default=None)
