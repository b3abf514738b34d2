import math

import mujoco
import numpy as np
import pytest

from surefoot.core.policy.carry import CollisionPolicy
from surefoot.core.robot import load_robot
from surefoot.guard.carry.collision import CollisionWatch
from surefoot.guard.carry.palm_loads import joint_palm_loads
from surefoot.guard.physics.model.arms import ArmGeometry
from surefoot.guard.physics.model.body import Body
from surefoot.guard.state.momentum import MomentumObserver

ROBOT = load_robot("porter")
ARMS = ArmGeometry(ROBOT, 0.0)
SQUEEZE = np.array([[0.0, 40.0, -10.0, 0.0, 0.5, 0.0], [0.0, -40.0, -10.0, 0.0, 0.5, 0.0]])


def afloat(palms=0 * SQUEEZE, pushes=(), measured=None, chest_covered=False):
    """A weightless robot holds its joints stiffly against known pushes. MuJoCo's forward dynamics move it."""
    body, observer = Body(ROBOT, 0.0), MomentumObserver(Body(ROBOT, 0.0), 20.0)
    watch, model, data = (
        CollisionWatch(observer, ARMS.joints.tolist(), CollisionPolicy()),
        body.model,
        body.data,
    )
    model.opt.timestep, torques, found = 0.001, [], None
    for step in range(1, 301):
        body.place()
        outside = sum(
            body.jacobian(name).T @ wrench
            for name, wrench in zip(("left_palm", "right_palm"), palms, strict=True)
        )
        for link, force in pushes:
            place = model.body(link).id
            mujoco.mj_applyFT(
                model, data, np.array(force, float), np.zeros(3), data.xipos[place], place, outside
            )
        torques.append(-900.0 * data.qpos[7:] - 12.0 * data.qvel[6:] + math.sin(step / 30))
        data.qfrc_applied[:] = outside + np.concatenate((np.zeros(6), torques[-1]))
        mujoco.mj_step(model, data)
        if step % 10 == 0 and observer.update(
            step * 10**6, data.qpos, data.qvel, np.mean(torques[-10:], axis=0)
        ):
            found = watch.check(step, palms if measured is None else measured, (0.0, 0.0, 0.0), chest_covered)
    return observer, outside, found


def test_the_residual_is_the_planted_force():
    observer, outside, _ = afloat(SQUEEZE, [("pelvis", (30, 0, 0))])
    assert observer.residual == pytest.approx(outside, abs=0.5)
    loads = joint_palm_loads(0, observer.body, ARMS.chains, observer.residual, 1.0)
    assert loads.normal_n + loads.shear_n == pytest.approx((40, 40, 10, 10), abs=1.5)
    assert loads.twist_nm == pytest.approx((0.5, 0.5), abs=0.15)


def test_the_load_on_the_palms_is_no_collision_but_would_read_as_one():
    assert afloat(3 * SQUEEZE)[2] is None
    assert afloat(3 * SQUEEZE, measured=0 * SQUEEZE)[2] is not None


def test_a_push_on_an_arm_is_one_even_under_load():
    assert afloat(SQUEEZE, [("left_forearm", (0, 70, 0))])[2].place == "left_shoulder_roll"


@pytest.mark.parametrize(
    ("push_n", "covered", "hit"), [(200, True, False), (200, False, True), (400, True, True)]
)
def test_a_hugged_load_covers_the_chest(push_n, covered, hit):
    pressed = np.array([[100.0, 0, 0, 0, 0, 0]] * 2)
    assert (afloat(pressed, [("pelvis", (-push_n, 0, 0))], chest_covered=covered)[2] is not None) == hit


def test_gaps_and_bad_samples_leave_the_residual_alone():
    body = Body(ROBOT, 9.81)
    observer, state = MomentumObserver(body, 20.0), (body.data.qpos.copy(), np.zeros(26))
    assert not observer.update(0, *state, np.zeros(20))
    assert not observer.update(10**9, *state, np.zeros(20))
    assert not observer.update(10**9 + 10**7, *state, np.full(20, math.nan))
    assert not observer.residual.any()
