"""A wrist's wrench against gravity: at rest, F = Rᵀ·w + b, where w is the load's weight in the world."""

import numpy as np

from surefoot.core.units import Array
from surefoot.logs.checks.digest import Digest, digest, seconds
from surefoot.logs.checks.findings import Expected, Findings
from surefoot.logs.checks.lag import check_lag
from surefoot.logs.checks.orientation import is_rotation, other_readings
from surefoot.logs.mapping.columns import FORCE, MOMENT, prefixed
from surefoot.logs.mapping.log import Log
from surefoot.logs.mapping.rotations import orientation_columns, world_from_part
from surefoot.logs.mapping.samples import MappedSamples

_SEEN_N = 1.0
"""A force that changes less than this with the pose is lost in a sensor's own errors."""
_EXPLAINED = 0.25
_TILT_DEG = 10.0
_LONGEST_LEVER_M = 1.0
_HEAVIEST_KG = 200.0
_BEHIND_M = 0.01
COMPENSATION = (
    "the arm's controller may still be subtracting a payload. Set its payload to zero, or add --empty."
)


def check_wrist(log: Log, prefix: str, expected: Expected, found: Findings) -> bool:
    """Whether a load under gravity explains the force."""
    force, turn = prefixed(prefix, FORCE), orientation_columns(prefix, log.columns)
    subject = prefix.replace("_", " ").strip() or "wrist"
    if not (turn and log.has(*force)) or not (
        seen := digest(log, [*force, *prefixed(prefix, MOMENT), *turn], turn)
    ):
        return False
    if not is_rotation(seen.middles, turn, subject, found):
        return False
    excerpt = seen.excerpt
    signals = excerpt.stack(force), world_from_part(excerpt, turn)[:, 2]
    if log.timed and check_lag(
        log, (force[0], turn[0]), seconds(excerpt), signals, _unexplained, 0.03, found
    ):
        return False
    poses = _still(seen, force, turn)
    if len(poses) < 3:
        return False
    forces, rotations = poses.stack(force), world_from_part(poses, turn)
    if log.timed and (drift := _drift(poses, forces, rotations, subject, found)) is not None:
        forces = forces - drift
    if _spread(rotations.reshape(-1, 9)) < 0.3:
        return False
    moments = poses.stack(prefixed(prefix, MOMENT))
    weight, left = _fit(forces, rotations.transpose(0, 2, 1))
    if _spread(forces) < _SEEN_N:
        _check_world_frame(forces, moments, rotations, subject, found)
        return False
    found.ran(f"{subject}: sign and frame against gravity")
    # Poses about one axis leave part of w unseen, so a vertical w that fits as well is believed.
    (upward,), vertical_left = _fit(forces, rotations[:, 2, :, None])
    if vertical_left < 1.5 * left + 0.01 * _spread(forces):
        weight = np.array([0.0, 0.0, upward])
    if left < _EXPLAINED * _spread(forces) and _tilt_deg(weight) < _TILT_DEG:
        _check_sizes(forces, moments, float(np.linalg.norm(weight)) / expected.gravity_mps2, subject, found)
        # A lone sensor is an arm's, whose z points into the tool. A humanoid's may point either way.
        if not prefix:
            _check_side(moments, rotations[:, 2] * weight[2], subject, found)
        return True
    kind, message = _diagnosis(forces, rotations, other_readings(poses, turn))
    # One of two hands may well take a load or share it.
    (found.note if prefix and kind == "not_rigid" else found.fail)(kind, subject, message)
    return False


def _still(seen: Digest, force: tuple[str, ...], turn: tuple[str, ...]) -> MappedSamples:
    """The calmer windows, so that acceleration adds little."""
    unrest = np.linalg.norm(seen.highest.stack(force) - seen.lowest.stack(force), axis=1)
    whole = np.isfinite(unrest) & np.isfinite(seen.middles.stack(turn)).all(axis=1)
    calm = whole & (unrest <= (np.percentile(unrest[whole], 75) if whole.any() else 0))
    columns = {**seen.means.columns, **{name: seen.middles[name] for name in turn}}
    return MappedSamples(seen.means.t_ns, columns, seen.means.breaks).rows(calm)


def _spread(values: Array) -> float:
    return float(np.sqrt(values.var(axis=0).sum()))


def _fit(values: Array, design: Array) -> tuple[Array, float]:
    """values = design·x + a constant, row by row. Gives x, and the spread that is left."""
    centred, target = (
        (design - design.mean(axis=0)).reshape(-1, design.shape[2]),
        values - values.mean(axis=0),
    )
    solution = np.linalg.lstsq(centred, target.ravel(), rcond=0.02)[0]
    return solution, _spread(target - (centred @ solution).reshape(target.shape))


def _tilt_deg(weight: Array) -> float:
    return float(np.degrees(np.arctan2(np.hypot(weight[0], weight[1]), -weight[2])))


def _unexplained(forces: Array, up: Array) -> float:
    return (_fit(forces, up[:, :, None])[1] / _spread(forces)) ** 2 if _spread(forces) > _SEEN_N else 1.0


