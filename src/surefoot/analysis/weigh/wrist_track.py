"""A log's wrist columns, checked."""

from dataclasses import dataclass

import numpy as np
import scipy
from numpy.typing import NDArray

from surefoot.core.errors import InputError
from surefoot.core.units import NS_PER_S, Array
from surefoot.logs.mapping.columns import POSITION, QUATERNION, ROTATION, WRENCH, WRISTS, prefixed
from surefoot.logs.mapping.log import Log
from surefoot.logs.mapping.problems import Severity
from surefoot.logs.mapping.rotations import matrices
from surefoot.logs.mapping.samples import MappedSamples

UNIT_WITHIN = 0.02
LARGEST = 1e7
"""No wrist reads this much in N or N·m, and no room is this many metres across."""


@dataclass(frozen=True, slots=True)
class WristTrack:
    """n rows of one or two wrists."""

    names: tuple[str, ...]
    """Of the wrench's columns."""
    t_s: Array | None
    breaks: NDArray[np.bool_]
    wrench: Array
    """n × wrists × 6."""
    world_from_sensor: Array
    """n × wrists × 3 × 3."""
    position_m: Array | None
    """n × wrists × 3."""
    oriented: bool = True
    """False where the log has no orientation, and the sensor is taken not to turn."""


def wrist_prefixes(log: Log) -> list[str]:
    """Those of the wrists whose whole wrench the log has."""
    named = [prefix for prefix in WRISTS if log.has(*prefixed(prefix, WRENCH))]
    return [""] if log.has(*WRENCH) and len(named) < 2 else named


def is_oriented(log: Log, prefix: str) -> bool:
    return log.has(*prefixed(prefix, QUATERNION)) or log.has(*prefixed(prefix, ROTATION))


def read_wrists(log: Log, needs_orientation: bool = True) -> WristTrack:
    prefixes = wrist_prefixes(log)
    if not prefixes:
        missing = ", ".join(name for name in WRENCH if not log.has(name))
        raise log.lacks(f"a wrist's wrench: {missing}, or joint torques with --robot")
    oriented = all(is_oriented(log, prefix) for prefix in prefixes)
    if not oriented and (needs_orientation or len(prefixes) > 1):
        prefix = next(prefix for prefix in prefixes if not is_oriented(log, prefix))
        raise log.lacks(f"an orientation: {prefix}qw, qx, qy, qz or {prefix}r11 to r33")
    placed = all(log.has(*prefixed(prefix, POSITION)) for prefix in prefixes)
    if len(prefixes) > 1 and not placed:
        raise log.lacks("each sensor's position, which two wrists need: left_wrist_x to right_wrist_z")
    turns = [prefixed(p, QUATERNION if log.has(*prefixed(p, QUATERNION)) else ROTATION) for p in prefixes]
    wrench = [name for prefix in prefixes for name in prefixed(prefix, WRENCH)]
    position = [name for prefix in prefixes for name in prefixed(prefix, POSITION) if placed]
    names = [*wrench, *position, *(name for turn in turns for name in turn if oriented)]
    samples, rows = _whole(log, log.read(names, wrench[0]), names)
    shape = (len(samples), len(prefixes), -1)
    if oriented:
        rotations = np.stack([_rotations(log, samples, turn, rows) for turn in turns], axis=1)
    else:
        rotations = np.broadcast_to(np.eye(3), (len(samples), 1, 3, 3))
    return WristTrack(
        tuple(wrench),
        samples.t_ns / NS_PER_S if log.timed else None,
        samples.breaks,
        samples.stack(wrench).reshape(shape),
        rotations,
        samples.stack(position).reshape(shape) if placed else None,
        oriented,
    )


def _whole(log: Log, samples: MappedSamples, names: list[str]) -> tuple[MappedSamples, NDArray[np.intp]]:
    """The rows that have every value, and their numbers."""
    values = samples.stack(names)
    rows = np.flatnonzero(np.isfinite(values).all(axis=1))
    if not len(rows):
        cause = "has no row with both a whole wrench and an orientation"
        raise InputError(cause, "Fill the empty cells, and check that the clocks overlap.", log.path)
    if (huge := np.argwhere(np.abs(values[rows]) > LARGEST)).size:
        row, column = rows[huge[0, 0]], huge[0, 1]
        cause, place = f"{values[row, column]:g} is too large", f"sample {row + 1}, column {names[column]}"
        raise InputError(cause, "Give N, N·m and m, or declare the units with --map.", log.path, place)
    # Streams seldom start and end together, so a timed log may lose its ends unremarked.
    span = rows[-1] - rows[0] + 1 if log.timed else len(samples)
    if span > len(rows):
        message = f"{span - len(rows):,} rows lack part of the wrench or the pose, and were left out."
        log.found.add("partial_rows", Severity.NOTE, None, message)
    kept = samples.rows(rows)
    broken = np.diff(np.cumsum(samples.breaks)[rows], prepend=0) > 0
    return MappedSamples(kept.t_ns, kept.columns, broken), rows


def _rotations(log: Log, samples: MappedSamples, names: tuple[str, ...], rows: NDArray[np.intp]) -> Array:
    values = samples.stack(names)
    if len(names) == 4:
        lengths = np.linalg.norm(values, axis=1)
        wrong = np.abs(lengths - 1) > UNIT_WITHIN
        cause = f"the quaternion has length {lengths[wrong.argmax()]:.3g}, not 1"
    else:
        values = values.reshape(-1, 3, 3)
        skewed = np.abs(values @ values.swapaxes(1, 2) - np.eye(3)).max(axis=(1, 2)) > 2 * UNIT_WITHIN
        wrong = skewed | (np.linalg.det(values) < 0)
        cause = "the matrix is not a rotation"
    if wrong.any():
        place = f"sample {rows[wrong.argmax()] + 1}, columns {names[0]} to {names[-1]}"
        remedy = "Give the sensor's orientation in the world there, or remove the row."
        raise InputError(cause, remedy, log.path, place)
    if len(names) == 4:
        return matrices(values)
    nearest: Array = scipy.spatial.transform.Rotation.from_matrix(values).as_matrix()
    return nearest
