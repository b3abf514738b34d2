"""What touches the load: the palms, the trunk, and a level surface. All of it is in the load's frame."""

import math
from typing import Any

import numpy as np

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.numerics.vectors import add, cross, dot, norm, scale, sub, take, unrotate
from surefoot.core.units import Vec3

DEEPEST_M = 0.04
"""A palm farther in than this came from another side, and is beside the load rather than on it."""
KINETIC_SHARE = 0.9
"""Sliding friction over static friction."""
PADDING_M = 0.05
"""The trunk is soft for about this far in."""
ZERO = (0.0, 0.0, 0.0)

PALM = np.dtype(
    [
        ("site", "i8"),
        ("link", "i8"),
        ("sign", "f8"),  # +1 on the load's left face.
        ("radius", "f8"),
        ("stiffness", "f8"),
        ("damping", "f8"),
        ("twist_stiffness", "f8"),
        ("twist_damping", "f8"),
        ("shear", "f8", 3),  # The skin's stretch: along x, about y, along z.
        ("grip", "f8"),
        ("slip", "f8"),  # m/s, with twist counted at the friction radius.
        ("slid", "f8"),  # Its integral.
        ("impulse", "f8", 6),  # On the palm, about its centre, in the world, since the start.
    ]
)


@lean_kernel
def add_scaled(a: Vec3, b: Vec3, factor: float) -> Vec3:
    return add(a, scale(b, factor))


@lean_kernel
def palm_wrench(
    palm: Any, half: Vec3, point: Vec3, velocity: Vec3, twist_radps: float, friction: float, dt: float
) -> tuple[Vec3, float]:
    """The force and the moment about y that a soft pad at `point` exerts, moving so over the load.

    The skin is an anchored spring. Its force f and twist τ share one friction budget,
    (f/μN)² + (τ/(μN·r))² ≤ 1 with r = ⅔ of the pad's radius, and the anchor slides beyond that.
    """
    depth, shear = half[1] - palm.sign * point[1], palm.shear
    on_face = abs(point[0]) < half[0] + palm.radius / 2 and abs(point[2]) < half[2] + palm.radius / 2
    if not (on_face and 0.0 < depth < DEEPEST_M):
        shear[0] = shear[1] = shear[2] = palm.grip = palm.slip = 0.0
        return ZERO, 0.0
    normal = max(palm.stiffness * depth - palm.damping * palm.sign * velocity[1], 0.0)
    budget = friction * normal * (KINETIC_SHARE if palm.slip > 0.0 else 1.0) + 1e-12
    lever = 2.0 / 3.0 * palm.radius
    shear[0] += velocity[0] * dt
    shear[1] += twist_radps * dt
    shear[2] += velocity[2] * dt
    spring = (palm.stiffness * shear[0], palm.twist_stiffness * shear[1] / lever, palm.stiffness * shear[2])
    kept = min(budget / (norm(spring) + 1e-12), 1.0)
    palm.grip, palm.slip = normal, (1.0 - kept) * norm((shear[0], shear[1] * lever, shear[2])) / dt
    palm.slid += palm.slip * dt
    for axis in range(3):
        shear[axis] *= kept
    drag = (palm.damping * velocity[0], palm.twist_damping * twist_radps / lever, palm.damping * velocity[2])
    total = add_scaled(drag, spring, kept)
    total = scale(total, min(budget / (norm(total) + 1e-12), 1.0))
    return (total[0], -palm.sign * normal, total[2]), total[1] * lever


@lean_kernel
def ball_force(
    half: Vec3, centre: Vec3, velocity: Vec3, radius: float, stiffness: float, damping: float
) -> Vec3:
    """The push of a smooth, padded ball. Its line passes through the ball's centre."""
    nearest = (
        min(max(centre[0], -half[0]), half[0]),
        min(max(centre[1], -half[1]), half[1]),
        min(max(centre[2], -half[2]), half[2]),
    )
    inward = sub(nearest, centre)
    distance = norm(inward)
    if not 0.0 < distance < radius:
        return ZERO
    depth = radius - distance
    push = (stiffness * depth + damping * dot(velocity, inward) / distance) * depth / (depth + PADDING_M)
    return scale(inward, max(push, 0.0) / distance)


@lean_kernel
def surface_wrench(load: Any, velocity: Vec3, spin: Vec3) -> tuple[Vec3, Vec3]:
    """From the level surface on the eight corners, about the centre of mass."""
    up, half, com = unrotate(load.rotation, (0.0, 0.0, 1.0)), take(load.half, 0), take(load.com, 0)
    middle_m = load.position[2] - dot(up, com) - load.surface
    load.clearance = middle_m - abs(up[0]) * half[0] - abs(up[1]) * half[1] - abs(up[2]) * half[2]
    force, moment = ZERO, ZERO
    for index in range(8 if load.clearance < 0.0 else 0):
        corner = (
            math.copysign(half[0], (index & 1) - 0.5),
            math.copysign(half[1], (index & 2) - 0.5),
            math.copysign(half[2], (index & 4) - 0.5),
        )
        depth = -(middle_m + dot(up, corner))
        if depth > 0.0:
            arm = sub(corner, com)
            moving = add(velocity, cross(spin, arm))
            rising = dot(moving, up)
            normal = max(load.corner_stiffness * depth - load.corner_damping * rising, 0.0)
            sliding = add_scaled(moving, up, -rising)
            drag = min(load.corner_damping, load.ground_friction * normal / (norm(sliding) + 1e-12))
            push = add_scaled(scale(up, normal), sliding, -drag)
            force, moment = add(force, push), add(moment, cross(arm, push))
    return force, moment
