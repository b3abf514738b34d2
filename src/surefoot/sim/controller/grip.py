"""A reflex for a sliding foot. A leg that goes on pushing shoots it away, so this cannot wait for a verdict."""

import math

from surefoot.core.records.state import SoleObservation

BEARING_SHARE = 0.25
SLIDING_MPS = 0.06
SLID_M = 0.003
SPIN_RADIUS_M = 0.05
"""A spinning sole slides at about this far from its centre."""
EASED_SHARE = 0.85
LEAST_MU = 0.03
RECOVERY_PER_S = 0.15


class GripController:
    def __init__(self) -> None:
        self.mu = math.inf
        """The most friction to ask of this stance."""
        self._slid_m = self._used = self._spin_mps = 0.0
        self._facing = 1 + 0j

    def feel(self, sole: SoleObservation, facing: complex, weight_n: float, step_s: float) -> None:
        along_n, across_n, load_n = sole.force_n
        spun_m, self._facing = SPIN_RADIUS_M * (facing / self._facing).imag, facing
        if not (load_n > BEARING_SHARE * weight_n and step_s > 0.0):
            self._slid_m = self._used = self._spin_mps = 0.0
            return
        self._spin_mps += 0.25 * (spun_m / step_s - self._spin_mps)
        speed_mps = math.hypot(sole.velocity_mps[0], sole.velocity_mps[1], self._spin_mps)
        if not speed_mps > SLIDING_MPS:
            self._slid_m = self._used = 0.0
            self.mu += RECOVERY_PER_S * step_s
            return
        # While a sole slides, it uses all the friction that there is.
        self._slid_m += speed_mps * step_s
        twist_n = sole.moment_nm[2] / (1.5 * SPIN_RADIUS_M)
        self._used = max(self._used, math.hypot(along_n, across_n, twist_n) / load_n)
        if self._slid_m > SLID_M:
            self.mu = min(self.mu, max(EASED_SHARE * self._used, LEAST_MU))
