"""Handing over a light thing that the left hand holds: hold it out, and let go once someone pulls it."""

from surefoot.core.units import to_ns

SETTLING_NS = to_ns(1.6)
"""The arm has come to rest this long after it starts to rise."""
PULL_NM = 1.0
PULL_NS = to_ns(0.3)
"""A knock is too brief to pass for a pull."""
LAPSE_NS = to_ns(0.3)
"""The guard may withdraw `hand_over` for this long, as when it misses the person in one scan."""
SMOOTHING = 0.3


class Offering:
    def __init__(self, holds: bool) -> None:
        self.holds = holds
        self._since_ns: int | None = None
        self._allowed_ns = 0
        self._unpulled_ns = 0
        self._torque_nm = 0.0
        self._alone_nm = 0.0

    def step(self, t_ns: int, allowed: bool, shoulder_nm: float) -> bool:
        """Whether the hand is held out. `allowed` is the guard's `hand_over`, and `shoulder_nm` the pitch torque."""
        if allowed:
            self._allowed_ns = t_ns
        if not self.holds or t_ns - self._allowed_ns > LAPSE_NS or not (allowed or self._since_ns):
            self._since_ns = None
            return False
        self._since_ns = self._since_ns or t_ns
        self._torque_nm += SMOOTHING * (shoulder_nm - self._torque_nm)
        if t_ns - self._since_ns < SETTLING_NS:
            self._alone_nm = self._torque_nm
        if not abs(self._torque_nm - self._alone_nm) > PULL_NM:
            self._unpulled_ns = t_ns
        self.holds = t_ns - self._unpulled_ns < PULL_NS
        return self.holds
