"""How far the gyro's bias may have carried the position.

Nothing observes the heading while the robot walks. The filter's linearisation lets it believe otherwise
within a minute, and its σ of position then all but stops growing. This is the floor under that σ.
"""

import math

from surefoot.core.robot.sensors import Imu


class HeadingDrift:
    """A bias b turns the heading by b·t, and so moves the position by b·∫t·v dt, across the way."""

    def __init__(self, imu: Imu) -> None:
        self._imu = imu
        self._walked_s, self._moment = 0.0, 0j

    def sigma_m(self, step_s: float, velocity_mps: complex, standing: bool) -> float:
        """Two feet that stand hold the heading, so that time does not count."""
        if not standing and math.isfinite(abs(velocity_mps)):
            self._walked_s += step_s
            self._moment += self._walked_s * velocity_mps * step_s
        wandered = self._imu.gyro_bias_walk * math.sqrt(self._walked_s / 3)
        return math.hypot(self._imu.gyro_bias_radps, wandered) * abs(self._moment)
