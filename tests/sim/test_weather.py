import numpy as np
import pytest
from pytest import approx
from scipy.spatial.transform import Rotation

from surefoot.guard.terrain.sight.camera import pixel_rays
from surefoot.sim.scenarios.segment import Segment
from surefoot.sim.sensors.depth_camera import Visibility, render
from surefoot.sim.world.course import Course
from surefoot.sim.world.weather import Weather, weather_parts
from surefoot.sim.world.world import World
from tests.guard.glide import porter

ROBOT = porter().robot
CAMERA = ROBOT.sensors.depth
EYE = np.array([0.2, 0.0, 0.9])


def rays(yaw=0.0):
    turn = Rotation.from_euler("z", yaw) * Rotation.from_quat(CAMERA.mount.quat, scalar_first=True)
    return pixel_rays(CAMERA) @ turn.as_matrix().T


def course(*segments):
    return Course([Segment(**{"length": 0.5, "ground": "PAVED"} | segment) for segment in segments])


@pytest.mark.parametrize(("yaw", "x"), [(0.4, 0.2), (3.0, 1.9)])
def test_rays_stop_where_marching_along_them_first_goes_under_the_surface(yaw, x):
    ground = course({}, {"steps": {"rise": 0.1, "count": 2}}, {"slope_deg": -10}, {"ground": "TURF"})
    eye = np.array([x, 0.0, 1.0])
    depth, _ = render(CAMERA, rays(yaw), eye, ground, Visibility(noise_gain=0), np.random.default_rng(0))
    for row, column in np.random.default_rng(1).integers((48, 32), size=(40, 2)):
        march = np.arange(0.2, 6, 0.002)
        points = eye + march[:, None] * rays(yaw)[row, column]
        under = (z <= ground.height_at(x) + ground.ground_at(x).canopy for x, _, z in points.tolist())
        assert depth[row, column] == approx(
            next(d for d, hit in zip(march, under, strict=True) if hit), abs=0.003
        )


@pytest.mark.parametrize("weather", [{}, {"sun": 1}, {"rain": 1}, {"fog": 1}, {"wet_lens": 1}])
def test_the_true_multiplier_is_the_error_in_the_image(weather):
    optics = Weather(**weather).optics()
    depth, multiplier = render(CAMERA, rays(), EYE, course({}), optics, np.random.default_rng(0))
    exact = -EYE[2] / rays()[..., 2]
    errors = ((1 / depth - 1 / exact) * 451.25)[exact < 1.9]
    assert np.sqrt(np.mean(errors[abs(errors) < 25] ** 2)) == approx(multiplier, rel=0.05)
    assert 2.8 < multiplier < 4.3 if weather else multiplier == approx(1, abs=0.07)


def sensed(weather, *segments):
    world = World(ROBOT, 9.81, course(*segments), weather_parts(ROBOT, weather), seed=0)
    samples = {}
    for world.t_ns in range(0, 60_000_000, 2_000_000):
        samples |= world.sense()
    return samples, world


def test_the_surface_sensor_reads_the_ground_ahead():
    surface = sensed(Weather(), {}, {"truth": {"condition": "FROZEN"}})[0]["surface"]
    assert (surface.temperature_c, surface.moisture) == (approx(-2, abs=1.5), approx(0.6, abs=0.1))
    assert not (surface.ice_or_snow or surface.raining)
    assert sensed(Weather(), {}, {"ground": "SNOW"})[0]["surface"].ice_or_snow


def test_rain_wets_the_ground_and_degrades_odometry_but_not_indoors_or_before_it_starts():
    samples, world = sensed(Weather(rain=1), {})
    assert (
        samples["surface"].raining and samples["surface"].moisture > 0.9 and world.odometry_degradation > 1.5
    )
    for samples, world in (
        sensed(Weather(rain=1), {"indoor": True}),
        sensed(Weather(rain=1, starts_s=5), {}),
    ):
        assert not samples["surface"].raining and world.odometry_degradation == 1
