"""The vertical: how high the body is carried, and how high a landing foot expects the ground."""

import math

from surefoot.sim.controller.step_plan import StepPlan, height_in

STRIDE_DROP, KNEE_SLACK = 0.22, 0.06
FOLLOW_PER_S = 9.0
FOLLOW_MPS2 = 2.0
STIFFNESS, DAMPING, INTEGRAL = 120.0, 20.0, 150.0
MOST_BIAS_MPS2 = 3.0
MOST_OFFSET_M = 0.08
CROUCH_FROM, CROUCH_BY = 0.21, 0.28
"""Speeds, in units of √(g·z)."""


def _within(value: float, most: float) -> float:
    return -most if value < -most else most if value > most else value


class BodyHeight:
    def __init__(self, height_m: float, gravity_mps2: float) -> None:
        self._height_m, self._gravity_mps2 = height_m, gravity_mps2
        self._wanted: tuple[float, float] | None = None
        self._bias_mps2 = 0.0

    def haste(self, speed_mps: float) -> float:
        """From 0 to 1, as the trailing leg nears its full length."""
        speed = speed_mps / math.sqrt(self._gravity_mps2 * self._height_m)
        return min(max((speed - CROUCH_FROM) / (CROUCH_BY - CROUCH_FROM), 0.0), 1.0)

    def lift(self, com_m: float, rate_mps: float, ground_m: float, stride_m: float, step_s: float) -> float:
        """The vertical force, in weights, that carries the centre of mass at its height over this ground."""
        # A long step needs a lower hip, or the knee locks.
        drop_m = max(STRIDE_DROP * stride_m**2 / self._height_m - KNEE_SLACK * self._height_m, 0.0)
        wanted_m, wanted_mps = self._wanted or (com_m, 0.0)
        gap_m = ground_m + self._height_m - drop_m - wanted_m
        wanted_mps2 = _within(FOLLOW_PER_S**2 * gap_m - 2.0 * FOLLOW_PER_S * wanted_mps, FOLLOW_MPS2)
        self._wanted = (wanted_m + wanted_mps * step_s, wanted_mps + wanted_mps2 * step_s)
        self._bias_mps2 = _within(self._bias_mps2 + INTEGRAL * (wanted_m - com_m) * step_s, MOST_BIAS_MPS2)
        feedback = STIFFNESS * (wanted_m - com_m) + DAMPING * (wanted_mps - rate_mps)
        return 1.0 + _within((wanted_mps2 + feedback + self._bias_mps2) / self._gravity_mps2, 0.6)


def touch_height(plan: StepPlan, point: complex, stance_touch_m: float | None, stance_m: float) -> float:
    """Where the stance foot touched, plus the rise from its foothold to the next.

    A difference of footholds cancels what they share, such as a canopy or a drift of the map.
    """
    if plan.region is None:
        return stance_m if stance_touch_m is None else stance_touch_m
    seen_m = height_in(plan.region, point)
    if stance_touch_m is None or plan.stance_m is None:
        return seen_m
    return seen_m + _within(stance_touch_m - plan.stance_m, MOST_OFFSET_M)
