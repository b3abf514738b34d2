"""Whether the IMU and the feet agree on what holds the robot up: Σ F = m·a, with a the specific force."""

import math

from surefoot.core.health.streams import FEET
from surefoot.core.records.health import SensorStatus
from surefoot.core.records.state import BodyState
from surefoot.core.robot.sensors import FootForceTorque
from surefoot.core.units import to_ns
from surefoot.guard.health.kind import Flaw
from surefoot.guard.health.witness import Witness

HELD_NS = to_ns(0.16)
"""Longer than a running stride's flight, or any impact."""
FELT_GRAVITIES = (0.3, 2.0)
BORNE_WEIGHTS = (0.6, 1.8)
"""Shares of what the IMU feels. The top leaves room for a load that has not been weighed."""
TUMBLING_RADPS = 1.5
"""A trunk that turns this fast is in a slip or a fall, where the legs throw it about and any reading may be true."""
PULL_SHARE = 0.15
UPRIGHT = math.cos(math.radians(20.0))

_NO_GRAVITY: Flaw = (
    SensorStatus.CONTRADICTED,
    "does not feel gravity as a standing robot must. Check its unit",
)
_NO_WEIGHT: Flaw = (
    SensorStatus.CONTRADICTED,
    "does not bear the weight that the IMU feels. Zero it with the foot in the air, and check its unit and sign",
)


class SupportWatch:
    """It reads the feet's own samples, since the state estimate does without those of a sensor that has failed."""

    def __init__(self, witness: Witness, feet: FootForceTorque | None) -> None:
        self._witness = witness
        quat = feet.quat if feet else (1.0, 0.0, 0.0, 0.0)
        w, x, y, z = (part / math.hypot(*quat) for part in quat)
        self._up = (2 * (x * z - w * y), 2 * (y * z + w * x), 1 - 2 * (x * x + y * y))
        """The sole's z axis, in the sensor's frame."""
        self._streams: tuple[str, ...] = ()
        self._lightest_n = [math.inf, math.inf]
        self.since_ns = 0

    def look(self, state: BodyState, t_ns: int) -> list[tuple[str, Flaw]]:
        """The streams that have been contradicted for long enough."""
        loads_n = [self._load_n(0), self._load_n(1)]
        streams = self._in_doubt(state, sum(loads_n))
        if streams != self._streams or t_ns < self.since_ns:
            self._streams = streams
            self._lightest_n = [math.inf, math.inf]
            self.since_ns = t_ns
        if streams == FEET:
            self._lightest_n = list(map(min, self._lightest_n, loads_n))
        if not streams or t_ns - self.since_ns < HELD_NS:
            return []
        if streams != FEET:
            return [(stream, _NO_GRAVITY) for stream in streams]
        pull_n = -PULL_SHARE * self._witness.weight_n
        pulling = [stream for stream, force_n in zip(FEET, self._lightest_n, strict=True) if force_n < pull_n]
        return [(stream, _NO_WEIGHT) for stream in pulling or FEET]

    def _load_n(self, foot: int) -> float:
        """NaN without a good sample."""
        sample = self._witness.foot(foot)
        if sample is None:
            return math.nan
        return sum(force_n * up for force_n, up in zip(sample.wrench.tolist(), self._up, strict=False) if up)

    def _in_doubt(self, state: BodyState, borne_n: float) -> tuple[str, ...]:
        witness = self._witness
        imu = witness.imu
        if imu is None or math.hypot(*imu.gyro_radps.tolist()) > TUMBLING_RADPS:
            return ()
        felt_mps2 = math.hypot(*imu.accel_mps2.tolist())
        felt_n = witness.mass_kg * felt_mps2
        if not FELT_GRAVITIES[0] < felt_n / witness.weight_n < FELT_GRAVITIES[1]:
            feet_agree = abs(borne_n - felt_n) < witness.weight_n / 2
            return () if feet_agree else ("imu",)
        # A robot that has fallen, or is getting up, rests on more than its feet.
        if not (state.valid and state.world_from_base.item(2, 2) > UPRIGHT):
            return ()
        share = borne_n / (state.mass_kg * felt_mps2)
        return FEET if share < BORNE_WEIGHTS[0] or share > BORNE_WEIGHTS[1] else ()
