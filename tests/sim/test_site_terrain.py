"""A site's own polygons as the simulator's ground, against heights and ranges worked out by hand."""

import math

import numpy as np
import pytest
import shapely
from pytest import approx
from scipy.spatial.transform import Rotation

from surefoot.core.errors import InputError
from surefoot.core.robot import load_robot
from surefoot.core.site import Site, load_site
from surefoot.guard.terrain.sight.camera import pixel_rays
from surefoot.sim.campaign.passable import passable
from surefoot.sim.loop.run import Run
from surefoot.sim.scenarios.scenario import Scenario, stage
from surefoot.sim.scenarios.scenery import Scenery
from surefoot.sim.sensors.depth_camera import Visibility, render
from surefoot.sim.sensors.sightlines import free_range_m, in_sight
from surefoot.sim.world import soil
from surefoot.sim.world.scene import Scene


def box(left, bottom, right, top):
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


# North from the start over a kerb, then west up a ramp of 1 in 10.
RAMP_DEG = math.degrees(math.atan(0.1))
SITE = {
    "name": "yard",
    "gravity_mps2": 9.81,
    "stopping_budget_m": 0.8,
    "stopping_time_s": 1.5,
    "start": (10, 5, math.pi / 2),
    "zones": [
        {"name": "top", "ground": "PAVED", "polygon": box(2, 8, 5, 13)},
        {
            "name": "ramp",
            "ground": "PAVED",
            "slope_deg": RAMP_DEG,
            "polygon": box(5, 8, 8, 13),
            "subzones": [{"name": "shade", "polygon": box(6, 8, 7, 9)}],
        },
        {"name": "kerb", "ground": "PAVED", "step_m": 0.1, "polygon": box(8, 8, 12, 13)},
        {"name": "sand", "ground": "SAND", "polygon": box(8, 3, 12, 8)},
    ],
    "map": {"walls": [{"polygon": box(11, 3, 11.2, 7)}], "keep_out": [{"polygon": box(8, 3, 9, 4)}]},
}


@pytest.fixture
def staged(tmp_path):
    def staged(site=None, warn=lambda _: None, **keys):
        (tmp_path / "site.yaml").write_text(Site.model_validate(SITE | (site or {})).model_dump_json())
        described = {"robot": "porter", "speed": 1, "site": "site.yaml", "route": [(10, 11), (3, 11)]}
        return stage(Scenario.model_validate(described | keys), beside=tmp_path, warn=warn)

    return staged


def terrain_of(staging):
    return staging.scenario.terrain(staging.site)


def test_the_site_is_used_as_it_is_signed_and_the_robot_stands_at_its_start(staged, tmp_path):
    staging = staged()
    assert staging.site == load_site(tmp_path / "site.yaml")
    world = Run(staging, seed=0).world
    assert world.data.subtree_com[world.base, :2] == approx((10, 5), abs=1e-3)
    assert world.data.xmat[world.base, [0, 3]] == approx((0, 1), abs=1e-6)


def test_each_zone_rises_by_what_it_signs_from_where_it_is_entered(staged):
    terrain = terrain_of(staged())
    heights_m = [
        terrain.height_at(*point) for point in [(10, 7.9), (10, 8.1), (7, 9), (6, 12), (3, 9), (0, 0)]
    ]
    assert heights_m == approx([0.0, 0.1, 0.2, 0.3, 0.4, 0.0], abs=0.002)


def test_truth_gives_a_zone_another_shape(staged):
    zones = {
        "kerb": {"steps": {"rise": -0.05, "count": 5}},
        "ramp": {"height": 1.0, "slope_deg": -RAMP_DEG, "toward_deg": 90},
    }
    warnings = []
    terrain = terrain_of(staged(truth={"zones": zones}, warn=warnings.append))
    assert [terrain.height_at(10, y) for y in (8.5, 9.5, 12.5)] == approx([-0.05, -0.1, -0.25])
    assert [terrain.height_at(6, y) for y in (9, 12)] == approx([0.9, 0.6], abs=0.002)
    assert any("between ramp and kerb" in warning for warning in warnings)


def test_a_patch_is_gone_once_it_is_cleared(staged):
    patches = [{"polygon": box(6.5, 8.5, 7.5, 10), "friction": 0.2, "cleared_s": 5}]
    terrain = terrain_of(staged(truth={"zones": {"ramp": {"friction": 0.7}}, "patches": patches}))
    for t_s, friction in ((4.9, 0.2), (5.0, 0.7)):
        terrain.clear_until(t_s)
        assert terrain.ground_at(7.2, 8.7).friction == friction


