"""What a source read over some intervals, in the one form that every source shares.

A source is one wrist, two wrists or the arms' joints. Its k channels read

    value = sees·Y·φ + squeeze·λ + bias + error

φ is the load's ten parameters and Y their regressor, so Y·φ is the load's wrench in the grasp frame. λ is
whatever wrench one hand exerts on the other.
"""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
from numpy.typing import NDArray

from surefoot.core.units import Array

Rows = slice | NDArray[np.intp] | NDArray[np.bool_] | list[int]


@dataclass(frozen=True, slots=True)
class Channels:
    """The errors of each channel that averaging does not shrink, as σ."""

    floor: Array
    """The part that is different in every pose."""
    drift: Array
    """The bias's random walk, for each √s."""
    gain_error: float
    """The share by which the mass may be wrong, whatever the poses."""


@dataclass(frozen=True, slots=True)
class Readings:
    """n intervals, each the mean over its samples."""

    span_s: Array
    """n × 2: when each interval starts and ends."""
    value: Array
    """n × k: what the channels read, less what the empty robot explains."""
    covariance: Array
    """n × k × k: the noise in `value`."""
    sees: Array
    """n × k × 6: the map from the load's wrench to the channels."""
    squeeze: Array
    """n × k × 6: the map from the wrench between the hands to the channels. It is zero for one hand."""
    regressor: Array
    """n × 6 × 10, in the grasp frame."""
    wander: Array
    """n × k × p: what one σ of each slow error, such as a joint's flex, does to `value`."""
    turn_radps: Array
    """n: how fast the hands turned or moved, for the test of stillness."""

    def __len__(self) -> int:
        return len(self.value)

    def __getitem__(self, rows: Rows) -> "Readings":
        return Readings(*(getattr(self, name)[rows] for name in _FIELDS))

    @property
    def pull_mps2(self) -> Array:
        """The force on each kilogram: gravity, less the frame's acceleration."""
        return self.regressor[:, :3, 0]

    @property
    def down(self) -> Array:
        """The unit vector along `pull_mps2`, in the grasp frame."""
        pull = self.pull_mps2
        down: Array = pull / np.maximum(np.linalg.norm(pull, axis=1, keepdims=True), 1e-9)
        return down

    @property
    def middle_s(self) -> Array:
        middle: Array = self.span_s.mean(axis=1)
        return middle

    def mean(self) -> "Readings":
        """One interval that stands for all of these."""
        merged = Readings(*(getattr(self, name).mean(axis=0, keepdims=True) for name in _FIELDS))
        span = np.array([[self.span_s[0, 0], self.span_s[-1, 1]]])
        return replace(merged, span_s=span, covariance=merged.covariance / len(self))

    def as_pose(self) -> "Readings":
        """The mean of a still hold. A load that still rings does not average out, so its swing counts."""
        merged = self.mean()
        if len(self) < 3:
            return merged
        swing = self.value - merged.value
        return replace(merged, covariance=merged.covariance + swing.T @ swing * (2 / (len(self) - 1)))


_FIELDS = tuple(field.name for field in fields(Readings))


def joined(parts: Sequence[Readings]) -> Readings:
    return Readings(*(np.concatenate([getattr(part, name) for part in parts]) for name in _FIELDS))