def _diagnosis(forces: Array, rotations: Array, readings: list[tuple[str, str, Array]]) -> tuple[str, str]:
    spread = _spread(forces)
    weight, left = _fit(forces, rotations.transpose(0, 2, 1))
    (upward,), vertical_left = _fit(forces, rotations[:, 2, :, None])
    if vertical_left < _EXPLAINED * spread and upward > 0:
        remedy = f"Map its force and moment with 'scale: -1'. If their sign is right, {COMPENSATION}"
        return "sign", f"the force points against gravity. {remedy}"
    for kind, message, other in readings:
        if _fit(forces, other[:, 2, :, None])[1] < min(_EXPLAINED * spread, 1.5 * left + 0.01 * spread):
            return kind, message
    if left < _EXPLAINED * spread:
        x, y, z = weight / np.linalg.norm(weight)
        where = f"gravity points along ({x:.2f}, {y:.2f}, {z:.2f}) in the orientation's world, not along -z"
        return (
            "gravity_direction",
            f"{where}, as for an arm on a wall. Give orientations in a frame whose z is up.",
        )
    mixing = np.einsum("ij,nk->nijk", np.eye(3), rotations[:, 2]).reshape(-1, 3, 9)
    if len(forces) > 6 and _fit(forces, mixing)[1] < 0.5 * _EXPLAINED * spread:
        cause = (
            "the force follows gravity, but along other axes than the orientation's, or with unequal gains."
        )
        return (
            "frame",
            f"{cause} In a map, give its 'sensor' rotation, or list its axes with their signs.",
        )
    cause = f"a rigid load under gravity leaves {left:.1f} N of the force unexplained."
    return "not_rigid", f"{cause} The hand may have touched something, or the load moved or changed."


def _drift(
    poses: MappedSamples, forces: Array, rotations: Array, subject: str, found: Findings
) -> Array | None:
    """The part of each force that grows with time, where there is one."""
    t_s = seconds(poses)
    if len(poses) < 20 or t_s[-1] <= 0:
        return None
    found.ran("drift")
    share = t_s / t_s[-1]
    turning = rotations.transpose(0, 2, 1)
    solution, left = _fit(forces, np.concatenate([turning, share[:, None, None] * np.eye(3)], axis=2))
    drift_n = float(np.linalg.norm(solution[3:]))
    if drift_n < _SEEN_N or left > 0.12 * drift_n or left > 0.6 * _fit(forces, turning)[1]:
        return None
    message = f"the force's bias drifts by {drift_n:.1f} N in {t_s[-1]:.0f} s. Warm it up, and tare again."
    found.fail("drift", subject, message)
    return np.outer(share, solution[3:])


def _levers(forces: Array) -> Array:
    """The matrices that turn a lever c into c × F."""
    return np.cross(np.eye(3), forces[:, None, :]).transpose(0, 2, 1)


def _check_world_frame(
    forces: Array, moments: Array, rotations: Array, subject: str, found: Findings
) -> None:
    """In the world's axes the force never turns, but its moment does: m = (R·c) × F."""
    mean = forces.mean(axis=0)
    if np.isfinite(moments).all() and np.linalg.norm(mean) > 2 * _SEEN_N and _spread(moments) > 0.02:
        design = _levers(np.tile((0.0, 0.0, 1.0), (len(forces), 1))) @ rotations
        if _fit(moments, design)[1] < _EXPLAINED * _spread(moments):
            found.ran(f"{subject}: sign and frame against gravity")
            cause = "the force does not turn with the sensor, so it is along the world's or the base's axes."
            found.fail("frame", subject, f"{cause} Map its force and moment with 'frame: world'.")
            return
    first_moment, left = _fit(np.nan_to_num(moments), _levers(rotations[:, 2]))
    if np.linalg.norm(first_moment) > _SEEN_N * _LONGEST_LEVER_M / 20 and left < _EXPLAINED * _spread(
        moments
    ):
        found.fail(
            "compensated", subject, f"the moment turns with gravity and the force does not, so {COMPENSATION}"
        )
        return
    cause = (
        f"the force changes by under {_SEEN_N:g} N between poses, so its sign and frame cannot be checked."
    )
    found.note(
        "no_load", subject, f"{cause} Either nothing is held, gravity was taken out, or it is not in newtons."
    )


def _check_side(moments: Array, weights: Array, subject: str, found: Findings) -> None:
    """Taking an old payload off the reading leaves a smaller one, often on the wrong side of the sensor."""
    if not np.isfinite(moments).all():
        return
    lever, left = _fit(moments, _levers(weights))
    if lever[2] < -_BEHIND_M and left < _EXPLAINED * _spread(moments):
        cause = f"the centre of mass is {-1e3 * lever[2]:.0f} mm behind the sensor, along -z."
        found.note("behind_sensor", subject, f"{cause} Unless the tool is on that side, {COMPENSATION}")


def _check_sizes(forces: Array, moments: Array, mass_kg: float, subject: str, found: Findings) -> None:
    if mass_kg > _HEAVIEST_KG:
        found.fail(
            "units", subject, f"the load would weigh {mass_kg:.0f} kg. Give the force's 'unit' in a map."
        )
    if not np.isfinite(moments).all():
        return
    lever, left = _fit(moments, _levers(forces))
    if left > max(_EXPLAINED * _spread(moments), 0.01 * _spread(forces)):
        cause = f"no centre of mass explains the moment; {left:.2f} N·m is left."
        found.fail(
            "moment", subject, f"{cause} Check its axes, and that it is taken about a point on the sensor."
        )
    elif (lever_m := float(np.linalg.norm(lever))) > _LONGEST_LEVER_M:
        cause = f"the centre of mass would be {lever_m:.3g} m from the sensor."
        found.fail(
            "units", subject, f"{cause} Give the moment's 'unit', or its origin under 'sensor', in a map."
        )
