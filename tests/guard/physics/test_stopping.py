import math

import pytest
from pytest import approx

from surefoot.guard.physics.descent import descent_speed
from surefoot.guard.physics.friction import (
    friction_braking,
    spare_friction,
    steepest_slope,
)
from surefoot.guard.physics.stopping import (
    budget_speed,
    horizon_speed,
    stopping_distance,
    stopping_speed,
)

G = 9.81


@pytest.mark.parametrize(
    ("braking", "latency", "speed"),
    [(2.0, 0.05, 1.0), (1.5, 0.05, 0.876643), (2.0, 0.12, 0.881428), (0.8175, 0.05, 0.660674)],
)
def test_the_speed_that_stops_in_30_cm(braking, latency, speed):
    assert stopping_speed(0.3, braking, latency) == approx(speed, rel=1e-4)
    assert stopping_distance(speed, braking, latency) == approx(0.3, rel=1e-4)


@pytest.mark.parametrize(
    ("mu", "grade", "gravity", "speed"),
    [(0.04, 0, G, 0.465998), (0.04, 0, 3.71, 0.291068), (0.2 / 1.5, 0.05, G, 0.660286)],
)
def test_friction_limited_stops(mu, grade, gravity, speed):
    assert stopping_speed(0.3, friction_braking(mu, math.atan(grade), gravity), 0.05) == approx(
        speed, rel=1e-4
    )


def test_the_horizon():
    assert horizon_speed(0.95, 0.3, 0.39, 0.05) == approx(0.692806, rel=1e-4)
    assert horizon_speed(1.2, 0.3, 1.5, 0.05) == approx(1.56988, rel=1e-4)
    assert horizon_speed(0.3, 0.3, 1.5, 0.05) == 0
    assert horizon_speed(math.inf, 0.3, 1.5, 0.05) == math.inf


def test_slowing_to_a_speed_matches_a_stepped_simulation():
    speed = stopping_speed(0.7, 0.5, 0.1, final_mps=0.15)
    travelled = 0.1 * speed
    while speed > 0.15:
        travelled, speed = travelled + speed * 1e-4, speed - 0.5e-4
    assert travelled == approx(0.7, abs=1e-3)
    assert stopping_speed(0.001, 0.5, 0.1, final_mps=0.15) == 0.15


def test_the_stopping_time_binds_where_braking_is_weak():
    speed = budget_speed(0.8, 1.5, 0.2, 0.05)
    assert 0.05 + speed / 0.2 == approx(1.5)
    assert stopping_distance(speed, 0.2, 0.05) < 0.8


def test_a_slope_gives_no_uphill_credit_and_ends_braking_at_2_3_degrees_on_ice():
    assert friction_braking(0.04, 0, G) == approx(0.3924)
    assert steepest_slope(0.04) == approx(0.0399787, rel=1e-4)
    assert friction_braking(0.04, 0.0399, G) > 0 == friction_braking(0.04, 0.04, G)
    assert friction_braking(0.3, -0.1, G) == friction_braking(0.3, 0.1, G) < 0.3 * G
    assert (0.5 - math.tan(0.3490659)) * G / friction_braking(0.5, 0.3490659, G) == approx(1.06418, rel=1e-4)


def test_a_slope_uses_some_of_the_friction():
    assert spare_friction(0.04, 0) == approx(0.04)
    assert spare_friction(0.2 / 1.5, math.atan(0.05)) == approx(0.152318 / (2 * 0.92), rel=1e-4)


def test_a_step_down():
    assert descent_speed(91.822, 62, 0.1, G) == approx(1.0)
    assert descent_speed(91.822, 72, 0.1, G) < 0.8
    assert descent_speed(91.822, 62, 0.16, G) == 0
    assert descent_speed(91.822, 62, 0.0, G) == math.inf


@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (stopping_speed, (0.3, 2, 0.05)),
        (budget_speed, (0.3, 1.5, 2, 0.05)),
        (horizon_speed, (1.9, 0.3, 2, 0.05)),
        (friction_braking, (0.3, 0.1, G)),
        (descent_speed, (100, 62, 0.1, G)),
    ],
)
def test_nan_allows_nothing(function, arguments):
    for index in range(len(arguments)):
        assert function(*arguments[:index], math.nan, *arguments[index + 1 :]) == 0
