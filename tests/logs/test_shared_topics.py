"""Several publishers on one topic, and stamps that are not one clean column."""

import numpy as np
import pytest

from bench import _recordings as made
from surefoot.commands import check, survey, weigh
from surefoot.core.errors import InputError
from surefoot.logs.mapping.frames import frames
from surefoot.logs.mapping.log import open_log

JOINT_STATE = "sensor_msgs/msg/JointState"
KNEES = ["left_knee", "right_knee"]


def joint_states(
    names, period_ms, start_ms=0.0, clock_ns=0, arrays=("position", "velocity", "effort"), size=0.3
):
    """Two seconds of a sine. `clock_ns` is added to the stamps; None makes them zero."""
    random = np.random.default_rng(len(names))
    for t_ms in np.arange(start_ms, 2000, period_ms):
        t_ns = made.START_NS + round(t_ms * 1e6)
        wave = {"position": np.sin(t_ms / 300), "velocity": np.cos(t_ms / 300) / 0.3, "effort": 1.0}
        values = {name: size * (wave[name] + random.normal(0, 1e-3, len(names))) for name in arrays}
        header = {"stamp": 0 if clock_ns is None else t_ns + clock_ns}
        yield "/joint_states", JOINT_STATE, t_ns, {"header": header, "name": names, **values}


def bag_of(tmp_path, *publishers):
    rows = sorted((row for each in publishers for row in each), key=lambda row: row[2])
    return made.write_mcap(tmp_path / "a.mcap", rows)


def troubles(result):
    return {problem.kind for problem in result.problems if problem.severity != "NOTE"} - {"unsupported"}


@pytest.mark.parametrize(
    ("knees_from_ms", "other"),
    [
        (0, {"names": ["finger"], "period_ms": 100, "start_ms": 0.7}),
        (0, {"names": ["finger"], "period_ms": 100, "clock_ns": None}),
        (0, {"names": ["finger"], "period_ms": 100, "clock_ns": -200_000_000}),
        (0, {"names": ["finger"], "period_ms": 100, "clock_ns": -(10**18), "arrays": ["position"]}),
        (0, {"names": ["left_neck", "right_neck"], "period_ms": 4, "start_ms": 1}),
        (
            0,
            {"names": [*KNEES, "finger"], "period_ms": 100, "start_ms": 1, "arrays": ["position"], "size": 0},
        ),
        (400, {"names": ["finger"], "period_ms": 5, "start_ms": 1}),
    ],
    ids=["gripper", "unstamped", "late", "own clock", "as fast", "zeros for every joint", "first"],
)
def test_another_publisher_of_joints_takes_nothing_from_the_legs(tmp_path, knees_from_ms, other):
    path = bag_of(tmp_path, joint_states(KNEES, 4, knees_from_ms), joint_states(**other))
    assert troubles(check(path, out=tmp_path)) == set()
    log = open_log(path)
    rows = log.read(["q_left_knee"])
    t_ms = np.arange(knees_from_ms, 2000, 4)
    assert (rows.t_ns - made.START_NS).tolist() == (t_ms * 10**6).tolist() and log.has(
        f"q_{other['names'][-1]}"
    )
    assert rows["q_left_knee"] == pytest.approx(0.3 * np.sin(t_ms / 300), abs=2e-3)


def test_the_rows_of_a_gripper_in_an_export_are_no_holes_in_the_legs(tmp_path):
    t = np.sort(np.r_[np.arange(1000) / 500, np.arange(20) / 10 + 0.0007])
    is_gripper = np.isclose(t % 0.1, 0.0007)
    columns = {
        "t": t,
        "q_knee": np.where(is_gripper, np.nan, np.sin(t)),
        "q_hip": np.where(is_gripper, np.nan, np.cos(t)),
        "q_finger": np.where(is_gripper, t, np.nan),
    }
    assert troubles(check(made.write_table(tmp_path / "a.csv", columns), out=tmp_path)) == set()
    columns["q_knee"][500] = np.nan
    assert troubles(check(made.write_table(tmp_path / "a.csv", columns), out=tmp_path)) == {"empty_cells"}


def wrenches(columns, prefix, frame):
    for topic, kind, t_ns, fields in made.wrench_messages(columns, "/ft", prefix):
        yield topic, kind, t_ns, fields | {"header": fields["header"] | {"frame_id": frame}}


def test_two_feet_on_one_topic_are_told_apart_by_their_frames(tmp_path):
    walk = made.walk(4)
    log = open_log(bag_of(tmp_path, wrenches(walk, "left_", "l_sole"), wrenches(walk, "right_", "r_sole")))
    rows = log.read(["left_fz", "right_fz"])
    assert np.array_equal(rows["left_fz"], walk["left_fz"]) and np.array_equal(
        rows["right_fz"], walk["right_fz"]
    )


def test_a_map_must_say_which_of_two_sensors_on_a_topic_it_means(tmp_path):
    walk = made.walk(4)
    path = bag_of(tmp_path, wrenches(walk, "left_", "a"), wrenches(walk, "right_", "b"))
    assert not open_log(path).columns
    (tmp_path / "map.yaml").write_text("streams: [{topic: /ft, part: right_foot}]")
    with pytest.raises(InputError, match=r"/ft \[a\], /ft \[b\]"):
        open_log(path, tmp_path / "map.yaml")
    (tmp_path / "map.yaml").write_text("streams: [{topic: '/ft [b]', part: right_foot}]")
    assert np.array_equal(
        open_log(path, tmp_path / "map.yaml").read(["right_fz"])["right_fz"], walk["right_fz"]
    )


