"""The thigh by finite elements: its wall unrolled, and heated where the housing is bolted to the rim.

k·t·∇²θ = h(θ)·θ for the rise θ. Unlike fin theory, this follows T⁴ from point to point and makes the heat
spread around the tube. Half of the wall is meshed, by symmetry.
"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import skfem
from skfem.helpers import dot, grad

from surefoot.core.units import Array
from surefoot.design.ledger.physics.cooling import HeatSource
from surefoot.design.ledger.physics.fin import Fin


@dataclass(frozen=True, slots=True)
class Field:
    root_k: float
    """The housing's rise: the mean over the bolted arc."""
    tip_k: float
    efficiency: float
    made_w: float
    shed_w: float
    along_m: Array
    hottest_k: Array
    """Down the tube from the middle of the bolted arc."""


@dataclass(frozen=True, slots=True)
class SolutionChecks:
    """Why the solution may be believed. All are shares but the one in kelvin."""

    closure: float
    isothermal_k: float
    fin_theory: float
    mesh: float


def solve(fin: Fin, source: HeatSource, finer: int = 1) -> Field:
    """By Newton's method. The lumped fin must have a steady state."""
    # Quadratic cells that crowd toward the rim. A short arc needs more of them.
    cells = finer * (8 if fin.tube.contact_share >= 0.4 else 16 if fin.tube.contact_share >= 0.15 else 24)
    half_m = fin.girth_m / 2
    arc_m = half_m * fin.tube.contact_share
    crowded = np.linspace(0.0, 1.0, cells // 2 + 1) ** 2
    around = np.unique(np.round([*(arc_m * (1 - crowded)), *(arc_m + (half_m - arc_m) * crowded)], 12))
    mesh = skfem.MeshQuad.init_tensor(fin.length_m * np.linspace(0.0, 1.0, cells + 1) ** 2, around)
    bolted = mesh.facets_satisfying(lambda x: (x[0] == 0.0) & (x[1] < arc_m), boundaries_only=True)
    wall = skfem.Basis(mesh, skfem.ElementQuad2())
    rim = wall.boundary(bolted)

    def shed(rise: Any) -> Any:
        return fin.film(rise) * rise

    def lost_at_rim(rise: Any) -> Any:
        return (fin.tube.housing_area_m2 * shed(rise) - source.at(rise)) / (2 * arc_m)

    stiffness = fin.sheet_w_per_k * skfem.BilinearForm(lambda u, v, _: dot(grad(u), grad(v))).assemble(wall)
    weighted = skfem.BilinearForm(lambda u, v, w: w.slope * u * v)
    loaded = skfem.LinearForm(lambda v, w: w.flux * v)
    rise = np.full(wall.N, fin.rise_k(source))
    for _ in range(50):
        # Less its mean, so that a near-perfect conductor does not drown the residual in rounding.
        tangent, residual = stiffness, stiffness @ (rise - rise.mean())
        for basis, flux in ((wall, shed), (rim, lost_at_rim)):
            here = np.asarray(basis.interpolate(rise))
            tangent = tangent + weighted.assemble(basis, slope=(flux(here + 1e-4) - flux(here - 1e-4)) / 2e-4)
            residual = residual + loaded.assemble(basis, flux=flux(here))
        step = skfem.solve(tangent, -residual)
        rise += step
        if np.abs(step).max() < 1e-5:
            break

    # On other quadrature points than those that the equations were balanced on.
    fine_wall = skfem.Basis(mesh, skfem.ElementQuad2(), intorder=11)
    on_wall, on_rim = np.asarray(fine_wall.interpolate(rise)), np.asarray(rim.interpolate(rise))
    root_k = float((on_rim * rim.dx).sum() / arc_m)
    tube_w = 2 * float((shed(on_wall) * fine_wall.dx).sum())
    housing_w = fin.tube.housing_area_m2 * float((shed(on_rim) * rim.dx).sum()) / arc_m
    along_m, across_m = wall.doflocs
    line = np.flatnonzero(across_m < 1e-12)
    line = line[np.argsort(along_m[line])]
    tip_k = float(rise[np.isclose(along_m, fin.length_m)].mean())
    efficiency = tube_w / (fin.area_m2 * shed(root_k))
    return Field(root_k, tip_k, efficiency, source.at(root_k), tube_w + housing_w, along_m[line], rise[line])


def gates(fin: Fin, source: HeatSource, field: Field) -> SolutionChecks:
    perfect = replace(fin, tube=fin.tube.model_copy(update={"conductivity_w_per_mk": 1e9}))
    film = float(fin.film(field.root_k))
    ideal = Fin(fin.tube.model_copy(update={"contact_share": 1.0}), fin.length_m, lambda _: film)
    steady = HeatSource(field.made_w)
    return SolutionChecks(
        closure=abs(field.shed_w / field.made_w - 1),
        isothermal_k=abs(solve(perfect, source).root_k - fin.isothermal_rise_k(source)),
        fin_theory=abs(solve(ideal, steady).root_k / ideal.rise_k(steady) - 1),
        mesh=abs(field.root_k / solve(fin, source, finer=2).root_k - 1),
    )
