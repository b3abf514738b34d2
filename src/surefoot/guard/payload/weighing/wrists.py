"""How one or two wrist sensors see a load."""

import numpy as np

from surefoot.core.units import Array
from surefoot.guard.payload.weighing.rigid_wrench import misplacement

ALIKE = 2.53
"""Two rotations are alike if the trace of the turn between them is over this: 1 + 2·cos 40°."""


def grasp_axes(left: Array, right: Array) -> Array:
    """Midway between two hands' axes; the left hand's, where the two are mounted quite differently."""
    alike = (left * right).sum(axis=(-2, -1), keepdims=True) > ALIKE
    axes = np.where(alike, (left + right) / 2, left)
    for _ in range(2):
        # Newton's iteration for the nearest rotation.
        axes = 1.5 * axes - 0.5 * axes @ axes.swapaxes(-1, -2) @ axes
    return axes


def wrist_maps(from_grasp: Array) -> tuple[Array, Array]:
    """`sees` and `squeeze`, from each sensor's map (n × wrists × 6 × 6).

    The hands share the load equally, give or take a wrench that one exerts on the other. That wrench
    cancels in their sum, so squeeze is never weight.
    """
    count, wrists = from_grasp.shape[:2]
    signs = np.array([1.0, -1.0] if wrists == 2 else [0.0])[:, None, None]
    shape = (count, 6 * wrists, 6)
    return from_grasp.reshape(shape) / wrists, (signs * from_grasp).reshape(shape)


def wrist_wander(wrenches: Array, twists: Array, gain_error: float) -> Array:
    """The slow errors of wrenches (n × wrists × 6), from each channel's gain and each sensor's pose.

    `twists` (wrists × 6 × p, or a stack) is how far one σ of each cause shifts and turns each sensor.
    """
    count, wrists = wrenches.shape[:2]
    moved = (misplacement(wrenches) @ twists).reshape(count, 6 * wrists, twists.shape[-1])
    gains = gain_error * wrenches.reshape(count, 6 * wrists, 1) * np.eye(6 * wrists)
    return np.concatenate((moved, gains), axis=2)
