"""The position fix in a log. SciPy composes the expected poses."""

import numpy as np
import pytest
from rosbags.rosbag2 import Writer

from bench import _ros_messages as ros
from surefoot.core.errors import InputError
from surefoot.logs.mapping.columns import BASE_POSE
from surefoot.logs.mapping.frames import frames
from surefoot.logs.mapping.log import open_log
from tests import poses

START_NS = 1_700_000_000 * 10**9
MS = 10**6


def opened(folder, stream, messages):
    with Writer(folder / "bag", version=9) as bag:
        topics = {}
        for topic, t_ns, message in messages:
            kind, data = ros.wire(message)
            if topic not in topics:
                topics[topic] = bag.add_connection(topic, kind, typestore=ros.store())
            bag.write(topics[topic], t_ns, data)
    (folder / "map.yaml").write_text(f"streams: [{stream}]")
    return open_log(folder / "bag", folder / "map.yaml")


def matrices_of(log):
    rows = log.read(BASE_POSE)
    values = rows.stack(BASE_POSE)
    return rows.t_ns, poses.as_rigid(values[:, :3], values[:, 3:]).as_matrix()


def nav2_transforms():
    """AMCL dates its transform a second ahead, and dies after 200 ms. The joints share the topic."""
    map_from_odom = poses.rigid((3, -1, 0), yaw=1.0)
    footprint_from_base = poses.rigid((0, 0.1, 0.8), roll=0.2)
    messages = [
        ("/tf_static", START_NS, poses.transforms(0, ("footprint", "base_link", footprint_from_base)))
    ]
    expected = {}
    for step in range(40):
        t_ns = START_NS + 10 * MS * step
        odom_from_footprint = poses.rigid((0.01 * step, 0, 0), yaw=0.02 * step)
        joints = [("base_link", f"link_{index}", poses.rigid((9, 9, 9))) for index in range(step % 3)]
        messages.append(
            ("/tf", t_ns, poses.transforms(t_ns, *joints, ("odom", "footprint", odom_from_footprint)))
        )
        if step in (5, 10, 20):
            messages.append(
                ("/tf", t_ns + 1, poses.transforms(t_ns + 10**9, ("/map", "/odom", map_from_odom)))
            )
            expected[t_ns] = (map_from_odom * odom_from_footprint * footprint_from_base).as_matrix()
    return messages, expected


def test_tf_is_composed_through_odometry_and_stops_with_the_localiser(tmp_path):
    messages, expected = nav2_transforms()
    log = opened(tmp_path, "{topic: /tf, part: base, pose: {parent: map, child: base_link}}", messages)
    stamps, found = matrices_of(log)
    assert np.abs(stamps - list(expected)).max() < 1000
    assert found == pytest.approx(np.array(list(expected.values())))


def test_frames_that_tf_does_not_join_are_named(tmp_path):
    with pytest.raises(InputError, match="joins 'pelvis' to 'map'"):
        opened(tmp_path, "{topic: /tf, pose: {child: pelvis}}", nav2_transforms()[0])


def test_the_pose_of_a_mounted_sensor_is_moved_to_the_base(tmp_path):
    site_from_base = poses.rigid((4, 5, 0.8), yaw=2.0)
    site_from_lidar = site_from_base * poses.rigid((0.1, 0, 0.4), roll=np.pi)
    stamps = (START_NS, START_NS + 100 * MS)
    messages = [("/Odometry", t, poses.odometry(t, site_from_lidar, "camera_init", "body")) for t in stamps]
    stream = "{topic: /Odometry, pose: {parent: camera_init}, sensor: {position_m: [0.1, 0, 0.4], quat: [0, 1, 0, 0]}}"
    assert matrices_of(opened(tmp_path, stream, messages))[1][1] == pytest.approx(site_from_base.as_matrix())


def test_a_pose_in_another_frame_is_refused(tmp_path):
    messages = [("/pose", START_NS, poses.stamped(START_NS, poses.rigid((0, 0, 0)), "odom"))]
    with pytest.raises(InputError, match="in the frame 'odom', not 'map'"):
        opened(tmp_path, "{topic: /pose, pose: {}}", messages)


def test_a_table_that_repeats_a_slow_planar_fix_gives_each_once(tmp_path):
    rows = [f"{row / 100},0,{row // 10},2,1,0,0,0" for row in range(30)]
    (tmp_path / "log.csv").write_text(
        "\n".join(["t,q_knee,Base_X,base_y,base_qw,base_qx,base_qy,base_qz", *rows])
    )
    fixes = [frame.pose for frame in frames(open_log(tmp_path / "log.csv"), ["knee"]) if frame.pose]
    assert [(fix.t_ns, *fix.position_m[:2]) for fix in fixes] == [(100 * MS * x, x, 2) for x in range(3)]
    assert np.isnan(fixes[0].position_m[2]) and fixes[0].site_from_base.tolist() == [1, 0, 0, 0]
