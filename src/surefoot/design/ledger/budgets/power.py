"""What the robot draws with its windings warm, and how warm that makes its shell."""

import numpy as np

from surefoot.core.units import Array
from surefoot.design.ledger.budgets.drives import power_model
from surefoot.design.ledger.budgets.gait import PACES, STANDING, WALKING, loads, stride
from surefoot.design.ledger.physics.cooling import (
    HOTTEST_K,
    CoolingSurface,
    HeatSource,
    body_area_m2,
    conductance_w_per_k,
    steady_rise_k,
)
from surefoot.design.ledger.sheet import Sheet
from surefoot.guard.physics.motor import REFERENCE_C
from surefoot.sim.devices.power import cost_of_transport


def draw(sheet: Sheet) -> None:
    for pace in PACES:
        sheet.read("electronics.awake_w", "electronics.inverter_efficiency", "electronics.regeneration")
        cycle, model = stride(sheet, pace), power_model(sheet)
        winding_c = _windings_c(sheet)
        formula = "electronics + Σ (τ_rotor·ω_rotor + (τ_rotor/K_m)²·R(T)/R₂₅)/η, with braking as regenerated"
        drawn_w = model.draw_w(cycle.torque_nm, cycle.dq, winding_c)
        sheet.add(f"power.{pace}", drawn_w, "W", formula, simulated=True)
        if pace == STANDING:
            copper_w = model.flows(cycle.torque_nm, cycle.dq, winding_c).copper_w.sum(axis=1).mean()
            sheet.add("power.holding", copper_w, "W", "the copper loss of standing", simulated=True)
    walking_w, mass_kg, gravity, speed = sheet.read(
        f"power.{WALKING}", "body.mass", "site.gravity_mps2", "gait.speed"
    )
    sheet.add(
        "power.cost_of_transport", cost_of_transport(walking_w, mass_kg, gravity, speed), "1", "P/(m·g·v)"
    )
    (standing_w,) = sheet.also(f"power.{STANDING}")
    net = cost_of_transport(walking_w - standing_w, mass_kg, gravity, speed)
    sheet.add("power.cost_of_transport_net", net, "1", "(P − P_standing)/(m·g·v)")
    if "shift.energy" in sheet.entries and (sheet.subject.recording or len(loads(sheet)) > 1):
        energy_j, shift_s = sheet.read("shift.energy", "design.duty.shift_s")
        sheet.add("power.shift", energy_j / shift_s, "W", "the shift's energy over its time")
        return
    walking_w, standing_w, share = sheet.read("power.walking", "power.standing", "design.duty.walking_share")
    sheet.add(
        "power.shift",
        share * walking_w + (1 - share) * standing_w,
        "W",
        "the two, by their shares of a shift",
    )


def payload(sheet: Sheet) -> None:
    sheet.read("power.walking")
    for load_kg, _ in loads(sheet)[1:]:
        winding_c = _windings_c(sheet)
        cycles = (stride(sheet, WALKING, kg) for kg in (load_kg, 0.0))
        loaded_w, empty_w = (power_model(sheet).draw_w(each.torque_nm, each.dq, winding_c) for each in cycles)
        sheet.add(
            "power.payload", loaded_w - empty_w, "W", "walking with it, less walking without", simulated=True
        )


def parked(sheet: Sheet) -> None:
    ledge, docked_w, standing_w = sheet.read("dock.ledge", "electronics.docked_w", "power.standing")
    formula = "the electronics alone on a ledge, or else all that standing takes"
    sheet.add("power.parked", docked_w if ledge else max(standing_w, docked_w), "W", formula)


def shell(sheet: Sheet) -> None:
    if sheet.robot.design.shell.area_m2:
        sheet.add("heat.shell.area", sheet.read("design.shell.area_m2")[0], "m²", "as described")
    else:
        area_m2 = body_area_m2(*sheet.read("body.mass", "body.height"))
        sheet.add("heat.shell.area", area_m2, "m²", "Du Bois's, for a person: 0.20247·m^0.425·H^0.725")
    shed_w, rise_k, surface = shell_rise(sheet, "power.walking")
    film_k = min(rise_k, HOTTEST_K)
    sheet.add("heat.shell.rise", rise_k, "K", "P = A·(h·ΔT + ε·σ·(T⁴ − T_air⁴)), walking")
    sheet.add("heat.shell.conductance", conductance_w_per_k(shed_w, rise_k), "W/K", "P/ΔT")
    sheet.add(
        "heat.shell.convection", surface.convection(film_k), "W/(m²·K)", "Churchill and Chu's upright plate"
    )
    sheet.add("heat.shell.radiation", surface.radiation(film_k), "W/(m²·K)", "ε·σ·(T⁴ − T_air⁴)/ΔT")
    sheet.add(
        "heat.shell.temperature",
        sum(sheet.read("design.air.temperature_c", "heat.shell.rise")),
        "°C",
        "T_air + ΔT",
    )
    sheet.at_most(
        "heat.shell",
        "heat.shell.temperature",
        "design.shell.touch_limit_c",
        "The shell, on average, is safe to touch",
        "Draw less power, or vent some of the heat.",
    )


def shell_rise(sheet: Sheet, power: str) -> tuple[float, float, CoolingSurface]:
    """On level ground all the power that is drawn ends as heat. Returns the shell's share of it too."""
    keys = ("heat.shell.area", "design.air", "site.gravity_mps2", "body.height", "design.shell.emissivity")
    power_w, area_m2, *around = sheet.read(power, *keys)
    power_w *= 1.0 - sheet.also("design.shell.vented_share")[0]
    surface = CoolingSurface(*around)
    return power_w, steady_rise_k(HeatSource(power_w), lambda rise: area_m2 * surface.film(rise)), surface


def _windings_c(sheet: Sheet) -> Array:
    """No hotter than their limits, where the drive would derate. One with no thermal model stays cold."""
    heats = []
    for joint in sheet.build.body.joint_names:
        drive = sheet.robot.actuator(joint)
        if drive and drive.thermal:
            heats.append(min(*sheet.also(f"heat.winding.{joint}"), drive.thermal.limit_c))
        else:
            sheet.also(f"power.copper.{joint}")
            heats.append(REFERENCE_C)
    return np.array(heats)


PARTS = (draw, payload, parked, shell)
