"""How each kind of sample is read, and what a repeat or a zero means for it."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from surefoot.core.frame import (
    DepthSample,
    JointSample,
    LidarSample,
    OdometrySample,
    PeopleSample,
    PoseSample,
    SurfaceSample,
    WrenchSample,
)
from surefoot.core.health.holds import (
    FAR_FROM_ZERO,
    LOADED_SHARE,
    UNLOADED_SHARE,
    may_rest_unloaded,
    repeat_chances,
)
from surefoot.core.health.streams import FEET, TORQUE, is_flagged
from surefoot.core.policy import Policy
from surefoot.core.records.health import SensorStatus
from surefoot.core.robot import Robot
from surefoot.core.units import Array
from surefoot.guard.health.witness import JOINT_MOVING_RADPS, Witness, force_n

Flaw = tuple[SensorStatus, str]
"""A status, and the words that follow the sensor's name in its reason."""

LARGEST = 1e6
NOT_FINITE: Flaw = (SensorStatus.INVALID, "sends values that are not finite, or the wrong number of them")
RESTLESS_SCANS = 3
"""A scan that changed this many times in a row has noise."""
DEPTH_ROWS_COMPARED = 8


@dataclass(frozen=True, slots=True)
class ZeroRule:
    """For a sensor that may read exactly zero while it has nothing to measure."""

    is_idle: Callable[[Any], bool]
    """Whether a sample that is not zero was taken with nothing to measure."""
    idle_s: float
    """A sensor that is idle for this long without reading zero has shown that it never does."""
    rules_out: Callable[[Any], bool]
    """Whether zero cannot follow directly on this sample."""
    must_read: Callable[[], bool]
    """Whether other sensors say that there is something to measure."""
    passes: bool = True
    """Whether later stages are given the zeros that are not a fault."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Kind:
    fingerprint: Callable[[Any], object]
    """Equal for equal readings."""
    reading: Callable[[Any], Array]
    """The sample's channels as one row."""
    flaw: Callable[[Any], Flaw | None]
    """What one sample shows to be wrong by itself."""
    must_change: Callable[[Sequence[Any]], bool]
    """Given the readings up to the one that repeats, whether the robot's motion would have changed it."""
    chance: Callable[[Sequence[Any]], float] | None = None
    """The chance of a repeat, given the readings before it. By default it follows from their noise."""
    blank: object = None
    """The mark that the monitor takes of an all-zero reading. None if `flaw` deals with those."""
    zero: ZeroRule | None = None
    """Without one, an all-zero reading is always filler."""
    vital: tuple[str, ...] = ()
    """The names of the first channels, each of which must live by itself."""
    vital_always_noisy: bool = False
    """A vital channel that has never changed is dead too, and not merely resting."""
    quarantined: bool = False
    """Its samples are withheld until it has recovered, because the guard has a rule for doing without it."""
    speaks_unasked: bool = True
    """False for a sensor that is silent whenever it has nothing in sight."""
    withholds_repeats: bool = True


def kind_of(stream: str, robot: Robot, policy: Policy, joint_names: Sequence[str], witness: Witness) -> Kind:
    if stream in FEET:
        return _foot(FEET.index(stream), witness, has_torques=robot.sensors.joint_torque is not None)
    makers: dict[str, Callable[[], Kind]] = {
        "imu": _imu,
        "joints": lambda: _joints(joint_names, witness),
        TORQUE: lambda: _torque(len(joint_names), witness),
        "odometry": lambda: _odometry(witness),
        "people": lambda: _people(robot.sensors.people.range_m if robot.sensors.people else 0.0, witness),
        "lidar": lambda: _ranges(_lidar_ranges, witness, faces_ground=False),
        "depth": lambda: _ranges(_depth_rows, witness, faces_ground=True),
        "surface": _surface,
        "windings": lambda: _windings(len(joint_names)),
        "wrist": _wrist,
        "touch": _touch,
        "beacon": lambda: _beacon(witness),
        "pose": lambda: _pose(policy.localisation.worst_sigma_m, witness),
    }
    return makers[stream.removeprefix("left_").removeprefix("right_")]()


