import sqlite3
from pathlib import Path

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from bench import _recordings as made
from bench._log_fuzz import fuzz
from surefoot.core.errors import InputError
from surefoot.logs.mapping.frames import frames
from surefoot.logs.mapping.log import open_log

EXAMPLES = Path(__file__).parents[2] / "examples/maps"
TURN = Rotation.from_euler("xyz", (0.3, -0.5, 2.0))


def mapped(tmp_path, stream, **columns):
    made.write_table(tmp_path / "a.csv", {name: [value] * 2 for name, value in columns.items()})
    (tmp_path / "map.yaml").write_text(f"streams:\n  - {{{stream}}}\n")
    log = open_log(tmp_path / "a.csv", tmp_path / "map.yaml")
    return {name: values[0] for name, values in log.read(sorted(log.columns)).columns.items()}


def test_units_signs_and_offsets(tmp_path):
    stream = "part: right_foot, columns: {force: {from: [b, -a, c], unit: lbf}, "
    stream += "z: {from: a, unit: mm, scale: -2, offset: 1}}"
    expected = {"right_fx": 8.896443, "right_fy": -4.448222, "right_fz": 13.344665, "right_z": 0.998}
    assert mapped(tmp_path, stream, a=1, b=2, c=3) == pytest.approx(expected)


def test_native_columns_stay_unless_the_map_gives_them_another_meaning(tmp_path):
    assert mapped(tmp_path, "columns: {fz: -fz, left_fz: fx}", fx=1, fy=2, fz=3) == {
        "fy": 2,
        "fz": -3,
        "left_fz": 1,
    }


@pytest.mark.parametrize(
    ("options", "values"),
    [
        ("order: xyzw", TURN.as_quat()),
        ("order: wxyz, inverse: true", TURN.inv().as_quat(scalar_first=True)),
        ("order: rpy, unit: deg", TURN.as_euler("xyz", degrees=True)),
    ],
)
def test_orientations(tmp_path, options, values):
    got = mapped(
        tmp_path,
        f"columns: {{quaternion: {{from: o, {options}}}}}",
        **{f"o_{i}": v for i, v in enumerate(values)},
    )
    assert Rotation.from_quat([got[name] for name in made.QUATERNION], scalar_first=True).approx_equal(TURN)


def test_a_sensor_above_the_sole_and_turned_about_z(tmp_path):
    stream = "part: left_foot, sensor: {position_m: [0, 0, 0.1], quat: [0.7071068, 0, 0, 0.7071068]}"
    got = mapped(tmp_path, stream, fx=10, fy=0, fz=500, tx=0, ty=2, tz=0)
    # 10 N along the sole's y, 0.1 m up, is −1 N·m about x; the sensor's own 2 N·m about its y is −2 more.
    assert [got[f"left_{name}"] for name in made.WRENCH] == pytest.approx([0, 10, 500, -3, 0, 0], abs=1e-6)


def test_a_force_along_the_worlds_axes(tmp_path):
    turn = dict(zip(made.QUATERNION, TURN.as_quat(scalar_first=True), strict=True))
    got = mapped(tmp_path, "columns: {force: {from: f, frame: world}}", fx=0, fy=0, fz=-10, **turn)
    assert [got["fx"], got["fy"], got["fz"]] == pytest.approx(TURN.inv().apply([0, 0, -10]))


@pytest.mark.parametrize(
    ("stream", "words"),
    [
        ("colums: {}", "line 2.*unknown key 'colums'.*Did you mean 'columns'"),
        ("columns: {fz: forse}", r"streams\[0\].columns.fz.*no field 'forse'.*Did you mean 'force'"),
        ("columns: {left_fzz: a}", "not a native column. Did you mean 'left_fz'"),
        ("columns: {fz: {from: a, unit: mm}}", "'mm' is not a unit of force"),
        ("columns: {force: [a, a]}", "2 fields where 3"),
        ("columns: {quaternion: [a, a, a, a]}", "order is not declared"),
        ("columns: {fz: a, force: [a, a, a]}", "fz is given twice"),
        ("columns: {force: {from: [a, a, a], frame: world}}", "no orientation"),
        ("file: b.csv", "no file 'b.csv'"),
        ("topic: /ft", "no topic '/ft'"),
        ("time: {from: a, rate_hz: 5}", "one clock"),
    ],
)
def test_a_bad_map_is_refused_with_its_cause(tmp_path, stream, words):
    with pytest.raises(InputError, match=words):
        mapped(tmp_path, stream, a=1, force=2)


