import math

import pytest

from surefoot.analysis.robot_draft.guess import resolve_robot
from surefoot.core.robot import load_robot
from surefoot.guard.physics.model.arms import ArmGeometry
from surefoot.guard.physics.model.body import Body


@pytest.fixture(params=["porter", "g1"])
def robot(request):
    if request.param == "porter":
        return load_robot("porter")
    return resolve_robot(str(request.getfixturevalue("data") / "robots/g1/g1.xml"), lambda _: None)


@pytest.mark.parametrize("pitch_deg", [-20.0, 0.0, 20.0])
def test_the_palms_reach_each_weighing_pose(robot, pitch_deg):
    arms, body = ArmGeometry(robot, 9.81), Body(robot, 9.81)
    half_width = 0.8 * arms.open_half_width_m
    body.data.qpos[:7] = (0, 0, 0, 1, 0, 0, 0)
    body.data.qpos[7 + arms.joints] = arms.solve(
        arms.open_q, arms.pick_m, half_width, math.radians(pitch_deg)
    )
    body.place()
    for palm, sign in (("left_palm", 1), ("right_palm", -1)):
        assert body.position(palm) == pytest.approx(
            [arms.pick_m[0], sign * half_width, arms.pick_m[1]], abs=0.002
        )
        assert -math.degrees(math.asin(body.rotation(palm)[2, 0])) == pytest.approx(pitch_deg, abs=1.0)


def test_weak_drives_lower_the_grip_limit():
    porter = load_robot("porter")
    weak = tuple(drive.model_copy(update={"torque_limit_nm": 20.0}) for drive in porter.actuators)
    assert ArmGeometry(porter, 9.81).grip_limit_n == 250.0
    assert ArmGeometry(porter.model_copy(update={"actuators": weak}), 9.81).grip_limit_n < 20.0 / 0.3
