"""Separation, contact force and gaze.

Separation is the guard's. Of the mean force and the two-body peak, the stricter binds. Foam absorbs `skin_efficiency`
of force times thickness, and beyond 3 mm it lengthens the collision. Checks: `avoidance`, `sight`, `gaze`.
"""

import math
from dataclasses import replace

import numpy as np

from surefoot.core.body_regions import REGIONS
from surefoot.core.errors import InputError, suggest
from surefoot.design.ledger.physics.skin import SkinImpact
from surefoot.design.ledger.records import Plot
from surefoot.design.ledger.sheet import Sheet
from surefoot.guard.rules.collaboration.envelope import Envelope
from surefoot.guard.rules.collaboration.force_limiting import contact_limit, mean_force_n

_RULES = "policy.people"


def separation(sheet: Sheet) -> None:
    subject = sheet.subject
    sheet.read(f"{_RULES}.separation", "site.stopping_budget_m", "site.stopping_time_s")
    sheet.also("controller.reaction_s", "controller.forward_mps")
    if sensor := sheet.robot.sensors.people:
        sheet.also("sensors.people.latency_s", "sensors.people.rate_hz")
    envelope = Envelope.of(sheet.robot, subject.site, subject.policy)
    formula = "v_person·(T_react + T_stop) + the robot's travel + reach + its radius"
    sheet.add("people.separation_still", envelope.owed_m(0.0), "m", f"{formula}, at rest")
    owed_m = sheet.add("people.separation", envelope.owed_m(), "m", f"{formula}, at full speed")
    if sheet.robot.design.people.avoid_m:
        sheet.at_least(
            "people.avoidance",
            "design.people.avoid_m",
            "people.separation",
            "The robot gives way before a person is inside the separation",
            f"Raise design.people.avoid_m to {math.ceil(owed_m * 10) / 10:g} m, or prove a quicker stop.",
        )
    if sensor:
        claim, remedy = (
            "The robot sees people from beyond the separation",
            "Fit a sensor with more range, or prove a quicker stop.",
        )
        sheet.at_least("people.sight", "sensors.people.range_m", "people.separation", claim, remedy)


def collision(sheet: Sheet) -> SkinImpact:
    skin = ("design.people.skin_m", "design.people.skin_efficiency")
    mass_kg, region, *rest = sheet.read(
        "body.mass", "design.people.region", f"{_RULES}.contact.duration_s", *skin
    )
    if region not in REGIONS:
        raise InputError(
            f"'{region}' is not a region of the body", suggest(region, REGIONS), place="design.people.region"
        )
    return SkinImpact(mass_kg, REGIONS[region], *rest)


def contact(sheet: Sheet) -> None:
    hit = collision(sheet)
    where = f"on the {hit.region.name}, which takes {hit.region.transient_n:g} N"
    sheet.add("people.contact.speed_by_mean", hit.mean_limit_mps, "m/s", f"where m·v/Δt is the limit {where}")
    sheet.add("people.contact.speed_by_peak", hit.peak_limit_mps, "m/s", f"½·μ·v² = F²/2k + η·F·skin {where}")
    skins_m = np.linspace(0.0, max(0.03, hit.skin_m), 31)
    hits = [replace(hit, skin_m=skin_m) for skin_m in skins_m]
    limits = {
        "By mean force": [each.mean_limit_mps for each in hits],
        "By peak force": [each.peak_limit_mps for each in hits],
    }
    series = {name: (1000 * skins_m, np.array(speeds)) for name, speeds in limits.items()}
    sheet.plots.append(Plot("people", f"The harmless speed {where}", "Skin, mm", "m/s", {**series}))
    mass_kg, rules = sheet.read("body.mass", f"{_RULES}.contact")
    worst = contact_limit(mass_kg, rules)
    formula = (
        f"what the guard allows inside the separation: bare, on the worst region, the {worst.region.name}"
    )
    sheet.add("people.contact.creep", worst.closing_mps, "m/s", formula)


def forces(sheet: Sheet) -> None:
    hit = collision(sheet)
    (speed,) = sheet.also("design.duty.speed_mps")
    sheet.add("people.contact.mean_force", hit.mean_n(speed), "N", "m·v/Δt, at the working speed")
    sheet.add("people.contact.peak_force", hit.peak_n(speed), "N", "the two-body peak, through the skin")
    inertia, height_m = sheet.also("body.inertia", "body.height")
    lurch_n = mean_force_n(speed, inertia / height_m**2, hit.duration_s)
    sheet.add("people.contact.start_force", lurch_n, "N", "(I/H²)·v/Δt: an unintended start, about the feet")


def wave(sheet: Sheet) -> None:
    sheet.read("hands.friction")
    speed, duration_s, _ = sheet.read("design.people.wave_mps", f"{_RULES}.contact.duration_s", "body.mass")
    force_n = mean_force_n(speed, sheet.build.arm_kg / 2, duration_s)
    sheet.add("people.contact.wave_force", force_n, "N", "half the arm's mass·v/Δt")


def gaze(sheet: Sheet) -> None:
    sheet.read("head.position_m.2", "model")
    eye_m = sheet.add("people.eye_height", sheet.build.head_m[2], "m", "of the head's frame, at full height")
    sheet.add(
        "people.neck_travel",
        sheet.build.looks_down_rad,
        "rad",
        "how far the model's joints pitch the head down",
    )
    _, seated_m, apart_m = sheet.read(
        "people.eye_height", "design.people.seated_eye_m", f"{_RULES}.contact.handover_m"
    )
    sheet.add(
        "people.gaze_pitch", math.atan2(eye_m - seated_m, apart_m), "rad", "atan(Δh/d), to a seated person"
    )
    if sheet.robot.design.people.meets_eyes:
        claim, remedy = (
            "The neck can meet a seated person's eyes",
            "Give the neck a pitch joint, or more travel.",
        )
        sheet.at_least("people.gaze", "people.neck_travel", "people.gaze_pitch", claim, remedy)


PARTS = (separation, contact, forces, wave, gaze)
