"""Arms with nothing to carry. They hold the model's own pose."""

import numpy as np

from surefoot.core.frame import Frame
from surefoot.core.limits import Limits
from surefoot.core.records.state import BodyState
from surefoot.core.robot import Robot
from surefoot.core.units import Array
from surefoot.guard.physics.model.body import BASE_COORDINATES, BASE_DOFS, Body
from surefoot.sim.controller.arms.command import ArmCommand, upper_joints

STIFFNESS_PER_NM = 6.0
"""Per radian, of a joint's torque limit."""
FASTEST_RADPS = 75.0
DAMPING_PER_S = 160.0
"""These two keep an unloaded joint stable under a few milliseconds of delay."""


def stiff_gains(body: Body) -> tuple[Array, Array]:
    """The stiffness and the damping of each of `upper_joints`."""
    upper = np.array(upper_joints(body), dtype=np.intp)
    inertia = 1.0 / body.model.dof_invweight0[BASE_DOFS + upper]
    stiffness = np.minimum(STIFFNESS_PER_NM * body.torque_limits_nm[upper], FASTEST_RADPS**2 * inertia)
    return stiffness, np.minimum(DAMPING_PER_S * inertia, 0.1 * stiffness)


class RestingArms:
    def __init__(self, robot: Robot, gravity_mps2: float) -> None:
        body = Body(robot, gravity_mps2)
        self.start_q: Array = body.data.qpos[BASE_COORDINATES:][upper_joints(body)]
        self._command = ArmCommand(
            self.start_q, np.zeros_like(self.start_q), *stiff_gains(body), np.zeros((2, 6))
        )

    def step(self, frame: Frame, state: BodyState, limits: Limits) -> ArmCommand:
        return self._command
