"""Odometry as drivers send it. Each way must give the same velocity of the base, in a log and live."""

import math

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from bench import _recordings as made
from bench import _ros_messages as ros
from surefoot.core.errors import InputError
from surefoot.logs.checks.findings import Expected, Findings
from surefoot.logs.checks.physics import check_log
from surefoot.logs.mapping.frames import frames
from surefoot.logs.mapping.log import open_log
from tests.live.test_intake import bench, usual_messages  # noqa: F401

# ruff: noqa: F811

KIND = "nav_msgs/msg/Odometry"
VELOCITY = np.array([0.6, 0.1, 0.0])
TURNING = np.array([0.0, 0.0, 0.5])
LEVER = np.array([0.1, 0.0, 0.45])
MOUNT = Rotation.from_euler("xz", [180, 90], degrees=True)
SENSOR = f"sensor: {{position_m: {LEVER.tolist()}, quat: {MOUNT.as_quat(scalar_first=True).tolist()}}}"


def tracked(t_s, lever, mount):
    """Where a frame on the base is, as the base goes round a circle at `VELOCITY`."""
    base = Rotation.from_rotvec(TURNING * (t_s + 2.0))
    centre_to_base = base.apply(np.cross(VELOCITY, TURNING)) / TURNING[2] ** 2
    return centre_to_base + base.apply(lever), base * mount


def odometry(t_s, t_ns, mounted=False, world=False, twist=True, variance=0.0, child="base_link", lost=False):
    place = (LEVER, MOUNT) if mounted else (np.zeros(3), Rotation.identity())
    position, turn = tracked(t_s, *place)
    velocity = (tracked(t_s + 1e-6, *place)[0] - tracked(t_s - 1e-6, *place)[0]) / 2e-6
    linear, angular = (each if world else turn.inv().apply(each) for each in (velocity, TURNING))
    return {
        "header": {"stamp": t_ns, "frame_id": "odom"},
        "child_frame_id": child,
        "pose": {
            "pose": {"position": made.xyz(position), "orientation": made.xyz(turn.as_quat())},
            "covariance": 9999.0 * lost * np.eye(6).ravel(),
        },
        "twist": {
            "twist": {"linear": made.xyz(linear * twist), "angular": made.xyz(angular * twist)},
            "covariance": variance * np.eye(6).ravel(),
        },
    }


def opened(tmp_path, stream, **sent):
    rows = []
    for tick in range(6):
        t_ns = made.START_NS + tick * 10**8
        rows.append(("/odom", KIND, t_ns, odometry(tick / 10, t_ns, **sent)))
        joints = {"header": {"stamp": t_ns}, "name": ["knee"], "position": [0.1 * tick]}
        rows.append(("/joints", "sensor_msgs/msg/JointState", t_ns, joints))
    (tmp_path / "map.yaml").write_text(f"streams: [{{topic: /joints}}, {{topic: /odom, {stream}}}]")
    return open_log(made.write_mcap(tmp_path / "log.mcap", rows), tmp_path / "map.yaml")


@pytest.fixture(params=["log", "live"])
def read(request, tmp_path, bench):
    def from_log(stream, **sent):
        return [frame.odometry for frame in frames(opened(tmp_path, stream, **sent), ["knee"])][-1]

    def from_topic(stream, **sent):
        b = bench(f"streams: [{{topic: /odom, {stream}}}]")
        for tick in range(4):
            b.wait(100)
            b.send("/odom", made.message(ros.store(), KIND, **odometry(tick / 10, b.now, **sent)))
        return b.frame().odometry

    return from_log if request.param == "log" else from_topic


WORLD = "columns: {odometry_velocity: {from: twist.twist.linear, frame: world}}"
POSES = "columns: {odometry_position: pose.pose.position, odometry_quaternion: pose.pose.orientation}"


@pytest.mark.parametrize(
    ("stream", "sent"),
    [
        ("part: base", {}),
        (f"part: base, {SENSOR}", {"mounted": True, "child": "body"}),
        (WORLD, {"world": True}),
        ("part: base", {"world": True, "child": "odom"}),
        (f"{WORLD}, {SENSOR}", {"world": True, "mounted": True}),
        ("part: base", {"twist": False, "variance": -1.0}),
        (f"part: base, {SENSOR}", {"twist": False, "mounted": True, "child": "body"}),
        (POSES, {}),
    ],
)
def test_every_way_gives_the_velocity_of_the_base(read, stream, sent):
    sample = read(stream, **sent)
    assert sample.velocity_mps == pytest.approx(VELOCITY, abs=1e-3)
    assert 0.02 <= sample.sigma_mps < 0.1


@pytest.mark.parametrize(
    ("variance", "sigma"), [(0.0, 0.02), (1e-6, 0.02), (0.01, 0.1), (1e4, 100), (-1, math.nan)]
)
def test_a_covariance_can_only_widen_the_sigma(read, variance, sigma):
    assert read("part: base", variance=variance).sigma_mps == pytest.approx(sigma, nan_ok=True)


def test_poses_that_are_marked_as_lost_give_a_flagged_velocity(read):
    assert read("part: base", twist=False, lost=True).sigma_mps > 90


@pytest.mark.parametrize(
    ("sent", "kind", "words"),
    [
        ({"child": "body"}, "frame", "tracks the frame 'body'"),
        ({"twist": False}, "filler", "never fills its twist"),
        ({"variance": 9999.0}, "flagged", "covariance of 9999"),
    ],
)
def test_the_checks_say_how_it_was_read(tmp_path, sent, kind, words):
    log = opened(tmp_path, "part: base", **sent)
    check_log(log, Expected(made.GRAVITY), Findings(log.found))
    assert [each.kind for each in log.problems if words in each.message] == [kind]


@pytest.mark.parametrize(
    ("stream", "remedy"),
    [
        ("columns: {odometry_velocity: {from: [a, b, c], frame: world}}", "odometry_quaternion"),
        (f"columns: {{odometry_velocity: [a, b, c]}}, {SENSOR}", "odometry_gyro"),
    ],
)
def test_a_velocity_that_cannot_be_brought_to_the_base_is_refused(tmp_path, stream, remedy):
    (tmp_path / "map.yaml").write_text(f"streams: [{{{stream}}}]")
    table = made.write_table(tmp_path / "log.csv", dict.fromkeys("tabc", np.arange(9.0)))
    with pytest.raises(InputError, match=remedy):
        open_log(table, tmp_path / "map.yaml")
