"""The stops for a sensor that has failed. The robot may move only as it is admitted to without that sensor."""

from surefoot.core.bound import Bound
from surefoot.core.evidence.key import RESTS_ON, TrialKind
from surefoot.core.health.streams import DESCRIBED_AS
from surefoot.core.kinds import Mode
from surefoot.core.records.health import HealthView


def _sensors_behind(*kinds: TrialKind) -> frozenset[str]:
    return frozenset(name for kind in kinds for name in (*RESTS_ON[kind].uses, *RESTS_ON[kind].tests))


WALKING = _sensors_behind(TrialKind.WALK, TrialKind.DUMMY)
CARRYING = _sensors_behind(TrialKind.BALLAST_WALK, TrialKind.LOADED_DUMMY)
"""The sensors that the trials of walking, and of carrying, were made with."""


def sensor_bounds(health: HealthView, carrying: bool, mode: Mode) -> tuple[Bound, ...]:
    """A stop for each failed sensor on which the trials rest. Any other only makes its own subject UNKNOWN.

    Shadow mode reports the physical limits, so there only a sensor without which no foot can be judged stops the robot.
    """
    needed = CARRYING if carrying else WALKING
    return tuple(
        Bound(f"sensor.{each.sensor}", stop=True, hold_mps=0.0, reason=each.reason)
        for each in health.failed
        if (each.reason in health.feet_blind if mode is Mode.SHADOW else DESCRIBED_AS[each.sensor] in needed)
    )
