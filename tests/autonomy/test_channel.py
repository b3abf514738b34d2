import math
import runpy
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

from surefoot import InputError
from surefoot.autonomy import Camera, Engine, Handover, Picture, Slew

FRAME_NS = 20_000_000


class Watcher:
    def __init__(self, *sensors):
        self.sensors, self.calls = sensors, []

    def see(self, picture):
        self.calls.append((picture.sensor, picture.t_ns))

    def update(self, t_ns):
        self.calls.append(("update", t_ns))


def grey(asset, camera, t_ns):
    return Picture(t_ns, camera.name, np.full((camera.height, camera.width, 4), 128, np.uint8))


def played(assets, frames, render=grey):
    engine = Engine(50, render)
    for asset in assets:
        engine.add(asset)
    for frame in range(frames):
        engine.step(frame * FRAME_NS)
    return [[t_ns for name, t_ns in asset.calls if name != "update"] for asset in assets]


def test_a_picture_comes_at_its_rate_and_before_the_same_frames_update():
    asset = Watcher({"type": "camera", "width": 64, "height": 64, "rate_hz": 5})
    (times,) = played([asset], 50)
    assert times == [0, 200_000_000, 400_000_000, 600_000_000, 800_000_000]
    assert asset.calls[:3] == [("navigation", 0), ("update", 0), ("update", FRAME_NS)]
    assert len(asset.calls) == 55


@pytest.mark.parametrize(
    ("rates", "counts"), [((5, 7, 20), (50, 70, 200)), ((50,), (500,)), ((50, 50, 50, 50), (125,) * 4)]
)
def test_one_render_a_frame_is_shared_fairly(rates, counts):
    times = played([Watcher(Camera(rate_hz=rate)) for rate in rates], 500)
    assert [len(each) for each in times] == pytest.approx(counts, abs=1)
    assert max(Counter(t for each in times for t in each).values()) == 1


def test_greedy_cameras_do_not_starve_a_slow_one():
    *_, slow = played([Watcher(Camera(rate_hz=rate)) for rate in (50, 50, 50, 5)], 500)
    assert len(slow) >= 49


@pytest.mark.parametrize("render", [None, lambda *_: None])
def test_an_asset_runs_with_no_channel_or_no_frames(render):
    asset = Watcher(Camera())
    assert played([asset], 20, render) == [[]]
    assert len(asset.calls) == 20


@pytest.mark.parametrize(
    ("sensors", "message"),
    [
        ([{"type": "sonar"}], r"Watcher.sensors\[0\]: unknown sensor 'sonar'. Choose from: camera"),
        ([{"type": "camera", "rate_hz": 51}], "51 Hz is impossible.*50 Hz or less"),
        ([{"type": "camera", "rate_hz": 0}], "rate_hz: 0 is impossible"),
        ([{"type": "camera", "rate_hz": math.nan}], "rate_hz: nan is impossible"),
        ([{"type": "camera", "width": 10**6}], "width: 1000000 is impossible"),
        ([{"type": "camera", "rate": 5}], "Did you mean 'rate_hz'"),
        (["camera"], "does not say what it is"),
        ([Camera(), Camera()], "two cameras are called 'navigation'"),
    ],
)
def test_a_bad_declaration_is_refused(sensors, message):
    with pytest.raises(InputError, match=message):
        Engine(50, grey).add(Watcher(*sensors))


def test_a_picture_of_the_wrong_shape_never_reaches_the_asset():
    with pytest.raises(InputError, match=r"\(32, 64, 4\)"):
        played([Watcher(Camera(height=32))], 1, lambda asset, camera, t_ns: grey(asset, Camera(), t_ns))


def test_control_is_handed_back_after_three_seconds_without_a_frame():
    handover = Handover()
    assert not handover.autonomous(0)
    handover.see(10**9)
    assert [handover.autonomous(t_ns) for t_ns in (10**9, 4 * 10**9 - 1, 4 * 10**9)] == [True, True, False]


def test_a_slew_keeps_its_limits_whatever_it_is_asked():
    slew, targets = Slew([0.0], 1.0, 2.0), [5.0] * 50 + [math.nan] * 10 + [-1.0] * 300
    values = np.array([slew.step([target], 0.02)[0] for target in targets])
    assert np.abs(np.diff(values)).max() == pytest.approx(1.0 * 0.02)
    assert np.abs(np.diff(values, 2)).max() == pytest.approx(2.0 * 0.02**2)
    assert values[-1] == pytest.approx(-1.0, abs=1e-4)
    assert values.min() > -1.001


def test_the_example_runs_with_and_without_a_channel(capsys):
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / "sensor_channel.py"))
    assert capsys.readouterr().out.split() == ["1.0", "0.1"]


def test_a_user_s_asset_walks_on_the_public_parts_and_stands_2_m_from_the_crate():
    walker = runpy.run_path(str(Path(__file__).parents[2] / "examples" / "own_asset.py"))["walker"]
    assert walker.position_m[0] == pytest.approx(6.0 - 0.3 - 2.0, abs=0.4)
    assert walker.playback.speed_mps < 0.01
