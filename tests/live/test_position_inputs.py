"""The position fix, from messages to frames."""

import math

import numpy as np
import pytest

from surefoot.core.errors import InputError
from tests import poses
from tests.live.test_intake import MS, PORTER, bench, usual_messages  # noqa: F401
from tests.logs.test_base_pose import nav2_transforms

# ruff: noqa: F811

HERE = poses.rigid((4, 5, 0.8), yaw=2.0)


def matrix_of(fix):
    return poses.as_rigid(fix.position_m, fix.site_from_base).as_matrix()


def test_a_covariance_gives_its_worse_direction_and_can_flag_the_fix(bench):
    b = bench()
    covariance = np.diag([0.05, 0.05, 0, 0, 0, 0.01])
    covariance[0, 1] = covariance[1, 0] = 0.04
    b.send("/pose", poses.with_covariance(b.now - 50 * MS, HERE, covariance))
    fix = b.frame().pose
    assert (fix.t_ns, fix.sigma_m, fix.sigma_heading_rad) == (b.now - 50 * MS, pytest.approx(0.3), 0.1)
    assert matrix_of(fix) == pytest.approx(HERE.as_matrix())
    b.wait(100)
    b.send("/pose", poses.with_covariance(b.now, HERE, -np.eye(6)))
    assert b.frame().pose.sigma_m == math.inf


def test_a_pose_counts_only_in_the_declared_frames(bench):
    b = bench("streams: [{topic: /lio, pose: {child: body}, sensor: {position_m: [0, 0, 0.4]}}]")
    above = HERE * poses.rigid((0, 0, 0.4))
    for frame, child, said in (("odom", "body", "its frame is 'odom'"), ("map", "head", "it tracks 'head'")):
        b.wait(100)
        b.send("/lio", poses.odometry(b.now, above, frame, child))
        assert b.frame().pose is None and said in b.says("/lio")
    b.wait(100)
    b.send("/lio", poses.odometry(b.now, above, "map", "body"))
    assert matrix_of(b.frame().pose) == pytest.approx(HERE.as_matrix())


def test_tf_gives_what_it_gives_in_a_log(bench):
    b = bench("streams: [{topic: /tf, part: base, pose: {parent: map, child: base_link}}]")
    messages, expected = nav2_transforms()
    found = {}
    for topic, t_ns, message in messages:
        b.wait((t_ns - b.now) / MS)
        b.send(topic, message)
        if fix := b.frame().pose:
            found[fix.t_ns] = matrix_of(fix)
    assert list(found) == list(expected)
    assert np.array(list(found.values())) == pytest.approx(np.array(list(expected.values())))


def test_a_pose_needs_a_localisation_in_the_description(bench):
    without = PORTER.model_copy(update={"sensors": PORTER.sensors.model_copy(update={"localisation": None})})
    with pytest.raises(InputError, match="has no localisation"):
        bench("streams: [{topic: /pose, pose: {}}]", robot=without)
