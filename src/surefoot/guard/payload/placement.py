"""Where a held load is, in the heading frame."""

import itertools
import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from surefoot.core.records.payload import PayloadIdentity
from surefoot.core.records.state import BodyState
from surefoot.core.units import Array, Vec3
from surefoot.guard.payload.weighing.centre_of_mass import as_vector

if TYPE_CHECKING:
    from surefoot.guard.payload.weighing.arm_model import ArmModel

_CORNERS = np.array(list(itertools.product((-0.5, 0.5), repeat=3)))
AT_GRASP = np.zeros(3)


@dataclass(frozen=True, slots=True)
class Placement:
    """Positions are from the base."""

    grasp_m: Vec3
    centre_m: Vec3
    sigma_m: float
    """The σ of the centre, along its worst horizontal direction."""
    corners_m: tuple[Vec3, ...]


def heading_from_base(state: BodyState) -> Array:
    cos = math.cos(state.heading_rad)
    sin = math.sin(state.heading_rad)
    heading_from_world: Array = np.array(((cos, sin, 0.0), (-sin, cos, 0.0), (0.0, 0.0, 1.0)))
    return heading_from_world @ state.world_from_base


def place(
    identity: PayloadIdentity | None,
    bbox_m: Vec3,
    arms: "ArmModel",
    state: BodyState,
    middle_m: Array = AT_GRASP,
) -> Placement:
    """Before there is an identity, the load is taken to be at the grasp.

    The container is centred on `middle_m` from the grasp, and stretched where the measured centre lies outside it.
    """
    level = heading_from_base(state)
    grasp = level @ arms.origin_m
    axes = level @ arms.axes
    known = identity is not None and math.isfinite(identity.com_m[0])
    centre = np.array(identity.com_m) if identity and known else np.zeros(3)
    covariance = np.array(identity.com_covariance) if identity and known else np.diag(np.square(bbox_m) / 12)
    # A larger container than the one that it was weighed in widens σ along the unseen axis.
    if identity and identity.unseen_axis and identity.bbox_m and bbox_m != identity.bbox_m:
        unseen = np.array(identity.unseen_axis)
        wider = unseen**2 @ (np.square(bbox_m) - np.square(identity.bbox_m)) / 12
        covariance = covariance + wider * np.outer(unseen, unseen)
    (xx, xy), (_, yy) = (axes[:2] @ covariance @ axes[:2].T).tolist()
    # The root of the larger eigenvalue of the horizontal covariance.
    sigma = math.sqrt(max((xx + yy) / 2 + math.hypot((xx - yy) / 2, xy), 0.0))
    corners = middle_m + _CORNERS * bbox_m
    corners = np.where(_CORNERS * (centre - corners) > 0, centre, corners) @ axes.T + grasp
    listed = tuple((x, y, z) for x, y, z in corners.tolist())
    return Placement(as_vector(grasp), as_vector(grasp + axes @ centre), sigma, listed)
