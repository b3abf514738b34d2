"""What a foam skin does to a collision with a person. With none, these are the guard's own two forces."""

import math
from dataclasses import dataclass

from surefoot.core.body_regions import BodyRegion
from surefoot.guard.rules.collaboration.force_limiting import (
    mean_force_n,
    reduced_mass_kg,
    transferred_energy_j,
)

FITTED_M = 0.003
"""The policy's collision time is for a shell with up to this much foam."""


@dataclass(frozen=True, slots=True)
class SkinImpact:
    robot_kg: float
    region: BodyRegion
    duration_s: float
    skin_m: float
    efficiency: float

    @property
    def _extra_m(self) -> float:
        return self.efficiency * max(self.skin_m - FITTED_M, 0.0)

    def mean_n(self, speed_mps: float) -> float:
        """m·v/Δt. More foam lengthens Δt by the time that a steady stop takes to crush it, 2·s/v."""
        return mean_force_n(speed_mps, self.robot_kg, self.duration_s + 2 * self._extra_m / speed_mps)

    def peak_n(self, speed_mps: float) -> float:
        """From E = F²/2k + η·F·t: the body is a spring, and the foam takes η of force times thickness."""
        stiffness = self.region.stiffness_n_per_m
        foam_n = stiffness * self.efficiency * self.skin_m
        energy_j = transferred_energy_j(speed_mps, self.robot_kg, self.region)
        return math.sqrt(foam_n**2 + 2 * stiffness * energy_j) - foam_n

    @property
    def mean_limit_mps(self) -> float:
        half = self.region.transient_n * self.duration_s / self.robot_kg / 2
        return half + math.sqrt(half**2 + 2 * self.region.transient_n * self._extra_m / self.robot_kg)

    @property
    def peak_limit_mps(self) -> float:
        limit_n = self.region.transient_n
        energy_j = limit_n**2 / (2 * self.region.stiffness_n_per_m) + self.efficiency * limit_n * self.skin_m
        return math.sqrt(2 * energy_j / reduced_mass_kg(self.region, self.robot_kg))

    @property
    def limit_mps(self) -> float:
        return min(self.mean_limit_mps, self.peak_limit_mps)
