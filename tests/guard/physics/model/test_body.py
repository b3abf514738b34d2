import numpy as np
import pytest

from surefoot import InputError
from surefoot.core.records.payload import BodyShare
from surefoot.core.robot import load_robot
from surefoot.guard.physics.model.body import Body
from surefoot.guard.physics.model.files import load_spec
from surefoot.guard.physics.model.stance import standing_pose

PORTER = load_robot("porter")


def standing():
    body = Body(PORTER, 9.81)
    body.data.qpos[:] = standing_pose(PORTER, 9.81)
    body.place()
    return body


def test_porter_is_as_described():
    body = standing()
    assert body.mass_kg == pytest.approx(62.0)
    assert body.data.subtree_com[body.base] == pytest.approx((0.0, 0.0, 0.92), abs=1e-6)
    assert body.position("left_sole") == pytest.approx((0.0, 0.085, 0.0), abs=1e-6)
    assert 2 * body.model.geom("left_foot").size[:2] == pytest.approx((0.22, 0.095))
    assert body.model.joint("left_knee").range[1] == pytest.approx(2.6), "ranges are in radians"


def test_a_payload_moves_the_centre_of_mass_by_the_lever_rule_and_comes_off_again():
    body = standing()
    empty = body.data.subtree_com[body.base].copy()
    hand = body.data.body("left_hand")
    at = hand.xpos + hand.xmat.reshape(3, 3) @ (0.1, -0.2, 0.0)
    body.carry((BodyShare("left_hand", 10.0, (0.1, -0.2, 0.0), (0.1, 0.2, 0.2)),))
    body.place()
    assert body.mass_kg == pytest.approx(72.0)
    assert body.data.subtree_com[body.base] == pytest.approx((62 * empty + 10 * at) / 72)
    body.carry(())
    body.place()
    assert body.data.subtree_com[body.base] == pytest.approx(empty)


def test_the_jacobian_matches_finite_differences():
    body = standing()
    jacobian, before = body.jacobian("right_sole"), body.position("right_sole")
    nudge = 1e-6 * np.random.default_rng(0).standard_normal(len(body.joint_names))
    body.data.qpos[7:] += nudge
    body.place()
    assert body.position("right_sole") - before == pytest.approx(jacobian[:3, 6:] @ nudge, abs=1e-10)


def test_an_unknown_link_lists_the_links():
    with pytest.raises(InputError, match="Did you mean 'pelvis'"):
        Body(PORTER.model_copy(update={"base": "pelvys"}), 9.81)


def test_a_stance_out_of_reach_is_refused():
    tall = PORTER.model_copy(
        update={"controller": PORTER.controller.model_copy(update={"com_height_m": 1.5})}
    )
    with pytest.raises(InputError, match="com_height_m"):
        standing_pose(tall, 9.81)


def test_a_chain_of_links_that_would_hang_the_compiler_is_refused(tmp_path):
    joint = '<link name="{1}"/><joint name="{0}" type="fixed"><parent link="{0}"/><child link="{1}"/></joint>'
    joints = "".join(joint.format(at, at + 1) for at in range(201))
    (tmp_path / "chain.urdf").write_text(f'<robot name="chain"><link name="0"/>{joints}</robot>')
    with pytest.raises(InputError, match="200 links deep"):
        load_spec(tmp_path / "chain.urdf")
