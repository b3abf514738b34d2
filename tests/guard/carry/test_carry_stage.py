"""One simulated carry is recorded, then damaged in named ways and replayed through a fresh guard."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench._carries import staged
from surefoot.core.frame import Grasp, Manifest
from surefoot.core.records.carry import Collision, GraspHold, JointHeat
from surefoot.guard.guard import Guard
from surefoot.guard.rules.intersection import CEILINGS, FLOORS, REQUESTS, SPEEDS
from surefoot.sim.loop.run import Run

STAGING = staged(payload={"truth": {"mass": 5.0}})
WALKING_NS = 8_600_000_000
few = settings(max_examples=3, deadline=None, derandomize=True, database=None)


@pytest.fixture(scope="module")
def recorded():
    run, ticks = Run(STAGING, 0), []
    while run.duration_s < 10.0:
        run.tick()
        ticks.append((run.frame, run.limits))
    assert run.limits.forward_mps > 0.5
    assert not any(isinstance(finding, Collision) for finding in run.findings)
    return ticks


def replay(
    recorded, damage=lambda frame: frame, since_ns=WALKING_NS, robot=STAGING.robot, admitted=STAGING.admitted
):
    guard, limits, findings = Guard(robot, STAGING.site, None, admitted), [], []
    for frame, _ in recorded:
        limits.append(guard.step(damage(frame) if frame.t_ns >= since_ns else frame))
        findings += guard.findings
    return guard, limits, findings


def after(limits, seconds):
    return next(each for each in limits if each.t_ns >= WALKING_NS + seconds * 1e9)


def last(findings, kind):
    return [finding for finding in findings if isinstance(finding, kind)][-1]


def without(*fields):
    return lambda frame: replace(frame, **dict.fromkeys(fields))


@few
@given(
    st.floats(0, 30),
    st.frozensets(
        st.sampled_from(["liquid", "loose", "fragile", "hazmat", "rigid", "odd"]), min_size=1, max_size=2
    ),
    st.none() | st.tuples(*[st.floats(0.01, 1.0)] * 3),
)
def test_a_manifest_never_loosens_a_limit(recorded, mass, tags, size):
    def labelled(frame):
        return replace(frame, hints=frame.hints and replace(frame.hints, manifest=Manifest(mass, tags, size)))

    for (_, plain), hinted in zip(recorded, replay(recorded, labelled, 0)[1], strict=True):
        assert all(getattr(hinted, name) <= getattr(plain, name) + 1e-9 for name in SPEEDS + CEILINGS)
        assert all(getattr(hinted, name) >= getattr(plain, name) - 1e-9 for name in FLOORS + REQUESTS)
        assert plain.cadence_hz[0] <= hinted.cadence_hz[0]
        assert hinted.cadence_hz[1] <= plain.cadence_hz[1]
        assert max(hinted.cop_left, default=()) <= max(plain.cop_left, default=())
        assert (hinted.loaded_model and hinted.loaded_model.shares) == (
            plain.loaded_model and plain.loaded_model.shares
        )


@few
@given(
    st.floats(0.0, 5.0), st.floats(0.05, 3.0), st.sampled_from(["left_wrist", "right_touch", "joints", "imu"])
)
def test_no_step_is_allowed_between_the_grasp_and_its_weighing(recorded, start_s, length_s, stream):
    def gap(frame):
        return without(stream)(frame) if start_s <= frame.t_ns / 1e9 < start_s + length_s else frame

    grasp, unweighed = Grasp.NONE, 0
    for (frame, _), limits in zip(recorded, replay(recorded[:3500], gap, 0)[1], strict=False):
        grasp = frame.intent.grasp if frame.intent else grasp
        if grasp not in (Grasp.NONE, Grasp.TARE) and not (limits.loaded_model and limits.loaded_model.shares):
            unweighed += 1
            assert limits.clamp((1.0, 1.0, 1.0)) == (0.0, 0.0, 0.0)
    assert unweighed > 1000


@pytest.mark.parametrize(
    ("change", "covers"),
    [
        ({"mass_band_kg": (0, 4.5)}, False),
        ({"offset_band_m": (0, 0.1)}, False),
        ({"speed_mps": 0.33, "braking_mps2": 0.3}, True),
    ],
)
def test_no_loaded_walk_runs_on_the_empty_robots_bounds(recorded, change, covers):
    walks = tuple(
        walk.model_copy(update=change) if walk.payload_class else walk for walk in STAGING.admitted.walks
    )
    limits = replay(recorded, admitted=STAGING.admitted.model_copy(update={"walks": walks}))[1]
    moving = [each for each in limits if each.loaded_model and each.forward_mps > 0]
    assert bool(moving) == covers
    assert all(each.forward_mps <= 0.33 and each.acceleration_mps2 <= 0.3 for each in moving)


def test_an_unknown_grasp_grips_harder_slows_and_is_set_down_even_after_a_restart(recorded):
    guard, limits, findings = replay(recorded, without("left_touch"))
    soon, late = after(limits, 0.1), after(limits, 1.2)
    assert after(limits, 0.0).carry_posture.grip_n < soon.carry_posture.grip_n == 250.0
    assert soon.forward_mps <= 0.3
    assert (soon.set_down, late.set_down, late.stop) == (False, True, True)
    assert last(findings, GraspHold).verdict == "UNKNOWN"
    restarted = Guard(STAGING.robot, STAGING.site, None, STAGING.admitted)
    restarted.restore(json.loads(json.dumps(guard.snapshot(), allow_nan=False)))
    assert restarted.step(recorded[-1][0]).set_down


def test_a_lost_load_leaves_the_model_at_once(recorded):
    empty = next(frame for frame, _ in recorded[300:] if frame.left_wrist and frame.left_touch)

    def dropped(frame):
        names = ("left_wrist", "right_wrist", "left_touch", "right_touch")
        return replace(frame, **{name: replace(getattr(empty, name), t_ns=frame.t_ns) for name in names})

    limits = after(replay(recorded, dropped)[1], 0.04)
    assert (limits.loaded_model.shares, limits.loaded_model.status, limits.stop) == ((), "EMPTY", True)


def test_nonsense_tightens_the_limits_and_raises_nothing(recorded):
    def nonsense(frame):
        wrist = frame.left_wrist and replace(frame.left_wrist, wrench=np.full(6, math.nan))
        windings = frame.windings and replace(frame.windings, temperature_c=np.full(20, math.inf))
        return replace(frame, left_wrist=wrist, windings=windings, torque_scale=math.nan)

    limits = replay(recorded[:2600], nonsense, 3 * 10**9)[1][-1]
    assert (limits.speed_bounds["heat_unknown"], limits.speed_bounds["grasp"]) == (0.3, 0.0)


@pytest.mark.parametrize(("scale", "fits"), [(0.8, True), (0.3, False)])
def test_the_carry_must_fit_inside_the_torque_scale(recorded, scale, fits):
    limits = replay(recorded, lambda frame: replace(frame, torque_scale=scale))[1][-1]
    assert limits.set_down != fits
    assert limits.acceleration_mps2 <= scale * recorded[-1][1].acceleration_mps2 + 1e-9


def test_hot_windings_derate_and_call_a_rest(recorded):
    def hot(frame):
        return replace(
            frame, windings=frame.windings and replace(frame.windings, temperature_c=np.full(20, 107.0))
        )

    _, limits, findings = replay(recorded, hot, 0)
    heat = last(findings, JointHeat)
    assert len(heat.joints) == 20
    assert heat.derate == pytest.approx([0.65] * 20, abs=0.1)
    assert limits[-1].binding["set_down"] == "heat"
    assert limits[-1].acceleration_mps2 < 0.7 * recorded[-1][1].acceleration_mps2


def test_joint_torques_stand_in_for_absent_hand_sensors(recorded):
    sensors = STAGING.robot.sensors.model_copy(update={"wrists": None, "touch": None})
    bare = without("left_wrist", "right_wrist", "left_touch", "right_touch")
    robot = STAGING.robot.model_copy(update={"sensors": sensors})
    findings = replay(recorded[:2500], bare, 0, robot)[2]
    hold = last(findings, GraspHold)
    assert hold.verdict == "HOLDING"
    assert hold.grip_n == pytest.approx(200.0, abs=15.0)


@pytest.mark.parametrize("silent", [("joints",), ("left_foot", "right_foot")])
def test_a_silent_sensor_is_no_collision(recorded, silent):
    _, limits, findings = replay(recorded[:4500], without(*silent))
    assert not any(isinstance(finding, Collision) for finding in findings)
    assert "slip_reaction" in limits[-1].speed_bounds
