"""Each winding's steady temperature. The hip's drives share a housing, which the thigh cools as a fin.

Each joint has the guard's two thermal nodes, plus gear loss. The thigh is worked out three ways: as if isothermal, by
fin theory, and by finite elements on its unrolled wall. Convection depends on gravity and pressure, and radiation on
T⁴. Checks: `hip_winding`, `other_winding`, `shell`, and four `elements` gates on the solver.
"""

import math

import numpy as np

from surefoot.core.robot.actuator import Thermal
from surefoot.design.ledger.budgets.drives import drive_key
from surefoot.design.ledger.physics.cooling import (
    CoolingSurface,
    Drive,
    HeatSource,
    conductance_w_per_k,
    steady_rise_k,
)
from surefoot.design.ledger.physics.fin import Fin, fin_efficiency
from surefoot.design.ledger.records import Plot
from surefoot.design.ledger.sheet import Lacks, Sheet

_AIR = "design.air.temperature_c"
_GATES = (
    ("closure", 1e-3, "1", "|heat shed/heat made − 1|", "The finite elements conserve energy"),
    (
        "isothermal_k",
        0.1,
        "K",
        "a perfect conductor against the isothermal answer",
        "The finite elements meet the isothermal limit",
    ),
    (
        "fin_theory",
        0.02,
        "1",
        "a whole rim and one film against fin theory",
        "The finite elements agree with fin theory",
    ),
    (
        "mesh",
        1e-3,
        "1",
        "the change in the root's rise with cells half the size",
        "The finite elements are converged in the mesh",
    ),
)


def network(sheet: Sheet) -> None:
    """The guard's two-node model, at rest. The thigh's parts replace it at the hips."""
    modelled = [joint for joint in sheet.build.body.joint_names if _thermal(sheet, joint)]
    if not modelled:
        raise Lacks("'thermal' in 'actuators'")
    for joint in modelled:
        sheet.read()
        formula = "T_air + R_housing·(P_copper + P_gear) + R_winding·P_copper, with copper's resistance at that heat"
        sheet.add(f"heat.winding.{joint}", _two_nodes(sheet, joint), "°C", formula)


def thigh_lumped(sheet: Sheet) -> None:
    fin, source, drives, air_c = _hip(sheet, _hotter_leg(sheet))

    def hottest(rise_k: float) -> float:
        return max(drive.winding_c(air_c + rise_k) for drive in drives.values())

    bare_k, rise_k = fin.bare_rise_k(source), fin.rise_k(source)
    sheet.add("heat.thigh.area", fin.area_m2 + fin.tube.housing_area_m2, "m²", "2π·r·L, and the housing")
    sheet.add("heat.thigh.bare_rise", bare_k, "K", "the housing alone, by convection and T⁴ radiation")
    bare = conductance_w_per_k(source.at(bare_k), bare_k)
    sheet.add("heat.thigh.bare_conductance", bare, "W/K", "the heat over that rise")
    isothermal_c = hottest(fin.isothermal_rise_k(source))
    sheet.add(
        "heat.thigh.winding_isothermal", isothermal_c, "°C", "with the whole thigh as hot as the housing"
    )
    sheet.add(
        "heat.thigh.winding_fin", hottest(rise_k), "°C", "with the thigh as a fin: girth·k·t·m·tanh(m·L)"
    )
    if math.isfinite(rise_k):
        sheet.add("heat.thigh.fin_efficiency", fin_efficiency(fin.reach(rise_k)), "1", "tanh(m·L)/(m·L)")
    sheet.read()
    network_c = max(_two_nodes(sheet, joint) for joint in drives)
    sheet.add("heat.thigh.winding_network", network_c, "°C", "the hottest hip winding in the guard's model")
    for leg in range(2):
        fin, source, drives, air_c = _hip(sheet, leg)
        _windings(sheet, drives, air_c + fin.rise_k(source), "fin theory")


