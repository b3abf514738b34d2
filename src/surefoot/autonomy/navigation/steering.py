"""Chooses a heading among obstacles, and the command that takes it up."""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from surefoot.autonomy.perception.hazards import Places
from surefoot.core.units import Array

TURN_PER_S = 1.0
CLOSED_RAD = math.radians(14.0)
"""A heading this near an occupied sector is closed too."""
_TURNS_RAD = np.radians(np.arange(-174.0, 181.0, 6.0))
_BLOCKED_COST, _FICKLE_COST = 8.0, 0.45


@dataclass(frozen=True, slots=True)
class Steer:
    turn_rad: float
    """From the present heading to the chosen one."""
    share: float
    """Of the speed: it falls as the turn grows, and as the way ahead closes."""
    avoiding: bool = False


class Steering:
    def __init__(self, half_width_m: float, look_m: float, stop_m: float) -> None:
        """A heading is open if a strip of this half width is empty for `look_m`. It stops `stop_m` short."""
        self._half_width_m, self._look_m, self._stop_m = half_width_m, look_m, stop_m
        self._chosen_rad: float | None = None

    def steer(
        self,
        here_m: complex,
        heading_rad: float,
        goal_m: complex,
        obstacles_m: Places,
        closed_rad: Sequence[float] = (),
        look_m: float = math.inf,
    ) -> Steer:
        look_m, direct_rad = min(self._look_m, look_m), cmath.phase(goal_m - here_m)
        headings_rad = direct_rad + _TURNS_RAD
        near_m = obstacles_m[np.abs(obstacles_m - here_m) < self._look_m + self._half_width_m] - here_m
        blocked = np.maximum(1.0 - _free_m(near_m, headings_rad, self._half_width_m) / look_m, 0.0)
        blocked = np.where(blocked > 0.0, 0.3 + blocked, 0.0)
        if len(closed_rad):
            blocked += np.abs(_wrapped(headings_rad[:, None] - np.array(closed_rad))).min(axis=1) < CLOSED_RAD
        last_rad = heading_rad if self._chosen_rad is None else self._chosen_rad
        cost = np.abs(_TURNS_RAD) + _FICKLE_COST * np.abs(_wrapped(headings_rad - last_rad))
        best = int(np.argmin(cost + _BLOCKED_COST * blocked))
        self._chosen_rad = float(headings_rad[best])
        turn_rad = math.remainder(self._chosen_rad - heading_rad, math.tau)
        ahead_m = float(_free_m(near_m, np.array([heading_rad]), 0.7 * self._half_width_m)[0])
        room = min(max((ahead_m - self._stop_m) / self._stop_m, 0.0), 1.0)
        return Steer(turn_rad, room * turning_share(turn_rad), bool(_TURNS_RAD[best]) or room < 1.0)


def turning_share(turn_rad: float) -> float:
    """Full speed for small corrections, and none beyond 45°."""
    return min(max((math.pi / 4 - abs(turn_rad)) / 0.45, 0.0), 1.0)


def _free_m(obstacles_m: Places, headings_rad: Array, half_width_m: float) -> Array:
    seen = obstacles_m * np.exp(-1j * headings_rad)[:, None]
    inside = (seen.real > 0.0) & (np.abs(seen.imag) < half_width_m)
    return np.asarray(np.where(inside, seen.real, math.inf).min(axis=1, initial=math.inf))


def _wrapped(angles_rad: Array) -> Array:
    return (angles_rad + math.pi) % math.tau - math.pi
