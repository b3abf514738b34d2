"""How a warm surface sheds heat to still air, and how hot a drive runs for it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.constants import Stefan_Boltzmann, zero_Celsius
from scipy.optimize import brentq

from surefoot.core.robot.design import Air
from surefoot.guard.physics.motor import COPPER_PER_K, resistance_ratio

HOTTEST_K = 2000.0
"""A rise beyond this is reported as infinite."""
_PRANDTL = 0.71
_AIR_J_PER_KG_K = 287.05

Film = Callable[[Any], Any]
"""From a rise over the air, one or an array of them, to the heat shed for each kelvin and square metre."""


@dataclass(frozen=True, slots=True)
class CoolingSurface:
    """Upright, in still air. Its height and gravity set the convection."""

    air: Air
    gravity_mps2: float
    height_m: float
    emissivity: float

    def convection(self, rise_k: Any) -> Any:
        """Churchill and Chu: Nu = (0.825 + 0.387·Ra^(1/6)/(1 + (0.492/Pr)^(9/16))^(8/27))², Ra ∝ g·ΔT·L³."""
        film_k = self.air.temperature_c + zero_Celsius + np.abs(rise_k) / 2
        viscosity = 1.458e-6 * film_k**1.5 / (film_k + 110.4)
        diffusion = viscosity * _AIR_J_PER_KG_K * film_k / self.air.pressure_pa
        rayleigh = self.gravity_mps2 * np.abs(rise_k) / film_k * self.height_m**3 * _PRANDTL / diffusion**2
        nusselt = (
            0.825 + 0.387 * rayleigh ** (1 / 6) / (1 + (0.492 / _PRANDTL) ** (9 / 16)) ** (8 / 27)
        ) ** 2
        return nusselt * viscosity * 1007.0 / _PRANDTL / self.height_m

    def radiation(self, rise_k: Any) -> Any:
        """ε·σ·(T⁴ − T_air⁴), over the rise."""
        air_k = self.air.temperature_c + zero_Celsius
        return self.emissivity * Stefan_Boltzmann * ((air_k + rise_k) ** 2 + air_k**2) * (2 * air_k + rise_k)

    def film(self, rise_k: Any) -> Any:
        return self.convection(rise_k) + self.radiation(rise_k)


@dataclass(frozen=True, slots=True)
class HeatSource:
    """Heat into a housing. Copper's resistance makes it grow with the housing's rise."""

    cold_w: float
    w_per_k: float = 0.0

    def at(self, rise_k: Any) -> Any:
        return self.cold_w + self.w_per_k * rise_k


@dataclass(frozen=True, slots=True)
class Drive:
    copper_w: float
    """At the reference temperature."""
    gear_w: float
    to_housing_k_per_w: float

    @property
    def _gain(self) -> float:
        """A winding heats itself: 1/(1 − P·α·R). It runs away where that has no answer."""
        left = 1.0 - self.copper_w * COPPER_PER_K * self.to_housing_k_per_w
        return 1.0 / left if left > 0 else math.inf

    def source(self, air_c: float) -> HeatSource:
        copper_w = self.copper_w * self._gain
        return HeatSource(copper_w * resistance_ratio(air_c) + self.gear_w, copper_w * COPPER_PER_K)

    def winding_c(self, housing_c: float) -> float:
        if math.isinf(housing_c):
            return math.inf
        return housing_c + self.to_housing_k_per_w * self.copper_w * self._gain * resistance_ratio(housing_c)


def steady_rise_k(source: HeatSource, conductance: Callable[[float], float]) -> float:
    """Where the heat shed meets the heat made. `conductance` is in W/K, at a given rise."""

    def surplus_w(rise_k: float) -> float:
        return float(source.at(rise_k) - conductance(rise_k) * rise_k)

    return float(brentq(surplus_w, 0.0, HOTTEST_K, xtol=1e-9)) if surplus_w(HOTTEST_K) < 0 else math.inf


def conductance_w_per_k(power_w: float, rise_k: float) -> float:
    return power_w / rise_k if rise_k else math.nan


def body_area_m2(mass_kg: float, height_m: float) -> float:
    """Du Bois's formula for a person."""
    return float(0.20247 * mass_kg**0.425 * height_m**0.725)
