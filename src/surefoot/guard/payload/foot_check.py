"""The end-to-end check of a loaded model: the feet must bear what it weighs."""

import math

from surefoot.core.policy.payload import ModelPolicy
from surefoot.core.records.state import BodyState
from surefoot.core.units import NS_PER_S, SIGMAS

SENSED_TOLERANCE = 0.03
TORQUE_TOLERANCE = 0.08
"""The share of the weight by which a second's mean foot force may err, from force sensors and from joint torques."""
SHORTEST_S = 0.2


class FootWeight:
    """The mass that the feet have borne since the last restart."""

    def __init__(self, gravity_mps2: float) -> None:
        self._gravity_mps2 = gravity_mps2
        self.restart()

    def restart(self, start: BodyState | None = None) -> None:
        self.start = start
        self._force_n = 0.0
        self._count = 0

    def add(self, state: BodyState) -> None:
        left, right = state.soles
        self._force_n += left.force_n[2] + right.force_n[2]
        self._count += 1
        if self.start is None:
            self.start = state

    def mass_kg(self, state: BodyState, shortest_s: float) -> float:
        """m = F/(g + Δv/T), from the mean force F and the change Δv in vertical speed over the window T."""
        if self.start is None or not (length_s := (state.t_ns - self.start.t_ns) / NS_PER_S) > shortest_s:
            return math.nan
        accel = (
            self._gravity_mps2 + float(state.com_velocity_mps[2] - self.start.com_velocity_mps[2]) / length_s
        )
        return self._force_n / self._count / accel if accel > 0 else math.nan


class FootCheck:
    """The empty robot is weighed during the tare, so an error in its model never counts against the load."""

    def __init__(self, policy: ModelPolicy, empty_kg: float, gravity_mps2: float, sensed: bool) -> None:
        self._window_s = policy.stale_after_s / 2
        self._tolerance = SENSED_TOLERANCE if sensed else TORQUE_TOLERANCE
        self.empty_kg = empty_kg
        self._misses = 0
        self._weight = FootWeight(gravity_mps2)
        self.add = self._weight.add

    def restart(self) -> None:
        self._weight.restart()
        self._misses = 0

    def tare(self, state: BodyState) -> None:
        """End a window in which the hands were empty."""
        if (mass_kg := self._weight.mass_kg(state, SHORTEST_S)) > 0:
            self.empty_kg = mass_kg
        self.restart()

    def disagrees(self, state: BodyState, load_kg: float, sigma_kg: float, slope_rad: float) -> bool:
        """True once two windows in a row miss. A window with a gap in it says nothing."""
        start = self._weight.start
        if start is None or abs(state.t_ns - start.t_ns) < self._window_s * NS_PER_S:
            return False
        total_kg = self.empty_kg + load_kg
        allowed_kg = SIGMAS * sigma_kg + total_kg * (self._tolerance + 1 - math.cos(slope_rad))
        missed = abs(self._weight.mass_kg(state, 0.0) - total_kg) > allowed_kg
        self._weight.restart()
        self._misses = self._misses + 1 if missed else 0
        return self._misses >= 2
