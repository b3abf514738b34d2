import mujoco
import numpy as np
import pytest

from surefoot.core.robot import load_robot
from surefoot.guard.payload.weighing.arm_model import ArmModel
from surefoot.guard.payload.weighing.intervals import Motion
from surefoot.guard.payload.weighing.rigid_wrench import regressor
from surefoot.guard.payload.weighing.wrists import grasp_axes
from surefoot.guard.physics.model.arms import PALMS


@pytest.mark.parametrize("spread_rad", [0.1, 1.5])
def test_one_interval_agrees_with_mujoco_and_with_the_formulas_for_stacks(spread_rad):
    arms, random = ArmModel(load_robot("porter"), 9.81), np.random.default_rng(1)
    body = arms.body
    q, dq, ddq = random.normal(size=(3, len(body.joint_names)))
    arms.move(Motion(*random.normal(size=(3, 3)), spread_rad * q, dq, ddq))

    motion = np.zeros((2, 2, 6))
    for hand, palm in enumerate(PALMS):
        site = (body.model, body.data, mujoco.mjtObj.mjOBJ_SITE, body.sites[palm])
        mujoco.mj_objectVelocity(*site, motion[hand, 0], 0)
        mujoco.mj_objectAcceleration(*site, motion[hand, 1], 0)
    axes = grasp_axes(*map(body.rotation, PALMS))
    omega, _, alpha, accel = motion.mean(axis=0).reshape(4, 3) @ axes
    assert arms.origin_m == pytest.approx(np.mean([*map(body.position, PALMS)], axis=0))
    assert arms.axes == pytest.approx(axes)
    assert arms.regressor == pytest.approx(regressor(accel, omega, alpha))

    wrenches, bias, load = random.normal(size=(2, 6)), random.normal(size=(2, 6)), random.normal(size=10)
    values, from_grasp = arms.wrist_values(wrenches)
    total = np.linalg.solve(from_grasp, (values - bias)[..., None]).sum(axis=0)[:, 0]
    assert arms.unexplained(wrenches, bias.ravel(), load) == pytest.approx(
        total - arms.regressor @ load, abs=1e-3
    )
