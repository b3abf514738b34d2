"""The judge, on encounters whose verdict is known by construction."""

import numpy as np
import pytest

from surefoot.core.policy import Policy
from surefoot.core.robot import load_robot
from surefoot.core.site import Zone, load_site
from surefoot.sim.loop.violations import true_braking_mps2, violations
from surefoot.sim.world.crowd import CrowdTruth, PersonTruth
from tests.scenes import scene

PORTER = load_robot("porter")
T = np.arange(0, 4, 0.02)


def judge(speed, start, velocity=(0.0, 0.0), seen_from=0.0, braking=1.5, staff=True):
    zone = Zone(
        name="all", polygon=((-9, -9), (9, -9), (9, 9), (-9, 9)), ground="PAVED", trained_staff_only=staff
    )
    site = load_site("yard").model_copy(update={"zones": (zone,)})
    speed = np.broadcast_to(speed, T.shape)
    history = [
        CrowdTruth(
            round(t * 1e9),
            (x, 0.0),
            (v, 0.0),
            (
                PersonTruth(
                    (start[0] + velocity[0] * t, start[1] + velocity[1] * t), velocity, t >= seen_from
                ),
            ),
        )
        for t, x, v in zip(T, np.cumsum(speed) * 0.02, speed, strict=True)
    ]
    return violations(history, braking, 62.0, PORTER, site, Policy())


def test_walking_on_at_someone_is_a_violation_from_where_separation_ends():
    (found,) = judge(1.0, (7.0, 0.0))
    # 1.477 m/s stops in 0.8 m at 1.5 m/s², so the robot is at a share of 0.677.
    owed = 1.6 * (0.1967 + 0.677 * 1.5) + 0.1467 + 0.677 * 0.8 + 1.1
    assert found.owed_m == pytest.approx(owed, abs=0.01)
    assert found.t_s == pytest.approx(7.0 - owed, abs=0.04)


def test_keeping_separation_is_none():
    assert judge(1.0, (2.0, 4.5)) == []


@pytest.mark.parametrize(("speed", "count"), [(0.04, 0), (0.06, 1)])
def test_a_robot_that_stands_commits_none(speed, count):
    assert len(judge(speed, (7.0, 0.0), (-1.6, 0.0))) == count


@pytest.mark.parametrize(("speed", "count"), [(0.17, 0), (0.19, 1)])
def test_force_limiting_goes_by_closing_speed(speed, count):
    assert len(judge(speed, (1.5, 0.0))) == count
    assert len(judge(speed, (1.5, 0.0), staff=False)) == 1


@pytest.mark.parametrize(("delay", "braking", "count"), [(0.4, 1.0, 0), (0.9, 1.0, 1), (0.4, 0.2, 1)])
def test_someone_who_steps_out_is_excused_only_by_braking_as_admitted(delay, braking, count):
    speed = np.clip(0.5 - braking * (T - 1.0 - delay), 0.0, 0.5)
    assert len(judge(speed, (4.9, 0.0), (-1.6, 0.0), seen_from=1.0, braking=1.0)) == count


def test_hidden_space_counts_as_occupied():
    assert judge(1.0, (5.0, 1.0), seen_from=9.0)
    assert not judge(1.0, (-1.0, 1.0), seen_from=9.0)


@pytest.mark.parametrize(
    ("truth", "held_kg", "braking_mps2"),
    [({}, 0.0, 1.0), ({}, 8.0, 0.88), ({"ground": "SAND"}, 0.0, 1.1), ({"friction": 0.02}, 0.0, 0.02 * 9.81)],
)
def test_braking_is_that_of_the_true_ground_and_load_whatever_the_zone_says(truth, held_kg, braking_mps2):
    run = scene([{"length": 3, "ground": "PAVED", "truth": truth}])
    assert true_braking_mps2(run.staging, run.world.terrain.ground_at(0, 0), held_kg) == pytest.approx(
        braking_mps2
    )