def split_stamp(columns, names, per_second=1e9):
    seconds, fraction = np.divmod(np.rint(columns["t"] * per_second), per_second)
    return {names[0]: seconds + 1.7e9, names[1]: fraction} | {k: v for k, v in columns.items() if k != "t"}


@pytest.mark.parametrize(
    ("names", "per_second", "time"),
    [
        (("sec", "nanosec"), 1e9, None),
        (("header.stamp.secs", "header.stamp.nsecs"), 1e9, None),
        (("tv_sec", "tv_usec"), 1e6, None),
        (("a", "b"), 1e9, "{from: [a, b]}"),
        (("a", "b"), 1e3, "{from: [a, b], unit: ms}"),
    ],
)
def test_a_stamp_in_two_columns_is_exact(tmp_path, names, per_second, time):
    path = made.write_table(tmp_path / "a.csv", split_stamp(made.walk(3), names, per_second))
    (tmp_path / "map.yaml").write_text(f"time: {time}")
    rows = open_log(path, time and tmp_path / "map.yaml").read(["left_fz"])
    assert rows.t_ns.tolist() == [1_700_000_000 * 10**9 + row * 5_000_000 for row in range(600)]


def test_the_first_map_of_an_echo_without_a_header_has_its_stamp(tmp_path):
    path = made.write_table(tmp_path / "a.csv", split_stamp(made.walk(3), "ab"))
    path.write_text(path.read_text().partition("\n")[2])
    assert 'time: {from: ["1", "2"]}' in check(path, out=tmp_path).map.read_text()


def stamped(t, rows, value):
    t = t + 1.7e9
    t[rows] = value
    return t


@pytest.mark.parametrize(
    ("damage", "kinds"),
    [
        (lambda t: stamped(t, 0, 0), set()),
        (lambda t: stamped(t, slice(30), 0), set()),
        (lambda t: stamped(t, [700, 1103, -1], 0), set()),
        (lambda t: stamped(t, 700, 2.1e9), set()),
        (lambda t: np.where(np.arange(len(t)) == 700, 0, t), set()),
        (lambda t: t + 60 * (t > 4), {"gap"}),
        (lambda t: t - 0.04 * (t > 4), set()),
        (lambda t: t - 0.5 * (t > 4), {"time_jump"}),
        (lambda t: np.where(t < 4, t + 1.7e9, t - 4), {"time_jump"}),
    ],
)
def test_a_fault_of_the_clock_is_blamed_on_no_sensor_and_no_ground(tmp_path, damage, kinds):
    columns = made.walk(8)
    path = made.write_table(tmp_path / "a.csv", columns | {"t": damage(columns["t"])})
    assert troubles(check(path, mass=60, out=tmp_path)) == kinds
    steps = survey(path, out=None).steps
    stiffness = [step.patch.k_n_per_m for step in steps if step.patch.class_ != "UNKNOWN"]
    assert len(stiffness) >= 13 and stiffness == pytest.approx([30e3] * len(stiffness), rel=0.15)
    poses = made.wrist()
    wrist = made.write_table(tmp_path / "b.csv", poses | {"t": damage(poses["t"])})
    assert weigh(wrist, out=None).mass_kg == pytest.approx(2.0, abs=0.03)


def test_the_survey_of_a_log_with_a_gap_does_not_read_as_good(surefoot, tmp_path):
    columns = made.walk(4)
    call = surefoot(
        "survey", made.write_table(tmp_path / "a.csv", columns | {"t": columns["t"] + (columns["t"] > 2)})
    )
    assert "in an INCOMPLETE log" in call.out.splitlines()[0]


@pytest.mark.parametrize("wraps", [False, True])
def test_a_joint_that_turns_without_end_is_not_in_degrees(tmp_path, wraps):
    t = np.arange(2000) / 200
    angle = (6 * t + np.pi) % (2 * np.pi) - np.pi if wraps else 6 * t
    columns = {"t": t, "q_lidar": angle, "q_knee": np.sin(2 * t)}
    path = made.write_table(
        tmp_path / "a.csv", columns | {"dq_lidar": 6 + 0 * t, "dq_knee": 2 * np.cos(2 * t)}
    )
    assert {problem.kind for problem in check(path, out=tmp_path).problems} == {"unsupported"}
    log = open_log(made.write_table(tmp_path / "b.csv", columns))
    assert [frame.joints.dq[0] for frame in frames(log, ["lidar", "knee"])] == pytest.approx([6] * len(t))


def test_the_windings_of_a_low_state_are_read_and_a_hot_one_is_named(tmp_path):
    t_ns = np.arange(200) * 2_000_000
    joints, vectors = np.zeros((200, 35)), np.tile((0.0, 0.0, 9.81), (200, 1))
    rows = list(made.low_state_messages(t_ns, joints, joints, joints, vectors, vectors, np.eye(4)[[0] * 200]))
    for *_, fields in rows:
        for index, motor in enumerate(fields["motor_state"]):
            motor["temperature"] = [35, 130 if index == 4 else 40]
    path = made.write_mcap(tmp_path / "a.mcap", rows)
    (hot,) = (problem for problem in check(path, out=tmp_path).problems if problem.kind == "hot")
    assert "left_ankle_pitch_joint: reaches 130 °C" in hot.message
    read = [frame.windings for frame in frames(open_log(path), ["left_knee_joint", "left_ankle_pitch_joint"])]
    assert [each.temperature_c.tolist() for each in read if each] == [[40, 130]] * 4
