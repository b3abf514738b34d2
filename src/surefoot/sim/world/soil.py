"""The soil law: what the ground does to a sole.

A sole is twelve points. Each is an elastic spring in series with the soil, which yields for good along

    F = W·(s / s_W)ⁿ,    s_W = W / k

(W the empty robot's weight, k the secant stiffness there, s the sinkage). Sideways, each is a spring to an
anchor that drags at the Coulomb limit. MuJoCo's own contacts are not used: they creep, and never yield.
"""

import math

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
)
from surefoot.core.units import Array, Vec3
from surefoot.sim.world import terrain
from surefoot.sim.world.terrain import ground_height, piece_at, plane_height, plane_normal, rim_height

# For a whole sole, per kilogram of robot, which keeps a 1 ms step stable at any size.
ELASTIC_N_PER_M_KG = 8000.0
DAMPING_NS_PER_M_KG = 10.0
SHEAR_N_PER_M_KG = 3000.0
SHEAR_DAMPING_NS_PER_M_KG = 3.0

CANOPY_N_PER_M = 1200.0
CREEP_DEPTH_M = 0.08
"""Creep slows as it nears this depth, where the mud ends."""
SUCTION_GAP_M = 0.02
ORDINARY_LIFT_MPS = 0.3
FRESH_SOIL_M = 0.04
"""A point that travels this far under the surface has left its own dent."""
BEYOND_FACE_M = 1e-6
"""The ground on the other side of an edge is read this far from it."""

POINTS = 12
PLASTIC, CREPT, TOUCHING, SHEAR = 0, 1, 2, 3
"""Columns of a point's memory. SHEAR is the stretch of its spring, in three."""
FORCE, MOMENT, SLID, SINKAGE, FRICTION = 0, 3, 6, 9, 10
"""Entries of a sole's totals: the wrench about its centre in the world, how far it has dragged, and so on."""


def sole_points(length_m: float, width_m: float) -> Array:
    """Rows of x, y and share of the soil. Simpson's weights give the tilt stiffness of an even bed."""
    along = ((-1 / 2, 1 / 8), (-1 / 6, 3 / 8), (1 / 6, 3 / 8), (1 / 2, 1 / 8))
    across = ((-1 / 2, 1 / 6), (0.0, 4 / 6), (1 / 2, 1 / 6))
    return np.array([(x * length_m, y * width_m, a * b) for x, a in along for y, b in across])


@lean_kernel
def _bearing(piece: Array, memory: Array, depth: float, rate: float, share: float, sole: Array) -> float:
    """The normal force on one point that is `depth` under the surface and sinking at `rate`."""
    weight, spring, damper, step_s = sole[0], sole[1], sole[2], sole[5]
    squeeze = depth - memory[PLASTIC]
    if squeeze <= 0.0:
        if memory[PLASTIC] <= 0.002 or -squeeze >= SUCTION_GAP_M:
            return 0.0
        # The seal holds over the first millimetres, then peels. A faster lift pulls harder.
        seal = min(-squeeze / 0.002, 1.0, 2.0 * (1.0 + squeeze / SUCTION_GAP_M))
        haste = min(0.4 + 0.6 * max(-rate, 0.0) / ORDINARY_LIFT_MPS, 1.5)
        return float(-share * piece[terrain.SUCTION] * seal * haste)
    force = spring * squeeze
    if math.isfinite(piece[terrain.STIFFNESS]):
        # A point that stands for more soil needs the spring to match, or the spring would yield for it.
        spring *= max(share * POINTS, 1.0)
        force = spring * squeeze
        reach = max(depth - memory[CREPT], 0.0) * piece[terrain.STIFFNESS] / weight
        strength = share * weight * reach ** piece[terrain.EXPONENT]
        if force > strength:
            force = strength
            memory[PLASTIC] = depth - strength / spring
    crept = piece[terrain.CREEP] * force / (share * weight) * (1.0 - memory[CREPT] / CREEP_DEPTH_M) * step_s
    memory[CREPT] += crept
    memory[PLASTIC] += crept
    return float(max(force + damper * rate * min(depth / 0.001, 1.0), 0.0))


@lean_kernel
def _riser(pieces: Array, edges: Array, point: Vec3, depth: float) -> Vec3:
    """How far a point has come in through the face of a step, from that face; zero if it came from above."""
    inside = (0.0, 0.0, 0.0)
    nearest = depth
    for edge in edges:
        along = (edge[2] - edge[0], edge[3] - edge[1], 0.0)
        from_start = (point[0] - edge[0], point[1] - edge[1], 0.0)
        share = min(max(dot(from_start, along) / max(dot(along, along), 1e-18), 0.0), 1.0)
        offset = sub(from_start, scale(along, share))
        distance = norm(offset)
        if 0.0 < distance < nearest:
            beyond = sub(point, scale(offset, 1.0 + BEYOND_FACE_M / distance))
            if ground_height(pieces, edges, beyond[0], beyond[1]) < point[2] + 0.5 * depth - 0.005:
                inside = offset
                nearest = distance
    return inside


