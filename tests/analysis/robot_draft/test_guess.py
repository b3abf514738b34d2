import pytest

from surefoot.analysis.robot_draft.guess import guess_robot, resolve_robot
from surefoot.core.errors import InputError
from surefoot.core.robot import load_robot
from surefoot.guard.physics.model.body import Body
from surefoot.guard.physics.model.files import load_spec

INERTIA = '<inertia ixx="0.1" iyy="0.1" izz="0.1" ixy="0" ixz="0" iyz="0"/>'
MESH = '<visual><geometry><mesh filename="package://lab/gone.dae"/></geometry></visual>'
SOLE = '<collision><origin xyz="0.03 0 -0.04"/><geometry><box size="0.2 0.1 0.02"/></geometry></collision>'


def link(name, parent, xyz, extra="", kind="revolute"):
    return (
        f'<link name="{name}"><inertial><mass value="2"/>{INERTIA}</inertial>{MESH}{extra}</link>'
        f'<joint name="{name}_j" type="{kind}"><parent link="{parent}"/><child link="{name}"/>'
        f'<origin xyz="{xyz}"/><axis xyz="0 1 0"/>'
        '<limit lower="-1" upper="1" effort="80" velocity="5"/></joint>'
    )


def biped(path, left="l_", right="r_", mount="fixed"):
    parts = ['<link name="world"/>', link("trunk", "world", "0 0 1", kind=mount)]
    parts.append(link("imu_link", "trunk", "0.1 0 0", kind="fixed"))
    for side, y in ((left, 0.1), (right, -0.1)):
        parts += [link(f"{side}1", "trunk", f"0 {y} -0.1"), link(f"{side}2", f"{side}1", "0 0 -0.4")]
        parts.append(link(f"{side}3", f"{side}2", "0 0 -0.4", SOLE))
    path.write_text(f'<robot name="x">{"".join(parts)}</robot>')
    return path


@pytest.mark.parametrize(("left", "right", "mount"), [("l_", "r_", "fixed"), ("a", "b", "floating")])
def test_feet_are_found_by_name_or_by_shape(tmp_path, left, right, mount):
    robot = guess_robot(biped(tmp_path / "x.urdf", left, right, mount)).robot
    soles = robot.soles
    assert (soles.left.body, soles.right.body, soles.length_m, soles.width_m) == (
        f"{left}3",
        f"{right}3",
        0.2,
        0.1,
    )
    assert soles.left.position_m == (0.03, 0, -0.05)
    assert (robot.sensors.imu.mount.position_m, robot.hands) == ((0.1, 0, 0), None)
    body = Body(robot, 9.81)
    assert (body.mass_kg, body.torque_limits_nm.tolist()) == (pytest.approx(16), [80] * 6)


def test_a_bare_model_is_taken_with_a_warning(tmp_path):
    warnings = []
    assert resolve_robot(biped(tmp_path / "x.urdf"), warnings.append).base == "trunk"
    assert resolve_robot("porter", warnings.append).name == "porter"
    assert len(warnings) == 1


def test_robot_init_writes_what_it_guessed_and_keeps_edits(surefoot, tmp_path):
    model = biped(tmp_path / "x.urdf")
    written = tmp_path / surefoot("robot", "init", model, "--json").json["description"]
    assert load_robot(written) == guess_robot(model).robot
    edited = written.read_text().replace("REVIEW", "checked")
    written.write_text(edited)
    assert (surefoot("robot", "init", model).code, written.read_text()) == (2, edited)
    assert surefoot("robot", "init", model, "--force").code == 0
    assert "REVIEW" in written.read_text()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not valid XML"),
        ("<sdf/>", "not <robot> or <mujoco>"),
        ('<robot xmlns:xacro="http://ros.org/wiki/xacro"><xacro:leg/></robot>', "xacro"),
        ('<!DOCTYPE a [<!ENTITY b "c">]><robot/>', "entities"),
        ("<mujoco>" + "<body>" * 300 + "</body>" * 300 + "</mujoco>", "nests over"),
        ('<mujoco><worldbody><body><geom size="x"/></body></worldbody></mujoco>', "cannot be loaded"),
        ('<mujoco><worldbody><body name="a"><geom size="1"/></body></worldbody></mujoco>', "no pair of legs"),
        (
            '<mujoco><asset><mesh name="m" file="m.stl"/></asset><worldbody><body name="a">'
            '<geom type="mesh" mesh="m"/></body></worldbody></mujoco>',
            "takes its mass from m.stl",
        ),
    ],
    ids=lambda value: value[:16],
)
def test_a_bad_model_is_refused(tmp_path, text, cause):
    (tmp_path / "x.xml").write_text(text)
    with pytest.raises(InputError, match=cause):
        guess_robot(tmp_path / "x.xml")


@pytest.mark.parametrize(
    ("model", "mass_kg", "foot", "hand"),
    [
        ("robots/g1/g1.xml", 33.3, "left_ankle_roll_link", "left_wrist_yaw_link"),
        ("robots/g1-policy/g1_12dof.xml", 32.1, "left_ankle_roll_link", None),
        ("foot-icub/model.urdf", 33.1, "l_ankle_2", "l_hand"),
    ],
)
def test_real_models_without_their_meshes(data, model, mass_kg, foot, hand):
    robot = guess_robot(data / model).robot
    assert (robot.soles.left.body, robot.hands and robot.hands.left.body) == (foot, hand)
    assert load_spec(data / model).compile().body_mass.sum() == pytest.approx(mass_kg, abs=0.05)
