"""The thigh as a fin under the hip's housing, by fin theory."""

import math
from dataclasses import dataclass

from surefoot.core.robot.design import Thigh
from surefoot.design.ledger.physics.cooling import Film, HeatSource, steady_rise_k


@dataclass(frozen=True, slots=True)
class Fin:
    """Only its outside sheds heat, and none leaves at the knee."""

    tube: Thigh
    length_m: float
    film: Film

    @property
    def girth_m(self) -> float:
        return math.tau * self.tube.radius_m

    @property
    def area_m2(self) -> float:
        return self.girth_m * self.length_m

    @property
    def sheet_w_per_k(self) -> float:
        """k·t."""
        return self.tube.conductivity_w_per_mk * self.tube.wall_m

    def reach(self, root_k: float) -> float:
        """m·L = L·√(h/(k·t)), with h taken at the fin's mean rise."""
        efficiency = 1.0
        for _ in range(8):
            reach = self.length_m * math.sqrt(self.film(efficiency * root_k) / self.sheet_w_per_k)
            efficiency = fin_efficiency(reach)
        return reach

    def bare_rise_k(self, source: HeatSource) -> float:
        """Of the housing with no thigh."""
        return steady_rise_k(source, lambda rise: self.tube.housing_area_m2 * self.film(rise))

    def isothermal_rise_k(self, source: HeatSource) -> float:
        return steady_rise_k(
            source, lambda rise: (self.tube.housing_area_m2 + self.area_m2) * self.film(rise)
        )

    def rise_k(self, source: HeatSource) -> float:
        """With the whole rim at the housing's temperature, the tube takes girth·k·t·m·tanh(m·L) a kelvin."""

        def conductance(rise_k: float) -> float:
            reach = self.reach(rise_k)
            tube = self.girth_m * self.sheet_w_per_k * reach / self.length_m * math.tanh(reach)
            return float(tube + self.tube.housing_area_m2 * self.film(rise_k))

        return steady_rise_k(source, conductance)


def fin_efficiency(reach: float) -> float:
    return math.tanh(reach) / reach