@lean_kernel
def press(
    pieces: Array,
    edges: Array,
    footprints: Array,
    points: Array,
    sole: Array,
    memories: Array,
    centre: Vec3,
    rotation: Array,
    link_velocity: Array,
    origin: Vec3,
    totals: Array,
) -> None:
    """Advance the soil under one sole by a step, and fill in its totals. `sole` is from `sole_constants`."""
    shear_spring, shear_damper, step_s = sole[3], sole[4], sole[5]
    force_sum = moment_sum = dragged = (0.0, 0.0, 0.0)
    borne = gripped = 0.0
    for i in range(len(points)):
        memory, share = memories[i], points[i, 2]
        arm = rotate(rotation, (points[i, 0], points[i, 1], 0.0))
        point = add(centre, arm)
        piece = pieces[piece_at(pieces, edges, point[0], point[1])]
        normal = plane_normal(piece)
        surface = plane_height(piece, point[0], point[1]) + rim_height(footprints, point[0], point[1])
        depth = (surface - point[2]) * normal[2]
        if depth + piece[terrain.CANOPY] <= 0.0 and memory[PLASTIC] - depth >= SUCTION_GAP_M * (
            memory[PLASTIC] > 0
        ):
            memory[:] = 0.0
            continue
        velocity = point_velocity(link_velocity, origin, point)
        rate = -dot(velocity, normal)
        inside = (0.0, 0.0, 0.0)
        if depth > 0.005 and not memory[TOUCHING]:
            inside = _riser(pieces, edges, point, depth)
        if norm(inside) > 0.0:
            inward = scale(inside, 1.0 / norm(inside))
            force = scale(inward, min(-sole[1] * norm(inside) - sole[2] * dot(velocity, inward), 0.0))
        else:
            memory[TOUCHING] = depth > 0.0
            sliding = add(velocity, scale(normal, rate))
            if depth < memory[PLASTIC]:
                fresh = min(max(norm(sliding) - 0.1, 0.0) * step_s / FRESH_SOIL_M, 1.0)
                memory[PLASTIC] *= 1.0 - fresh
            load = _bearing(piece, memory, depth, rate, share, sole)
            load += (
                share * CANOPY_N_PER_M * min(max(depth + piece[terrain.CANOPY], 0.0), piece[terrain.CANOPY])
            )
            grip = piece[terrain.FRICTION] * max(load, 0.0)
            stretch = add(take(memory, SHEAR), scale(sliding, step_s))
            kept = min(grip / max(shear_spring * norm(stretch), 1e-12), 1.0)
            put(memory, SHEAR, scale(stretch, kept))
            shear = add(scale(stretch, shear_spring * kept), scale(sliding, shear_damper))
            force = sub(scale(normal, load), scale(shear, min(grip / max(norm(shear), 1e-12), 1.0)))
            dragged = add(dragged, scale(stretch, (1.0 - kept) * max(load, 0.0)))
            borne += max(load, 0.0)
            gripped += grip
        force_sum, moment_sum = add(force_sum, force), add(moment_sum, cross(arm, force))
    put(totals, FORCE, force_sum)
    put(totals, MOMENT, moment_sum)
    totals[SINKAGE] = ground_height(pieces, edges, centre[0], centre[1]) - centre[2]
    if borne > 0.0:
        put(totals, SLID, add(take(totals, SLID), scale(dragged, 1.0 / borne)))
        totals[FRICTION] = gripped / borne


def sole_constants(mass_kg: float, gravity_mps2: float, points: int, step_s: float) -> Array:
    """The robot's weight; one point's spring, damper, shear spring and shear damper; the time step."""
    per_kg = (ELASTIC_N_PER_M_KG, DAMPING_NS_PER_M_KG, SHEAR_N_PER_M_KG, SHEAR_DAMPING_NS_PER_M_KG)
    return np.array([mass_kg * gravity_mps2, *(value * mass_kg / points for value in per_kg), step_s])


def settled_sinkage(stiffness_n_per_m: float, sole: Array, points: int) -> tuple[float, float]:
    """The sinkage of a robot standing on both feet, and the part of it that is plastic.

    Each foot has borne the whole robot once, as it has after walking there.
    """
    weight = sole[0]
    elastic = weight / (sole[1] * points)
    plastic = max(weight / stiffness_n_per_m - elastic, 0.0)
    return plastic + elastic / 2, plastic
