"""Whether something other than the load and the ground is pushing the robot."""

import math

import mujoco
import numpy as np

from surefoot.core.policy.carry import CollisionPolicy
from surefoot.core.records.carry import Collision
from surefoot.core.units import Array
from surefoot.model.arms import PALMS
from surefoot.model.body import BASE_DOFS
from surefoot.state.momentum import MomentumObserver


class CollisionWatch:
    """The load covers the palms and, when hugged, the chest. What it does there is not a collision."""

    def __init__(self, observer: MomentumObserver, arm_joints: list[int], policy: CollisionPolicy) -> None:
        self._observer, self._policy = observer, policy
        self._arm_dofs = BASE_DOFS + np.array(arm_joints)
        self._explained = np.zeros_like(observer.residual)

    def check(
        self, t_ns: int, palm_wrenches: Array | None, ground_n: Array | None, chest_covered: bool
    ) -> Collision | None:
        """Call after each update of the observer, with what was measured, in the world.

        Without palm wrenches, all that the arms feel may be the load, so the whole robot counts as covered.
        """
        if palm_wrenches is None:
            return None
        body, applied = self._observer.body, np.zeros_like(self._explained)
        model, data = body.model, body.data
        for palm, wrench in zip(PALMS, palm_wrenches, strict=True):
            site = body.sites[palm]
            mujoco.mj_applyFT(
                model, data, wrench[:3], wrench[3:], data.site_xpos[site], model.site_bodyid[site], applied
            )
        if ground_n is not None:
            applied[:3] += ground_n
        self._explained += self._observer.share * (applied - self._explained)
        unexplained = self._observer.residual - self._explained
        worst = self._arm_dofs[np.abs(unexplained[self._arm_dofs]).argmax()]
        if abs(unexplained[worst]) > self._policy.arm_nm:
            return Collision(
                t_ns=t_ns, place=body.joint_names[worst - BASE_DOFS], size=abs(unexplained[worst])
            )
        if ground_n is None:
            return None
        forward, left, _ = (unexplained[:3] @ data.xmat[body.base].reshape(3, 3)).tolist()
        if chest_covered and forward < 0.0:
            # The chest can press the load no harder than the load presses the palms.
            forward = min(forward + float(np.linalg.norm(palm_wrenches[:, :2].sum(axis=0))), 0.0)
        push_n = math.hypot(forward, left)
        return Collision(t_ns=t_ns, place="trunk", size=push_n) if push_n > self._policy.trunk_n else None
