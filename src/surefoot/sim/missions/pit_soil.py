"""The pit's ground: a height for each cell, which the bucket cuts, and which slumps where it is too steep to stand."""

import math
from collections import defaultdict

import numpy as np
from scipy.optimize import minimize_scalar

from surefoot.autonomy.machines.dig_cycle import BUCKET_WIDTH_M
from surefoot.sim.missions.mine_script import MineScript

CELL_M = 0.05
RAKE_RAD = math.radians(45.0)
"""Between the teeth and the ground. Assumed."""
_NEIGHBOURS = (1, -1, 1j, -1j)


def earthmoving_factors(rake_rad: float, friction_rad: float, steel_rad: float) -> tuple[float, float, float]:
    """N_γ, N_c and N_q of P = (γ·d²·N_γ + c·d·N_c + q·d·N_q)·w, by McKyes's wedge.

    The wedge fails on a plane at β to the ground, which is taken where N_c is least. With ρ the rake, φ the soil's
    friction angle and δ that on steel, and D = cos(ρ + δ) + sin(ρ + δ)·cot(β + φ):

        N_q = (cot ρ + cot β) / D        N_γ = N_q / 2        N_c = (1 + cot β·cot(β + φ)) / D
    """
    push_rad = rake_rad + steel_rad

    def factors(plane_rad: float) -> tuple[float, float, float]:
        plane = 1.0 / math.tan(plane_rad)
        sheared = 1.0 / math.tan(plane_rad + friction_rad)
        divisor = math.cos(push_rad) + math.sin(push_rad) * sheared
        surcharge = (1.0 / math.tan(rake_rad) + plane) / divisor
        return surcharge / 2, (1.0 + plane * sheared) / divisor, surcharge

    steepest_rad = min(math.pi / 2, math.pi - push_rad - friction_rad) - 0.01
    return factors(minimize_scalar(lambda plane_rad: factors(plane_rad)[1], bounds=(0.01, steepest_rad)).x)


class Soil:
    """Cells are keyed by column + i·row, and start level."""

    def __init__(self, script: MineScript, gravity_mps2: float) -> None:
        friction_rad = math.radians(script.friction_deg)
        self._steel_rad = 2 / 3 * friction_rad
        self._factors = earthmoving_factors(RAKE_RAD, friction_rad, self._steel_rad)
        self._weight_n_per_m3 = script.density_kg_per_m3 * gravity_mps2
        self._cohesion_pa = script.hardness_pa / (self._factors[1] * math.sin(RAKE_RAD + self._steel_rad))
        # A wall stands upright to Terzaghi's height, 4·c/γ·tan(45° + φ/2), and above that at the friction angle.
        upright_m = 4 * self._cohesion_pa / self._weight_n_per_m3 * math.tan(math.pi / 4 + friction_rad / 2)
        self._loose_step_m = CELL_M * math.tan(friction_rad)
        self._bank_step_m = self._loose_step_m + upright_m
        self.heights_m: dict[complex, float] = defaultdict(float)
        self._across_m = np.arange(-BUCKET_WIDTH_M / 2, BUCKET_WIDTH_M / 2, CELL_M / 2) + CELL_M / 4
        self._unsettled: set[complex] = set()

    def cut(self, teeth_m: complex, facing: complex, height_m: float) -> float:
        """Takes the soil that stands above the teeth, and returns its volume."""
        volume_m3 = 0.0
        for cell in set(self._cells(teeth_m, facing)):
            if (depth_m := self.heights_m.get(cell, 0.0) - height_m) > 0.0:
                volume_m3 += depth_m * CELL_M**2
                self.heights_m[cell] = height_m
                self._unsettled.update(cell + way for way in _NEIGHBOURS)
        return volume_m3

    def resistance_n(self, teeth_m: complex, facing: complex, height_m: float, load_m3: float) -> complex:
        """Of the soil just before the teeth: along the ground, plus i times upward. The load bears on the wedge."""
        before = self._cells(teeth_m - 2.5 * CELL_M * facing, facing)
        depth_m = sum(max(self.heights_m.get(cell, 0.0) - height_m, 0.0) for cell in before) / len(before)
        surcharge_pa = self._weight_n_per_m3 * load_m3 / BUCKET_WIDTH_M**2
        stresses_pa = (self._weight_n_per_m3 * depth_m, self._cohesion_pa, surcharge_pa)
        push_n = float(np.dot(stresses_pa, self._factors)) * depth_m * BUCKET_WIDTH_M
        push_rad = RAKE_RAD + self._steel_rad
        return push_n * complex(math.sin(push_rad), -math.cos(push_rad))

    def drop(self, teeth_m: complex, facing: complex, volume_m3: float) -> None:
        cells = self._cells(teeth_m, facing)
        for cell in cells:
            self.heights_m[cell] += volume_m3 / (len(cells) * CELL_M**2)
        self._unsettled.update(cells)

    def slump(self) -> None:
        """One pass. What lies above the old ground is loose, and has no cohesion."""
        heights_m = self.heights_m
        unsettled = sorted(self._unsettled, key=lambda cell: (cell.real, cell.imag))
        self._unsettled = set()
        for cell in unsettled:
            for other in (cell + way for way in _NEIGHBOURS):
                step_m = heights_m[cell] - heights_m[other]
                loose_m = min((step_m - self._loose_step_m) / 2, heights_m[cell])
                if (moved_m := max(loose_m, (step_m - self._bank_step_m) / 2)) > 2e-3:
                    heights_m[cell] -= moved_m
                    heights_m[other] += moved_m
                    self._unsettled.update((other, *(cell + way for way in _NEIGHBOURS)))

    def _cells(self, teeth_m: complex, facing: complex) -> list[complex]:
        return list(np.round((teeth_m + 1j * facing * self._across_m) / CELL_M).tolist())
