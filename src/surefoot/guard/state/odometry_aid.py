"""Brings a late odometry sample up to the present, by what the IMU has felt since its stamp."""

from collections import deque

from surefoot.core.frame import OdometrySample
from surefoot.core.records.state import BodyState
from surefoot.core.units import Array, Vec3, to_ns
from surefoot.guard.state import frames

FRESH_NS = to_ns(0.3)


class OdometryAid:
    def __init__(self, imu_in_base: Array) -> None:
        self._imu_in_base = imu_in_base
        self._history: deque[tuple[int, Vec3, Array, Array]] = deque(maxlen=256)
        self.felt_mps: Vec3 = (0.0, 0.0, 0.0)
        """The sum of every change of velocity that the IMU has felt."""
        self.unbroken_since_ns = 0
        """That sum has had no gap since then."""
        self.taken_ns: int | None = None
        """The stamp of the last sample that the filter took in."""

    def feel(self, t_ns: int, gained_mps: Vec3, before: BodyState) -> None:
        x, y, z = self.felt_mps
        self.felt_mps = (x + gained_mps[0], y + gained_mps[1], z + gained_mps[2])
        self._history.append((t_ns, gained_mps, before.world_from_base, before.angular_velocity_radps))

    def restart(self, t_ns: int) -> None:
        self._history.clear()
        self.unbroken_since_ns = t_ns

    def is_fresh(self, t_ns: int) -> bool:
        return self.taken_ns is not None and t_ns - self.taken_ns < FRESH_NS

    def carried_forward(self, sample: OdometrySample, state: BodyState) -> Vec3 | None:
        """The IMU's present velocity in the world, by this sample. None if it is malformed or too old."""
        velocity = sample.velocity_mps
        is_usable = (
            velocity.shape == (3,) and 0.0 < sample.sigma_mps < 1e3 and frames.bounded(velocity, velocity)
        )
        if not is_usable:
            return None
        x = y = z = 0.0
        rotation = state.world_from_base
        turning = state.angular_velocity_radps
        for t_ns, gained, earlier_rotation, earlier_turning in reversed(self._history):
            if t_ns <= sample.t_ns:
                return frames.imu_velocity(velocity, rotation.ravel(), turning, self._imu_in_base, (x, y, z))
            x = x + gained[0]
            y = y + gained[1]
            z = z + gained[2]
            rotation = earlier_rotation
            turning = earlier_turning
        return None
