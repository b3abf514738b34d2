"""The dock: whether it fills the pack between shifts, what its ledge saves, and whether it can arc.

The dock feeds the robot first. Without a ledge the robot stands through every rest. An arc is assumed to need 12 V
and 0.4 A. Checks: `refill`, `ledge`, `arc`.
"""

from surefoot.autonomy.machines.battery import S_PER_H
from surefoot.design.ledger.budgets.battery import routine
from surefoot.design.ledger.sheet import Sheet

ARC_V = 12.0
ARC_A = 0.4
"""The least that keeps an arc burning between silver contacts in air. Assumed."""


def charging(sheet: Sheet) -> None:
    day = routine(sheet)
    into_w, pack = max(day.dock.power_w - day.parked_w, 0.0), day.after_shift()
    sheet.add("dock.charge_time", day.charge_s(), "s", "one shift's energy over (V·I − the robot's own draw)")
    sheet.add(
        "dock.charge_rate",
        into_w / pack.capacity_j * S_PER_H,
        "1/h",
        "what reaches the pack, over its capacity",
    )
    taper = into_w / max(pack.accepts_w(day.battery.ceiling), 1e-9)
    sheet.add(
        "dock.taper", taper, "1", "that power over what the cells take at the ceiling; over 1, it tapers"
    )
    sheet.read("design.duty.day_s", "design.duty.shifts_per_day", "design.duty.shift_s")
    sheet.add("dock.rest", day.rest_s, "s", "the time between shifts")
    claim, remedy = "The dock refills the pack between shifts", "Raise dock.current_a, or fit a ledge."
    sheet.at_most("dock.refill", "dock.charge_time", "dock.rest", claim, remedy)


def ledge(sheet: Sheet) -> None:
    day = routine(sheet)
    standing_w, docked_w = sheet.also("power.standing", "electronics.docked_w")
    holding_w = max(standing_w - docked_w, 0.0)
    formula = "(P_standing − P_docked)·the charge time, for each day's charges"
    sheet.add("dock.ledge_energy", day.holding_j(holding_w), "J", formula)
    wasted_j = (day.parked_w - docked_w) * day.rest_s
    sheet.add(
        "dock.parked_waste", wasted_j / day.shift_j, "1", "the energy to stand through a rest, over a shift's"
    )
    sheet.at_most(
        "dock.ledge",
        "dock.parked_waste",
        "design.duty.parked_waste_share",
        "Holding a pose on the dock wastes little",
        "Fit a ledge, so that the drives can be switched off.",
    )


def arc(sheet: Sheet) -> None:
    volts, amperes = sheet.read("dock.voltage_v", "dock.current_a")
    assert sheet.robot.dock
    sheet.add("dock.power", sheet.robot.dock.power_w, "W", "V·I")
    formula = f"the lesser of V/{ARC_V:g} V and I/{ARC_A:g} A; over 1, an arc keeps burning"
    sheet.add("dock.arc", min(volts / ARC_V, amperes / ARC_A), "1", formula)
    ratio, dead = sheet.read("dock.arc", "dock.dead_until_mated")
    sheet.add(
        "dock.arc_at_mating",
        0.0 if dead else ratio,
        "1",
        "the same, or 0 if the contacts are dead until mated",
    )
    remedy = "Keep the contacts dead until the mate is verified."
    sheet.at_most("dock.arc", "dock.arc_at_mating", 1.0, "The contacts cannot arc as they meet", remedy)


PARTS = (charging, ledge, arc)
