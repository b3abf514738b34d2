"""The capture point that the gait steers.

It counts the angular momentum L about the centre of mass, ξ = c + (ċ + L/mz)/ω, so that a swinging leg or a
tilting trunk does not move it.
"""

import math

from surefoot.core.records.state import BodyState
from surefoot.core.units import Vec3

STANDING_BIAS_PER_S, WALKING_BIAS_PER_S = 2.5, 0.8
"""How fast a steady error of the pendulum model is learnt."""
MOST_BIAS_M = 0.025
LOWEST_M = 0.2


class CapturePoint:
    def __init__(self, gravity_mps2: float) -> None:
        self._gravity_mps2 = gravity_mps2
        self.point = self.com = self._bias = 0j
        self.height_m = self.omega = math.nan
        self._raw: complex | None = None
        self._moved = 0j

    def measure(self, state: BodyState, ground_m: float, momentum: Vec3, load: Vec3) -> None:
        """`momentum` and `load` are from `WholeBody.pose`."""
        (x, y, z), (vx, vy, _) = state.com_m.tolist(), state.com_velocity_mps.tolist()
        self.height_m = max(z - ground_m, LOWEST_M)
        self.omega = math.sqrt(self._gravity_mps2 / self.height_m)
        # A load that the model does not hold yet moves the point that balances, as mass would.
        self.com = x + 1j * y + (1j * load[0] - load[1]) / (state.mass_kg * self._gravity_mps2 + load[2])
        spin = (momentum[1] - 1j * momentum[0]) / (state.mass_kg * self.height_m)
        raw = self.com + (vx + 1j * vy + spin) / self.omega
        self._moved, self._raw = 0j if self._raw is None else raw - self._raw, raw

    def correct(self, cop: complex, facing: complex, per_s: float, step_s: float) -> None:
        """Learn the steady part of what ξ̇ = ω(ξ − p) failed to predict, and take it off."""
        missed = self._moved - self.omega * (self.point - cop) * step_s
        self._bias += per_s * missed / self.omega / facing
        if (size_m := abs(self._bias)) > MOST_BIAS_M:
            self._bias *= MOST_BIAS_M / size_m
        self.point = (self._raw or 0j) + self._bias * facing

    def after_shift(self, cop: complex, to: complex, duration_s: float) -> complex:
        """Where it is once the centre of pressure has moved steadily from one point to another."""
        rate = self.omega * max(duration_s, 1e-4)
        return to + math.exp(rate) * (self.point - cop - (1.0 - math.exp(-rate)) / rate * (to - cop))
