"""Whether the pack holds a shift, new and worn, and how long it lasts.

A shift ends at the floor or the docking threshold, whichever is higher. Cycle fade by depth and √t calendar fade add
up over work, waiting and charging, each at its own charge and temperature, as the fading pack cycles deeper. Life is
given just in time, on arrival, insulated, and for the smallest pack. Checks: `shift_new`, `shift_aged`,
`dock_threshold`.
"""

import math
from dataclasses import replace

from surefoot.autonomy.machines.battery import S_PER_H, Pack
from surefoot.core.robot.energy import Dock
from surefoot.design.ledger.budgets.power import shell_rise
from surefoot.design.ledger.physics.ageing import Routine, arrhenius, cycle_life, life, mean_power_w, pack_c
from surefoot.design.ledger.records import Plot
from surefoot.design.ledger.sheet import Lacks, Sheet

_ANY_DOCK = Dock(voltage_v=1.0, current_a=1.0)
"""The window does not depend on the dock, so a robot that has none still gets it."""
_WINDOW = ("battery.capacity_wh", "battery.floor", "battery.ceiling", "battery.dock_below")


def window(sheet: Sheet) -> None:
    sheet.read("battery.capacity_wh")
    battery, duty = sheet.robot.battery, sheet.robot.design.duty
    shift_w, shift_s = sheet.read("power.shift", "design.duty.shift_s")
    assert battery and duty
    day = Routine(battery, _ANY_DOCK, duty, shift_w, 0.0, 0.0, 0.0)
    sheet.add("battery.shift_energy", day.shift_j, "J", "P·t")
    sheet.read(*_WINDOW)
    sheet.add(
        "battery.window",
        day.usable_j(),
        "J",
        "E·(ceiling − the higher of the floor and the docking threshold)",
    )
    _, worn = sheet.read("battery.window", "battery.ageing.end_of_life")
    sheet.add("battery.window_aged", day.usable_j(worn), "J", "the window, times the health at end of life")
    aged_j, _ = sheet.read("battery.window_aged", "design.duty.shift_s")
    sheet.add(
        "battery.affordable_power",
        mean_power_w(aged_j, shift_s),
        "W",
        "the aged window over the shift's time",
    )
    new_j, _ = sheet.read("battery.window", "power.shift")
    sheet.add("battery.endurance", new_j / shift_w, "s", "the window over the shift's mean power")
    sheet.read("battery.shift_energy", *_WINDOW)
    sheet.add("battery.health_needed", day.health_needed, "1", "the shift's energy over the window")
    sheet.add("battery.mean_charge", day.mean_working_charge, "1", "ceiling − depth/2")
    sheet.also("battery.ageing.end_of_life")
    sheet.add(
        "battery.smallest_pack",
        day.smallest_pack_j,
        "J",
        "E_shift/(the window's share·health at end of life)",
    )
    smallest_wh = day.smallest_pack_j / S_PER_H
    remedy = (
        f"Fit at least {math.ceil(smallest_wh)} Wh." if day.window else "Set dock_below under the ceiling."
    )
    sheet.at_least(
        "battery.shift_new", "battery.window", "battery.shift_energy", "A new pack holds the shift", remedy
    )
    sheet.at_least(
        "battery.shift_aged",
        "battery.window_aged",
        "battery.shift_energy",
        "A worn pack holds the shift",
        remedy,
    )


def threshold(sheet: Sheet) -> None:
    leaves, _, worn = sheet.read("battery.dock_below", "battery.capacity_wh", "battery.ageing.end_of_life")
    assert sheet.robot.battery
    pack, formula = Pack(sheet.robot.battery, leaves, worn), "the docking threshold"
    if sheet.robot.dock and "power.walking" in sheet.entries:
        walking_w, far_m, speed = sheet.also("power.walking", "dock.farthest_m", "gait.speed")
        pack.discharge(walking_w, far_m / speed)
        formula += ", less the longest walk back on a worn pack"
    arrives = sheet.add("battery.charge_on_arrival", pack.charge, "1", formula)
    needed = sheet.robot.battery.floor + leaves - arrives
    sheet.at_least(
        "battery.dock_threshold",
        "battery.charge_on_arrival",
        "battery.floor",
        "The robot reaches its dock above the floor of the charge window",
        f"Raise battery.dock_below to {math.ceil(needed * 100) / 100:g} or more.",
    )


