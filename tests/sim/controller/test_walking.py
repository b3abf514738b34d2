"""The reference controller in closed loop, on the estimated state, judged by simulator truth."""

import math
from dataclasses import replace

import numpy as np
import pytest
from shapely import Point, Polygon

from surefoot.core.records.carry import GraspHold
from surefoot.sim.loop.run import Run
from surefoot.sim.scenarios.scenario import load_scenario
from tests.scenes import scene


def positions(run):
    """Run to the end. The centre of mass on every tick."""
    path = []
    run.finish(watch=lambda run: path.append(run.world.data.subtree_com[run.world.base].copy()))
    return np.array(path)


@pytest.mark.parametrize(("ground", "speed", "length"), [("PAVED", 0.9, 5.0), ("SAND", 0.3, 2.0)])
def test_it_starts_holds_the_asked_speed_and_stops(ground, speed, length):
    run = scene([{"length": length, "ground": ground}], speed=speed)
    x = positions(run)[:, 0]
    assert run.ending.outcome == "ARRIVED" and run.controller.standing
    middle_s = 0.002 * np.sum((x > 0.3 * length) & (x < 0.7 * length))
    assert 0.4 * length / middle_s == pytest.approx(speed, rel=0.12)
    assert x[-1] == pytest.approx(length, abs=0.2)


def test_it_turns_a_corner():
    run = scene([{"length": 2, "ground": "PAVED"}], speed=0.5, route=[(1.2, 0), (1.2, 1.8)])
    path = positions(run)
    turn = run.world.data.xmat[run.world.base]
    assert run.ending.outcome == "ARRIVED"
    assert path[-1, :2] == pytest.approx((1.2, 1.8), abs=0.25)
    assert math.atan2(turn[3], turn[0]) == pytest.approx(math.pi / 2, abs=0.3)


@pytest.mark.parametrize("at_s", [4.0, 4.15, 4.3])
def test_a_stop_at_full_speed_fits_the_budget_and_ends_on_two_feet(at_s):
    run = scene([{"length": 9, "ground": "PAVED"}], emergency_stop_at=at_s, time_limit=at_s + 2.5)
    x = positions(run)[:, 0]
    stop = round(at_s / 0.002)
    assert x[stop] - x[stop - 420] > 0.9 * 0.84, "it was at full speed over a stride"
    assert x.max() - x[stop] < run.staging.site.stopping_budget_m
    assert run.ending.outcome == "STOPPED" and min(run.world.soles[:, 2]) > 100


def test_on_stairs_every_sole_lands_whole_on_a_tread():
    run = Run(load_scenario("stairs"), seed=0)
    run.finish()
    assert run.ending.outcome == "ARRIVED"
    height_at = run.world.terrain.height_at
    ends = [(height_at(x - 0.1), height_at(x + 0.1)) for x, _ in (s.position_m for s in run.stances.all)]
    assert all(heel == toe for heel, toe in ends)
    assert {round(heel, 2) for heel, _ in ends} == {0.0, 0.12, 0.24, 0.36}


def test_the_commanded_pressure_stays_in_its_polygon():
    run, outside = scene([{"length": 0.7, "ground": "PAVED"}, {"length": 0.8, "ground": "SAND"}]), []
    last = []

    def watch(run):
        if run.frame.intent:
            for cop, polygon in zip(run.frame.intent.cop_m, last, strict=True):
                if cop and polygon:
                    outside.append(Polygon(polygon).convex_hull.distance(Point(cop)))
        last[:] = (run.limits.cop_left, run.limits.cop_right)

    run.finish(watch=watch)
    assert run.ending.outcome == "ARRIVED"
    assert len(outside) > 300 and max(outside) < 1e-9


@pytest.mark.parametrize(("name", "most_slide_m"), [("black-ice", 0.01), ("wet-leaf", 0.1)])
def test_it_keeps_its_feet_where_the_ground_is_slick(name, most_slide_m):
    run = Run(load_scenario(name), seed=0)
    run.finish()
    assert run.ending.outcome == "ARRIVED"
    assert min(stance.friction for stance in run.stances.all) <= 0.1 + 1e-9
    assert run.max_slide_m < most_slide_m


def test_no_rig_holds_the_robot_up():
    run = scene([{"length": 1, "ground": "PAVED"}], torque_scale=0.05, strategy="none")
    run.finish()
    assert run.ending.outcome == "FELL"


def test_a_shuffle_sets_off_and_stops_without_jolting_its_load_in_the_palms():
    commands = [{"at_s": 6.0, "velocity": [0.3, 0, 0]}, {"at_s": 9.2, "velocity": [0, 0, 0]}]
    payload = {"truth": {"mass": 9.4, "com": [0.03, 0.02, 0]}}
    frost = {"forecast": "FROZEN_POSSIBLE"}
    run = scene(
        [{"length": 4, "ground": "PAVED"}], weather=frost, payload=payload, commands=commands, time_limit=11
    )
    x = positions(run)[:, 0]
    holds = [each for each in run.findings if isinstance(each, GraspHold) and each.t_ns > 6e9]
    assert 0.1 < x[-1] - x[3000] < 0.4
    assert min(each.margin_n for each in holds) > 0.2 * 9.4 * 9.81 / 2


def test_a_limit_that_rises_just_after_a_shuffles_landing_does_not_stretch_the_next_step():
    run = scene([{"length": 9, "ground": "PAVED"}], speed=1.0, time_limit=6.0)
    shuffle = {"forward_mps": 0.085, "mu": 0.04, "double_support_s": 0.57, "step_length_m": 0.074}
    obey = run.controller.step
    landings_ns = []
    was_on_both = [True]

    def step(frame, state, limits, command):
        if all(state.contact) and not was_on_both[0] and frame.t_ns > 2e9:
            landings_ns.append(frame.t_ns)
        was_on_both[0] = all(state.contact)
        is_free = landings_ns and frame.t_ns > landings_ns[0] + 50_000_000
        return obey(frame, state, replace(limits, probe=False, **({} if is_free else shuffle)), command)

    run.controller.step = step
    run.finish()
    stances = sorted(run.stances.all, key=lambda stance: stance.t_start_ns)
    freed = min(range(len(stances)), key=lambda index: abs(stances[index].t_start_ns - landings_ns[0]))
    assert stances[freed + 1].position_m[0] - stances[freed].position_m[0] < 0.12
    assert stances[-1].position_m[0] > stances[freed].position_m[0] + 0.8
