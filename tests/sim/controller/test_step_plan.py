import math

import pytest
from scipy.integrate import solve_ivp

from surefoot.core.records.terrain import Foothold
from surefoot.sim.controller.rhythm import Rhythm
from surefoot.sim.controller.step_plan import nearest_in, plan_steps
from surefoot.sim.controller.swing import LANDING_MPS, Swing

OMEGA = 3.27
RHYTHM = Rhythm(single_s=0.34, double_s=0.1, width_m=0.17, inward_m=0.0, clearance_m=0.05, peel_s=0.0)


def tread(from_m, to_m, height_m):
    return Foothold(((from_m, -1), (to_m, -1), (to_m, 1), (from_m, 1)), height_m, (0.0, 0.0), 0.002)


def test_the_planned_capture_point_repeats_under_the_pendulum_equation():
    plan = plan_steps(0j, 0.0, 1.0, 0j, [0.8 + 0j] * 3, 0.0, RHYTHM, OMEGA, None)
    assert plan.point == pytest.approx(0.8 * 0.44 + 0.17j)
    at_touchdown = plan.alpha * plan.point + plan.later

    def runs(t, capture):
        return OMEGA * (capture - plan.point * min(t / RHYTHM.double_s, 1.0))

    later = solve_ivp(runs, (0, 0.44), [at_touchdown], rtol=1e-9, atol=1e-12).y[0, -1]
    assert later - plan.point == pytest.approx(at_touchdown.conjugate(), abs=1e-6)


def test_a_step_that_would_land_on_an_edge_is_held_back_and_owed():
    stairs = [tread(-1, 0.1, 0.0), tread(0.36, 0.45, 0.12)]
    plan = plan_steps(0j, 0.0, 1.0, 0j, [0.4 + 0j] * 3, 0.0, RHYTHM, OMEGA, stairs)
    assert plan.region is stairs[0] and plan.point.real < 0.1
    assert plan.point.real + plan.owed.real == pytest.approx(0.4 * 0.44)
    assert plan.crossing_m == pytest.approx(0.36 - 0.1, abs=0.03)


def test_an_edge_too_low_to_be_a_stair_does_not_slow_the_gait():
    kerb = [tread(-1, 0.1, 0.0), tread(0.36, 0.45, 0.03)]
    assert plan_steps(0j, 0.0, 1.0, 0j, [0.4 + 0j] * 3, 0.0, RHYTHM, OMEGA, kerb).crossing_m == 0.0


@pytest.mark.parametrize("speed_mps", [0.45, 0.6])
def test_a_foot_in_the_air_keeps_to_its_tread(speed_mps):
    stairs = [tread(-1, 0.1, 0.0), tread(0.36, 0.45, 0.12)]
    for bound_for, region in ((0.08 + 0.17j, stairs[0]), (0.38 + 0.17j, stairs[1])):
        plan = plan_steps(0j, 0.0, 1.0, 0j, [speed_mps + 0j] * 3, 0.0, RHYTHM, OMEGA, stairs, bound_for)
        assert plan.region is region


@pytest.mark.parametrize(("point", "nearest"), [(0.5 + 0j, 0.5), (2 + 0.3j, 1 + 0.3j), (-1 + 5j, 1j)])
def test_nearest_point_of_a_region(point, nearest):
    assert nearest_in(tread(0, 1, 0), point) == pytest.approx(nearest)


@pytest.mark.parametrize("rise_m", [0.0, 0.12, -0.12])
def test_a_swing_clears_the_higher_end_and_lands_on_a_moved_target(rise_m):
    swing, heights = Swing(0j, 0.0, 0.0, 0.05, 0.0), []
    for tick in range(200):
        swing.advance(0.5 if tick < 80 else 0.55 + 0.05j, rise_m, 0.2, 0.4 - tick * 0.002, 0.002)
        heights.append(swing.up[0])
    assert max(heights) > max(rise_m, 0.0) + 0.03
    assert swing.across[0] == pytest.approx(0.55 + 0.05j, abs=1e-3)
    assert swing.up[:2] == pytest.approx((rise_m, -LANDING_MPS), abs=1e-3)
    assert math.isclose(swing.yaw_rad, 0.2, abs_tol=1e-6)
