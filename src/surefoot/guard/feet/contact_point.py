"""The centre of pressure, and the part of the sole's motion that is only rolling about it."""

import math

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.units import Array, Vec2, Vec3
from surefoot.guard.feet.sole_rows import (
    COP_X,
    COP_Y,
    FX,
    FZ,
    QW,
    QX,
    QY,
    QZ,
    REFERENCE,
    ROLL_X,
    TX,
    TY,
    Memory,
    memory,
)

LEAST_LOAD_SHARE = 0.01
"""Under this share of the weight, moment over force is noise."""
ABSURD = 1e8
"""No sensor reads this much, in SI units. Such a value counts as missing."""
LARGEST_SOLE_M = (0.32, 0.18)
"""Bounds the centre of pressure where the sole's size is not known."""


@lean_kernel
def rotated(w: float, x: float, y: float, z: float, a: float, b: float, c: float) -> Vec3:
    """The vector (a, b, c) turned by the unit quaternion (w, x, y, z)."""
    tx = 2 * (y * c - z * b)
    ty = 2 * (z * a - x * c)
    tz = 2 * (x * b - y * a)
    return a + w * tx + y * tz - z * ty, b + w * ty + z * tx - x * tz, c + w * tz + x * ty - y * tx


@lean_kernel
def _fill(state: Memory, rows: Array, least_n: float) -> None:
    m = state[0]
    for row in rows:
        for index in range(FX, REFERENCE):
            if abs(row[index]) > ABSURD:
                row[index] = math.nan
        a = b = math.nan
        if row[FZ] > least_n and math.isfinite(row[TX] + row[TY]):
            a = min(max(-row[TY] / row[FZ], -m["half_x"]), m["half_x"])
            b = min(max(row[TX] / row[FZ], -m["half_y"]), m["half_y"])
        now = rotated(row[QW], row[QX], row[QY], row[QZ], a, b, 0.0)
        before = rotated(m["w"], m["x"], m["y"], m["z"], a, b, 0.0)
        if math.isfinite(now[0] - before[0]):
            m["roll_x"] += now[0] - before[0]
            m["roll_y"] += now[1] - before[1]
            m["roll_z"] += now[2] - before[2]
        m["w"] = row[QW]
        m["x"] = row[QX]
        m["y"] = row[QY]
        m["z"] = row[QZ]
        row[COP_X] = a
        row[COP_Y] = b
        row[ROLL_X] = m["roll_x"]
        row[ROLL_X + 1] = m["roll_y"]
        row[ROLL_X + 2] = m["roll_z"]


class ContactPoint:
    """A heel that rolls moves the sole's centre, though nothing slides or sinks.

    The material point under the centre of pressure r moves by Δp + ΔR·r. This sums the ΔR·r, so that the
    change in position plus roll is the motion against the ground.
    """

    def __init__(self, sole_m: Vec2 | None) -> None:
        length, width = sole_m or LARGEST_SOLE_M
        self._state = memory(
            half_x=length / 2, half_y=width / 2, w=math.nan, x=0, y=0, z=0, roll_x=0, roll_y=0, roll_z=0
        )

    def fill(self, rows: Array, weight_n: float) -> None:
        _fill(self._state, rows, LEAST_LOAD_SHARE * weight_n)
