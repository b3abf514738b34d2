import struct

import pytest

from surefoot.analysis.robot_draft.guess import guess_robot, resolve_robot
from surefoot.core.errors import InputError
from surefoot.core.robot import load_robot
from surefoot.guard.people.topple import Topple
from surefoot.guard.physics.model.body import Body
from surefoot.guard.physics.model.files import load_spec
from surefoot.guard.physics.model.stance import standing_pose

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
        ("<mujoco>" + "<body>" * 300 + "</body>" * 300 + "</mujoco>", "links deep"),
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


LEG = (
    ("hip_yaw", "0 0 1"),
    ("hip_roll", "1 0 0"),
    ("hip_pitch", "0 1 0"),
    ("knee", "0 1 0"),
    ("ankle", "0 1 0"),
)


def tall(path, torso=""):
    """Built as an H1 is: five joints to a leg, hips at 0.85 m, shoulders at 1.45 m, and its IMU on the torso."""
    parts = [
        f'<link name="pelvis"><inertial><origin xyz="0 0.02 0"/><mass value="9"/>{INERTIA}</inertial></link>'
    ]
    parts.append(link("torso", "pelvis", "0 0 0", torso).replace(MESH, ""))
    parts.append(link("imu_link", "torso", '0 0 0.3" rpy="3.14159265 0 0', kind="fixed").replace(MESH, ""))
    parts.append(link("camera_imu", "pelvis", "0.1 0 0", kind="fixed").replace(MESH, ""))
    for side, y in (("left", 0.1), ("right", -0.1)):
        parts.append(link(f"{side}_shoulder", "torso", f"0 {2 * y} 0.45").replace(MESH, ""))
        parent = "pelvis"
        for (name, axis), xyz in zip(
            LEG, (f"0 {y} -0.15", "0 0 0", "0 0 0", "0 0 -0.4", "0 0 -0.4"), strict=True
        ):
            part = link(f"{side}_{name}", parent, xyz, SOLE * (name == "ankle")).replace(MESH, "")
            parts.append(part.replace('"0 1 0"', f'"{axis}"').replace('"-1" upper="1"', '"-2" upper="2"'))
            parent = f"{side}_{name}"
    path.write_text(f'<robot name="x">{"".join(parts)}</robot>')
    return path


SHELL = '<visual><geometry><mesh filename="package://h/meshes/torso.STL" scale=".001 .001 .001"/></geometry></visual>'


def test_the_height_is_that_of_the_meshes_and_sets_the_topple_reach(tmp_path):
    corners = [(0, 0, 800), (100, 0, 0), (-50, 90, 0), (-50, -90, 0)]
    faces = [[corners[at] for at in face] for face in ((0, 1, 2), (0, 2, 3), (0, 3, 1), (1, 3, 2))]
    solid = b"".join(struct.pack("<12fH", 0, 0, 0, *sum(face, ()), 0) for face in faces)
    for folder in ("meshes", "urdf"):
        (tmp_path / folder).mkdir()
    (tmp_path / "meshes/torso.STL").write_bytes(bytes(80) + struct.pack("<I", 4) + solid)
    guess = guess_robot(tall(tmp_path / "urdf/x.urdf", SHELL))
    assert guess.height_is_known and 1.80 <= guess.robot.height_m <= 1.85
    assert Topple.of(Body(guess.robot, 9.81)).reach_m == guess.robot.height_m


def test_without_its_meshes_the_height_is_an_upper_bound_and_is_asked_for(surefoot, tmp_path):
    call = surefoot("robot", "init", tall(tmp_path / "x.urdf", SHELL), "--json")
    assert "How tall" in call.err and not call.json["height_is_known"] and 1.80 <= call.json["height_m"] < 2.1
    robot = load_robot(tmp_path / call.json["description"])
    for stated_m, least_m in ((None, 1.80), (0.5, 1.45)):
        assert (
            Topple.of(Body(robot.model_copy(update={"height_m": stated_m}), 9.81)).reach_m >= least_m - 1e-9
        )
    told = surefoot("robot", "init", "x.urdf", "--force", "--height", "1.8", "--json")
    assert (told.json["height_m"], told.err) == (1.8, "")
    assert surefoot("robot", "init", "x.urdf", "--force", "--height", "180").code == 2


def test_an_imu_on_the_torso_is_found_with_its_turn_and_legs_of_five_joints_stand(tmp_path):
    robot = guess_robot(tall(tmp_path / "x.urdf")).robot
    mount = robot.sensors.imu.mount
    assert (mount.body, mount.position_m, abs(mount.quat[1])) == ("torso", (0, 0, 0.3), 1)
    body = Body(robot, 9.81)
    body.data.qpos[:] = standing_pose(robot, 9.81)
    body.place()
    assert body.data.subtree_com[body.base, 2] == pytest.approx(robot.controller.com_height_m, abs=0.002)
    assert body.rotation("left_sole")[2, 2] > 0.9999 and abs(body.position("left_sole")[2]) < 0.002
    assert body.data.joint("left_knee_j").qpos[0] > 0.2, "a knee bends backward"


EMPTY_LINK = (
    '<link name="e">{}</link><joint name="ej" type="{}"><parent link="torso"/><child link="e"/>{}</joint>'
)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *(('effort="80"', f'effort="{value}"') for value in ("-1", "0", "1", "1e9", "inf")),
        *(('lower="-2" upper="2"', new) for new in ('lower="0" upper="0"', 'lower="-1" upper="-1"', "")),
        ('lower="-2" upper="2"', 'lower="1" upper="-1"'),
        ('lower="-2" upper="2"', 'lower="-1e16" upper="1e16"'),
        ('velocity="5"/>', 'velocity="-1"/><dynamics damping="-1" friction="-1"/>'),
        ('type="revolute"', 'type="continuous"'),
        (INERTIA, ""),
        ('ixx="0.1"', 'ixx="-1"'),
        *(
            ("</robot>", EMPTY_LINK.format(inside, kind, axis) + "</robot>")
            for inside, kind, axis in (
                ("<inertial/><visual/><collision><geometry/></collision>", "fixed", '<axis xyz="0 0 0"/>'),
                ('<collision><geometry><box size="0 0 0"/></geometry></collision>', "fixed", ""),
                ('<collision><geometry><sphere radius="0"/></geometry></collision>', "fixed", ""),
                (
                    '<collision><geometry><cylinder radius="1" length="0"/></geometry></collision>',
                    "fixed",
                    "",
                ),
                ('<visual><geometry><mesh filename=""/></geometry></visual>', "fixed", ""),
                (f'<inertial><mass value="-1"/>{INERTIA}</inertial>', "fixed", ""),
                ("", "continuous", '<axis xyz="0 0 1"/>'),
            )
        ),
    ],
)
def test_a_placeholder_counts_as_not_stated(tmp_path, old, new):
    model = tall(tmp_path / "x.urdf")
    model.write_text(model.read_text().replace(old, new))
    robot = guess_robot(model).robot
    body = Body(robot, 9.81)
    knee = body.joint_names.index("left_knee_j")
    assert body.mass_kg == pytest.approx(39) and 50 < body.torque_limits_nm[knee] < 300
    low, high = body.model.jnt_range[knee + 1]
    assert not body.model.jnt_limited[knee + 1] or (low, high) == (-2, 2)
    assert body.model.dof_frictionloss.min() >= 0 and standing_pose(robot, 9.81)[7 + knee] > 0.2
