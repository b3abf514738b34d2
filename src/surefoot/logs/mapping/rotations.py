"""Orientations, a row at a time. Unlike SciPy's, these let a missing row stay missing."""

import numpy as np

from surefoot.core.units import Array
from surefoot.logs.mapping.columns import QUATERNION, ROTATION, prefixed
from surefoot.logs.mapping.samples import MappedSamples


def matrices(quaternions: Array) -> Array:
    """From rows of w, x, y, z of any length."""
    with np.errstate(all="ignore"):
        w, x, y, z = (quaternions / np.linalg.norm(quaternions, axis=1, keepdims=True)).T
    rows = (
        (0.5 - y * y - z * z, x * y - w * z, x * z + w * y),
        (x * y + w * z, 0.5 - x * x - z * z, y * z - w * x),
        (x * z - w * y, y * z + w * x, 0.5 - x * x - y * y),
    )
    return np.asarray(2 * np.array(rows)).transpose(2, 0, 1)


def from_roll_pitch_yaw(angles: Array) -> Array:
    """Quaternions of R = Rz(yaw)·Ry(pitch)·Rx(roll), as in ROS."""
    (cr, cp, cy), (sr, sp, sy) = np.cos(angles.T / 2), np.sin(angles.T / 2)
    w, x = cr * cp * cy + sr * sp * sy, sr * cp * cy - cr * sp * sy
    return np.column_stack([w, x, cr * sp * cy + sr * cp * sy, cr * cp * sy - sr * sp * cy])


def orientation_columns(prefix: str, columns: frozenset[str]) -> tuple[str, ...]:
    """A part's quaternion, else its matrix, else nothing."""
    choices = (prefixed(prefix, QUATERNION), prefixed(prefix, ROTATION))
    return next((names for names in choices if columns.issuperset(names)), ())


def world_from_part(samples: MappedSamples, names: tuple[str, ...]) -> Array:
    values = samples.stack(names)
    return matrices(values) if len(names) == 4 else values.reshape(-1, 3, 3)
