"""The circle round the excavator within which a person halts it."""

from collections.abc import Sequence

from surefoot.autonomy.machines import dig_cycle
from surefoot.core.records.people import WALKING_MPS
from surefoot.core.units import to_ns

REACH_M = dig_cycle.BOOM_FOOT_M.real + sum(dig_cycle.LINKS_M)
REACTION_S = 0.45
"""A scan's period, one that is missed, and the drives' lag."""
INTRUSION_M = 0.85 + 0.15
"""A person's reach, and 3σ of where they are seen."""
SCAN_LASTS_NS = to_ns(0.25)
CLEAR_FOR_NS = to_ns(2.0)


def exclusion_radius_m(speed_mps: float, braking_mps2: float) -> float:
    """S = reach + v_h·(T_r + T_s) + v·T_r + v²/2a + C, from the swing axis. The tracks take the longest to stop."""
    stopping_s = max(speed_mps / braking_mps2, *(dig_cycle.MOST_RADPS / dig_cycle.MOST_RADPS2))
    travel_m = speed_mps * REACTION_S + speed_mps**2 / (2 * braking_mps2)
    return float(REACH_M + WALKING_MPS * (REACTION_S + stopping_s) + travel_m + INTRUSION_M)


class Exclusion:
    def __init__(self, radius_m: float) -> None:
        self._radius_m = radius_m
        self._scanned_ns = -2 * SCAN_LASTS_NS
        self._near_ns = -CLEAR_FOR_NS

    def scan(self, t_ns: int, distances_m: Sequence[float]) -> None:
        self._scanned_ns = t_ns
        if not all(distance_m > self._radius_m for distance_m in distances_m):
            self._near_ns = t_ns

    def halts(self, t_ns: int) -> str:
        """The name of the bound that halts the machine. Empty if it may work."""
        if t_ns - self._scanned_ns > SCAN_LASTS_NS:
            return "person_sensing"
        return "separation" if t_ns - self._near_ns < CLEAR_FOR_NS else ""
