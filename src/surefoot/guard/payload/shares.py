"""A load as masses on the hands' links, and what it does to the robot's centre of mass."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from surefoot.core.records.payload import BodyShare, PayloadIdentity
from surefoot.core.records.state import BodyState
from surefoot.core.units import Vec3
from surefoot.guard.payload.placement import heading_from_base, place
from surefoot.guard.payload.weighing.centre_of_mass import as_vector
from surefoot.guard.payload.weighing.inertia import own_inertia

if TYPE_CHECKING:
    from surefoot.guard.payload.weighing.arm_model import ArmModel


def combined_offset_m(load_kg: float, distance_m: float, robot_kg: float) -> float:
    """m·d/(M + m): how far a load m, at d from the centre of mass of a robot M, moves that centre."""
    return load_kg * distance_m / (robot_kg + load_kg)


def combined_sigma_m(identity: PayloadIdentity, spread: float, distance_m: float, robot_kg: float) -> float:
    """The σ of `combined_offset_m`, from that of the mass and `spread`, the σ of the load's own centre."""
    total = robot_kg + identity.mass_kg
    by_mass = identity.sigma_mass * distance_m * robot_kg / total**2
    return math.hypot(combined_offset_m(identity.mass_kg, spread, robot_kg), by_mass)


def effect_of(
    identity: PayloadIdentity, arms: "ArmModel", state: BodyState, robot_kg: float
) -> tuple[tuple[BodyShare, ...], Vec3, float]:
    """The load's shares, how far it moves the robot's centre of mass in the heading frame, and the σ of that."""
    placed = place(identity, identity.bbox_m or (0.0, 0.0, 0.0), arms, state)
    apart = placed.centre_m - heading_from_base(state) @ arms.body.data.subtree_com[arms.body.base]
    offset_m = as_vector(apart * combined_offset_m(identity.mass_kg, 1.0, robot_kg))
    sigma_m = combined_sigma_m(identity, placed.sigma_m, math.hypot(*apart[:2]), robot_kg)
    return hand_shares(identity, arms), offset_m, sigma_m


def hand_shares(identity: PayloadIdentity, arms: "ArmModel") -> tuple[BodyShare, ...]:
    """Each hand takes what it would bear, in line with its own palm. Together they are the whole load."""
    body = arms.body
    mass = identity.mass_kg
    centre = arms.origin_m + arms.axes @ np.nan_to_num(identity.com_m)
    palms = np.array([body.position(palm) for palm in arms.palms])
    across = palms[0] - palms[-1]
    # By the lever rule, and neither hand is taken to bear less than a tenth.
    first = float(np.clip((centre - palms[-1]) @ across / max(across @ across, 1e-6), 0.1, 0.9))
    weights = np.array([first, 1 - first] if len(palms) == 2 else [1.0])
    apart = palms - weights @ palms
    # Two masses this far apart have some of the load's inertia already.
    squares = mass * weights @ (apart @ arms.axes) ** 2
    inertia = np.maximum(own_inertia(identity)[:3] - (squares.sum() - squares), 0.0)
    shares = []
    for name, weight, centre_m in zip(arms.hand_links, weights.tolist(), centre + apart, strict=True):
        link = body.model.body(name).id
        back = body.data.xmat[link].reshape(3, 3).T
        local = back @ (centre_m - body.data.xpos[link])
        own = weight * (back @ arms.axes) ** 2 @ inertia
        shares.append(BodyShare(name, weight * mass, as_vector(local), as_vector(own)))
    return tuple(shares)


def blended(old: Sequence[BodyShare], new: Sequence[BodyShare], share: float) -> tuple[BodyShare, ...]:
    """Mass and first moment go linearly from the old to the new, so the centre of mass does not jump."""
    parts = [(part, 1 - share) for part in old] + [(part, share) for part in new]
    result = []
    for body in dict.fromkeys(part.body for part, _ in parts):
        own = [(part, weight) for part, weight in parts if part.body == body]
        if (mass := sum(weight * part.mass_kg for part, weight in own)) > 0:
            mass_shares = np.array([weight * part.mass_kg / mass for part, weight in own])
            centre = mass_shares @ [part.com_m for part, _ in own]
            inertia = np.array([weight for _, weight in own]) @ [part.inertia_kgm2 for part, _ in own]
            result.append(BodyShare(body, mass, as_vector(centre), as_vector(inertia)))
    return tuple(result)