def test_a_sub_zone_and_a_patch_have_their_own_soil_on_the_same_slope(staged):
    zones = {"ramp": {"friction": 0.7}, "ramp/shade": {"condition": "FROZEN"}}
    patches = [{"polygon": box(6.5, 8.5, 7.5, 10), "friction": 0.2}]
    terrain = terrain_of(staged(truth={"zones": zones, "patches": patches}))
    grounds = [terrain.ground_at(*point) for point in [(5.5, 8.7), (6.2, 8.7), (6.7, 8.7), (7.2, 8.7)]]
    assert [(ground.condition, ground.friction) for ground in grounds] == [
        ("DRY", 0.7),
        ("FROZEN", 0.06),
        ("FROZEN", 0.2),
        ("DRY", 0.2),
    ]
    assert terrain.height_at(6.7, 8.7) == approx(0.23, abs=0.002)


def test_a_kerb_pushes_back_a_toe_that_is_kicked_into_it(staged):
    terrain = terrain_of(staged())
    points = soil.sole_points(0.22, 0.095)
    ground = (
        terrain.pieces,
        terrain.edges,
        terrain.footprints,
        points,
        soil.sole_constants(62, 9.81, 12, 0.001),
    )
    facing_north = Rotation.from_euler("z", 90, degrees=True).as_matrix().ravel()
    centre = (10.0, 7.905, 0.04)
    totals = np.zeros(11)
    soil.press(*ground, np.zeros((12, 6)), centre, facing_north, np.zeros(6), centre, totals)
    assert totals[1] < -100 and totals[[0, 2]] == approx((0, 0), abs=1e-6)


@pytest.mark.parametrize(("eye", "yaw"), [((10.0, 6.9, 1.0), 0.6), ((8.5, 8.6, 1.2), 3.3)])
def test_cameras_see_where_marching_along_a_ray_first_meets_the_ground_or_a_wall(staged, eye, yaw):
    terrain = terrain_of(staged())
    camera = load_robot("porter").sensors.depth
    turn = Rotation.from_euler("z", yaw) * Rotation.from_quat(camera.mount.quat, scalar_first=True)
    rays = pixel_rays(camera) @ turn.as_matrix().T
    eye = np.array(eye)
    depth, _ = render(camera, rays, eye, terrain, Visibility(noise_gain=0), np.random.default_rng(0))
    scene = Scene(Scenery(), terrain=terrain)
    wall = shapely.box(11, 3, 11.2, 7)
    march = np.arange(0.2, 4, 0.004)
    for row, column in np.random.default_rng(1).integers((48, 32), size=(25, 2)):
        ray = rays[row, column]
        x, y, z = (eye + march[:, None] * ray).T
        under = z <= [terrain.height_at(*point) for point in zip(x, y, strict=True)]
        expected_m = march[np.argmax(under | shapely.intersects_xy(wall, x, y))]
        assert depth[row, column] == approx(expected_m, abs=0.005)
        length = np.linalg.norm(ray)
        assert scene.cast(eye, ray[None] / length).range_m[0] == approx(expected_m * length, abs=0.01)


def test_a_wall_hides_people_and_a_keep_out_area_does_not(staged):
    walls = terrain_of(staged()).wall_faces
    assert free_range_m(10 + 5j, np.radians([0, 45, 225]), [], walls, [], 10) == approx([1, math.sqrt(2), 10])
    assert in_sight(10 + 5j, [], walls, [12 + 5j, 7 + 2j], 10) == [False, True]


def test_a_route_is_passable_only_where_a_way_is_truly_admitted(staged):
    assert passable(staged())
    assert not passable(staged(truth={"zones": {"sand": {"stiffness": 3000}}}))
    assert not passable(staged(truth={"zones": {"ramp": {"slope_deg": 20}}}))


@pytest.mark.parametrize(
    ("keys", "place", "words"),
    [
        ({"route": [(10, 11), (30, 11)]}, "route[1]", "(30, 11) is outside every zone"),
        ({"route": [(11.1, 5)]}, "route[0]", "in a wall"),
        ({"route": [(8.5, 3.5)]}, "route[0]", "in a keep-out area"),
        ({"site": {"start": (0, 0, 0)}}, "site", "starts the robot at (0, 0), outside every zone"),
        ({"site": {"zones": []}}, "site", "has no zones"),
        ({"truth": {"zones": {"ramp/shad": {}}}}, "truth.zones.ramp/shad", "Did you mean 'ramp/shade'"),
        ({"truth": {"zones": {"ramp/shade": {"height": 1}}}}, "truth.zones.ramp/shade", "shape of its zone"),
        ({"truth": {"zones": {"sand": {"slope_deg": 4}}}}, "truth.zones.sand", "starts on level ground"),
    ],
)
def test_a_scenario_that_does_not_fit_its_site_names_the_place(staged, keys, place, words):
    with pytest.raises(InputError) as raised:
        staged(**keys)
    assert raised.value.place == place and words in str(raised.value)


@pytest.mark.parametrize("ground", ["", "site: yard-sand", "route: [[1, 0]]", "course: []"])
def test_a_scenario_without_ground_says_what_to_give(surefoot, tmp_path, ground):
    (tmp_path / "s.yaml").write_text(f"robot: porter\nspeed: 1\n{ground}")
    call = surefoot("simulate", tmp_path / "s.yaml")
    assert call.code == 2 and "a 'site' with zones and a 'route'" in " ".join(call.err.split())
