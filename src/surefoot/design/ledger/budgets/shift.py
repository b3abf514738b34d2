"""Heat and charge through one shift, second by second, with its rests and its charging.

Each drive has the guard's two thermal nodes, with gear loss in the housing. With a `dock`, the robot charges and
cools whenever the pack is low. Check: `winding`.
"""

import math

import numpy as np

from surefoot.autonomy.machines.battery import Pack
from surefoot.core.units import Array, Flags
from surefoot.design.ledger.budgets.drives import drive_key, power_model
from surefoot.design.ledger.budgets.gait import STANDING, WALKING, loads, stride
from surefoot.design.ledger.duty.drive_fit import start_temperatures_c
from surefoot.design.ledger.physics.warming import losses_of, warming
from surefoot.design.ledger.records import Plot
from surefoot.design.ledger.sheet import Lacks, Sheet
from surefoot.guard.physics.motor import resistance_ratio
from surefoot.guard.physics.thermal import ThermalNetwork

PLOTTED = 400


def course(sheet: Sheet) -> None:
    joints = sheet.build.body.joint_names
    shift_s, air_c, electronics = sheet.read("design.duty.shift_s", "design.air.temperature_c", "electronics")
    sheet.also(*(f"power.copper.{joint}" for joint in joints))
    network = ThermalNetwork(sheet.robot, joints, air_c, air_c)
    if not network.modelled.all():
        raise Lacks("'thermal' for every entry in 'actuators'")
    sheet.also(*(f"{drive_key(sheet, joint)}.thermal" for joint in joints))
    round_w = _round_of_work(sheet)
    copper_w, gear_w, billed_w, other_w = round_w.swapaxes(0, 1)[
        :, np.arange(math.ceil(shift_s)) % len(round_w)
    ]
    work = sheet.subject.recording
    start_c = np.nan_to_num(start_temperatures_c(work), nan=air_c) if work else np.full(len(joints), air_c)
    housing_c = air_c + sheet.subject.housing_share * (start_c - air_c)
    winding_c = warming(network.joints, copper_w, gear_w, air_c, start_c, housing_c)
    warmed = resistance_ratio(np.minimum(winding_c, network.joints["limit_c"]))
    power_w = electronics.awake_w + np.sum(other_w + billed_w * warmed, axis=1)
    sheet.add(
        "shift.energy",
        power_w.sum(),
        "J",
        "the draw of each second, with each winding at its heat then",
        True,
    )
    charge, charging = _charge(sheet, power_w)
    if charging.any():
        worked = np.maximum(np.cumsum(~charging) - 1, 0)
        copper_w, gear_w = (each[worked] * ~charging[:, None] for each in (copper_w, gear_w))
        winding_c = warming(network.joints, copper_w, gear_w, air_c, start_c, housing_c)
    _heat(sheet, winding_c, network.joints["limit_c"])
    every = math.ceil(len(power_w) / PLOTTED)
    minutes = np.arange(len(power_w))[::every] / 60.0
    hottest = np.argsort(-winding_c.max(axis=0))[:4]
    series = {joints[each]: (minutes, winding_c[::every, each]) for each in hottest}
    sheet.plots.append(Plot("shift", "The hottest windings", "Minutes", "°C", {**series}))
    if len(charge):
        sheet.plots.append(
            Plot("shift", "The pack's charge", "Minutes", "%", {"Charge": (minutes, 100 * charge[::every])})
        )


def _round_of_work(sheet: Sheet) -> Array:
    """The losses of each second, as `losses_of` has them."""
    model = power_model(sheet)
    work = sheet.subject.recording
    if work and sheet.subject.guessed("design.duty.walking_share"):
        return work.by_second(losses_of(model, work.torque_nm, work.rate_radps))
    round_s, walking = sheet.also("design.duty.round_s", "design.duty.walking_share")
    seconds = []
    for pace, share in ((WALKING, walking), (STANDING, 1.0 - walking)):
        for load_kg, load_share in loads(sheet):
            cycle = stride(sheet, pace, load_kg)
            seconds += [losses_of(model, cycle.torque_nm, cycle.dq).mean(axis=0)] * round(
                round_s * share * load_share
            )
    return np.array(seconds)


def _charge(sheet: Sheet, power_w: Array) -> tuple[Array, Flags]:
    """For each second: the charge, and whether the robot is on its dock. Without a dock, it runs flat."""
    charge = np.zeros(0)
    charging = np.zeros(len(power_w), bool)
    if sheet.robot.battery is None:
        return charge, charging
    battery = sheet.also("battery")[0]
    dock = sheet.also("dock")[0] if sheet.robot.dock else None
    low = max(battery.floor, battery.dock_below)
    pack = Pack(battery, low)
    spent = np.cumsum(power_w) / pack.capacity_j
    window = max(battery.ceiling - low, 0.0)
    lasts_s = np.searchsorted(spent, window) if spent[-1] > window else len(spent) * window / spent[-1]
    sheet.add(
        "shift.time_to_dock", float(lasts_s), "s", "from the ceiling until a new pack must be charged", True
    )
    assert sheet.robot.electronics
    rest_s = pack.charge_time_s(dock, sheet.robot.electronics.docked_w) if dock else math.inf
    if not (math.isfinite(rest_s) and 1 <= lasts_s < len(spent)):
        return np.maximum(battery.ceiling - spent, 0.0), charging
    lap = np.concatenate(
        [battery.ceiling - spent[:lasts_s], np.linspace(low, battery.ceiling, math.ceil(rest_s))]
    )
    charging = np.resize(np.arange(len(lap)) >= lasts_s, len(spent))
    sheet.add("shift.charging", charging.sum(), "s", "of the shift, on the dock", True)
    return np.resize(lap, len(spent)), charging


def _heat(sheet: Sheet, winding_c: Array, limit_c: Array) -> None:
    joints = sheet.build.body.joint_names
    over = winding_c >= limit_c
    reached_s = np.where(over.any(axis=0), over.argmax(axis=0), math.inf)
    hottest = joints[int(winding_c.max(axis=0).argmax())]
    worst = int(reached_s.argmin() if over.any() else np.argmax(winding_c.max(axis=0) - limit_c))
    sheet.add("shift.peak_winding", winding_c.max(), "°C", f"{hottest}, by the guard's two nodes", True)
    sheet.add(
        "shift.winding_margin", np.min(limit_c - winding_c), "K", f"{joints[worst]} under its limit", True
    )
    ends = (
        {"the pack must be charged": sheet.entries["shift.time_to_dock"].value} if sheet.robot.battery else {}
    )
    if over.any():
        sheet.add(
            "shift.time_to_limit", reached_s[worst], "s", f"until {joints[worst]} reaches its limit", True
        )
        ends[f"{joints[worst]} reaches its limit"] = reached_s[worst]
    if ends:
        first = min(ends, key=ends.__getitem__)
        sheet.add("shift.endurance", ends[first], "s", f"until {first}", True)
    claim = f"Through the shift, {joints[worst]} stays under its limit"
    sheet.at_least(
        "shift.winding", "shift.winding_margin", 0.0, claim, "Rest more, carry less, or cool that drive."
    )


PARTS = (course,)
