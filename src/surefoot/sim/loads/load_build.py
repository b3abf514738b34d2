"""The records that the load's kernels work on, from a scenario's truth and the robot's model."""

import math
from typing import Any

import numpy as np

from surefoot.core.units import NS_PER_S
from surefoot.guard.physics.model.arms import PALMS, ArmGeometry
from surefoot.sim.loads.load_contact import PALM
from surefoot.sim.loads.load_contents import Contents
from surefoot.sim.loads.load_motion import BALLAST_RADPS, LOAD, SLIDER
from surefoot.sim.loads.load_scenario import LoadTruth
from surefoot.sim.world.world import STEP_NS, World

STEP_S = STEP_NS / NS_PER_S
SKIN_N_PER_M = 5e4
SKIN_NM_PER_RAD = 2000.0
BOUNCE_RADPS = 200.0
"""The natural frequency of the load on its four lower corners."""


def palm_records(world: World, stuff: Contents) -> Any:
    """The skin is as stiff, and as well damped, as a hand's inertia lets one step of physics bear."""
    assert world.robot.hands is not None
    palms = np.zeros(2, PALM)
    for palm, name, sign in zip(palms, PALMS, (1.0, -1.0), strict=True):
        palm["site"], palm["sign"], palm["radius"] = world.sites[name], sign, world.robot.hands.palm_radius_m
        palm["link"] = world.model.site_bodyid[world.sites[name]]
        # The table holds a mean over three axes, and one axis may have it all.
        hand_kg, hand_kgm2 = 1.0 / (3.0 * world.model.body_invweight0[palm["link"]])
        for prefix, skin, hand, load in (
            ("", SKIN_N_PER_M, hand_kg, stuff.mass_kg),
            ("twist_", SKIN_NM_PER_RAD, hand_kgm2, stuff.inertia_kgm2[1, 1]),
        ):
            stiffness = palm[prefix + "stiffness"] = min(skin, 0.1 * hand / STEP_S**2)
            damping = max(math.sqrt(stiffness * load / 2), 2.0 * stiffness * STEP_S)
            palm[prefix + "damping"] = min(damping, 0.4 * hand / STEP_S)
    return palms


def slider_records(stuff: Contents) -> Any:
    """Ballast starts wedged."""
    rows = [
        (s.mass_kg, stuff.jacobian(s), s.omega_radps, s.damping_ratio, 1e3, s.travel_m, 0.0, 0.0, 0.0, 0.0)
        for s in stuff.sliders
    ]
    return np.array(rows, SLIDER)


def load_record(truth: LoadTruth, stuff: Contents, world: World, arms: ArmGeometry, palm: Any) -> Any:
    loads = np.zeros(1, LOAD)
    load, inverse = loads[0], stuff.inverse_mass()
    load["half"], load["com"] = np.array(truth.size) / 2, stuff.com_m
    load["rotation"], load["inertia"] = np.eye(3).ravel(), stuff.inertia_kgm2.ravel()
    load["inverse_mass"], load["gravity"], load["dt"] = inverse, world.gravity_mps2, STEP_S
    load["friction"], load["ground_friction"] = truth.friction, truth.ground_friction
    load["base"], load["trunk"] = world.base, arms.trunk
    load["trunk_radius"], load["trunk_height"] = arms.trunk_front_m, arms.shoulder_height_m
    load["corner_stiffness"] = stuff.mass_kg * BOUNCE_RADPS**2 / 4
    load["corner_damping"] = stuff.mass_kg * BOUNCE_RADPS * _damping_ratio(truth.restitution) / 2

    # Explicit steps are stable while ω·dt and c·dt/m stay under one, for the least mass that a corner shows.
    turning = np.linalg.eigvalsh(inverse[3:, 3:]).max()
    lightness = np.linalg.eigvalsh(inverse[:3, :3]).max()
    cornered = lightness + turning * float(np.sum((load["half"] + np.abs(stuff.com_m)) ** 2))
    ballast_kg = truth.ballast.mass if truth.ballast else 0.0
    rates = [
        2 * (palm[kind] * cornered + palm["twist_" + kind] * turning)
        + 4 * load["corner_" + kind] * cornered
        + ballast_kg * BALLAST_RADPS**power * cornered
        for kind, power in (("stiffness", 2), ("damping", 1))
    ]
    load["substeps"] = math.ceil(STEP_S * max(math.sqrt(rates[0]), rates[1]) / 1.2)
    return loads


def _damping_ratio(restitution: float) -> float:
    """Of a spring and damper that cannot pull, whose restitution is exp(−2ζ·acos(ζ)/√(1 − ζ²)).

    No ratio under one gives less than e⁻², so that is the least bounce.
    """
    ratios = np.linspace(0.999, 0.0, 200)
    bounce = np.exp(-2 * ratios * np.arccos(ratios) / np.sqrt(1 - ratios**2))
    return float(np.interp(restitution, bounce, ratios))
