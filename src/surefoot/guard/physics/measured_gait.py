"""The speed at which a controller that cannot take a limit meets it anyway, by its measured gait."""

import math
from collections.abc import Sequence
from itertools import pairwise

from surefoot.core.robot.gait import Pace


def speed_under(paces: Sequence[Pace], figure: str, ceiling: float) -> float:
    """The highest speed up to which the figure stays at or under the ceiling. Zero if there is none.

    The slowest pace stands for every speed below it. Past the fastest, the figure is taken to grow in
    proportion to the speed.
    """
    points = [(pace.speed_mps, float(getattr(pace, figure))) for pace in paces]
    speed_mps = _first_crossing(points, ceiling)
    fastest_mps, last = points[-1]
    return fastest_mps * ceiling / last if speed_mps == math.inf and last > 0 else speed_mps


def speed_within(paces: Sequence[Pace], figure: str, low: float, high: float = math.inf) -> float:
    """The highest speed up to which the figure stays between `low` and `high`. It is inf if every pace does."""
    points = [(pace.speed_mps, float(getattr(pace, figure))) for pace in paces]
    mirrored = [(speed_mps, -value) for speed_mps, value in points]
    return min(_first_crossing(points, high), _first_crossing(mirrored, -low))


def _first_crossing(points: list[tuple[float, float]], ceiling: float) -> float:
    """The speed at which a figure first passes the ceiling, interpolated between (speed, figure) points.

    The robot passes through every lower speed, so a faster pace that fits again is of no use.
    """
    if not points[0][1] <= ceiling:
        return 0.0
    for (slow_mps, under), (fast_mps, over) in pairwise(points):
        if over > ceiling:
            return slow_mps + (fast_mps - slow_mps) * (ceiling - under) / (over - under)
    return math.inf
