"""The whole guard on one simulated walk, against simulator truth."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from surefoot import Frame, Guard, InputError
from surefoot.core.frame import OperatorAction, OperatorSample
from surefoot.core.records.feet import Grip, Step
from surefoot.core.records.terrain import GroundAllowance
from tests.scenes import scene

pytestmark = pytest.mark.xdist_group("position")
S = 1_000_000_000


@pytest.fixture(scope="module")
def walk():
    run = scene([{"length": 9, "ground": "PAVED"}], time_limit=5.5)
    ticks = []
    run.finish(watch=lambda run: ticks.append((run.frame, run.world.data.qpos[:2].copy())))
    return run.staging, [tick for tick in ticks if tick[0].t_ns < 5.5 * S]


def guard_for(staging, site=None, mode="shadow"):
    return Guard(
        staging.robot, staging.site.model_copy(update=site or {}), admitted=staging.admitted, mode=mode
    )


def hear(guard, ticks, from_s, to_s, change=lambda frame: frame):
    """The last limits, and the position's error then."""
    for frame, true_m in ticks:
        if from_s * S <= frame.t_ns < to_s * S:
            limits, last_m = guard.step(change(frame)), true_m
    return limits, math.dist(guard.position.locate(guard.state)[:2], last_m)


def no_fix(frame):
    return replace(frame, pose=None)


def later(frame, by_s):
    samples = {name: getattr(frame, name) for name in Frame.__dataclass_fields__}
    moved = {
        name: replace(each, t_ns=each.t_ns + by_s * S)
        for name, each in samples.items()
        if hasattr(each, "t_ns")
    }
    return replace(frame, t_ns=frame.t_ns + by_s * S, **moved)


def saved(guard):
    return json.loads(json.dumps(guard.snapshot(), allow_nan=False))


@pytest.mark.parametrize("gap_s", [0.2, 2.0])
def test_sigma_covers_a_gap_in_the_imu(walk, gap_s):
    staging, ticks = walk
    guard = guard_for(staging)
    hear(guard, ticks, 0, 2.8, no_fix)
    hear(guard, ticks, 2.8, 2.8 + gap_s, lambda frame: replace(frame, pose=None, imu=None))
    _, error_m = hear(guard, ticks, 2.8 + gap_s, 5.5, no_fix)
    assert (error_m > 1) == (gap_s > 1)
    assert error_m < 3 * min(guard.position.sigma_m, guard.state.sigma_position_m)


def test_a_gap_while_the_robot_stands_costs_nothing(walk):
    staging, ticks = walk
    guard = guard_for(staging)
    hear(guard, ticks, 0, 0.3, no_fix)
    hear(guard, ticks, 0.3, 0.6, lambda frame: replace(frame, pose=None, imu=None))
    assert guard.position.sigma_m < 0.02


def test_a_restart_keeps_sigma_and_adds_what_the_robot_may_have_walked(walk):
    staging, ticks = walk
    first, second, third = (guard_for(staging) for _ in range(3))
    hear(first, ticks, 0, 3, no_fix)
    second.restore(saved(first))
    assert second.state.sigma_position_m == approx(first.state.sigma_position_m)
    third.restore(saved(second))
    _, error_m = hear(third, ticks, 4.5, 5, no_fix)
    assert 1 < error_m < 3 * third.position.sigma_m
    assert hear(third, ticks, 5, 5.5)[0].binding.get("stop") != "localisation"


@pytest.mark.parametrize(
    ("away_s", "site", "waits"),
    [(59, {}, False), (61, {}, True), (-5, {}, True), (1, {"map_version": 2}, True)],
    ids=["recent", "old", "clock began again", "site signed again"],
)
def test_a_snapshot_of_doubtful_age_or_frame_waits_for_the_operator(walk, away_s, site, waits):
    staging, ticks = walk
    first, second = guard_for(staging, mode="commissioning"), guard_for(staging, site, "commissioning")
    hear(first, ticks, 0, 0.3, no_fix)
    second.restore(saved(first))
    limits, _ = hear(second, ticks, 0.3, 0.6, lambda frame: later(no_fix(frame), away_s))
    assert (limits.binding.get("stop") == "localisation") == waits
    act = OperatorSample(limits.t_ns, OperatorAction.CONFIRM_POSITION)
    assert second.step(Frame(t_ns=limits.t_ns + 1, operator=act)).binding.get("stop") != "localisation"


def test_a_snapshot_of_another_site_or_robot_is_refused():
    snapshot = Guard("porter", "yard").snapshot()
    for robot, site in (("porter", "undercity"), ("greeter", "yard")):
        with pytest.raises(InputError, match="of porter at yard"):
            Guard(robot, site).restore(snapshot)


def test_the_fix_picks_the_zone_and_never_judges_a_foot(walk):
    staging, ticks = walk
    zone = staging.site.zones[0]
    far = zone.model_copy(update={"name": "far", "polygon": ((-9, 40), (20, 40), (20, 60), (-9, 60))})

    def found(moved_m):
        guard, findings = guard_for(staging, {"zones": (zone, far)}), []
        for frame, _ in ticks[: len(ticks) * 3 // 4]:
            by_m = np.array((0, moved_m * (1 + (frame.t_ns > 3 * S) / 100), 0))
            guard.step(
                replace(
                    frame, pose=frame.pose and replace(frame.pose, position_m=frame.pose.position_m + by_m)
                )
            )
            findings += guard.findings
        slides = [
            (each.slip.verdict, each.slip.displacement_m) for each in findings if isinstance(each, Step)
        ]
        return [each.footing.zone_id for each in findings if isinstance(each, GroundAllowance)][-1], slides

    (here, slides), (there, slides_there) = found(0), found(50)
    assert (here, there) == (zone.name, "far")
    assert repr(slides) == repr(slides_there) and len(slides) > 3 and Grip.SLIP not in dict(slides)