def _finite(values: Array, size: int) -> bool:
    return values.shape == (size,) and abs(sum(values.tolist())) < LARGEST


def _never(_: object) -> bool:
    return False


def _imu() -> Kind:
    """Every IMU has noise, on every axis."""
    return Kind(
        fingerprint=lambda sample: sample.accel_mps2.tobytes() + sample.gyro_radps.tobytes(),
        reading=lambda sample: np.concatenate((sample.accel_mps2, sample.gyro_radps)),
        flaw=lambda s: None if _finite(s.accel_mps2, 3) and _finite(s.gyro_radps, 3) else NOT_FINITE,
        must_change=_never,
        chance=lambda _: 0.0,
        blank=bytes(24),
        vital=tuple(f"{part} along {axis}" for part in ("acceleration", "turn rate") for axis in "xyz"),
        vital_always_noisy=True,
    )


def _joints(names: Sequence[str], witness: Witness) -> Kind:
    count = len(names)

    def says_it_moves(sample: JointSample) -> bool:
        return bool(np.abs(sample.dq).max(initial=0.0) > JOINT_MOVING_RADPS)

    def far_from_zero(sample: JointSample) -> bool:
        return bool(np.abs(sample.q).max(initial=0.0) > FAR_FROM_ZERO)

    return Kind(
        fingerprint=lambda sample: sample.q.tobytes() + sample.dq.tobytes(),
        reading=lambda sample: np.concatenate((sample.q, sample.dq)),
        flaw=lambda s: None if _finite(s.q, count) and _finite(s.dq, count) else NOT_FINITE,
        must_change=lambda before: says_it_moves(before[-1]) or witness.body_turns(),
        blank=bytes(8 * count),
        zero=ZeroRule(_never, math.inf, far_from_zero, witness.body_turns),
        vital=tuple(f"angle of {name}" for name in names),
    )


def _torque(count: int, witness: Witness) -> Kind:
    """Its repeats are passed on until it fails, since a joint sample without them would blind the feet."""
    return Kind(
        fingerprint=lambda sample: sample.tau.tobytes(),
        reading=lambda sample: sample.tau,
        flaw=lambda sample: None if _finite(sample.tau, count) else NOT_FINITE,
        must_change=lambda _: witness.joints_move() and witness.body_turns(),
        blank=bytes(8 * count),
        withholds_repeats=False,
    )


def _foot(foot: int, witness: Witness, has_torques: bool) -> Kind:
    """While it is failed, the state estimator takes the foot's force from the joint torques, if there are any."""

    def flaw(sample: WrenchSample) -> Flaw | None:
        # Every axis but the normal force may be absent.
        is_whole = sample.wrench.shape == (6,) and abs(sample.wrench.item(2)) < LARGEST
        return None if is_whole else NOT_FINITE

    def is_unloaded(sample: WrenchSample) -> bool:
        return force_n(sample) < UNLOADED_SHARE * witness.weight_n

    def chance(before: Sequence[WrenchSample]) -> float:
        came_to_rest = may_rest_unloaded(before[-1].wrench, witness.weight_n) and not is_unloaded(before[0])
        rows = np.array([sample.wrench for sample in before], float)
        return 1.0 if came_to_rest else float(repeat_chances(rows).prod())

    def must_change(before: Sequence[WrenchSample]) -> bool:
        if may_rest_unloaded(before[-1].wrench, witness.weight_n):
            return witness.foot_must_bear(foot)
        return witness.body_moves()

    return Kind(
        fingerprint=lambda sample: sample.wrench.tobytes(),
        reading=lambda sample: sample.wrench,
        flaw=flaw,
        must_change=must_change,
        chance=chance,
        blank=bytes(48),
        zero=ZeroRule(
            is_unloaded,
            idle_s=0.15,
            rules_out=lambda sample: force_n(sample) > LOADED_SHARE * witness.weight_n,
            must_read=lambda: witness.foot_must_bear(foot),
        ),
        vital=("", "", "normal force"),
        quarantined=has_torques,
    )


