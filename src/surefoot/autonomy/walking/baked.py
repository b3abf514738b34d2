"""Baked loops, and their blend by speed and turn rate. They are data: playing them balances nothing.

The two turns average to marching on the spot, M. With I the idle, W the walk at speed v_W, and L and R the
turns at ω_L and ω_R, the pose at one phase is

    I + e·(M − I) + (v / v_W)·(W − M) + (ω / (ω_L − ω_R))·(L − R)

so the stride shrinks with the speed while the foot still clears the floor. Only near rest does e fall to 0.
"""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np
from pydantic import Field, ValidationError, model_validator

from surefoot.core.errors import InputError
from surefoot.core.files.description import BUILTIN, Description, NonNegative, Positive, Section, read_text
from surefoot.core.units import Array

LOOPS = ("idle", "walk", "turn_left", "turn_right")
BASE_CHANNELS = 6
MARCHING_FROM = 0.25
"""The share of the baked speed or turn rate from which the feet lift fully."""
FURTHEST = 1.5
"""How far beyond the baked speed and turn rate the blend is stretched."""

Rows = tuple[tuple[float, ...], ...]


class Loop(Section):
    """Rows are evenly spaced over one period, from the left foot's touchdown. The last leads to the first."""

    period_s: Positive
    speed_mps: float
    turn_radps: float
    gap_rad: NonNegative
    """The most by which a joint missed its own start after one period, before the loop was closed."""
    q: Rows = Field(min_length=4)
    dq: Rows
    torque_nm: Rows
    base: Rows
    """x, y, z, roll, pitch and yaw, from the point on the floor that moves steadily with the robot."""
    touching: Rows
    """The share of a sample's time for which the left, then the right, sole bears load."""


@dataclass(frozen=True, slots=True)
class GaitPose:
    q: Array
    dq: Array
    base_m: Array
    base_rpy: Array
    contact: tuple[bool, bool]


class Gaits(Description):
    robot: str
    gravity_mps2: Positive
    joint_names: tuple[str, ...]
    """The left leg's, then the right's."""
    idle: Loop
    walk: Loop
    turn_left: Loop
    turn_right: Loop

    @model_validator(mode="after")
    def _blendable(self) -> Self:
        joints = len(self.joint_names)
        widths = {"q": joints, "dq": joints, "torque_nm": joints, "base": BASE_CHANNELS, "touching": 2}
        for name, loop in self.loops.items():
            for key, width in widths.items():
                rows = getattr(loop, key)
                if len(rows) != len(self.walk.q) or any(len(row) != width for row in rows):
                    raise ValueError(f"{name}.{key} is not {len(self.walk.q)} rows of {width}")
        if not (self.walk.speed_mps > 0.0 and self.turn_left.turn_radps > self.turn_right.turn_radps):
            raise ValueError("the walk must go forward, and the turns left and right")
        return self

    @property
    def loops(self) -> dict[str, Loop]:
        return {name: getattr(self, name) for name in LOOPS}

    @cached_property
    def _tables(self) -> Array:
        return np.array([np.hstack((loop.q, loop.base, loop.touching)) for loop in self.loops.values()])

    def within(self, speed_mps: float, turn_radps: float) -> tuple[float, float]:
        """The nearest speed and turn rate that can be played."""
        fastest, sharpest = FURTHEST * self.walk.speed_mps, FURTHEST * self._turn_radps
        return min(max(speed_mps, -fastest), fastest), min(max(turn_radps, -sharpest), sharpest)

    def pose(self, phase: float, speed_mps: float, turn_radps: float) -> GaitPose:
        """`phase` counts strides. At every speed a stride takes the walk's period."""
        speed_mps, turn_radps = self.within(speed_mps, turn_radps)
        ahead, around = speed_mps / self.walk.speed_mps, turn_radps / self._turn_radps
        active = min(np.hypot(ahead, around) / MARCHING_FROM, 1.0)
        lifted = active**2 * (3.0 - 2.0 * active)
        weights = (1.0 - lifted, ahead, (lifted - ahead + around) / 2, (lifted - ahead - around) / 2)
        count, joints = self._tables.shape[1], len(self.joint_names)
        index, t = divmod(phase % 1.0 * count, 1.0)
        a, b, c, d = np.tensordot(weights, self._tables[:, (int(index) + np.arange(-1, 3)) % count], 1)
        # Catmull–Rom: the angle and its rate are both continuous, across the wrap too.
        slope, square, cube = (c - a) / 2, a - 2.5 * b + 2.0 * c - d / 2, (d - a) / 2 + 1.5 * (b - c)
        value, rate = b + t * (slope + t * (square + t * cube)), slope + t * (2.0 * square + 3.0 * t * cube)
        base = value[joints : joints + BASE_CHANNELS]
        contact = (bool(value[-2] > 0.5), bool(value[-1] > 0.5))
        return GaitPose(
            value[:joints], rate[:joints] * count / self.walk.period_s, base[:3], base[3:], contact
        )

    @property
    def _turn_radps(self) -> float:
        return (self.turn_left.turn_radps - self.turn_right.turn_radps) / 2


def builtin_gaits(robot_name: str) -> Path | None:
    """The file of the loops that ship for a robot of this name."""
    path = BUILTIN / "gaits" / f"{robot_name}.json"
    return path if robot_name.isidentifier() and path.is_file() else None


def load_gaits(name: str | PathLike[str]) -> Gaits:
    """Those of a built-in robot by its name, or a file from `surefoot gait`."""
    path = builtin_gaits(str(name)) or Path(name)
    try:
        return Gaits.model_validate_json(read_text(path))
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or None
        cause = f"does not hold baked loops: {first['msg'].removeprefix('Value error, ')}"
        raise InputError(cause, "Make it again with `surefoot gait`.", path, place) from None
