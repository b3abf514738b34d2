"""Whatever arrays and whatever clock the caller has, the guard gives the limits that clean frames would."""

from dataclasses import fields, replace

import numpy as np
import pytest

import surefoot
from surefoot import Frame, Guard, ImuSample, InputError, Intent, RunLog
from surefoot.core.frame import OperatorAction, OperatorSample
from surefoot.guard.state import filter_bank
from surefoot.guard.state.frame_intake import PAUSE_NS, SteadyClock, owned
from tests.scenes import scene

SECOND_NS = 10**9


@pytest.fixture(scope="module")
def walk():
    run = scene([{"length": 5, "ground": "PAVED", "closed_to_people": False}], time_limit=3.2)
    frames = []
    run.finish(watch=lambda run: frames.append(run.frame))
    staging = run.staging
    return lambda: Guard(staging.robot, staging.site, admitted=staging.admitted), frames[:1600]


def samples_of(frame):
    return {f.name: each for f in fields(frame) if hasattr(each := getattr(frame, f.name), "t_ns")}


def with_arrays(frame, change):
    def changed(name, sample):
        arrays = {
            f.name: each for f in fields(sample) if isinstance(each := getattr(sample, f.name), np.ndarray)
        }
        return replace(sample, **{key: change((name, key, each.shape), each) for key, each in arrays.items()})

    return replace(frame, **{name: changed(name, sample) for name, sample in samples_of(frame).items()})


def later(frame, by_ns):
    moved = {name: replace(sample, t_ns=sample.t_ns + by_ns) for name, sample in samples_of(frame).items()}
    return replace(frame, t_ns=frame.t_ns + by_ns, **moved)


def test_a_loop_that_reuses_its_arrays_is_judged_and_logged_as_one_that_does_not(walk, tmp_path):
    guard, frames = walk
    buffers = {}

    def reused(key, values):
        buffers.setdefault(key, np.empty_like(values))[...] = values
        return buffers[key]

    clean = guard()
    with surefoot.record(guard(), tmp_path / "run.mcap") as step:
        for frame in frames[:600]:
            assert repr(step(with_arrays(frame, reused))) == repr(clean.step(frame))
            for buffer in buffers.values():
                buffer.fill(np.nan)
    for (logged, _), frame in zip(RunLog(tmp_path / "run.mcap").ticks(), frames[:600], strict=True):
        assert logged.joints is frame.joints is None or (logged.joints.q == frame.joints.q).all()


@pytest.mark.parametrize(
    "change",
    [
        lambda _, values: values.astype(np.float32),
        lambda _, values: values.tolist(),
        lambda _, values: np.repeat(values, 2, axis=-1)[..., ::2],
        lambda _, values: np.frombuffer(values.astype(">f8").tobytes(), ">f8").reshape(values.shape),
    ],
    ids=["float32", "lists", "strided", "read-only"],
)
def test_no_kind_of_array_compiles_a_kernel_again(walk, change):
    guard, frames = walk
    given, clean = guard(), guard()
    expected = [clean.step(frame).forward_mps for frame in frames[:300]]
    compiled = len(filter_bank.propagate_all.signatures)
    speeds = [given.step(with_arrays(frame, change)).forward_mps for frame in frames[:300]]
    assert speeds == pytest.approx(expected, abs=1e-3) and max(speeds) > 0
    assert len(filter_bank.propagate_all.signatures) == compiled


def test_an_intent_is_copied_too():
    route = np.array([[1, 2], [3, 4]], np.float32)
    copy = owned(Frame(t_ns=np.int64(5), intent=Intent(cop_m=[None, route[0]], route_m=route)))
    route.fill(0)
    assert repr(copy) == repr(Frame(t_ns=5, intent=Intent((None, (1.0, 2.0)), (), ((1.0, 2.0), (3.0, 4.0)))))


@pytest.mark.parametrize("imu", [ImuSample(0, "up", np.zeros(3)), np.zeros(6)])
def test_a_sample_without_numbers_is_named(imu):
    with pytest.raises(InputError, match=r"Frame\.imu"):
        owned(Frame(t_ns=0, imu=imu))


@pytest.mark.parametrize("silent", [None, "people", "imu"])
def test_after_the_clock_steps_back_an_hour_the_robot_walks_on_and_silence_still_stops_it(walk, silent):
    guard, frames = walk
    stepped = guard()
    for frame in frames[:400]:
        stepped.step(later(frame, 3600 * SECOND_NS))
    # The step counts as a gap in every stream, from which each takes 2 s to recover.
    for frame in frames[400:]:
        # The recorded robot obeys no stop.
        frame = replace(frame, operator=OperatorSample(frame.t_ns, OperatorAction.RESET_RUNAWAY))
        limits = stepped.step(replace(frame, **{silent: None}) if silent else frame)
    assert limits.t_ns == frame.t_ns
    assert (limits.clamp((1, 0, 0), frame.t_ns)[0] > 0) == (silent is None)


def test_the_steady_clock_takes_a_step_back_as_a_pause_and_leaves_jitter_alone():
    clock = SteadyClock(0.04)
    stamps = [100.0, 99.96, 100.0, 50.0, 51.0]
    assert [clock.restamp(Frame(t_ns=round(t * 1e9))).t_ns / 1e9 for t in stamps] == [
        100,
        99.96,
        100,
        100.3,
        101.3,
    ]
    from_before = ImuSample(100 * SECOND_NS, np.zeros(3), np.zeros(3))
    assert clock.restamp(Frame(t_ns=52 * SECOND_NS, imu=from_before)).imu is None


def test_one_frame_stamped_zero_does_not_age_anything_by_decades():
    clock = SteadyClock(0.04)
    now_ns = 1_700_000_000 * SECOND_NS
    stamps = [clock.restamp(Frame(t_ns=t_ns)).t_ns - now_ns for t_ns in (now_ns, 0, now_ns + 2, now_ns + 3)]
    assert stamps == [0, PAUSE_NS, 2 * PAUSE_NS, 2 * PAUSE_NS + 1]
