"""Finds each stance where the normal force and the sole's speed agree on it, with hysteresis."""

import math
from enum import IntEnum

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.policy.feet import ContactPolicy
from surefoot.core.units import Array
from surefoot.guard.feet.sole_rows import EPSILON_S, FZ, VX, VY, VZ, Memory, T, memory

BREAK_S = 0.5
"""After a silence this long, nothing says that the foot is still in the same stance."""
FASTEST_MPS = 2.5
"""The doubt of a force grows no further with the sole's speed, so a full load is a contact at any speed."""


class Event(IntEnum):
    NONE = 0
    TOUCHDOWN = 1
    ALREADY_DOWN = 2
    """The foot is loaded, and its landing was not seen."""
    LIFTOFF = 3
    BREAK = 4
    """The samples stopped or jumped in time while the foot was down."""


@lean_kernel
def sole_speed(row: Array) -> float:
    """Up to `FASTEST_MPS`. Zero where it is not known."""
    speed = math.sqrt(row[VX] ** 2 + row[VY] ** 2 + row[VZ] ** 2)
    return min(speed, FASTEST_MPS) if math.isfinite(speed) else 0.0


@lean_kernel
def _advance(state: Memory, rows: Array, weight_n: float) -> tuple[int, int]:
    """Read rows up to the next event. Returns that row's index and the event.

    The state holds whether the foot is `down`, and the times of the last row (`t`), of the last finite force
    (`heard_s`), and at which the force fell under the lower threshold (`off_s`, inf while it is above).
    """
    m = state[0]
    for index in range(len(rows)):
        t = rows[index, T]
        force = rows[index, FZ]
        # The samples stopped for too long, or their clock went back.
        if m["down"] and not 0 <= t - m["t"] <= m["break_s"]:
            m["down"] = 0.0
            m["heard_s"] = -math.inf
            return index, Event.BREAK.value
        m["t"] = t
        if not math.isfinite(force):
            continue
        continuous = 0 <= t - m["heard_s"] <= m["max_gap_s"] + EPSILON_S
        m["heard_s"] = t
        force -= m["swing_share"] * weight_n * sole_speed(rows[index])
        if not m["down"]:
            if force > m["on_share"] * weight_n:
                m["down"] = 1.0
                m["off_s"] = math.inf
                return index, Event.TOUCHDOWN.value if continuous else Event.ALREADY_DOWN.value
        elif force >= m["off_share"] * weight_n:
            m["off_s"] = math.inf
        else:
            m["off_s"] = min(m["off_s"], t)
            if t - m["off_s"] + EPSILON_S >= m["release_s"]:
                m["down"] = 0.0
                return index, Event.LIFTOFF.value
    return len(rows), Event.NONE.value


class StepDetector:
    """A stance begins above `on_share` of the weight, and ends after `release_s` under `off_share` of it."""

    def __init__(self, policy: ContactPolicy) -> None:
        self._state = memory(
            on_share=policy.on_share,
            off_share=policy.off_share,
            swing_share=policy.swing_share_per_mps,
            release_s=policy.release_s,
            max_gap_s=policy.max_gap_s,
            break_s=max(BREAK_S, 2 * policy.max_gap_s),
            down=0,
            t=0,
            heard_s=-math.inf,
            off_s=math.inf,
        )

    def advance(self, rows: Array, weight_n: float) -> tuple[int, int]:
        """How many rows come before the next `Event`, and which it is. Pass the rest in again."""
        return _advance(self._state, rows, weight_n)

    @property
    def end_s(self) -> float:
        """When the load left the foot, or else when its samples stopped."""
        return float(min(self._state["off_s"][0], self._state["t"][0]))