def _wrist() -> Kind:
    """A six-axis sensor has noise, and carries the hand's weight and its own bias."""
    return Kind(
        fingerprint=lambda sample: sample.wrench.tobytes(),
        reading=lambda sample: sample.wrench,
        flaw=lambda sample: None if _finite(sample.wrench, 6) else NOT_FINITE,
        must_change=_never,
        chance=lambda _: 0.0,
        blank=bytes(48),
        vital=tuple(f"{part} along {axis}" for part in ("force", "moment") for axis in "xyz"),
    )


def _touch() -> Kind:
    """An open hand may read zero, however it got there: the grasp observer compares that with the wrist."""
    return Kind(
        fingerprint=lambda sample: (sample.grip_n, sample.slip_mps),
        reading=lambda sample: np.array((sample.grip_n, sample.slip_mps)),
        flaw=lambda sample: None if abs(sample.grip_n + sample.slip_mps) < LARGEST else NOT_FINITE,
        must_change=_never,
        blank=(0.0, 0.0),
        zero=ZeroRule(lambda sample: sample.grip_n < 3.0, 0.3, _never, lambda: False),
    )


def _odometry(witness: Witness) -> Kind:
    def flaw(sample: OdometrySample) -> Flaw | None:
        if is_flagged(sample.sigma_mps):
            return SensorStatus.FLAGGED, f"marks itself as lost, with a σ of {sample.sigma_mps:.3g} m/s"
        return None if _finite(sample.velocity_mps, 3) else NOT_FINITE

    def is_fast(sample: OdometrySample) -> bool:
        return math.hypot(*sample.velocity_mps.tolist()) > 0.15 + 3 * sample.sigma_mps

    return Kind(
        fingerprint=lambda sample: sample.velocity_mps.tobytes(),
        reading=lambda sample: sample.velocity_mps,
        flaw=flaw,
        must_change=lambda _: witness.body_moves(),
        blank=bytes(24),
        # Some sources report exactly zero at rest. That would pin a swaying base, so it is never passed on.
        zero=ZeroRule(lambda _: not witness.body_moves(), 1.0, is_fast, witness.body_travels, passes=False),
        vital=("velocity along x", "velocity along y", "velocity along z"),
        vital_always_noisy=True,
        quarantined=True,
    )


def _is_restless(before: Sequence[Any], has_content: Callable[[Any, Any], bool]) -> bool:
    """Whether each of the last scans showed something that differed from the scan before."""
    last = before[-RESTLESS_SCANS - 1 :]
    return len(last) > RESTLESS_SCANS and all(has_content(*pair) for pair in pairwise(last))


def _people(range_m: float, witness: Witness) -> Kind:
    """A scan that finds nobody and nothing may repeat for ever."""

    def flaw(sample: PeopleSample) -> Flaw | None:
        if not 0.0 <= sample.sigma_m <= range_m:
            return SensorStatus.FLAGGED, f"marks itself as lost, with a σ of {sample.sigma_m:.3g} m"
        if not (
            sample.visible_m.ndim == 1 and sample.visible_m.size and np.isfinite(sample.positions_m).all()
        ):
            return NOT_FINITE
        if not (sample.visible_m > 0.0).any():
            return SensorStatus.FILLER, "sees no distance in any direction"
        return None

    def shows_something(earlier: PeopleSample, scan: PeopleSample) -> bool:
        if scan.positions_m.size or earlier.visible_m.shape != scan.visible_m.shape:
            return bool(scan.positions_m.size)
        # A sector that the robot's own body always blocks is no evidence.
        blocked = (scan.visible_m > 0.0) & (scan.visible_m < min(range_m, np.nanmax(scan.visible_m)))
        return bool((blocked & (scan.visible_m != earlier.visible_m)).any())

    def must_change(before: Sequence[PeopleSample]) -> bool:
        return shows_something(before[max(len(before) - 2, 0)], before[-1]) and witness.body_moves()

    return Kind(
        fingerprint=lambda sample: sample.positions_m.tobytes() + sample.visible_m.tobytes(),
        reading=lambda sample: sample.visible_m,
        flaw=flaw,
        must_change=must_change,
        chance=lambda before: 0.0 if _is_restless(before, shows_something) else 1.0,
    )


