"""The feet's estimators read a sole's samples as rows of one array, so that one code serves a tick or a log.

A row holds a `SoleObservation`, with times in seconds from an origin. NaN marks what the source cannot give.
"""

import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot.core.kinds import Side
from surefoot.core.records.state import SoleObservation
from surefoot.core.units import NS_PER_S, Array, Vec2

T = 0
"""The sample's time."""
FX, FY, FZ, TX, TY, TZ = range(1, 7)
"""The ground's force and moment on the sole, in the sole's frame."""
X, Y, Z, VX, VY, VZ = range(7, 13)
"""The position and velocity of the sole's centre, in the world."""
QW, QX, QY, QZ = range(13, 17)
"""The quaternion of world from sole."""
SIGMA_X, SIGMA_Y, SIGMA_Z, SIGMA_V, REFERENCE, DISPUTED = range(17, 23)
"""The σ of the displacement and of the speed; the time at which their reference was last set; and 1 where force and
kinematics disagree about the contact.
"""
ASKED_X, ASKED_Y = range(23, 25)
"""The commanded centre of pressure."""
COP_X, COP_Y, ROLL_X, ROLL_Y, ROLL_Z = range(25, 30)
"""The measured centre of pressure, and the motion that is only rolling. `ContactPoint` fills them in."""
WIDTH = 30

EPSILON_S = 1e-7
"""Added to a time span before it is compared, so that ten samples of 2 ms make 20 ms."""

Memory = NDArray[np.void]
"""One record of named floats: the settings and running state that a compiled kernel keeps between calls.

A kernel cannot take a Python object, so this stands in for `self`. Kernels name it `m = state[0]`.
"""

Reading = tuple[SoleObservation, Vec2 | None]
"""A sample, and the centre of pressure that was commanded then."""

_ROW = struct.Struct(f"{COP_X}d{8 * (WIDTH - COP_X)}x")
_NOT_ASKED = (math.nan, math.nan)


@dataclass(frozen=True, slots=True)
class Touchdown:
    """What the estimators are told when a stance begins."""

    foot: Side
    id: int
    """Counts the touchdowns of both feet."""
    origin_ns: int
    """The stamp from which the rows' times are counted."""
    t_s: float
    weight_n: float
    seen: bool
    """False if the foot was already down when its samples began."""

    def stamp(self, t_s: float) -> int:
        """A row's time, in seconds from the origin, as a stamp in nanoseconds."""
        return self.origin_ns + round(t_s * NS_PER_S)

    def naming(self, t_s: float) -> dict[str, Any]:
        """The fields that tie a finding to this stance, and to its samples from touchdown to `t_s`."""
        first = self.stamp(self.t_s)
        last = self.stamp(t_s)
        return {"foot": self.foot, "touchdown_id": self.id, "t_start_ns": first, "t_ns": last}


def memory(**fields: float) -> Memory:
    """A `Memory` with these fields and starting values."""
    return np.array([tuple(fields.values())], dtype=_layout(tuple(fields)))


@cache
def _layout(names: tuple[str, ...]) -> np.dtype[np.void]:
    """The dtype of a `Memory`. It is cached, because Numba compares a new dtype field by field on every call."""
    return np.dtype([(name, np.float64) for name in names])


def blank_rows(count: int) -> Array:
    """Rows in which nothing is known, for a log's reader to fill."""
    rows = np.full((count, WIDTH), np.nan)
    rows[:, REFERENCE] = rows[:, DISPUTED] = 0.0
    return rows


def rows_of(readings: Sequence[Reading], origin_ns: int) -> Array:
    """Pack live samples into rows. The columns that `ContactPoint` fills in are left at zero."""
    packed = bytearray()
    for sole, asked_m in readings:
        packed += _ROW.pack(
            (sole.t_ns - origin_ns) / NS_PER_S,
            *sole.force_n,
            *sole.moment_nm,
            *sole.position_m,
            *sole.velocity_mps,
            *sole.world_from_sole,
            *sole.sigma_displacement_m,
            sole.sigma_velocity_mps,
            (sole.reference_ns - origin_ns) / NS_PER_S,
            sole.disputed,
            *(asked_m or _NOT_ASKED),
        )
    return np.ndarray((len(readings), WIDTH), np.float64, packed)
