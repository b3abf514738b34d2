"""From the fitted first moment to a centre of mass, and what the poses leave unseen of it."""

from dataclasses import dataclass

import numpy as np

from surefoot.core.records.payload import NextPose
from surefoot.core.units import Array, Vec3

SEEN_WITHIN_M = 0.05
"""With no container to bound it, a direction whose σ is beyond this is unseen."""
FLOOR_M = 0.0005
"""The least σ of a centre of mass, since the origin of a sensor's frame is known no better."""


@dataclass(frozen=True, slots=True)
class CentreOfMass:
    position_m: Array
    """Zero along what is unseen."""
    covariance: Array
    unseen: Array
    """One row for each unseen direction, the worst last."""


def centre_of_mass(parameters: Array, covariance: Array, bbox_m: Vec3 | None) -> CentreOfMass:
    """c = h/m, from the first moment h and the mass m, in each direction that the poses have seen.

    A direction is unseen where the container says more than the measurement. There c is taken to be uniform over
    the container's size L, with variance L²/12.
    """
    mass = parameters[0]
    first_moment = parameters[1:4]
    bounded = np.diag(np.square(bbox_m) / 12) if bbox_m else SEEN_WITHIN_M**2 * np.eye(3)
    if not mass > 2 * np.sqrt(covariance[0, 0]):
        return CentreOfMass(np.zeros(3), bounded, np.eye(3))
    # Dividing by a mass that is barely known gives long tails, which a linear σ would miss.
    covariance = covariance * max(1.0, 16 * covariance[0, 0] / mass**2)
    variances, axes = np.linalg.eigh(covariance[1:4, 1:4] / mass**2)
    seen = variances < np.einsum("ia,ij,ja->a", axes, bounded, axes)
    onto_seen = axes[:, seen] @ axes[:, seen].T
    onto_unseen = np.eye(3) - onto_seen
    position = onto_seen @ first_moment / mass
    # ∂c/∂(m, h) = [−c, 1]/m.
    jacobian = np.column_stack((-position, onto_seen)) / mass
    measured = jacobian @ covariance[:4, :4] @ jacobian.T
    total = measured + onto_unseen @ bounded @ onto_unseen + FLOOR_M**2 * np.eye(3)
    return CentreOfMass(position, total, axes[:, ~seen].T)


def next_pose(down: Array, angle_deg: float) -> NextPose:
    """A turn about a level axis, across the plane that gravity has swept so far, if it has swept one."""
    last = down[-1]
    swept = down - np.outer(down @ last, last)
    spread, directions = np.linalg.eigh(swept.T @ swept)
    axis = directions[:, -1]
    if spread[-1] < 0.01:
        # Most wrists pitch, so prefer y.
        about = np.eye(3)[1 if abs(last[1]) < 0.7 else 0]
        axis = about - (about @ last) * last
    return NextPose(as_axis(axis), angle_deg)


def as_axis(direction: Array) -> Vec3:
    """A unit vector whose largest entry is positive."""
    return as_vector(direction * np.sign(direction[np.abs(direction).argmax()]) / np.linalg.norm(direction))


def as_vector(values: Array) -> Vec3:
    """A tuple of plain floats. Adding zero turns −0.0 into 0.0."""
    x, y, z = values.tolist()
    return (x + 0.0, y + 0.0, z + 0.0)


def axis_name(axis: Vec3) -> str:
    if max(axis) > 0.97:
        return "xyz"[axis.index(max(axis))]
    return "({:.2f}, {:.2f}, {:.2f})".format(*axis)