def temperature(sheet: Sheet) -> None:
    keys = ("battery.capacity_wh", "battery.sag_v_per_c", "battery.to_air_k_per_w", "battery.shell_coupling")
    for name, power in (("working", "power.shift"), ("parked", "power.parked")):
        _, rise_k, surface = shell_rise(sheet, power)
        power_w, *_ = sheet.also(power, *keys)
        assert sheet.robot.battery
        # On the dock the pack's neighbour sleeps, and the dock feeds the robot.
        heats = (power_w, *sheet.also("battery.neighbour_w")) if name == "working" else (0.0, 0.0)
        warm_c = pack_c(sheet.robot.battery, surface.air.temperature_c, rise_k, *heats)
        formula = "T_air + coupling·the shell's rise + R·(the neighbour's heat + the pack's own)"
        sheet.add(f"battery.{name}_temperature", warm_c, "°C", formula)
    ageing, working_c = sheet.read("battery.ageing", "battery.working_temperature")
    sheet.add("battery.arrhenius", arrhenius(ageing, working_c), "1", "exp(E_a/R·(1/T₀ − 1/T))")


def routine(sheet: Sheet) -> Routine:
    powers = ("power.shift", "power.parked", "battery.working_temperature", "battery.parked_temperature")
    return Routine(*sheet.read("battery", "dock", "design.duty", *powers))


def lifetime(sheet: Sheet) -> None:
    day = routine(sheet)
    if not day.window:
        raise Lacks("a charge window ('battery.dock_below' is at or over the ceiling)")
    battery, day_s = day.battery, day.duty.day_s
    depth = battery.ceiling - day.after_shift().charge
    sheet.add(
        "battery.cycle_life", cycle_life(battery.ageing, depth), "1", "N₀·(d₀/d)^p, at a new pack's depth"
    )
    sheet.add("battery.parked_share", day.parked_share, "1", "1 − the shifts over the day")
    air_c = sheet.robot.design.air.temperature_c
    cool_c = pack_c(battery, air_c, 0.0, day.shift_w, 0.0)
    smallest = battery.model_copy(update={"capacity_wh": day.smallest_pack_j / S_PER_H})
    options = {
        "just_in_time": replace(day, dock=day.dock.model_copy(update={"charging": "just-in-time"})),
        "on_arrival": replace(day, dock=day.dock.model_copy(update={"charging": "on-arrival"})),
        "insulated": replace(day, working_c=cool_c, parked_c=air_c),
        "smallest_pack": replace(day, battery=smallest),
    }
    own, lives = life(day), {name: life(option) for name, option in options.items()}
    formula = "until cycle fade and k(charge, T)·√t add up to end of life"
    sheet.add("battery.life", own.time_s[-1], "s", f"{formula}, charging {day.dock.charging}")
    sheet.add(
        "battery.life_holding_shift", own.until_s(day.health_needed), "s", "until the shift no longer fits"
    )
    ratio = own.cycle_fade[-1] / own.calendar_fade[-1] if own.calendar_fade[-1] else math.inf
    sheet.add("battery.cycle_over_calendar", ratio, "1", "the two fades at end of life")
    for name, each in lives.items():
        sheet.add(f"battery.life_{name}", each.time_s[-1], "s", f"{formula}: {name.replace('_', ' ')}")
    series = {
        name.replace("_", " ").capitalize(): (each.time_s / day_s, 100 * each.health)
        for name, each in lives.items()
    }
    sheet.plots.append(Plot("battery", "The pack's health", "Days of the site", "%", {**series}))


PARTS = (window, threshold, temperature, lifetime)
