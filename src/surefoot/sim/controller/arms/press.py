"""Kernels of the arms' impedance, on a model whose base is at the origin: the palms' sag, and what they exert."""

from typing import Any

import numpy as np

from surefoot.core.numerics.compiled import kernel
from surefoot.core.numerics.vectors import add, cross, dot, norm, put, rotate, scale, sub, take
from surefoot.core.units import Array, Vec3
from surefoot.guard.physics.model.body import BASE_DOFS
from surefoot.sim.controller.whole_body_problem import solve

UP, PITCH, INWARD, FORWARD = range(4)


@kernel
def sag(
    palms: Any,
    upper: Any,
    moves: Any,
    own: Any,
    site_xpos: Array,
    axes: Array,
    origin: Array,
    lifts: Array,
    world_from_base: Array,
    q: Array,
    dq: Array,
    target_q: Array,
    target_dq: Array,
    stiffness: Array,
    damping: Array,
) -> tuple[Array, Vec3, float]:
    """Each palm's load in its four directions that explains the servo's torque K·e: (B·K⁻¹·Bᵀ)⁻¹·B·e.

    Also the direction from the right palm to the left, and half their distance. `moves` says which joints move
    each palm, and `own` which are that arm's alone. `lifts` becomes how far each joint raises each palm.
    """
    across = sub(take(site_xpos[palms[0]], 0), take(site_xpos[palms[1]], 0))
    half_width_m = norm(across) / 2
    across = scale(across, 0.5 / half_width_m)
    up, compliance, found = take(world_from_base, 6), np.zeros((2, 4, 4)), np.zeros((2, 4, 1))
    for hand in range(2):
        arm = sub(take(site_xpos[palms[hand]], 0), take(origin, 0))
        for i, joint in enumerate(upper):
            turn = take(axes[BASE_DOFS + joint], 0)
            shift = add(take(axes[BASE_DOFS + joint], 3), cross(turn, arm))
            lifts[hand, i] = shift[2] if moves[hand, i] else 0.0
            if own[hand, i]:
                basis = (dot(up, shift), dot(across, turn), (2 * hand - 1) * dot(across, shift), shift[0])
                error = target_q[i] - q[joint] + damping[i] / stiffness[i] * (target_dq[i] - dq[joint])
                for row in range(4):
                    found[hand, row, 0] += basis[row] * error
                    for other in range(4):
                        compliance[hand, row, other] += basis[row] * basis[other] / stiffness[i]
        for row in range(4):
            compliance[hand, row, row] += 1e-9
        solve(compliance[hand], found[hand])
    # The load ties the palms together in pitch. Learning each alone would wind one up against the other.
    found[0, PITCH, 0] = found[1, PITCH, 0] = (found[0, PITCH, 0] + found[1, PITCH, 0]) / 2
    return found[:, :, 0], across, half_width_m


@kernel
def exerted(
    palms: Any,
    site_xpos: Array,
    xpos: Array,
    xmat: Array,
    held: Array,
    borne: Array,
    sagged: Array,
    learnt: float,
    squeeze_n: float,
    across: Vec3,
    world_from_base: Array,
) -> Array:
    """Each palm's wrench in the world, once that share of its sag has been learnt as `borne`.

    A row of `held` is a hand, a link, a weight that the model holds, and where that is in the link.
    """
    wrenches, up = np.empty((2, 6)), take(world_from_base, 6)
    for hand in range(2):
        for way in (UP, PITCH):
            borne[hand, way] += learnt * sagged[hand, way]
        force = add(scale(up, borne[hand, UP]), scale(across, (2 * hand - 1) * squeeze_n))
        moment = scale(across, borne[hand, PITCH])
        for share in held:
            if share[0] == hand:
                link, weight = int(share[1]), scale(up, share[2])
                point = add(take(xpos[link], 0), rotate(xmat[link], take(share, 3)))
                force = sub(force, weight)
                moment = sub(moment, cross(sub(point, take(site_xpos[palms[hand]], 0)), weight))
        put(wrenches[hand], 0, rotate(world_from_base, force))
        put(wrenches[hand], 3, rotate(world_from_base, moment))
    return wrenches
