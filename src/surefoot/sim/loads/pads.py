"""The supports of a hold, as pads that press on one face of the load or are tied to it."""

from typing import Any

import numpy as np

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.numerics.vectors import add, cross, norm, put, rotate, scale, sub, take
from surefoot.core.robot.hold import HOLD_SITES, Hold, HoldKind
from surefoot.core.units import Array, Vec3
from surefoot.sim.loads.load_build import STEP_S
from surefoot.sim.loads.load_contact import DEEPEST_M, ZERO, add_scaled
from surefoot.sim.loads.load_motion import apply_wrench, integrate, seen_from_load
from surefoot.sim.world.world import World

PADS_A_SIDE = 7
PAD_N_PER_M = 1e4
PAD = np.dtype(
    [
        ("site", "i8"),
        ("link", "i8"),
        ("along", "f8"),  # From the site, along its x.
        ("axis", "i8"),  # Of the face that it presses, in the load's frame.
        ("sign", "f8"),
        ("tied", "?"),
        ("stiffness", "f8"),
        ("damping", "f8"),
        ("twist_stiffness", "f8"),  # A pad has none, and a palm has.
        ("twist_damping", "f8"),
        ("anchor", "f8", 3),  # Where it sticks to the load.
        ("home", "f8", 3),  # Where it touched the load when that was put on.
        ("play", "f8"),
        ("grip", "f8"),
        ("slid", "f8"),
    ]
)


def pad_records(world: World, hold: Hold) -> Any:
    """Each pad is as stiff, and as well damped, as its link's inertia lets one step of physics bear."""
    pads = np.zeros((2, PADS_A_SIDE), PAD)
    for side, name, sign in zip(pads, HOLD_SITES, (1.0, -1.0), strict=True):
        link = world.model.site_bodyid[world.sites[name]]
        link_kg = 1.0 / (3.0 * world.model.body_invweight0[link, 0]) / PADS_A_SIDE
        side["site"] = world.sites[name]
        side["link"] = link
        side["along"] = np.linspace(-0.5, 0.5, PADS_A_SIDE) * hold.length_m
        side["axis"] = 1 if hold.kind is HoldKind.HUG else 2
        side["sign"] = sign if hold.kind is HoldKind.HUG else -1.0
        side["stiffness"] = min(PAD_N_PER_M, 0.05 * link_kg / STEP_S**2)
        side["damping"] = min(40.0, 0.2 * link_kg / STEP_S)
    return pads.ravel()


@lean_kernel
def _beyond(moved: float, play: float) -> float:
    return moved - min(max(moved, -play), play)


@lean_kernel
def _pad_force(pad: Any, half: Vec3, point: Vec3, velocity: Vec3, friction: float) -> Vec3:
    """An anchored spring. Unless the pad is tied, it only pushes, and its anchor slides beyond μ·N."""
    stretch = sub(point, take(pad.anchor, 0))
    if pad.tied:
        pad.grip = 1.0
        return add_scaled(scale(stretch, pad.stiffness), velocity, pad.damping)
    outward = (0.0, pad.sign if pad.axis == 1 else 0.0, pad.sign if pad.axis == 2 else 0.0)
    depth = half[pad.axis] - pad.sign * point[pad.axis]
    inside = abs(point[0]) < half[0] and abs(point[1]) < half[1] and abs(point[2]) < half[2]
    if not (inside and depth < DEEPEST_M):
        put(pad.anchor, 0, point)
        pad.grip = 0.0
        return ZERO
    normal = max(pad.stiffness * depth - pad.damping * pad.sign * velocity[pad.axis], 0.0)
    pad.grip = normal + 1e-9
    shear = add_scaled(stretch, outward, -pad.sign * stretch[pad.axis])
    sliding = add_scaled(velocity, outward, -pad.sign * velocity[pad.axis])
    kept = min(friction * normal / (pad.stiffness * norm(shear) + 1e-12), 1.0)
    pad.slid += (1.0 - kept) * norm(shear)
    put(pad.anchor, 0, add_scaled(point, shear, -kept))
    drag = add_scaled(scale(shear, kept * pad.stiffness), sliding, pad.damping)
    drag = scale(drag, min(friction * normal / (norm(drag) + 1e-12), 1.0))
    moved = sub(point, take(pad.home, 0))
    stopped = (_beyond(moved[0], pad.play), _beyond(moved[1], pad.play), 0.0)
    return add_scaled(add_scaled(drag, stopped, pad.stiffness), outward, -normal)


@lean_kernel
def bear(
    loads: Any,
    pads: Any,
    sliders: Any,
    site_xpos: Array,
    site_xmat: Array,
    xipos: Array,
    cvel: Array,
    subtree_com: Array,
    xfrc_applied: Array,
) -> None:
    """One step of the robot's physics. What the load does to the links is added to `xfrc_applied`."""
    load = loads[0]
    share = 1.0 / load.substeps
    dt = load.dt * share
    origin = take(subtree_com[load.base], 0)
    for substep in range(load.substeps):
        force = ZERO
        moment = ZERO
        for pad in pads:
            place = add(take(site_xpos[pad.site], 0), rotate(site_xmat[pad.site], (pad.along, 0.0, 0.0)))
            arm, moving, _ = seen_from_load(load, place, cvel[pad.link], origin, substep * dt)
            push = _pad_force(pad, take(load.half, 0), add(arm, take(load.com, 0)), moving, load.friction)
            force = add(force, push)
            moment = add(moment, cross(arm, push))
            lever = sub(place, take(xipos[pad.link], 0))
            apply_wrench(xfrc_applied[pad.link], lever, rotate(load.rotation, push), ZERO, -share)
        integrate(load, sliders, force, moment, dt)
