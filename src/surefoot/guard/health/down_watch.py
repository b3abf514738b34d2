"""Whether the robot is on the floor, where its feet push and slide in ways that say nothing of the ground."""

from dataclasses import replace

from surefoot.core.records.health import HealthView
from surefoot.core.records.state import BodyState
from surefoot.core.units import to_ns

UPRIGHT_SHARE = 0.8
"""With its centre of mass under this share of its usual height, a robot that was falling is down."""
JUDGED_NS = to_ns(0.2)
"""What the feet find this soon after the fall alarm is kept, since a slip may be what felled the robot."""
_DOWN = "The robot is down."


def is_low(state: BodyState, com_height_m: float) -> bool:
    return not state.com_m.item(2) - state.sole_positions_m[:, 2].min() > UPRIGHT_SHARE * com_height_m


class DownWatch:
    def __init__(self, com_height_m: float) -> None:
        self._com_height_m = com_height_m
        self._alarm_ns: int | None = None
        self._is_down = False

    def update(self, t_ns: int, state: BodyState, is_falling: bool, health: HealthView) -> HealthView | None:
        """What the feet must now heed, if the robot has just gone down or got up."""
        if not is_falling:
            was_down = self._is_down
            self._alarm_ns = None
            self._is_down = False
            return replace(health, doubted_since_ns=None) if was_down else None
        self._alarm_ns = self._alarm_ns or t_ns
        if self._is_down or not is_low(state, self._com_height_m):
            return None
        self._is_down = True
        return replace(self.blinded(health), doubted_since_ns=self._alarm_ns + JUDGED_NS)

    def blinded(self, health: HealthView) -> HealthView:
        return replace(health, feet_blind=(_DOWN, _DOWN)) if self._is_down else health