def test_two_wrenches_that_could_both_be_the_wrist_are_not_guessed_at(tmp_path):
    rows = [row for topic in ("/ft_raw", "/ft") for row in made.wrench_messages(made.wrist(1), topic)]
    bag = made.write_mcap(tmp_path / "a.mcap", rows)
    assert not open_log(bag).columns
    (tmp_path / "map.yaml").write_text("streams: [{topic: /ft, part: left_wrist}]")
    assert open_log(bag, tmp_path / "map.yaml").has("left_wrist_fx", "left_wrist_tz")


@pytest.mark.parametrize(
    ("time", "stem", "dot", "ticks"),
    [("__time", "/ft/wrench/", "/", 1), ("%time", "field.wrench.", ".", 10**9)],
)
def test_exports_of_standard_messages_need_no_map(tmp_path, time, stem, dot, ticks):
    names = [f"{stem}{part}{dot}{axis}" for part in ("force", "torque") for axis in "xyz"]
    made.write_table(
        tmp_path / "a.csv", {time: [ticks, 2 * ticks], **{n: [i, i] for i, n in enumerate(names)}}
    )
    rows = open_log(tmp_path / "a.csv").read(made.WRENCH)
    assert (rows.t_ns.tolist(), rows.stack(made.WRENCH)[0].tolist()) == (
        [10**9, 2 * 10**9],
        [0, 1, 2, 3, 4, 5],
    )


def test_low_state_needs_neither_a_map_nor_its_definition(tmp_path):
    t_ns, q = np.arange(100) * 2_000_000, np.tile(np.arange(29.0), (100, 1))
    rows = made.low_state_messages(t_ns, q, 2 * q, 3 * q, q[:, 1:4], q[:, 4:7], q[:, :4])
    bag = made.write_bag(tmp_path / "g1", rows, storage="sqlite3")
    database = sqlite3.connect(bag / "g1.db3")
    database.execute("DROP TABLE message_definitions")
    database.close()
    joints = ("right_knee_joint", "waist_yaw_joint", "right_wrist_yaw_joint", "neck")
    for map_name in (None, "unitree-g1"):
        got = list(frames(open_log(bag, map_name), joints))
        # The tick is steady, though the messages arrived unevenly.
        assert np.diff([frame.t_ns for frame in got]).tolist() == [2_000_000] * 99
        assert got[0].t_ns == pytest.approx(made.START_NS, abs=1000)
        assert (got[5].joints.q.tolist(), got[5].joints.tau[:3].tolist()) == ([9, 12, 28, 0], [27, 36, 84])
        assert (got[5].imu.accel_mps2.tolist(), got[5].imu.gyro_radps.tolist()) == ([1, 2, 3], [4, 5, 6])


def test_frames_difference_the_joint_speeds_that_a_table_lacks(tmp_path):
    t = np.arange(50) / 100
    log = open_log(made.write_table(tmp_path / "a.csv", {"t": t, "Q_Knee": 3 * t}))
    assert [frame.joints.dq[0] for frame in frames(log, ["knee"])] == pytest.approx([3] * 50)
    with pytest.raises(InputError, match="q_elbow"):
        next(frames(log, ["elbow"]))


