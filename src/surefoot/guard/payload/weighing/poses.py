"""Finding still poses in a stream of readings, and telling poses apart."""

import math

import numpy as np
from numpy.typing import NDArray

from surefoot.core.policy.payload import IdentifyPolicy
from surefoot.core.units import SIGMAS, Array
from surefoot.guard.payload.weighing.readings import Readings, joined

LONGEST_POSE_S = 0.8
"""A longer hold is cut up, so that a change within it shows."""
TRIMMED_S = 0.1
"""A hold loses its first and last intervals, which hold the ends of the moves."""
SIGMA_ACCEL_MPS2 = 0.15
"""The σ of one interval's specific force at the hand. It is large because velocities are differenced for it."""


def is_still(blocks: Readings, gravity_mps2: float, policy: IdentifyPolicy) -> NDArray[np.bool_]:
    """For each interval, whether the hands felt gravity alone and hardly turned."""
    accel = np.abs(np.linalg.norm(blocks.pull_mps2, axis=1) - gravity_mps2)
    steady = accel < policy.still_accel_mps2 + SIGMAS * SIGMA_ACCEL_MPS2
    still: NDArray[np.bool_] = steady & (blocks.turn_radps < policy.still_turn_radps)
    return still


def still_poses(blocks: Readings, gravity_mps2: float, policy: IdentifyPolicy) -> Readings:
    """The mean of each still hold that is long enough, in order."""
    rows = np.flatnonzero(is_still(blocks, gravity_mps2, policy))
    apart = np.abs(blocks.span_s[rows[1:], 0] - blocks.span_s[rows[:-1], 1]) > 1e-4
    poses = [blocks[:0]]
    for hold in np.split(rows, np.flatnonzero(apart) + 1):
        length_s = float(np.diff(blocks.span_s[hold]).sum())
        if length_s >= policy.still_s - 1e-6:
            parts = np.array_split(hold[1:-1], math.ceil(length_s / LONGEST_POSE_S))
            poses += [blocks[piece].as_pose() for piece in parts if len(piece)]
    return joined(poses)


def tilt_groups(down: Array, distinct_deg: float) -> NDArray[np.intp]:
    """Number the directions of gravity so that those within `distinct_deg` share a number. The first is in group 0."""
    groups = np.full(len(down), -1, dtype=np.intp)
    alike = math.cos(math.radians(distinct_deg))
    while (ungrouped := np.flatnonzero(groups < 0)).size:
        number = groups.max() + 1
        groups[ungrouped[down[ungrouped] @ down[ungrouped[0]] >= alike]] = number
        groups[ungrouped[0]] = number
    return groups


def pose_repeats(poses: Readings, distinct_deg: float) -> Array:
    """For each reading, how many share its tilt."""
    groups = tilt_groups(poses.down, distinct_deg)
    return np.bincount(groups)[groups].astype(float)


def pieces(blocks: Readings, count: int) -> Readings:
    """Merge each run of `count` consecutive intervals into its mean, moving or not. No run spans a gap."""
    apart = np.abs(blocks.span_s[1:, 0] - blocks.span_s[:-1, 1]) > 1e-4
    stretches = np.split(np.arange(len(blocks)), np.flatnonzero(apart) + 1)
    parts = (np.array_split(rows, max(len(rows) // count, 1)) for rows in stretches)
    return joined([blocks[rows].mean() for part in parts for rows in part])
