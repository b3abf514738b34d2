"""The load's equations of motion. It is integrated here, in steps as short as its mass needs."""

import math
from typing import Any

import numpy as np

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.numerics.vectors import (
    add,
    cross,
    dot,
    norm,
    point_velocity,
    put,
    rotate,
    scale,
    sub,
    take,
    unrotate,
)
from surefoot.core.units import Array, Vec3
from surefoot.sim.loads.load_contact import ZERO, add_scaled, ball_force, palm_wrench, surface_wrench

BALLAST_RADPS = 150.0
"""The natural frequency of ballast on its friction, and against an end of its travel."""
BREAKING_DAMPING = 0.1
"""The damping ratio that breaking waves add, at the amplitude where they begin."""
TRUNK_BALLS = 4

LOAD = np.dtype(
    [
        ("position", "f8", 3),  # Of the centre of mass. This and the next two are in the world.
        ("velocity", "f8", 3),
        ("pull", "f8", 3),  # A person's force.
        ("rotation", "f8", 9),  # World from load. The vectors from here on are in the load's frame.
        ("spin", "f8", 3),
        ("rates", "f8", 6),  # Specific force, then angular acceleration.
        ("half", "f8", 3),
        ("com", "f8", 3),
        ("inertia", "f8", 9),
        ("inverse_mass", "f8", (6, 6)),
        ("gravity", "f8"),
        ("friction", "f8"),
        ("ground_friction", "f8"),
        ("corner_stiffness", "f8"),
        ("corner_damping", "f8"),
        ("surface", "f8"),  # The height of what is under the load.
        ("clearance", "f8"),  # Of the lowest corner over that.
        ("base", "i8"),
        ("trunk", "i8"),
        ("trunk_radius", "f8"),
        ("trunk_height", "f8"),
        ("dt", "f8"),
        ("substeps", "i8"),
    ]
)
SLIDER = np.dtype(
    [
        ("mass", "f8"),
        ("jacobian", "f8", 6),
        ("omega", "f8"),
        ("damping_ratio", "f8"),
        ("friction", "f8"),
        ("travel", "f8"),
        ("anchor", "f8"),
        ("offset", "f8"),
        ("speed", "f8"),
        ("restoring", "f8"),
    ]
)


@lean_kernel
def _restoring(slider: Any, weight_mps2: float) -> float:
    """The specific force that the load exerts on a slider, along the slider's axis."""
    if slider.omega > 0.0:
        ratio = slider.damping_ratio + BREAKING_DAMPING * min((slider.offset / slider.travel) ** 4, 5.0)
        return float(-slider.omega * (slider.omega * slider.offset + 2.0 * ratio * slider.speed))
    limit = slider.friction * weight_mps2
    stretch = limit / BALLAST_RADPS**2
    slider.anchor = min(max(slider.anchor, slider.offset - stretch), slider.offset + stretch)
    held = BALLAST_RADPS * (BALLAST_RADPS * (slider.anchor - slider.offset) - slider.speed)
    force = min(max(held, -limit), limit)
    beyond, side = abs(slider.offset) - slider.travel, math.copysign(1.0, slider.offset)
    if beyond > 0.0:
        force -= side * max(BALLAST_RADPS * (BALLAST_RADPS * beyond + side * slider.speed), 0.0)
    return float(force)


@lean_kernel
def _turn(matrix: Array, turn: Vec3) -> None:
    """R ← R·exp(turn), by Rodrigues' formula on each row."""
    angle = norm(turn) + 1e-30
    axis, cos, sin = scale(turn, 1.0 / angle), math.cos(angle), math.sin(angle)
    for first in range(0, 9, 3):
        row = take(matrix, first)
        put(
            matrix,
            first,
            add_scaled(add_scaled(scale(row, cos), cross(row, axis), sin), axis, dot(axis, row) * (1 - cos)),
        )


