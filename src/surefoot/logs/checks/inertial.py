"""An IMU against gravity and against its own orientation, and joint speeds against joint angles."""

import numpy as np

from surefoot.core.units import Array
from surefoot.logs.checks.digest import Digest, digest, seconds
from surefoot.logs.checks.findings import Expected, Findings
from surefoot.logs.checks.orientation import is_rotation, other_readings
from surefoot.logs.mapping.columns import ACCELERATION, GYRO, prefixed
from surefoot.logs.mapping.log import Log
from surefoot.logs.mapping.rotations import orientation_columns, world_from_part
from surefoot.logs.mapping.samples import MappedSamples

IMU_ACCELERATION = prefixed("imu_", ACCELERATION)

_DEGREES = float(np.degrees(1))
_SPAN_S = 0.04
"""Rates are compared over this long, which is above jitter and below a step."""


def check_imu(log: Log, prefix: str, expected: Expected, found: Findings) -> None:
    force, gyro = prefixed(prefix, ACCELERATION), prefixed(prefix, GYRO)
    turn = orientation_columns(prefix, log.columns)
    names = [*(force if log.has(*force) else ()), *(gyro if log.has(*gyro) else ())]
    if not names or not (seen := digest(log, [*names, *turn], names[-3:])):
        return
    subject = "IMU" if prefix == "imu_" else f"{prefix[:-1]} foot's IMU"
    if turn and prefix == "imu_" and not np.nan_to_num(seen.middles.stack(turn)).any():
        found.note("quaternion", subject, "its quaternion is all zeros, so it counts as absent.")
        turn = ()
    if turn and not is_rotation(seen.middles, turn, subject, found):
        turn = ()
    if log.has(*force) and _has_gravity(seen.means.stack(force), subject, expected, found):
        if turn:
            _check_upward(seen, force, turn, subject, found)
        if prefix == "imu_":
            _check_mount(seen.means.stack(force), expected, found)
    if turn and log.has(*gyro) and log.timed:
        _check_gyro(seen.excerpt, gyro, turn, subject, found)


def _has_gravity(means: Array, subject: str, expected: Expected, found: Findings) -> bool:
    size, gravity = float(np.nanmedian(np.linalg.norm(means, axis=1))), expected.gravity_mps2
    if not np.isfinite(size):
        return False
    found.ran(f"{subject}: size of gravity")
    if abs(size / gravity - 1) < (0.1 if subject == "IMU" else 0.3):
        return True
    if subject != "IMU" and size < 0.5 * gravity and abs(size - 1) >= 0.2:
        found.note("gravity", subject, "gravity seems to have been taken out of its acceleration.")
        return False
    if abs(size - 1) < 0.2:
        kind, remedy = "units", "It seems to be in g: map it with 'unit: g'."
    elif size < 0.2 * gravity:
        kind, remedy = "gravity", "Gravity seems to have been taken out. Log the raw specific force."
    else:
        kind, remedy = "gravity", "Give the site's --gravity, or the acceleration's 'unit' in a map."
    found.fail(kind, subject, f"it feels {size:.3g} m/s² where gravity is {gravity:g}. {remedy}")
    return False


def _angle_deg(vectors: Array, direction: Array) -> float:
    mean = np.nanmean(vectors, axis=0)
    return float(np.degrees(np.arctan2(np.linalg.norm(np.cross(mean, direction)), mean @ direction)))


def _check_upward(
    seen: Digest, force: tuple[str, ...], turn: tuple[str, ...], subject: str, found: Findings
) -> None:
    def off_deg(rotations: Array) -> float:
        return _angle_deg(
            np.einsum("nij,nj->ni", rotations, seen.means.stack(force)), np.array([0.0, 0.0, 1.0])
        )

    found.ran(f"{subject}: orientation against gravity")
    if (off := off_deg(world_from_part(seen.middles, turn))) > 20:
        fitting = (
            (kind, text) for kind, text, other in other_readings(seen.middles, turn) if off_deg(other) < 10
        )
        otherwise = ("frame", "the orientation and the acceleration are not in one frame.")
        if off > 160:
            otherwise = ("sign", "specific force points up at rest. Map the acceleration with 'scale: -1'.")
        kind, remedy = next(fitting, otherwise)
        found.fail(kind, subject, f"its acceleration is {off:.0f}° from the world's up: {remedy}")


