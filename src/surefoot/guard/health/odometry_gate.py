"""The gate on odometry's innovations. Odometry that contradicts only the legs is a slip; with the IMU too, a fault.

Let v be the IMU's velocity in the world by the odometry's account, and a the acceleration that the IMU feels. Then

    r = v − ∫ a dt

is constant for truthful odometry, whatever the feet do. So a sample contradicts the IMU when its r leaves that of the
samples just before it. It contradicts the legs when, by its account, every foot on the ground is moving.
"""

import math
from collections import deque
from statistics import fmean

from surefoot.core.frame import OdometrySample
from surefoot.core.health.checkpoints import LONGEST_DOUBT_NS
from surefoot.core.records.health import OdometryInnovation, SensorStatus
from surefoot.core.records.state import BodyState
from surefoot.core.units import NS_PER_S, Vec3, to_ns
from surefoot.guard.health.kind import Flaw

CONTRADICTED: Flaw = (
    SensorStatus.CONTRADICTED,
    "contradicts both the IMU and the legs. Check its mount, and that its velocity is along the base's own axes",
)
MEMORY_NS = to_ns(0.6)
GATE_SIGMAS = 4.0
DRIFT_MPS2 = 0.12
"""The error of ∫ a dt grows at this rate: 0.7° of tilt."""
LEGS_MPS = 0.02
"""A planted foot seems to move this fast, from its roll and the errors of the joints."""
OUTLIERS = 3
"""This many within the memory fail the odometry. Fewer are only left out."""


class OdometryGate:
    def __init__(self) -> None:
        self._residuals: deque[tuple[int, Vec3]] = deque()
        self._outliers: deque[int] = deque(maxlen=OUTLIERS)
        self._disputed_ns = -math.inf
        self.since_ns = 0
        """When the legs began to disagree. What the feet found since then rests on the odometry's word."""

    @property
    def is_contradicted(self) -> bool:
        outliers = self._outliers
        return len(outliers) == OUTLIERS and 0 <= outliers[-1] - outliers[0] <= MEMORY_NS

    def admits(
        self, sample: OdometrySample, innovation: OdometryInnovation, state: BodyState, failed: bool
    ) -> bool:
        """Odometry that has `failed` has no account of its own to keep to, so it must agree with the legs."""
        stamp_ns = sample.t_ns
        kept = self._residuals
        while kept and not max(stamp_ns - MEMORY_NS, innovation.unbroken_since_ns) <= kept[0][0] <= stamp_ns:
            kept.popleft()
        noise_mps = GATE_SIGMAS * sample.sigma_mps
        if _stillest_foot_mps(state, innovation.against_estimate_mps) > noise_mps + LEGS_MPS:
            if not 0 <= stamp_ns - self._disputed_ns <= MEMORY_NS:
                self.since_ns = stamp_ns - MEMORY_NS // 2
            self.since_ns = max(self.since_ns, stamp_ns - LONGEST_DOUBT_NS)
            self._disputed_ns = stamp_ns
            if failed or self._contradicts_imu(stamp_ns, innovation.less_felt_mps, noise_mps):
                self._outliers.append(stamp_ns)
                return False
        kept.append((stamp_ns, innovation.less_felt_mps))
        return True

    def _contradicts_imu(self, stamp_ns: int, residual: Vec3, noise_mps: float) -> bool:
        """Against the earlier and the later half of the memory: a slow lie shows in the first, a jump in both."""
        kept = list(self._residuals)
        half = len(kept) // 2
        for part in (kept[:half], kept[half:]) if half else ():
            stamps, residuals = zip(*part, strict=True)
            age_s = fmean(stamp_ns - each for each in stamps) / NS_PER_S
            miss_mps = math.dist(residual, [fmean(axis) for axis in zip(*residuals, strict=True)])
            if miss_mps > noise_mps * math.sqrt(1 + 1 / len(part)) + DRIFT_MPS2 * age_s:
                return True
        return False


def _stillest_foot_mps(state: BodyState, offset_mps: Vec3) -> float:
    """How fast the stillest foot on the ground would go, were the estimate out by this velocity. 0 in flight."""
    x, y, z = offset_mps
    speeds = [
        math.dist(sole.velocity_mps, (-x, -y, -z))
        for sole, touches in zip(state.soles, state.contact, strict=True)
        if touches
    ]
    return min((speed for speed in speeds if speed == speed), default=0.0)
