"""The centre of pressure, and the part of the sole's motion that is only rolling about it."""

import math

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.units import Array, Vec2, Vec3
from surefoot.guard.feet import sole_rows as column
from surefoot.guard.feet.sole_rows import Memory, memory

LEAST_LOAD_SHARE = 0.01
"""Under this share of the weight, the centre of pressure (moment over force) is only noise."""
LARGEST_READING = 1e8
"""No sensor reads this much, in SI units. Such a value counts as missing."""
LARGEST_SOLE_M = (0.32, 0.18)
"""Bounds the centre of pressure where the sole's size is not known."""


@lean_kernel
def rotated(w: float, x: float, y: float, z: float, a: float, b: float, c: float) -> Vec3:
    """The vector v = (a, b, c) turned by the unit quaternion (w, q), with q = (x, y, z).

    v' = v + w·t + q × t, where t = 2·q × v
    """
    tx = 2 * (y * c - z * b)
    ty = 2 * (z * a - x * c)
    tz = 2 * (x * b - y * a)
    return a + w * tx + y * tz - z * ty, b + w * ty + z * tx - x * tz, c + w * tz + x * ty - y * tx


@lean_kernel
def _fill(state: Memory, rows: Array, least_n: float) -> None:
    m = state[0]
    for row in rows:
        for index in range(column.FX, column.REFERENCE):
            if abs(row[index]) > LARGEST_READING:
                row[index] = math.nan
        # The centre of pressure is r = (−τ_y, τ_x)/F_z, kept within the sole.
        cop_x = cop_y = math.nan
        if row[column.FZ] > least_n and math.isfinite(row[column.TX] + row[column.TY]):
            cop_x = min(max(-row[column.TY] / row[column.FZ], -m["half_x"]), m["half_x"])
            cop_y = min(max(row[column.TX] / row[column.FZ], -m["half_y"]), m["half_y"])
        # ΔR·r, between this sample's orientation and the last one's, which is kept as (w, x, y, z).
        now = rotated(row[column.QW], row[column.QX], row[column.QY], row[column.QZ], cop_x, cop_y, 0.0)
        before = rotated(m["w"], m["x"], m["y"], m["z"], cop_x, cop_y, 0.0)
        if math.isfinite(now[0] - before[0]):
            m["roll_x"] += now[0] - before[0]
            m["roll_y"] += now[1] - before[1]
            m["roll_z"] += now[2] - before[2]
        m["w"] = row[column.QW]
        m["x"] = row[column.QX]
        m["y"] = row[column.QY]
        m["z"] = row[column.QZ]
        row[column.COP_X] = cop_x
        row[column.COP_Y] = cop_y
        row[column.ROLL_X] = m["roll_x"]
        row[column.ROLL_Y] = m["roll_y"]
        row[column.ROLL_Z] = m["roll_z"]


class ContactPoint:
    """Takes rolling out of the sole's motion: a heel that rolls moves the sole's centre, though nothing slides.

    If the sole's centre moves by Δp and its rotation matrix changes by ΔR, the material point under the centre of
    pressure r moves by Δp + ΔR·r. The ROLL columns hold the running sum of ΔR·r, so a change in position plus
    roll is motion against the ground.
    """

    def __init__(self, sole_m: Vec2 | None) -> None:
        length, width = sole_m or LARGEST_SOLE_M
        self._state = memory(
            half_x=length / 2, half_y=width / 2, w=math.nan, x=0, y=0, z=0, roll_x=0, roll_y=0, roll_z=0
        )

    def fill(self, rows: Array, weight_n: float) -> None:
        """Write the COP and ROLL columns of these rows in place."""
        _fill(self._state, rows, LEAST_LOAD_SHARE * weight_n)