def _lidar_ranges(sample: LidarSample) -> Array:
    return sample.range_m


def _depth_rows(sample: DepthSample) -> Any:
    """A few rows tell one image from another, at a small part of the cost of a whole one."""
    image = np.atleast_1d(sample.depth_m)
    return image[:: max(1, len(image) // DEPTH_ROWS_COMPARED)]


def _ranges(ranges_of: Callable[[Any], Array], witness: Witness, faces_ground: bool) -> Kind:
    """A LiDAR or a depth camera. A LiDAR in the open has no echo at all, and may repeat that for ever."""

    def has_echo(sample: Any) -> bool:
        return bool(np.isfinite(ranges_of(sample)).any())

    def flaw(sample: Any) -> Flaw | None:
        if faces_ground and not has_echo(sample):
            return SensorStatus.INVALID, "gives no range at all"
        return None if ranges_of(sample).any() else (SensorStatus.FILLER, "sends nothing but zeros")

    return Kind(
        fingerprint=lambda sample: ranges_of(sample).tobytes(),
        reading=lambda sample: ranges_of(sample).ravel(),
        flaw=flaw,
        must_change=lambda before: has_echo(before[-1]) and witness.body_moves(),
        chance=lambda before: 0.0 if _is_restless(before, lambda _, scan: has_echo(scan)) else 1.0,
    )


def _surface() -> Kind:
    """One failed reading is NaN, and the surface's own table deals with that."""

    def flaw(sample: SurfaceSample) -> Flaw | None:
        return NOT_FINITE if math.isnan(sample.temperature_c) and math.isnan(sample.moisture) else None

    return Kind(
        fingerprint=lambda sample: (
            sample.temperature_c,
            sample.moisture,
            sample.raining,
            sample.ice_or_snow,
        ),
        reading=lambda sample: np.array((sample.temperature_c, sample.moisture)),
        flaw=flaw,
        must_change=_never,
        blank=(0.0, 0.0, False, False),
        zero=ZeroRule(_never, math.inf, lambda sample: abs(sample.temperature_c) > 2.0, lambda: False),
        quarantined=True,
    )


def _windings(count: int) -> Kind:
    """Whole degrees may rest for minutes, so only a noisy thermometer can be found frozen."""
    return Kind(
        fingerprint=lambda sample: sample.temperature_c.tobytes(),
        reading=lambda sample: sample.temperature_c,
        flaw=lambda s: (
            None if s.temperature_c.shape == (count,) and np.isfinite(s.temperature_c).any() else NOT_FINITE
        ),
        must_change=_never,
        blank=bytes(8 * count),
    )


def _beacon(witness: Witness) -> Kind:
    return Kind(
        fingerprint=lambda sample: (*sample.position_m, sample.heading_rad),
        reading=lambda sample: np.array((*sample.position_m, sample.heading_rad)),
        flaw=lambda sample: (
            None if abs(sum(sample.position_m) + sample.heading_rad) < LARGEST else NOT_FINITE
        ),
        must_change=lambda _: witness.body_moves(),
        quarantined=True,
        speaks_unasked=False,
    )


def _pose(worst_sigma_m: float, witness: Witness) -> Kind:
    """A localiser may repeat its pose exactly while the robot stands, however noisy it was before."""

    def flaw(sample: PoseSample) -> Flaw | None:
        if not 0.0 <= sample.sigma_m <= worst_sigma_m:
            return SensorStatus.FLAGGED, f"marks itself as lost, with a σ of {sample.sigma_m:.3g} m"
        return None if _finite(sample.position_m[:2], 2) and _finite(sample.site_from_base, 4) else NOT_FINITE

    return Kind(
        fingerprint=lambda sample: sample.position_m[:2].tobytes() + sample.site_from_base.tobytes(),
        reading=lambda sample: np.concatenate((sample.position_m[:2], sample.site_from_base)),
        flaw=flaw,
        must_change=lambda _: witness.body_travels(),
        chance=lambda _: 1.0,
        blank=bytes(48),
    )
