"""One good walk, damaged in named ways. Each case states the status that is expected."""

from dataclasses import fields, replace

import pytest

from bench._seeds import staged
from surefoot import Frame, Guard, InputError
from surefoot.core.records.feet import Grip, Step
from surefoot.core.records.health import SensorHealth
from surefoot.core.records.payload import PayloadIdentity
from surefoot.sim.loop.run import Run
from surefoot.sim.scenarios.fault_script import Fault
from surefoot.sim.sensors.faults import FaultInjector
from tests.scenes import scene

pytestmark = pytest.mark.xdist_group("health")

PAVING = [{"length": 9, "ground": "PAVED"}]
START_S = 1.7
LENGTH_S = 0.6


def recorded(run):
    frames = []
    run.finish(watch=lambda run: frames.append(run.frame))
    return run.staging, frames


@pytest.fixture(scope="module")
def walk():
    return recorded(scene(PAVING, time_limit=5.0, people=[{"start": [6.0, 6.0]}]))


def replayed(staging, frames, until_s=99.0):
    """In shadow, since the recorded robot obeys no stop. Returns the limits and the findings."""
    guard = Guard(staging.robot, staging.site, admitted=staging.admitted, mode="shadow")
    limits = []
    findings = []
    for frame in frames:
        if frame.t_ns <= until_s * 1e9:
            limits.append(guard.step(frame))
            findings += guard.findings
    return limits, findings


def spoilt(walk, sensor, kind):
    staging, frames = walk
    fault = Fault(sensor=sensor, kind=kind, start=START_S, length=LENGTH_S)
    return map(FaultInjector([fault], staging.robot, 9.81).spoil, frames)


def failures(findings):
    return [each for each in findings if isinstance(each, SensorHealth) and each.status != "OK"]


def steps(findings):
    return [each for each in findings if isinstance(each, Step)]


@pytest.mark.parametrize(
    ("sensor", "kind", "status"),
    [
        ("imu", "silent", "SILENT"),
        ("imu", "frozen", "FROZEN"),
        ("imu", "stuck_axis", "FROZEN"),
        ("joints", "frozen", "FROZEN"),
        ("joints", "nan", "INVALID"),
        ("joints", "slow", "SLOW"),
        ("joint_torque", "zeros", "FILLER"),
        ("left_foot", "frozen", "FROZEN"),
        ("right_foot", "zeros", "FILLER"),
        ("right_foot", "late", "SILENT"),
        ("left_wrist", "dropouts", "FILLER"),
        ("odometry", "zeros", "FILLER"),
        ("odometry", "flagged", "FLAGGED"),
        ("odometry", "contradicted", "CONTRADICTED"),
        ("people", "frozen", "FROZEN"),
        ("pose", "flagged", "FLAGGED"),
    ],
)
def test_the_right_sensor_is_named_in_time_and_the_ground_is_not_blamed(walk, sensor, kind, status):
    limits, findings = replayed(walk[0], spoilt(walk, sensor, kind), until_s=START_S + 0.7)
    named = [each for each in failures(findings) if each.sensor == sensor]
    assert named[0].status == status and 0 <= named[0].t_ns / 1e9 - START_S <= 0.3
    # The torques come in the joints' samples.
    assert {each.sensor for each in failures(findings)} - {"joint_torque"} <= {sensor}
    assert sensor in {each.sensor for each in limits[-1].sensor_faults}
    assert limits[-1].mu == limits[800].mu


@pytest.mark.parametrize(
    ("sensor", "kind"), [("low_state", "frozen"), ("feet", "silent"), ("odometry", "zeros")]
)
def test_it_comes_back_after_two_seconds_of_good_samples_and_has_learnt_nothing(walk, sensor, kind):
    limits, findings = replayed(walk[0], spoilt(walk, sensor, kind))
    last_faulty_s = max(each.t_ns for each in limits if each.sensor_faults) / 1e9
    assert 1.95 < last_faulty_s - START_S - LENGTH_S < 2.3
    assert limits[-1].mu == limits[800].mu and not limits[-1].stop
    assert not any(each.slip.verdict is Grip.SLIP or each.sinkage.tags for each in steps(findings))


