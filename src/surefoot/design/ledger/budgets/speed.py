"""The blur, balance and contact bounds on speed, which one binds, and what each upgrade buys.

Blur follows from the simulated camera's exposure, and balance from capture, stopping and the controller's ceiling.
Contact counts if the design is `force_limited`. `speed.upgrade.*` is what a faster lens, 12 mm more skin or a better
controller adds before the next bound binds. Checks: `blur`, `balance`, `contact`.
"""

import math
from dataclasses import replace

import numpy as np

from surefoot.autonomy.perception.hazards import SMEAR_PX, blur_limits
from surefoot.design.ledger.budgets.people import collision
from surefoot.design.ledger.records import Plot
from surefoot.design.ledger.sheet import Sheet
from surefoot.guard.physics.capture import capture_speed, pendulum_frequency
from surefoot.guard.physics.friction import friction_braking
from surefoot.guard.physics.stopping import budget_speed
from surefoot.sim.sensors.ray_camera import metered_exposure_s

_LOWEST_M = 0.01
MORE_SKIN_M = 0.012
_REMEDIES = {
    "blur": "Slow down, open the lens or add light.",
    "balance": "Slow down, or prove a quicker stop or a faster gait.",
    "contact": "Slow down, or thicken design.people.skin_m.",
}


def blur(sheet: Sheet) -> None:
    """By the simulator's own exposure meter, and the limits that the patrol keeps to."""
    lens = (f"sensors.camera.{key}" for key in ("f_number", "longest_exposure_s", "rate_hz"))
    lux, reflectance, *_ = sheet.read("design.optics.light_lux", "design.optics.reflectance", *lens)
    camera = sheet.robot.sensors.camera
    assert camera
    exposure_s = metered_exposure_s(camera, lux * reflectance)
    sheet.add("speed.exposure", exposure_s, "s", "∝ N²/(lux·ρ), up to the camera's longest")
    view = (f"sensors.camera.{key}" for key in ("width", "fov_deg", "position_m"))
    radius_m, *_ = sheet.read("design.optics.turn_radius_m", "speed.exposure", "body.height", *view)
    height_m = max(sheet.build.base_m[2] + camera.position_m[2], _LOWEST_M)

    def bound_mps(time_s: float) -> float:
        ahead_mps, turn_radps = blur_limits(camera, height_m, time_s)
        return float(min(ahead_mps, turn_radps * radius_m))

    formula = f"the speed, straight or on the tightest turn, that smears {SMEAR_PX:g} pixels"
    sheet.add("speed.blur", bound_mps(exposure_s), "m/s", formula)
    faster = camera.model_copy(update={"f_number": camera.f_number / math.sqrt(2)})
    faster_mps = bound_mps(metered_exposure_s(faster, lux * reflectance))
    sheet.add("speed.blur_faster_lens", faster_mps, "m/s", "the same, through a lens one stop faster")


def balance(sheet: Sheet) -> None:
    omega = pendulum_frequency(*sheet.read("site.gravity_mps2", "controller.com_height_m"))
    sheet.add("speed.pendulum", 1 / omega, "s", "√(z/g)")
    _, sole_m = sheet.read("speed.pendulum", "soles.length_m")
    sheet.add(
        "speed.ankle", capture_speed(omega, sole_m / 2, 0.0, 0.0), "m/s", "half the sole over √(z/g): no step"
    )
    reach_m, latency_s = sheet.also("controller.reach_m", "controller.reaction_s")
    stepping = capture_speed(omega, reach_m + sole_m / 2, 0.0, latency_s)
    sheet.add("speed.capture", stepping, "m/s", "ω·(a step + half the sole)·exp(−ω·t_d)")
    grip = ("design.floor_friction", "policy.feet.traction.safety_factor", "site.gravity_mps2")
    friction, factor, gravity, most = sheet.read(*grip, "controller.acceleration_mps2")
    budget_m, budget_s, _ = sheet.also(
        "site.stopping_budget_m", "site.stopping_time_s", "controller.reaction_s"
    )
    braking = min(friction_braking(friction / factor, 0.0, gravity), most)
    stopping = budget_speed(budget_m, budget_s, braking, latency_s)
    sheet.add("speed.stopping", stopping, "m/s", "v·t_d + v²/2a fits the site's stopping budget")
    least = min(sheet.read("speed.capture", "speed.stopping", "controller.forward_mps"))
    sheet.add(
        "speed.balance", least, "m/s", "the least of capture, stopping and the controller's own ceiling"
    )


def binding(sheet: Sheet) -> None:
    contact = min(sheet.read("people.contact.speed_by_mean", "people.contact.speed_by_peak"))
    sheet.add("speed.contact", contact, "m/s", "the stricter of the mean and the peak force")
    names = _applicable(sheet)
    bounds = dict(zip(names, sheet.also(*(f"speed.{name}" for name in names)), strict=True))
    sheet.binding = min(bounds, key=bounds.__getitem__)
    limit = sheet.add(
        "speed.limit", bounds[sheet.binding], "m/s", f"the least of {', '.join(names)}: {sheet.binding}"
    )
    hit = collision(sheet)
    sheet.also("speed.limit")
    padded = replace(hit, skin_m=hit.skin_m + MORE_SKIN_M).limit_mps
    stepping = min(sheet.also("speed.capture", "speed.stopping"))
    sharper = sheet.also("speed.blur_faster_lens")[0] if "blur" in bounds else math.inf
    upgrades = (
        ("lens", "blur", sharper, "a lens one stop faster"),
        ("skin", "contact", padded, f"{1000 * MORE_SKIN_M:g} mm more skin"),
        ("controller", "balance", stepping, "a controller that reaches the capture and stopping bounds"),
    )
    for name, bound, raised, what in upgrades:
        if bound in bounds:
            after = bounds | {bound: raised}
            then = min(after, key=after.__getitem__)
            sheet.add(
                f"speed.upgrade.{name}",
                after[then] - limit,
                "m/s",
                f"the gain from {what}; then {then} binds",
            )
    series = {"Bound": (names, np.array(list(bounds.values())))}
    sheet.plots.append(Plot("speed", "The bounds on speed", "", "m/s", {**series}))


def working_speed(sheet: Sheet) -> None:
    for name in _applicable(sheet):
        claim = f"The working speed is within the {name} bound"
        sheet.at_most(f"speed.{name}", "design.duty.speed_mps", f"speed.{name}", claim, _REMEDIES[name])


def _applicable(sheet: Sheet) -> list[str]:
    (limited,) = sheet.read("design.people.force_limited")
    return [name for name in _REMEDIES if f"speed.{name}" in sheet.entries and (limited or name != "contact")]


PARTS = (blur, balance, binding, working_speed)
