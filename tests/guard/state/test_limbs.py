import mujoco
import numpy as np
import pytest

from surefoot.core.robot import load_robot
from surefoot.guard.physics.model.body import Body
from surefoot.guard.physics.model.stance import SOLES
from surefoot.guard.state import limbs


@pytest.mark.parametrize("link", ["pelvis", "left_hand"])
def test_the_soles_are_where_mujoco_puts_them(link):
    robot = load_robot("porter")
    imu = robot.sensors.imu
    mount = imu.mount.model_copy(update={"body": link, "position_m": (0.1, 0.02, 0.3), "quat": (0.5,) * 4})
    sensors = robot.sensors.model_copy(update={"imu": imu.model_copy(update={"mount": mount})})
    body = Body(robot.model_copy(update={"sensors": sensors}), 9.81)
    body.model.jnt_type[3] = mujoco.mjtJoint.mjJNT_SLIDE
    q, dq = np.random.default_rng(0).normal(size=(2, len(body.joint_names)))
    given, motion = np.zeros((2, 9)), np.zeros(limbs.IMU_MOTION)
    limbs.soles_from_imu(*limbs.at_rest(body), q, dq, 0.01, given, motion)

    def levers(ahead_s):
        body.data.qpos[:] = (0, 0, 0, 1, 0, 0, 0, *(q + dq * ahead_s))
        body.place()
        return np.array([body.position(sole) - body.position("imu") for sole in SOLES]) @ body.rotation("imu")

    assert given[:, 3:6] == pytest.approx((levers(0.01 + 1e-6) - levers(0.01 - 1e-6)) / 2e-6, abs=1e-7)
    assert given[:, :3] == pytest.approx(levers(0.01), abs=1e-12)
    twist = body.jacobian("imu")[:, 6:] @ dq
    assert motion == pytest.approx([*body.position("imu"), *twist, *body.rotation("imu").ravel()], abs=1e-12)
