"""Whether something other than the load and the ground is pushing the robot."""

import math
from typing import Any

import numpy as np

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.numerics.vectors import add, cross, dot, sub, take, unrotate
from surefoot.core.policy.carry import CollisionPolicy
from surefoot.core.records.carry import Collision
from surefoot.core.units import Array, Vec3
from surefoot.guard.physics.model.arms import PALMS
from surefoot.guard.physics.model.body import BASE_DOFS
from surefoot.guard.state.momentum import MomentumObserver


class CollisionWatch:
    """The load covers the palms and, when hugged, the chest. What it does there is not a collision."""

    def __init__(self, observer: MomentumObserver, arm_joints: list[int], policy: CollisionPolicy) -> None:
        self._observer = observer
        self._policy = policy
        self._arm_dofs = BASE_DOFS + np.array(arm_joints)
        body = observer.body
        data = observer.body.data
        moves = np.zeros((len(PALMS), body.model.nv), dtype=np.bool_)
        for row, palm in zip(moves, PALMS, strict=True):
            row[[*range(BASE_DOFS), *(BASE_DOFS + joint for joint in body.chain(palm))]] = True
        palms = np.array([body.sites[palm] for palm in PALMS], dtype=np.int64)
        pose = (data.site_xpos, data.cdof, data.subtree_com[body.base], data.xmat[body.base])
        self._inputs = (palms, moves, self._arm_dofs, *pose, np.zeros_like(observer.residual))

    def check(
        self, t_ns: int, palm_wrenches: Array | None, ground_n: Vec3 | None, chest_covered: bool
    ) -> Collision | None:
        """Call after each update of the observer, with what was measured, in the world.

        Without palm wrenches, all that the arms feel may be the load, so the whole robot counts as covered.
        """
        if palm_wrenches is None:
            return None
        observer = self._observer
        ground = ground_n or (0.0, 0.0, 0.0)
        worst, size, (forward, left, _) = _unexplained(
            *self._inputs, observer.residual, observer.share, palm_wrenches, *ground
        )
        if size > self._policy.arm_nm:
            return Collision(t_ns=t_ns, place=observer.body.joint_names[worst - BASE_DOFS], size=size)
        if ground_n is None:
            return None
        if chest_covered and forward < 0.0:
            # The chest can press the load no harder than the load presses the palms.
            first, second = palm_wrenches.tolist()
            forward = min(forward + math.hypot(first[0] + second[0], first[1] + second[1]), 0.0)
        push_n = math.hypot(forward, left)
        return Collision(t_ns=t_ns, place="trunk", size=push_n) if push_n > self._policy.trunk_n else None


@lean_kernel
def _unexplained(
    palms: Any,
    moves: Any,
    arm_dofs: Any,
    site_xpos: Array,
    axes: Array,
    origin: Array,
    base: Array,
    explained: Array,
    residual: Array,
    share: float,
    wrenches: Array,
    ground_x: float,
    ground_y: float,
    ground_z: float,
) -> tuple[int, float, Vec3]:
    """What the momentum observer's residual holds beyond the measured forces on the palms and the feet.

    Those forces are mapped to each joint as Jᵀ·w, and filtered as the observer filters, into `explained`. Returns
    the worst arm joint, its unexplained torque, and the unexplained push in the base frame.
    """
    for dof in range(len(explained)):
        applied = (ground_x, ground_y, ground_z)[dof] if dof < 3 else 0.0
        for hand in range(len(palms)):
            if moves[hand, dof]:
                force = take(wrenches[hand], 0)
                arm = sub(take(site_xpos[palms[hand]], 0), take(origin, 0))
                moment = add(take(wrenches[hand], 3), cross(arm, force))
                applied += dot(take(axes[dof], 0), moment) + dot(take(axes[dof], 3), force)
        explained[dof] += share * (applied - explained[dof])
    worst = 0
    torque_nm = 0.0
    for dof in arm_dofs:
        if abs(residual[dof] - explained[dof]) > torque_nm:
            worst = dof
            torque_nm = abs(residual[dof] - explained[dof])
    return worst, torque_nm, unrotate(base, sub(take(residual, 0), take(explained, 0)))
