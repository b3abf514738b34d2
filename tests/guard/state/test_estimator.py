"""Against simulator truth, which the estimator never sees."""

from dataclasses import replace

import numpy as np
import pytest

from surefoot.guard.physics.model.body import Body
from surefoot.guard.state.estimator import StateEstimator
from tests.scenes import scene

pytestmark = pytest.mark.xdist_group("estimator")
LATENCY_TICKS = 2
"""Between the truth noted after a tick and the samples that arrive on it."""


@pytest.fixture(scope="module")
def walk():
    run = scene([{"length": 4, "ground": "PAVED"}], strategy="none", speed=0.7)
    frames, truths = [], []

    def note(run):
        world, data = run.world, run.world.data
        soles = [world.sites["left_sole"], world.sites["right_sole"]]
        frames.append(run.frame)
        truths.append((data.qvel[:3].copy(), data.site_xpos[soles], world.soles[:, 2].copy()))

    run.finish(watch=note)
    return (
        run.staging.robot,
        frames,
        [np.roll(each, LATENCY_TICKS, axis=0) for each in zip(*truths, strict=True)],
    )


def replay(robot, frames):
    estimator = StateEstimator(Body(robot, 9.81))
    return [estimator.step(frame) for frame in frames]


def without(robot, *names):
    return robot.model_copy(update={"sensors": robot.sensors.model_copy(update=dict.fromkeys(names))})


def sole_errors(states, soles):
    """The error of each loaded sole's displacement since its reference began, and its σ."""
    errors, sigmas, began = [], [], {}
    for state, true in zip(states[200:], soles[200:], strict=True):
        for foot, sole in enumerate(state.soles):
            error = sole.position_m - true[foot]
            first = began.setdefault((foot, sole.reference_ns), error)
            if sole.force_n[2] > 200:
                errors.append(error - first)
                sigmas.append(sole.sigma_displacement_m)
    return np.array(errors), np.array(sigmas)


@pytest.mark.parametrize("odometry", [True, False])
def test_velocity_and_sole_displacement_are_within_their_sigma(walk, odometry):
    robot, frames, (velocity, soles, _) = walk
    states = replay(robot, frames if odometry else [replace(frame, odometry=None) for frame in frames])
    miss = np.array([state.velocity_mps for state in states])[500:] - velocity[500:]
    assert np.sqrt(np.mean(miss**2)) < 0.012
    errors, sigmas = sole_errors(states, soles)
    assert np.mean(np.abs(errors) < 3 * sigmas) > 0.99
    assert np.median(sigmas) < 0.004


def test_a_foot_that_the_filter_rests_on_is_still_seen_to_slide(walk):
    """Both hips turn as if the feet slid 30 mm backward under a trunk that the IMU says is still."""
    robot, frames, _ = walk
    first, names = frames[0], Body(robot, 9.81).joint_names
    rate = np.array([0.1 if name.endswith("hip_pitch") else 0.0 for name in names])
    still = replace(first.imu, accel_mps2=np.array([0, 0, 9.81]), gyro_radps=np.zeros(3))

    def at(t_ns):
        moved_s = np.clip(t_ns / 1e9 - 3.1, 0.0, 0.35)
        joints = replace(
            first.joints, t_ns=t_ns, q=first.joints.q + rate * moved_s, dq=rate * (0 < moved_s < 0.35)
        )
        feet = {name: replace(getattr(first, name), t_ns=t_ns) for name in ("left_foot", "right_foot")}
        return replace(first, t_ns=t_ns, imu=replace(still, t_ns=t_ns), joints=joints, odometry=None, **feet)

    states = replay(robot, map(at, range(0, 3_500_000_000, 2_000_000)))
    slid_m = states[-1].soles[0].position_m[0] - states[1540].soles[0].position_m[0]
    assert slid_m == pytest.approx(-0.857 * 0.035, abs=0.002)


def test_foot_forces_come_from_joint_torques_where_there_is_no_sensor(walk):
    robot, frames, (_, _, loads) = walk
    states = replay(without(robot, "feet"), frames)
    found = np.array([[sole.force_n[2] for sole in state.soles] for state in states])
    assert np.median(np.abs(found - loads)[200:]) < 15.0


def test_forces_that_the_imu_does_not_feel_are_disputed(walk):
    robot, frames, _ = walk

    def doubled(sample):
        return sample and replace(sample, wrench=2 * sample.wrench)

    wrong = [
        replace(f, left_foot=doubled(f.left_foot), right_foot=doubled(f.right_foot)) for f in frames[:400]
    ]
    assert replay(robot, wrong)[-1].soles[0].disputed
    assert not any(state.soles[0].disputed for state in replay(robot, frames))


@pytest.mark.parametrize(("jolted_ticks", "valid_s"), [(0, 0.2), (50, 0.3), (400, 0.4)])
def test_a_robot_with_only_torques_settles_after_a_jolt_and_not_for_ever(walk, jolted_ticks, valid_s):
    robot, frames, _ = walk
    jolted = [
        replace(frame, imu=frame.imu and replace(frame.imu, accel_mps2=np.array([-30.0, 0.0, 9.8])))
        for frame in frames[:jolted_ticks]
    ]
    states = replay(without(robot, "feet", "odometry"), jolted + frames[jolted_ticks:400])
    assert next(state.t_ns for state in states if state.valid) / 1e9 == pytest.approx(valid_s, abs=0.01)
