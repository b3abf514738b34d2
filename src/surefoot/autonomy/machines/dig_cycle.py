"""A compact excavator's arm, and its baked dig cycle. Every size and rate here is assumed."""

import cmath
import math
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from scipy.interpolate import CubicSpline

from surefoot.core.units import Array

JOINTS = ("swing", "boom", "stick", "bucket")
BOOM_FOOT_M = 0.4 + 0.9j
"""Points in the arm's plane are the reach from the swing axis, plus i times the height."""
LINKS_M = (2.0, 1.4, 0.6)
BUCKET_WIDTH_M, BUCKET_M3 = 0.6, 0.1
MOST_RADPS = np.array([0.7, 0.5, 0.7, 1.1])
MOST_RADPS2 = np.array([0.8, 1.0, 1.4, 2.0])
CYCLE_S = 24.0


class Tip(NamedTuple):
    """Where the bucket's teeth are."""

    swing_rad: float
    reach_m: float
    height_m: float
    pitch_rad: float
    """Of the line from the bucket's pin to its teeth: −π/2 points down, and −π back at the machine."""


OPEN_RAD, CUTTING_RAD, CURLED_RAD = -0.9, -1.7, -3.0
CARRYING = Tip(0.0, 1.9, 1.4, CURLED_RAD)
_KEYS = (
    (0.0, Tip(0.0, 3.2, 0.8, -1.3)),
    (2.5, Tip(0.0, 3.3, 0.0, -1.5)),
    (4.5, Tip(0.0, 3.0, -0.15, CUTTING_RAD)),
    (7.0, Tip(0.0, 2.3, -0.15, -1.9)),
    (9.5, Tip(0.0, 1.9, 0.25, -2.8)),
    (12.0, Tip(0.2, 2.0, 1.2, CURLED_RAD)),
    (15.5, Tip(1.35, 2.6, 1.5, -2.6)),
    (18.5, Tip(1.5, 3.2, 1.3, OPEN_RAD)),
    (21.0, Tip(0.75, 3.3, 1.3, -1.0)),
)


def arm_points_m(q: Array) -> list[complex]:
    """The boom's foot, the elbow, the bucket's pin and its teeth."""
    points = [BOOM_FOOT_M]
    for length_m, angle_rad in zip(LINKS_M, np.cumsum(q[1:]).tolist(), strict=True):
        points.append(points[-1] + cmath.rect(length_m, angle_rad))
    return points


def tip_of(q: Array) -> Tip:
    teeth = arm_points_m(q)[-1]
    return Tip(float(q[0]), teeth.real, teeth.imag, float(q[1:].sum()))


def joints_for(tip: Tip) -> Array:
    """With the elbow up. A point out of reach gives the arm stretched toward it."""
    boom, stick, bucket = LINKS_M
    pin = complex(tip.reach_m, tip.height_m) - cmath.rect(bucket, tip.pitch_rad) - BOOM_FOOT_M
    elbow_rad = -math.acos(min(max((abs(pin) ** 2 - boom**2 - stick**2) / (2 * boom * stick), -1.0), 1.0))
    boom_rad = cmath.phase(pin) - cmath.phase(boom + cmath.rect(stick, elbow_rad))
    return np.array([tip.swing_rad, boom_rad, elbow_rad, tip.pitch_rad - boom_rad - elbow_rad])


@cache
def _spline() -> Any:
    times_s, tips = zip(*_KEYS, (CYCLE_S, _KEYS[0][1]), strict=True)
    return CubicSpline(times_s, [joints_for(tip) for tip in tips], bc_type="periodic")


def baked_joints(t_s: float) -> tuple[Array, Array]:
    """Angles and rates, as a pure function of time: reach, drag, curl, lift, swing, tip out, swing back."""
    return _spline()(t_s), _spline()(t_s, 1)


def nearest_time_s(q: Array, dq: Array) -> float:
    """Where in the cycle to take over from an arm that is here."""
    times_s = np.arange(0.0, CYCLE_S, 0.05)
    return float(
        times_s[np.argmin(((_spline()(times_s) - q) ** 2 + (_spline()(times_s, 1) - dq) ** 2).sum(axis=1))]
    )
