import math
from dataclasses import replace

import pytest

from surefoot import Limits, VelocityFilter
from surefoot.core.robot import load_robot
from surefoot.guard.rules.intersection import intersect
from surefoot.guard.rules.robot import controller_bound

TICK_NS = 10_000_000
FREE = Limits(t_ns=0, valid_until_ns=10**12, **intersect([controller_bound(load_robot("porter"))]))
GENTLE = replace(FREE, acceleration_mps2=0.5)


def follow(velocity_filter, limits, wanted, from_s, to_s):
    stamps = range(round(from_s * 1e9), round(to_s * 1e9) + 1, TICK_NS)
    return [velocity_filter.step(limits, wanted, t_ns) for t_ns in stamps][-1]


def test_speed_is_gained_at_the_admitted_acceleration():
    assert follow(VelocityFilter(), GENTLE, (0.8, 0, 0.2), 0, 1) == pytest.approx((0.5, 0, 0.125))
    assert follow(VelocityFilter(), GENTLE, (0.8, 0, 0), 0, 3) == pytest.approx((0.8, 0, 0))


@pytest.mark.parametrize(
    ("change", "wanted", "forward"),
    [
        ({"forward_mps": 0.2}, (0.8, 0, 0), 0.2),
        ({"stop": True}, (0.8, 0, 0), 0.0),
        ({}, (-0.3, 0, 0), -0.005),
        ({}, (math.nan, 0, 0), 0.0),
        ({"acceleration_mps2": math.nan}, (0.8, 0, 0), 0.0),
        # Expired for 1.01 s, from the top speed of 1 m/s.
        ({"valid_until_ns": 2 * 10**9}, (0.8, 0, 0), 0.8 * (1 - 0.5 * 1.01)),
    ],
)
def test_speed_is_shed_at_once(change, wanted, forward):
    follow(velocity_filter := VelocityFilter(), GENTLE, (0.8, 0, 0), 0, 3)
    given = follow(velocity_filter, replace(GENTLE, **change), wanted, 3.01, 3.01)
    assert given == pytest.approx((forward, 0, 0))


def test_a_pause_or_a_clock_that_runs_back_earns_no_speed():
    velocity_filter = VelocityFilter()
    speeds = [velocity_filter.step(GENTLE, (1, 0, 0), t_s * 10**9)[0] for t_s in (0, 60, 30)]
    assert speeds == pytest.approx([0.0, 0.05, 0.05])


@pytest.mark.parametrize(
    ("change", "wanted", "given"),
    [
        ({"forward_mps": 0.25}, (1.0, 0.0, 0.5), (0.25, 0.0, 0.125)),
        ({"yaw_radps": 0.1}, (1.0, 0.0, -0.5), (0.2, 0.0, -0.1)),
        ({"backward_mps": 0.1}, (-0.4, 0.0, 0.2), (-0.1, 0.0, 0.05)),
        ({"forward_mps": 0.5, "sideways_mps": 0.1}, (1.5, 0.4, 0.5), (0.3, 0.08, 0.1)),
        ({"forward_mps": 0.0}, (1.0, 0.0, 0.5), (0.0, 0.0, 0.0)),
        ({"forward_mps": 0.0}, (0.0, 0.0, 0.5), (0.0, 0.0, 0.5)),
        ({"sideways_mps": 0.0}, (0.5, 0.2, 0.0), (0.0, 0.0, 0.0)),
        ({"sideways_mps": 0.0}, (0.5, 0.01, 0.1), (0.5, 0.0, 0.1)),
    ],
)
def test_a_command_is_slowed_along_its_own_path(change, wanted, given):
    limits = replace(GENTLE, **change)
    assert limits.clamp(wanted) == pytest.approx(given)
    assert follow(VelocityFilter(), limits, wanted, 0, 3) == pytest.approx(given)


def test_limits_from_before_a_step_back_of_the_clock_allow_nothing():
    limits = replace(GENTLE, t_ns=10**10, valid_until_ns=10**10 + 50_000_000)
    assert limits.clamp((0.5, 0, 0), 10**10 - 50_000_000) == (0.5, 0, 0), "jitter between two threads"
    assert limits.clamp((0.5, 0, 0), 10**10 - 50_000_001) == limits.clamp((0.5, 0, 0), 0) == (0, 0, 0)


@pytest.mark.parametrize("first_s", [10.0, 9.0])
def test_such_limits_stay_void_when_the_clock_passes_their_time_again(first_s):
    limits = replace(FREE, t_ns=10**10, valid_until_ns=10**10 + 50_000_000)
    follow(velocity_filter := VelocityFilter(), limits, (0.5, 0, 0), first_s, first_s)
    assert follow(velocity_filter, limits, (0.5, 0, 0), 9, 10.03) == (0, 0, 0)
    renewed = replace(limits, t_ns=10**10 + 40_000_000, valid_until_ns=10**12)
    assert follow(velocity_filter, renewed, (0.5, 0, 0), 10.04, 11) == (0.5, 0, 0)


HOLDING = replace(FREE, stop=True, hold_mps=0.1)


def drifted(limits, drift_mps, heading_rad=0.0, jump_m=0.0, seconds=20):
    """A body that moves at its command plus a drift of its own. Returns its farthest way and its fastest command."""
    velocity_filter = VelocityFilter()
    place = 0j
    farthest_m = fastest_mps = 0.0
    for tick in range(seconds * 100):
        pose = (place.real + jump_m * (tick > 500), place.imag, heading_rad)
        forward, left, yaw = velocity_filter.step(limits, (0.5, 0, 0), tick * TICK_NS, pose)
        place += (
            (complex(forward, left) + drift_mps) * complex(math.cos(heading_rad), math.sin(heading_rad)) / 100
        )
        farthest_m = max(farthest_m, abs(place))
        fastest_mps = max(fastest_mps, math.hypot(forward, left, yaw))
    return farthest_m, fastest_mps


@pytest.mark.parametrize("heading_rad", [0.0, 2.0])
@pytest.mark.parametrize("drift_mps", [0.03, -0.06j])
def test_a_drifting_robot_is_held_near_where_it_halted(drift_mps, heading_rad):
    farthest_m, fastest_mps = drifted(HOLDING, drift_mps, heading_rad, jump_m=0.6)
    assert farthest_m < 0.13 and abs(drift_mps) < fastest_mps <= 0.1 + 1e-12


def test_a_hold_never_passes_its_limit_and_leaves_a_still_robot_alone():
    assert drifted(HOLDING, 0.3, seconds=5)[1] == pytest.approx(0.1)
    assert drifted(HOLDING, 0.0, jump_m=0.6) == (0, 0)


@pytest.mark.parametrize("change", [{"hold_mps": 0.0}, {"valid_until_ns": 0}])
def test_nothing_is_sent_without_a_hold_in_force(change):
    assert drifted(replace(HOLDING, **change), 0.05, seconds=5)[1] == 0


@pytest.mark.parametrize(("gain", "expected_mps"), [(1.2, 0.5), (1.0, 0.5), (0.9, 0.45)])
def test_a_robot_that_outruns_its_command_is_kept_to_the_limit(gain, expected_mps):
    velocity_filter, x_m = VelocityFilter(), 0.0
    for t_ns in range(0, 8 * 10**9, TICK_NS):
        sent_mps = velocity_filter.step(replace(FREE, forward_mps=0.5), (1, 0, 0), t_ns, (x_m, 0, 0))[0]
        x_m += gain * sent_mps * TICK_NS / 1e9
    assert gain * sent_mps == pytest.approx(expected_mps, abs=0.005)
