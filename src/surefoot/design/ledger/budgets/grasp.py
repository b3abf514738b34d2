"""A tray in one hand, pinched by its rim and carried on the palm, under the walk's own shaking.

Each grasp is judged at the worst instant of the stride. Friction includes twist, and leaves out the finger's. MuJoCo
then shakes the same tray for 4 s. Checks: `force`, `moment`, `tip` (5°), `slide` (5 mm).
"""

import math

import numpy as np

from surefoot.design.ledger.budgets.gait import WALKING, whole_stride
from surefoot.design.ledger.physics.tray import Hold, margin, shake
from surefoot.design.ledger.records import Plot
from surefoot.design.ledger.sheet import Sheet

TIPPED_RAD = math.radians(5.0)
SLID_M = 0.005


def tray(sheet: Sheet) -> None:
    keys = ("design.grasp", "site.gravity_mps2", "hands.friction", "hands.palm_radius_m")
    grasp, gravity, *_ = sheet.read(*keys)
    assert sheet.robot.hands
    sheet.read()
    cycle = whole_stride(sheet, WALKING)
    sizes = np.linalg.norm(cycle.hand_acceleration_mps2, axis=2)
    hand = cycle.hand_acceleration_mps2[:, sizes.max(axis=0).argmax()]
    formula = "the peak over a stride, of the hand that shakes more"
    sheet.add("grasp.hand_acceleration", sizes.max(), "m/s²", formula, simulated=True)
    sheet.read(*keys, "grasp.hand_acceleration")
    for kind in ("pinch", "palm"):
        hold, name = Hold.of(kind, grasp, sheet.robot.hands), f"grasp.{kind}"
        formula = "μ·(press + m·(g + a_z)) over √(shear² + (twist/⅔r)²), at the worst instant"
        sheet.add(f"{name}.force_margin", hold.force_margin(gravity, hand), "1", formula)
        held_nm, asked_nm = hold.moments_nm(gravity, hand)
        sheet.add(f"{name}.moment_held", held_nm, "N·m", "the support's and the pad's forces, at their edges")
        sheet.add(f"{name}.moment_asked", asked_nm, "N·m", "m·(g + a_z)·lever, and m·a·height")
        sheet.add(
            f"{name}.moment_margin", margin(held_nm, asked_nm), "1", "held over asked, at the worst instant"
        )
        tip_rad, slide_m = shake(hold, gravity, hand, cycle.period_s)
        sheet.add(
            f"{name}.tip", tip_rad, "rad", "in MuJoCo's contacts, until it is on its side", simulated=True
        )
        sheet.add(f"{name}.slide", slide_m, "m", "in MuJoCo's contacts", simulated=True)
    name = f"grasp.{grasp.hold}"
    remedy = (
        "Press harder, or walk slower."
        if grasp.hold == "palm"
        else "Carry the tray on the palm, or press harder."
    )
    sheet.at_least(
        "grasp.force", f"{name}.force_margin", 1.0, f"Friction holds the tray in the {grasp.hold}", remedy
    )
    sheet.at_least(
        "grasp.moment", f"{name}.moment_margin", 1.0, f"The {grasp.hold} keeps the tray level", remedy
    )
    sheet.at_most(
        "grasp.tip", f"{name}.tip", TIPPED_RAD, "The tray does not tip in simulated contact", remedy
    )
    sheet.at_most(
        "grasp.slide", f"{name}.slide", SLID_M, "The tray does not slide in simulated contact", remedy
    )
    time_s = np.linspace(0.0, cycle.period_s, len(hand), endpoint=False, dtype=np.float64)
    series = {axis: (time_s, values) for axis, values in zip(("Ahead", "Aside", "Up"), hand.T, strict=True)}
    sheet.plots.append(Plot("grasp", "The hand's acceleration over a stride", "s", "m/s²", {**series}))


PARTS = (tray,)
