"""A stiff fall about the feet: its energy, its reach, the visor, and getting up again.

The visor's guard crushes before the glass bends. Getting up is static, from a squat with trunk and thighs level.
Checks: `reach`, `visor`, `rising_hip`, `rising_knee`.
"""

from surefoot.design.ledger.budgets.drives import drive_key
from surefoot.design.ledger.budgets.people import collision
from surefoot.design.ledger.sheet import Sheet
from surefoot.guard.rules.collaboration.force_limiting import mean_force_n, peak_force_n

_BODY = ("body.mass", "body.centre_height", "body.inertia", "body.height", "site.gravity_mps2")


def topple(sheet: Sheet) -> None:
    fall = sheet.build.topple
    sheet.read(*_BODY)
    sheet.add("fall.energy", fall.energy_j, "J", "m·g·z")
    sheet.add("fall.head_speed", fall.head_speed_mps, "m/s", "ω·H, with I·ω²/2 = m·g·z")
    sheet.add("fall.centre_speed", fall.com_speed_mps, "m/s", "ω·z")
    sheet.add("fall.effective_mass", fall.effective_mass_kg, "kg", "I/H²")
    sheet.add("fall.reach", sheet.read("body.height")[0], "m", "the crown lands its own height from the feet")
    hit = collision(sheet)
    speed, mass_kg, _ = sheet.read(
        "fall.head_speed", "fall.effective_mass", "policy.people.contact.duration_s"
    )
    sheet.add("fall.mean_force", mean_force_n(speed, mass_kg, hit.duration_s), "N", "m·v/Δt")
    sheet.add(
        "fall.peak_force",
        peak_force_n(speed, mass_kg, hit.region),
        "N",
        f"v·√(k·μ), on the {hit.region.name}",
    )
    # Where a design states how near people come, that is all that keeps them from under a fall.
    nearest = "design.people.avoid_m" if sheet.robot.design.people.avoid_m else "people.separation"
    reach_m, kept_m, person = sheet.read("fall.reach", nearest, "policy.people.separation.approach_mps")
    sheet.add("fall.warning", warning_s(kept_m, reach_m, person), "s", "(separation − reach)/v_person")
    claim, remedy = "A fall while walking cannot reach anyone", "Keep people farther off."
    sheet.at_most("fall.reach", "fall.reach", nearest, claim, remedy)
    reach_m, greet_m = sheet.read("fall.reach", "design.people.greet_m")
    formula = "the greeting distance less the reach; under 0, greeting needs a verified stable stance"
    sheet.add("fall.greeting_gap", greet_m - reach_m, "m", formula)


def visor(sheet: Sheet) -> None:
    (glass,) = sheet.read("design.visor")
    volume_m3 = glass.glass_area_m2 * glass.glass_m
    tolerated_j = glass.glass_strength_pa**2 * volume_m3 / (18 * glass.glass_modulus_pa)
    sheet.add(
        "fall.visor.tolerates", tolerated_j, "J", "σ²·V/(18·E): a plate bent at its middle until it breaks"
    )
    (energy_j,) = sheet.also("fall.energy")
    crush_n = glass.guard_yield_pa * glass.guard_area_m2
    sheet.add(
        "fall.visor.crush",
        energy_j / crush_n,
        "m",
        "E/(yield·area): how far the whole fall crushes the guard",
    )
    left_j = max(energy_j - crush_n * glass.guard_m, 0.0)
    sheet.add("fall.visor.energy", left_j, "J", "what is left once the guard is crushed flat")
    claim, remedy = "The visor's guard takes the fall, and not its glass", "Raise design.visor.guard_m."
    sheet.at_most("fall.visor", "fall.visor.energy", "fall.visor.tolerates", claim, remedy)


def getting_up(sheet: Sheet) -> None:
    """Statically, from a squat with the trunk and the thighs level. Two legs share the load."""
    thigh_m, mass_kg, gravity = sheet.read("body.thigh", "body.mass", "site.gravity_mps2")
    build = sheet.build
    leg, (upper_kg, lever_m) = build.legs[0], build.upper_body()
    sheet.add(
        "fall.rising.hip",
        holding_nm(upper_kg / 2, gravity, lever_m),
        "N·m",
        "m_upper·g·d/2, with the trunk level",
    )
    lifted_kg = mass_kg - sum(build.below_kg(each.knee) for each in build.legs)
    sheet.add(
        "fall.rising.knee",
        holding_nm(lifted_kg / 2, gravity, thigh_m),
        "N·m",
        "m_lifted·g·thigh/2, with the thighs level",
    )
    for name, joint in (("hip", leg.hip_pitch), ("knee", leg.knee)):
        limit = f"{drive_key(sheet, build.body.joint_names[joint])}.torque_limit_nm"
        claim, remedy = f"The {name} can raise the robot from a fall", "Fit a stronger drive."
        sheet.at_most(f"fall.rising_{name}", f"fall.rising.{name}", limit, claim, remedy)


def holding_nm(mass_kg: float, gravity_mps2: float, lever_m: float) -> float:
    return mass_kg * gravity_mps2 * lever_m


def warning_s(separation_m: float, reach_m: float, person_mps: float) -> float:
    """How long someone takes to walk from the separation into the reach of a fall."""
    return (separation_m - reach_m) / person_mps


PARTS = (topple, visor, getting_up)
