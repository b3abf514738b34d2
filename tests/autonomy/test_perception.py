import numpy as np
import pytest

from bench._sight import CAMERA, draw_fan, look, pose, scene_of
from surefoot.autonomy.navigation.obstacles import ObstacleMap
from surefoot.autonomy.navigation.steering import Steering
from surefoot.autonomy.perception.hazards import Perception, blur_limits

CRATE = {"centre": [3.25, 0.0], "size": [0.5, 0.5, 0.45]}
DOOR = {"centre": [6.0, 0.0], "size": [0.06, 6.0, 2.6], "colour": [0.03, 0.03, 0.04]}


def test_the_overlay_never_reaches_the_navigation_camera():
    drawn = scene_of(lines=15)
    draw_fan(drawn, pose())
    (off, percept), (on, _) = look(scene_of(), pose()), look(drawn, pose())
    assert np.array_equal(off.rgba, on.rgba)
    assert max(percept.hazard) == 0.0
    debug = look(drawn, pose(), overlays=True)[0].rgba.astype(int)
    assert (debug[..., 1] > debug[..., 0] + 60).sum() > 20


def test_only_the_infrared_filter_hides_the_laser():
    spot, bare = np.array([[3.0, 0.0, 0.0]]), CAMERA.model_copy(update={"infrared_cut": False})
    plain = look(scene_of(), pose())[0].rgba
    assert np.array_equal(look(scene_of(), pose(), laser_spots_m=spot)[0].rgba, plain)
    assert (look(scene_of(), pose(), camera=bare, laser_spots_m=spot)[0].rgba != plain).any(axis=2).sum() == 1


@pytest.mark.parametrize("lux", [3.0, 150.0, 30000.0])
@pytest.mark.parametrize("colour", [(0.05, 0.05, 0.05), (0.7, 0.15, 0.1)])
def test_a_crate_is_placed_in_any_light(lux, colour):
    scene = scene_of(lamps=[{"at": [1.5, 0, 3.3], "lux": lux}], props=[CRATE | {"colour": colour}])
    _, percept = look(scene, pose())
    assert percept.feet_m.real.min() == pytest.approx(3.0, abs=0.2)
    assert np.abs(percept.feet_m.imag).max() < 0.5
    assert percept.hazard[1] > 0.04 > percept.hazard[0] + percept.hazard[2]


def test_a_dark_door_is_a_hazard_only_if_the_band_reaches_it():
    scene = scene_of(props=[DOOR])
    assert max(look(scene, pose())[1].hazard) == 0.0
    assert len(look(scene, pose(), band_m=(1.0, 8.0))[1].feet_m) > 20


def test_pitch_black_is_blindness_and_not_a_hazard():
    picture, percept = look(scene_of(lamps=[], props=[CRATE]), pose())
    assert (percept.blind, len(percept.feet_m), picture.exposure_s) == (True, 0, 0.1)
    assert not Perception(CAMERA).shows_floor(percept, np.array([3.0 + 0j])).any()


def test_a_slower_lens_needs_a_longer_exposure():
    slow = CAMERA.model_copy(update={"f_number": 2.8})
    exposures = [look(scene_of(), pose(), camera=camera)[0].exposure_s for camera in (CAMERA, slow)]
    assert exposures[1] == pytest.approx(4 * exposures[0])


def test_a_turn_smears_an_edge_by_its_rate_times_the_exposure():
    half = {"centre": [2.0, 5.0], "size": [0.1, 10.0, 3.0], "colour": [0.0, 0.0, 0.0]}
    scene = scene_of(
        lamps=[], ambient_lux=12.0, props=[half, half | {"centre": [2.0, -5.0], "colour": [0.4] * 3}]
    )

    def edge_px(turn_radps):
        picture, _ = look(scene, pose(), turning_radps=np.array([0.0, 0.0, turn_radps]))
        row = (picture.rgba[2:10, :, 1].mean(axis=0) / 255) ** 2.2
        return np.sum((row > 0.07 * row.max()) & (row < 0.9 * row.max())), picture.exposure_s

    width_px, exposure_s = edge_px(2.0)
    assert edge_px(0.0)[0] == 0
    assert width_px == pytest.approx(2.0 * exposure_s * 32 / np.tan(np.radians(35)), abs=1.5)
    assert blur_limits(CAMERA, 1.27, 0.1)[1] == pytest.approx(2 / 45.7 / 0.1, rel=1e-3)


def test_an_obstacle_needs_two_sightings_and_is_kept_until_it_is_seen_gone_or_left_behind():
    seen, hit, none = ObstacleMap(), np.array([3.0 + 0j]), np.zeros(0, complex)

    def count(hits, gone=False, travelled_m=0.0):
        seen.update(hits, lambda places: np.full(len(places), gone), travelled_m)
        return len(seen.places_m)

    assert [count(hit), count(hit), count(none), count(none, gone=True)] == [0, 1, 1, 0]
    assert [count(hit), count(none, travelled_m=8.0), count(none, travelled_m=10.0)] == [1, 1, 0]


def test_steering_passes_an_obstacle_and_leaves_a_closed_sector():
    def steer(obstacles, closed=()):
        return Steering(0.7, 3.0, 0.6).steer(0j, 0.0, 10 + 0j, np.array(obstacles, complex), closed)

    assert (steer([4.0]).turn_rad, steer([4.0]).share, steer([4.0]).avoiding) == (0.0, 1.0, False)
    assert 0.7 <= -2.0 * np.sin(steer([2.0 + 0.01j, 2.0 + 0.3j]).turn_rad) < 0.95
    assert steer([0.5]).share == 0.0
    assert steer([], closed=[0.0, 0.1]).turn_rad < -0.2
