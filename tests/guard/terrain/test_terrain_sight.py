"""Which depth images are used, where they are placed, and when footholds are found again."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

from surefoot.core.frame import DepthSample
from surefoot.guard.terrain.sight.camera import pixel_rays
from surefoot.guard.terrain.sight.terrain_sight import DepthMapper
from tests.guard.glide import porter
from tests.guard.made_up import MS, Spy, state_at

CAMERA = porter().robot.sensors.depth


class Rig:
    def __init__(self, footholds=1, corner_m=1.0):
        self.fuse, self.around, self.observe = (
            Spy(),
            Spy("cells"),
            Spy(SimpleNamespace(r_max_m=1.5, multiplier_m=2.0)),
        )
        foothold = SimpleNamespace(polygon=((0.12, 0.0), (0.12 + corner_m, 0.0)))
        self.shape = Spy(SimpleNamespace(footholds=(foothold,) * footholds))
        heights, shaper = (
            SimpleNamespace(fuse=self.fuse, around=self.around),
            SimpleNamespace(shape=self.shape),
        )
        self.sight = DepthMapper(porter(), CAMERA, porter().policy.terrain.depth, heights, shaper)
        self.sight.degrader, self.findings = SimpleNamespace(observe=self.observe), []

    def look(self, t_ms, posed_ms=None, depth_m=None, **state):
        self.sight.remember(state_at(t_ns=round((t_ms if posed_ms is None else posed_ms) * MS), **state))
        image = np.full((CAMERA.rows, CAMERA.columns), depth_m or 1 + t_ms / 1e4, np.float32)
        return self.sight.look(t_ms * MS, DepthSample(t_ms * MS, image), self.findings)


@pytest.mark.parametrize(("posed_ms", "used"), [(100, True), (85, True), (84, False), (101, False)])
def test_an_image_needs_a_pose_from_just_before_it(posed_ms, used):
    assert Rig().look(100, posed_ms) is used


def test_an_image_is_not_placed_by_an_invalid_or_absurd_pose():
    assert not Rig().look(100, valid=False) and not Rig().look(100, x=-2e8)
    assert not Rig().look(100, world_from_base=np.full((3, 3), math.nan))


def test_a_repeated_or_older_image_is_dropped_unless_the_clock_has_restarted():
    rig = Rig()
    assert [rig.look(t_ms) for t_ms in (5000, 5000, 4900, 5001, 4001)] == [True, False, False, True, True]


def test_an_image_that_stays_the_same_while_the_camera_creeps_on_is_stuck():
    rig = Rig()
    assert [rig.look(100 * n, depth_m=1.0, x=0.008 * n) for n in range(1, 5)] == [True, True, True, False]


def test_the_range_lapses_after_three_missed_images():
    rig = Rig()
    assert rig.sight.r_max_m(0) == 0.0 == rig.sight.ground.clear_m and rig.look(1000)
    assert [rig.sight.r_max_m(t_ms * MS) for t_ms in (1000, 1339, 1341, 659)] == [1.5, 1.5, 0.0, 0.0]


def test_an_image_is_fused_from_where_the_camera_was():
    rig, turn = Rig(), Rotation.from_euler("z", 90, degrees=True)
    assert rig.look(100, x=1.0, y=2.0, world_from_base=turn.as_matrix())
    ((_, _, rays, position, legs, inverse_sigma, r_max_m),) = rig.fuse.calls
    assert position == approx((1.0, 2.12, 0.85)) and rig.sight.camera_m == approx((1.0, 2.12))
    expected = (turn * Rotation.from_quat(CAMERA.mount.quat, scalar_first=True)).apply(
        pixel_rays(CAMERA).reshape(-1, 3)
    )
    assert np.allclose(rays.reshape(-1, 3), expected) and legs.shape == (3, 3)
    assert (inverse_sigma, r_max_m) == approx((2.0 / CAMERA.stereo_constant_m, 1.5))
    near = -expected[:, 2] / np.linalg.norm(expected, axis=1) > 0.7
    assert 0 < near.mean() < 1 and (rig.observe.calls[0][2].ravel() == near).all()


def test_the_map_is_logged_every_so_far():
    rig = Rig()
    for step in range(1, 7):
        rig.look(100 * step, x=0.25 * step)
    assert [call[1:] for call in rig.around.calls] == [approx((0.37, 0, 0.6)), approx((1.12, 0, 0.6))]
    assert rig.findings.count("cells") == 2


@pytest.mark.parametrize(
    ("rig", "moved", "again"),
    [
        ({}, {"x": 0.05}, False),
        ({}, {"x": 0.07}, True),
        ({}, {"heading_rad": 0.07}, True),
        ({"footholds": 2}, {}, True),
        ({"corner_m": 1.43}, {}, False),
        ({"corner_m": 1.45}, {}, True),
    ],
)
def test_footholds_serve_a_second_image_only_on_one_plane_well_inside_the_range(rig, moved, again):
    rig = Rig(**rig)
    rig.look(100)
    shaped = [rig.sight.shape(state_at(**where), 0.05, None) for where in ({}, moved, moved)]
    assert shaped[:2] == [True, again] and (again or shaped[2]) and len(rig.shape.calls) == sum(shaped)


def test_an_image_of_another_size_is_dropped():
    rig = Rig()
    rig.sight.remember(state_at())
    assert not rig.sight.look(0, DepthSample(0, np.ones((2, 2), np.float32)), [])