@lean_kernel
def integrate(load: Any, sliders: Any, force: Vec3, moment: Vec3, dt: float) -> None:
    """One step under a wrench about the centre of mass, plus those of the surface and a person's pull."""
    spin, specific = take(load.spin, 0), take(load.rates, 0)
    push, turn = surface_wrench(load, unrotate(load.rotation, take(load.velocity, 0)), spin)
    force = add(add(force, push), unrotate(load.rotation, take(load.pull, 0)))
    moment = sub(add(moment, turn), cross(spin, rotate(load.inertia, spin)))
    for slider in sliders:
        along = take(slider.jacobian, 0)
        slider.restoring = _restoring(slider, abs(specific[2]))
        force = add_scaled(force, along, -slider.mass * slider.restoring)
        moment = add_scaled(moment, take(slider.jacobian, 3), -slider.mass * slider.restoring)
        # The weight of a mass that has moved.
        moment = add_scaled(moment, cross(along, specific), -slider.mass * slider.offset)
    for axis in range(6):
        row = load.inverse_mass[axis]
        load.rates[axis] = dot(take(row, 0), force) + dot(take(row, 3), moment)
    specific, angular = take(load.rates, 0), take(load.rates, 3)
    for slider in sliders:
        carried = dot(take(slider.jacobian, 0), specific) + dot(take(slider.jacobian, 3), angular)
        slider.speed += (slider.restoring - carried) * dt
        slider.offset += slider.speed * dt
    acceleration = sub(rotate(load.rotation, specific), (0.0, 0.0, load.gravity))
    put(load.velocity, 0, add_scaled(take(load.velocity, 0), acceleration, dt))
    put(load.position, 0, add_scaled(take(load.position, 0), take(load.velocity, 0), dt))
    put(load.spin, 0, add_scaled(spin, angular, dt))
    _turn(load.rotation, scale(take(load.spin, 0), dt))


@lean_kernel
def seen_from_load(
    load: Any, point: Vec3, twist: Array, origin: Vec3, ahead_s: float
) -> tuple[Vec3, Vec3, Vec3]:
    """A point of a link, from the load's centre of mass, with its velocity and spin over the load."""
    spin = take(twist, 0)
    velocity = point_velocity(twist, origin, point)
    arm = unrotate(load.rotation, sub(add_scaled(point, velocity, ahead_s), take(load.position, 0)))
    moving = unrotate(load.rotation, sub(velocity, take(load.velocity, 0)))
    own = take(load.spin, 0)
    return arm, sub(moving, cross(own, arm)), sub(unrotate(load.rotation, spin), own)


@lean_kernel
def apply_wrench(wrench: Array, arm: Vec3, force: Vec3, moment: Vec3, share: float) -> None:
    put(wrench, 0, add_scaled(take(wrench, 0), force, share))
    put(wrench, 3, add_scaled(take(wrench, 3), add(moment, cross(arm, force)), share))


@lean_kernel
def advance(
    loads: Any,
    palms: Any,
    sliders: Any,
    site_xpos: Array,
    xpos: Array,
    xmat: Array,
    xipos: Array,
    cvel: Array,
    subtree_com: Array,
    xfrc_applied: Array,
) -> None:
    """One step of the robot's physics. What the load does to the links is added to `xfrc_applied`."""
    load = loads[0]
    share, half, com = 1.0 / load.substeps, take(load.half, 0), take(load.com, 0)
    dt, origin = load.dt * share, take(subtree_com[load.base], 0)
    for substep in range(load.substeps):
        force, moment = ZERO, ZERO
        for palm in palms:
            centre = take(site_xpos[palm.site], 0)
            arm, moving, spin = seen_from_load(load, centre, cvel[palm.link], origin, substep * dt)
            push, twist = palm_wrench(palm, half, add(arm, com), moving, spin[1], load.friction, dt)
            force, moment = add(force, push), add(add(moment, cross(arm, push)), (0.0, twist, 0.0))
            push, turn = rotate(load.rotation, push), rotate(load.rotation, (0.0, twist, 0.0))
            apply_wrench(xfrc_applied[palm.link], sub(centre, take(xipos[palm.link], 0)), push, turn, -share)
            apply_wrench(palm.impulse, ZERO, push, turn, -dt)
        for ball in range(TRUNK_BALLS):
            up = (0.0, 0.0, load.trunk_height * ball / TRUNK_BALLS)
            centre = add(take(xpos[load.base], 0), rotate(xmat[load.base], up))
            arm, moving, _ = seen_from_load(load, centre, cvel[load.trunk], origin, substep * dt)
            softness = (palms[0].stiffness / TRUNK_BALLS, palms[0].damping / TRUNK_BALLS)
            push = ball_force(half, add(arm, com), moving, load.trunk_radius, *softness)
            if push == ZERO:
                continue
            force, moment = add(force, push), add(moment, cross(arm, push))
            lever = sub(centre, take(xipos[load.trunk], 0))
            apply_wrench(xfrc_applied[load.trunk], lever, rotate(load.rotation, push), ZERO, -share)
        integrate(load, sliders, force, moment, dt)


@lean_kernel
def coast(loads: Any, sliders: Any, steps: int) -> None:
    """That many steps with nothing of the robot touching the load."""
    load = loads[0]
    for _ in range(steps * load.substeps):
        integrate(load, sliders, ZERO, ZERO, load.dt / load.substeps)