def thigh_elements(sheet: Sheet) -> None:
    sheet.read("heat.thigh.winding_fin")
    from surefoot.design.ledger.physics.fin_elements import gates, solve

    hotter = _hotter_leg(sheet)
    for leg in (1 - hotter, hotter):
        fin, source, drives, air_c = _hip(sheet, leg)
        if math.isinf(fin.rise_k(source)):
            raise Lacks("a hip that has a steady temperature (its winding runs away)")
        field = solve(fin, source)
        _windings(sheet, drives, air_c + field.root_k, "finite elements")
    sheet.add("heat.thigh.loss", field.made_w, "W", "copper at its own heat, and gears, of one hip")
    sheet.add("heat.thigh.root_rise", field.root_k, "K", "k·t·∇²θ = h(θ)·θ on the unrolled wall")
    sheet.add("heat.thigh.tip_share", field.tip_k / field.root_k, "1", "the rise at the knee over the root's")
    sheet.add(
        "heat.thigh.efficiency",
        field.efficiency,
        "1",
        "the heat shed, over that of a thigh all at the root's rise",
    )
    found = gates(fin, source, field)
    for name, _, unit, formula, _ in _GATES:
        sheet.add(f"heat.elements.{name.removesuffix('_k')}", getattr(found, name), unit, formula)
    for name, limit, _, _, claim in _GATES:
        entry = f"heat.elements.{name.removesuffix('_k')}"
        sheet.at_most(entry, entry, limit, claim, "Do not trust the hip's figures; check design.thigh.")
    reach, root_k = fin.reach(fin.rise_k(source)), fin.rise_k(source)
    theory_k = root_k * np.cosh(reach * (1 - field.along_m / fin.length_m)) / np.cosh(reach)
    rises = {"Finite elements": field.hottest_k, "Fin theory": theory_k}
    rises["Isothermal"] = np.full_like(theory_k, fin.isothermal_rise_k(source))
    series = {name: (field.along_m, air_c + rise) for name, rise in rises.items()}
    sheet.plots.append(Plot("heat", "The thigh, from hip to knee", "m", "°C", {**series}))


def limits(sheet: Sheet) -> None:
    names = sheet.build.body.joint_names
    thermals = {joint: thermal for joint in names if (thermal := _thermal(sheet, joint))}
    if not thermals:
        raise Lacks("'thermal' in 'actuators'")
    heats = dict(zip(thermals, sheet.read(*(f"heat.winding.{joint}" for joint in thermals)), strict=True))
    hips = {names[joint] for leg in sheet.build.legs for joint in leg.hip}
    for name, group in (("hip", hips & set(heats)), ("other", set(heats) - hips)):
        # A log's own rests are in `shift.winding`. A design is also held to walking without any.
        if group and not sheet.subject.recording:
            worst = max(sorted(group), key=lambda joint: heats[joint] - thermals[joint].limit_c)
            sheet.at_most(
                f"heat.{name}_winding",
                f"heat.winding.{worst}",
                f"{drive_key(sheet, worst)}.thermal.limit_c",
                f"The hottest {name} winding, {worst}, stays under its limit with no rest",
                "Fit a motor with a higher constant, gear it down further, or cool it better.",
            )
    series = {"Winding": (list(heats), np.array(list(heats.values())))}
    sheet.plots.append(Plot("heat", "Steady winding temperatures", "", "°C", {**series}))
    if bare := [joint for joint in names if joint not in thermals]:
        raise Lacks(f"'thermal' for {', '.join(bare)}")


def _thermal(sheet: Sheet, joint: str) -> Thermal | None:
    drive = sheet.robot.actuator(joint)
    return drive.thermal if drive else None


def _drive(sheet: Sheet, joint: str) -> Drive:
    resistance = f"{drive_key(sheet, joint)}.thermal.winding_to_housing_k_per_w"
    return Drive(*sheet.also(f"power.copper.{joint}", f"power.gear.{joint}", resistance))


def _two_nodes(sheet: Sheet, joint: str) -> float:
    drive = _drive(sheet, joint)
    air_c, to_air = sheet.also(_AIR, f"{drive_key(sheet, joint)}.thermal.housing_to_air_k_per_w")
    return drive.winding_c(air_c + steady_rise_k(drive.source(air_c), lambda _: 1 / to_air))


def _hip(sheet: Sheet, leg: int) -> tuple[Fin, HeatSource, dict[str, Drive], float]:
    keys = ("design.thigh", "body.thigh", "design.air", "site.gravity_mps2", "design.shell.emissivity")
    tube, length_m, air, gravity, emissivity = sheet.read(*keys)
    joints = [sheet.build.body.joint_names[joint] for joint in sheet.build.legs[leg].hip]
    drives = {joint: _drive(sheet, joint) for joint in joints}
    sources = [drive.source(air.temperature_c) for drive in drives.values()]
    source = HeatSource(sum(each.cold_w for each in sources), sum(each.w_per_k for each in sources))
    return (
        Fin(tube, length_m, CoolingSurface(air, gravity, length_m, emissivity).film),
        source,
        drives,
        air.temperature_c,
    )


def _hotter_leg(sheet: Sheet) -> int:
    return max(range(2), key=lambda leg: _hip(sheet, leg)[1].cold_w)


def _windings(sheet: Sheet, drives: dict[str, Drive], housing_c: float, method: str) -> None:
    for joint, drive in drives.items():
        formula = f"the hip's housing by {method}, plus R_winding·P_copper"
        sheet.add(f"heat.winding.{joint}", drive.winding_c(housing_c), "°C", formula)


PARTS = (network, thigh_lumped, thigh_elements, limits)