def _check_mount(means: Array, expected: Expected, found: Findings) -> None:
    off = _angle_deg(means, np.array(expected.up_in_imu or (0.0, 0.0, 1.0)))
    if expected.up_in_imu:
        found.ran("IMU: its mount against gravity")
    if off > 35:
        kind = "sign" if off > 150 else "frame"
        remedy = "Check its sign, and its mount in the robot's description."
        if expected.up_in_imu:
            found.fail(kind, "IMU mount", f"up is {off:.0f}° from where the description puts it. {remedy}")
        else:
            found.note(kind, "IMU mount", f"up is {off:.0f}° from its z axis. {remedy}")


def _spans(excerpt: MappedSamples) -> tuple[Array, int]:
    t_s = seconds(excerpt)
    return t_s, max(1, round(_SPAN_S / np.median(np.diff(t_s)))) if len(t_s) > 1 else 1


def _slope(rates: Array, changes: Array, t_s: Array, step: int, least: float) -> tuple[float, float] | None:
    """Of the logged rates over those that the changes imply, with their correlation. None without motion."""
    sums = np.cumsum(np.nan_to_num(rates), axis=0)
    logged, implied = (sums[step:] - sums[:-step]) / step, changes / (t_s[step:] - t_s[:-step])[:, None]
    whole = np.isfinite(implied) & np.isfinite(rates[step:])
    logged, implied = logged[whole], implied[whole]
    if len(implied) < 100 or np.sqrt(np.mean(implied**2)) < least or not logged.any():
        return None
    shared, own, other = float(logged @ implied), logged @ logged, implied @ implied
    return float(shared / other), float(shared / np.sqrt(own * other))


def _check_gyro(
    excerpt: MappedSamples, gyro: tuple[str, ...], turn: tuple[str, ...], subject: str, found: Findings
) -> None:
    t_s, step = _spans(excerpt)

    def slope(rotations: Array) -> tuple[float, float] | None:
        moved = rotations[:-step].transpose(0, 2, 1) @ rotations[step:]
        changes = (moved - moved.transpose(0, 2, 1))[:, (2, 0, 1), (1, 2, 0)] / 2
        return _slope(excerpt.stack(gyro), changes, t_s, step, 0.02)

    if (fit := slope(world_from_part(excerpt, turn))) is None:
        return
    found.ran(f"{subject}: gyro against orientation")
    if fit[1] < 0.7:
        for kind, remedy, other in other_readings(excerpt, turn):
            if kind == "quaternion_order" and (better := slope(other)) and better[1] > max(0.9, abs(fit[1])):
                found.fail(kind, subject, f"its gyro does not follow its orientation: {remedy}")
                return
    _judge(fit, f"{subject}'s gyro", found)


def check_joint_speeds(log: Log, found: Findings) -> None:
    angles = sorted(name for name in log.columns if name.startswith("q_") and log.has(f"d{name}"))
    speeds = [f"d{name}" for name in angles]
    if not (angles and log.timed) or not (seen := digest(log, [*angles, *speeds], angles)):
        return
    t_s, step = _spans(seen.excerpt)
    values = seen.excerpt.stack(angles)
    changes = values[step:] - values[:-step]
    # A joint that turns without end may wrap from π to −π.
    changes[(np.abs(changes) > np.pi) & (np.nanmax(np.abs(values), axis=0) < 2.001 * np.pi)] = np.nan
    if fit := _slope(seen.excerpt.stack(speeds), changes, t_s, step, 0.02):
        found.ran("joint speeds against joint angles")
        _judge(fit, "joint speeds", found)


def _judge(fit: tuple[float, float], subject: str, found: Findings) -> None:
    slope, correlation = fit
    if abs(correlation) < 0.5:
        found.note(
            "rates", subject, f"the rate follows the change in angle poorly (correlation {correlation:.2f})."
        )
    elif slope < 0:
        found.fail("sign", subject, "the rate runs against the change in angle. Map it with 'scale: -1'.")
    elif not 0.5 * correlation**2 < slope < 2:
        remedy = (
            "Map it with 'unit: deg/s'."
            if 0.5 < slope / _DEGREES < 2
            else "Check both units, and the time's."
        )
        found.fail("units", subject, f"the rate is {slope:.3g} times the change in angle. {remedy}")