def at_rate(frames, rate_hz):
    """As a loop of that rate would give them: the newest sample of each sensor, or none."""
    if rate_hz > 500:
        return [each for frame in frames for each in (frame, Frame(t_ns=frame.t_ns + 1_000_000))]
    every = 500 // rate_hz
    merged = []
    for first in range(0, len(frames) - every + 1, every):
        given = [
            {f.name: getattr(each, f.name) for f in fields(Frame)} for each in frames[first : first + every]
        ]
        merged.append(
            Frame(**{name: value for each in given for name, value in each.items() if value is not None})
        )
    return merged


@pytest.mark.parametrize("rate_hz", [100, 250, 500, 1000])
def test_a_clean_walk_raises_no_alarm_at_any_loop_rate(walk, rate_hz):
    _, findings = replayed(walk[0], at_rate(walk[1], rate_hz))
    landed = [each for each in steps(findings) if each.landed]
    assert not failures(findings) and len(landed) >= 7
    assert {each.patch.class_ for each in landed} <= {"FIRM", "UNKNOWN"}
    assert sum(each.slip.verdict in ("STICK", "CREEP") for each in landed) >= len(landed) - 1


def test_state_at_50_hz_is_too_slow_and_turns_no_paving_soft(walk):
    limits, findings = replayed(walk[0], at_rate(walk[1], 50))
    assert "where 85 are needed" in limits[-1].reason
    assert {each.patch.class_ for each in steps(findings)} <= {"UNKNOWN"}


def test_a_loop_at_100_hz_weighs_the_load():
    staging, frames = recorded(scene(PAVING, time_limit=7.0, payload={"truth": {"mass": 6.0}}))
    _, findings = replayed(staging, at_rate(frames, 100))
    identity = [each for each in findings if isinstance(each, PayloadIdentity)][-1]
    assert identity.verdict == "IDENTIFIED" and identity.mass_kg == pytest.approx(6.0, abs=0.3)


def test_a_true_slip_stands_though_the_imu_dies_just_after_it():
    slick = {"at": 0.6, "length": 2, "friction": 0.04}
    run = scene([PAVING[0] | {"truth": {"slicks": [slick]}}], time_limit=5)
    while run.ending is None and (run.duration_s < 0.1 or run.limits.binding["mu"] != "slip_ceiling"):
        run.tick()
    slipped = run.limiter.snapshot()["feet"]["traction"]
    for tick in range(1, 60):
        limits = run.limiter.step(replace(run.frame, t_ns=run.frame.t_ns + tick * 2_000_000, imu=None))
    assert "imu" in {each.sensor for each in limits.sensor_faults}
    assert (
        slipped["ceilings"] and run.limiter.snapshot()["feet"]["traction"]["ceilings"] == slipped["ceilings"]
    )


def test_a_scenario_s_fault_stops_the_robot_under_the_sensor_s_name():
    run = scene(PAVING, time_limit=3.6, faults=[{"sensor": "feet", "kind": "silent", "start": 1.8}])
    run.finish()
    assert run.limits.binding["stop"] == "sensor.left_foot"
    assert run.controller.standing and run.contact.impact_ns is None


@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ({"sensor": "lidar", "kind": "frozen"}, "has no sensor"),
        ({"sensor": "imu", "kind": "flagged"}, "cannot be"),
    ],
)
def test_a_fault_that_the_robot_cannot_have_is_refused(fault, said):
    with pytest.raises(InputError, match=said) as refusal:
        scene(PAVING, faults=[fault])
    assert refusal.value.place.startswith("faults[0]")


def test_the_robot_halts_upright_when_its_feet_send_nan_in_mid_stride():
    fault = {"sensor": "feet", "kind": "nan", "start": 3.2, "length": 0.8}
    run = Run(staged(course=[{"length": 40.0, "ground": "PAVED", "condition": "DRY"}], faults=[fault]), 2)
    while run.duration_s < 5.5 and run.ending is None:
        run.tick()
    assert run.contact.impact_ns is None
