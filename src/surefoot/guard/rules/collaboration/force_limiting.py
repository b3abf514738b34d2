"""Power and force limiting: what a collision does to each region of the body."""

import math
from dataclasses import dataclass
from functools import lru_cache

from surefoot.core.body_regions import REGIONS, BodyRegion
from surefoot.core.policy.people import ContactPolicy


def mean_force_n(speed_mps: float, robot_kg: float, duration_s: float) -> float:
    """F = m·v/Δt: the robot's momentum, spread over the collision."""
    return robot_kg * speed_mps / duration_s


def reduced_mass_kg(region: BodyRegion, robot_kg: float, pinned: bool = False) -> float:
    """A pinned person cannot recoil, as if their mass were infinite."""
    return robot_kg if pinned else 1.0 / (1.0 / region.mass_kg + 1.0 / robot_kg)


def peak_force_n(speed_mps: float, robot_kg: float, region: BodyRegion, pinned: bool = False) -> float:
    """F = v·√(k·m), of two bodies with the reduced mass m that meet through the region's stiffness k."""
    return speed_mps * math.sqrt(region.stiffness_n_per_m * reduced_mass_kg(region, robot_kg, pinned))


def transferred_energy_j(speed_mps: float, robot_kg: float, region: BodyRegion) -> float:
    return reduced_mass_kg(region, robot_kg) * speed_mps * speed_mps / 2.0


def limit_n(region: BodyRegion, pinned: bool) -> float:
    return region.pinned_n if pinned else region.transient_n


def region_speed_mps(region: BodyRegion, robot_kg: float, duration_s: float, pinned: bool = False) -> float:
    """The closing speed at which the first of the two forces reaches the region's limit."""
    force_per_mps = max(mean_force_n(1.0, robot_kg, duration_s), peak_force_n(1.0, robot_kg, region, pinned))
    # Every collision starts as a transient one, so a region that allows none allows no speed.
    return min(limit_n(region, pinned), region.transient_n) / force_per_mps


@dataclass(frozen=True, slots=True)
class ContactLimit:
    region: BodyRegion
    closing_mps: float


@lru_cache(maxsize=16)
def contact_limit(robot_kg: float, policy: ContactPolicy, pinned: bool = False) -> ContactLimit:
    """The exposed region that allows the least closing speed."""
    limits = (
        ContactLimit(region, region_speed_mps(region, robot_kg, policy.duration_s, pinned))
        for region in REGIONS.values()
        if policy.head_exposed or not region.head
    )
    return min(limits, key=lambda limit: limit.closing_mps)
