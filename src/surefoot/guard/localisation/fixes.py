"""Checks each pose sample, and pairs it with the dead reckoning of its own stamp."""

import math
from collections import deque
from dataclasses import dataclass

from surefoot.core.frame import PoseSample
from surefoot.core.numerics.quick import quick
from surefoot.core.policy.localisation import LocalisationPolicy
from surefoot.core.records.state import BodyState
from surefoot.core.robot.sensors import Localisation
from surefoot.core.units import to_ns

TRAIL_PERIOD_NS = to_ns(0.02)
STAMP_SIGMA_S = 0.02
"""How well a localisation system's stamps agree with the IMU's."""
AHEAD_NS = to_ns(0.04)
"""A stamp may be this much later than the newest state."""
FARTHEST_M = 1e7


@quick
@dataclass(frozen=True, slots=True)
class Pose:
    place_m: complex
    """x + iy."""
    height_m: float
    heading_rad: float


@quick
@dataclass(frozen=True, slots=True)
class Fix:
    """One instant of the base, in both frames."""

    site: Pose
    world: Pose
    sigma_m: float
    sigma_rad: float
    blur_m: float
    blur_rad: float
    """σ of the motion within the error of the stamp. It tells nothing of the localisation's own error."""


def world_pose(state: BodyState) -> Pose:
    x_m, y_m, z_m = state.position_m.tolist()
    return Pose(complex(x_m, y_m), z_m, state.heading_rad)


class FixReader:
    def __init__(self, sensor: Localisation, policy: LocalisationPolicy) -> None:
        self._planar = sensor.planar
        self._least_sigma_m = max(sensor.sigma_m, policy.sigma_floor_m)
        self._least_sigma_rad = max(sensor.sigma_rad, policy.sigma_floor_rad)
        self._worst_sigma_m = policy.worst_sigma_m
        oldest_ns = to_ns(sensor.latency_s + policy.lost_after_s)
        self._trail: deque[BodyState] = deque(maxlen=oldest_ns // TRAIL_PERIOD_NS + 2)
        self._stamp_ns: int | None = None
        self._last: Fix | None = None
        """The first of the latest run of fixes that give the very same place."""

    def remember(self, state: BodyState) -> None:
        """Call it every `TRAIL_PERIOD_NS`."""
        if not state.valid or (self._trail and state.t_ns < self._trail[-1].t_ns):
            self._trail.clear()
            self._stamp_ns = None
        if state.valid:
            self._trail.append(state)

    def read(self, sample: PoseSample, state: BodyState) -> Fix | None:
        """None for a sample that is malformed, flagged by its σ, frozen, out of order or too old."""
        site = _site_pose(sample)
        is_new = self._stamp_ns is None or sample.t_ns > self._stamp_ns
        trusts_itself = 0.0 <= sample.sigma_m <= self._worst_sigma_m and 0.0 <= sample.sigma_heading_rad < 1.0
        if site is None or not (is_new and trusts_itself and state.valid):
            return None
        world = self._reckoned_at(sample.t_ns, state)
        if world is None:
            return None
        self._stamp_ns = sample.t_ns
        fix = Fix(
            Pose(site.place_m, math.nan, site.heading_rad) if self._planar else site,
            world,
            max(sample.sigma_m, self._least_sigma_m),
            max(sample.sigma_heading_rad, self._least_sigma_rad),
            STAMP_SIGMA_S * math.hypot(*state.velocity_mps.tolist()),
            STAMP_SIGMA_S * abs(state.angular_velocity_radps.item(2)),
        )
        last = self._last
        if last is None or last.site.place_m != site.place_m:
            self._last = fix
            return fix
        frozen = abs(world.place_m - last.world.place_m) > self._least_sigma_m
        return None if frozen else fix

    def _reckoned_at(self, t_ns: int, state: BodyState) -> Pose | None:
        if t_ns >= state.t_ns:
            return world_pose(state) if t_ns - state.t_ns <= AHEAD_NS else None
        later = state
        for earlier in reversed(self._trail):
            if earlier.t_ns <= t_ns:
                return _between(earlier, later, t_ns)
            later = earlier
        return None


def _between(earlier: BodyState, later: BodyState, t_ns: int) -> Pose:
    share = (t_ns - earlier.t_ns) / (later.t_ns - earlier.t_ns)
    start = world_pose(earlier)
    end = world_pose(later)
    return Pose(
        start.place_m + share * (end.place_m - start.place_m),
        start.height_m + share * (end.height_m - start.height_m),
        start.heading_rad + share * math.remainder(end.heading_rad - start.heading_rad, math.tau),
    )


def _site_pose(sample: PoseSample) -> Pose | None:
    if sample.position_m.shape != (3,) or sample.site_from_base.shape != (4,):
        return None
    x_m, y_m, z_m = sample.position_m.tolist()
    w, x, y, z = sample.site_from_base.tolist()
    is_rotation = abs(w * w + x * x + y * y + z * z - 1.0) < 0.1
    if not (is_rotation and abs(x_m) + abs(y_m) < FARTHEST_M):
        return None
    heading_rad = math.atan2(2.0 * (w * z + x * y), w * w + x * x - y * y - z * z)
    return Pose(complex(x_m, y_m), z_m if abs(z_m) < FARTHEST_M else math.nan, heading_rad)