RECORDINGS = [
    ("wrist-kuka", "wrist-kuka/1-baseline_wrench.csv", [4376, 627]),
    ("wrist-kuka", "wrist-kuka/2-vibrations_wrench.csv", [4377, 627]),
    ("wrist-kuka", "wrist-kuka/3-vibrations-contact_orientations.csv", [4373, 626]),
    ("wrist-kuka-accelerometer", "wrist-kuka/1-baseline_accel.csv", [1593]),
    ("sand-plate", "sand-plate/trial1_plate60mm.csv", [3004]),
    ("sand-plate-bag", "sand-plate/force-displacement_4.bag", [3108, 1573]),
    ("foot-talos", "foot-talos", [3187] * 12),
    ("foot-atlas", "foot-atlas-go1/ATLAS_01ground_003slip.csv", [22466]),
    ("foot-go1", "foot-atlas-go1/GO1_normal_surface.csv", [4999, 2499]),
    ("foot-icub", "foot-icub/walking.mat", [1188]),
    ("slosh", "slosh/y_noRot.bag", [6794]),
    ("ur-rtde", "formats/ur-rtde/robot_data.csv", [256]),
    ("rostopic-joints", "formats/plotjuggler/fake_joints.csv", [2725]),
    ("plotjuggler-turtle", "formats/plotjuggler/turtle.csv", [207]),
]


@pytest.mark.parametrize(("example", "recording", "rows"), RECORDINGS)
def test_each_example_reads_its_recording_whole(data, example, recording, rows):
    log = open_log(data / recording, EXAMPLES / f"{example}.yaml")
    assert [sum(map(len, stream.chunks())) for stream in log.streams] == rows
    assert not log.problems


def test_every_example_is_tested():
    assert {path.stem for path in EXAMPLES.glob("*.yaml")} == {example for example, _, _ in RECORDINGS}


def test_the_raw_sand_files_give_the_curve_of_the_merged_one(data):
    def force_at_depths(recording, example):
        rows = open_log(data / "sand-plate" / recording, EXAMPLES / example).read(["left_fz", "left_z"])
        pressing = rows.rows(slice(rows["left_fz"].argmax()))
        depth = np.nanmin(pressing["left_z"]) - pressing["left_z"]
        return [pressing["left_fz"][np.nanargmin(np.abs(depth + above))] for above in (0.003, 0.008, 0.013)]

    merged = force_at_depths("trial4_plate100mm.csv", "sand-plate.yaml")
    assert force_at_depths("force-displacement_4.bag", "sand-plate-bag.yaml") == pytest.approx(
        merged, rel=0.05
    )


def test_damaged_files_are_read_or_refused(tmp_path):
    refused, faults, _ = fuzz(tmp_path, range(90))
    assert not faults
    assert 10 < refused < 80


def test_odometry_that_a_table_repeats_reaches_the_filter_once(tmp_path):
    rows = np.arange(50)
    held = dict.fromkeys(("odometry_vx", "odometry_vy", "odometry_vz"), rows // 10)
    log = open_log(made.write_table(tmp_path / "a.csv", {"t": rows / 100, "q_knee": rows, **held}))
    assert [frame.odometry.velocity_mps[0] for frame in frames(log, ["knee"]) if frame.odometry] == [
        0,
        1,
        2,
        3,
        4,
    ]


def test_time_that_cannot_be_in_seconds_is_pointed_out(tmp_path):
    log = open_log(made.write_table(tmp_path / "a.csv", {"t": [0, 2, 4], "left_fz": [1, 2, 3]}))
    log.read(["left_fz"])
    assert [problem.kind for problem in log.problems] == ["time_unit"]


def test_the_map_in_the_manual(tmp_path):
    page = (EXAMPLES.parents[1] / "docs/logs.md").read_text(encoding="utf-8")
    (tmp_path / "map.yaml").write_text(page.split("```yaml")[1].split("```")[0])
    store = made.types(**{"lab/msg/Six": "geometry_msgs/Vector3 force;float32 m1;float32 m2;float32 m3"})
    store.register(made.get_types_from_msg("std_msgs/Header header\nSix data", "lab/msg/Ankle"))
    fields = {"header": {"stamp": 10**9}, "data": {"force": {"z": 100.0}, "m1": 1, "m2": 2, "m3": 3}}
    bag = made.write_mcap(tmp_path / "a.mcap", [("/left/ankle_ft", "lab/msg/Ankle", 0, fields)], store)
    names = [f"left_{name}" for name in made.WRENCH]
    rows = open_log(bag, tmp_path / "map.yaml").read(names)
    assert rows.t_ns.tolist() == [988_000_000]
    assert rows.stack(names)[0] == pytest.approx([0, 0, 444.822, 1, 3, -2], abs=1e-3)
