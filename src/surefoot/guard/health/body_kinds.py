"""The sensors of the robot's own body."""

import math
from collections.abc import Sequence

import numpy as np

from surefoot.core.frame import (
    JointSample,
    OdometrySample,
    WrenchSample,
)
from surefoot.core.health.holds import (
    FAR_FROM_ZERO,
    LOADED_SHARE,
    UNLOADED_SHARE,
    may_rest_unloaded,
    repeat_chances,
)
from surefoot.core.health.streams import is_flagged
from surefoot.core.records.health import SensorStatus
from surefoot.guard.health.kind import LARGEST, NOT_FINITE, Flaw, Kind, ZeroRule, is_finite, never
from surefoot.guard.health.witness import JOINT_MOVING_RADPS, Witness, force_n


def imu_kind() -> Kind:
    """Every IMU has noise, on every axis."""
    return Kind(
        fingerprint=lambda sample: sample.accel_mps2.tobytes() + sample.gyro_radps.tobytes(),
        reading=lambda sample: np.concatenate((sample.accel_mps2, sample.gyro_radps)),
        flaw=lambda s: None if is_finite(s.accel_mps2, 3) and is_finite(s.gyro_radps, 3) else NOT_FINITE,
        must_change=never,
        chance=lambda _: 0.0,
        blank=bytes(24),
        vital=tuple(f"{part} along {axis}" for part in ("acceleration", "turn rate") for axis in "xyz"),
        vital_always_noisy=True,
    )


def joints_kind(names: Sequence[str], witness: Witness) -> Kind:
    count = len(names)

    def says_it_moves(sample: JointSample) -> bool:
        return bool(np.abs(sample.dq).max(initial=0.0) > JOINT_MOVING_RADPS)

    def far_from_zero(sample: JointSample) -> bool:
        return bool(np.abs(sample.q).max(initial=0.0) > FAR_FROM_ZERO)

    return Kind(
        fingerprint=lambda sample: sample.q.tobytes() + sample.dq.tobytes(),
        reading=lambda sample: np.concatenate((sample.q, sample.dq)),
        flaw=lambda s: None if is_finite(s.q, count) and is_finite(s.dq, count) else NOT_FINITE,
        must_change=lambda before: says_it_moves(before[-1]) or witness.body_turns(),
        blank=bytes(8 * count),
        zero=ZeroRule(never, math.inf, far_from_zero, witness.body_turns),
        vital=tuple(f"angle of {name}" for name in names),
    )


def torque_kind(count: int, witness: Witness) -> Kind:
    """Its repeats are passed on until it fails, since a joint sample without them would blind the feet."""
    return Kind(
        fingerprint=lambda sample: sample.tau.tobytes(),
        reading=lambda sample: sample.tau,
        flaw=lambda sample: None if is_finite(sample.tau, count) else NOT_FINITE,
        must_change=lambda _: witness.joints_move() and witness.body_turns(),
        blank=bytes(8 * count),
        withholds_repeats=False,
    )


def foot_kind(foot: int, witness: Witness, has_torques: bool) -> Kind:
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


def wrist_kind() -> Kind:
    """A six-axis sensor has noise, and carries the hand's weight and its own bias."""
    return Kind(
        fingerprint=lambda sample: sample.wrench.tobytes(),
        reading=lambda sample: sample.wrench,
        flaw=lambda sample: None if is_finite(sample.wrench, 6) else NOT_FINITE,
        must_change=never,
        chance=lambda _: 0.0,
        blank=bytes(48),
        vital=tuple(f"{part} along {axis}" for part in ("force", "moment") for axis in "xyz"),
    )


def touch_kind() -> Kind:
    """An open hand may read zero, however it got there: the grasp observer compares that with the wrist."""
    return Kind(
        fingerprint=lambda sample: (sample.grip_n, sample.slip_mps),
        reading=lambda sample: np.array((sample.grip_n, sample.slip_mps)),
        flaw=lambda sample: None if abs(sample.grip_n + sample.slip_mps) < LARGEST else NOT_FINITE,
        must_change=never,
        blank=(0.0, 0.0),
        zero=ZeroRule(lambda sample: sample.grip_n < 3.0, 0.3, never, lambda: False),
    )


def odometry_kind(witness: Witness) -> Kind:
    def flaw(sample: OdometrySample) -> Flaw | None:
        if is_flagged(sample.sigma_mps):
            return SensorStatus.FLAGGED, f"marks itself as lost, with a σ of {sample.sigma_mps:.3g} m/s"
        return None if is_finite(sample.velocity_mps, 3) else NOT_FINITE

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


def windings_kind(count: int) -> Kind:
    """Whole degrees may rest for minutes, so only a noisy thermometer can be found frozen."""
    return Kind(
        fingerprint=lambda sample: sample.temperature_c.tobytes(),
        reading=lambda sample: sample.temperature_c,
        flaw=lambda s: (
            None if s.temperature_c.shape == (count,) and np.isfinite(s.temperature_c).any() else NOT_FINITE
        ),
        must_change=never,
        blank=bytes(8 * count),
    )
