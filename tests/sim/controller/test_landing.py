import math

import pytest

from surefoot.core.robot import load_robot
from surefoot.sim.controller.landing import PlannedLanding, choose_landing
from surefoot.sim.controller.rhythm import Rhythm
from surefoot.sim.controller.step_plan import plan_steps
from surefoot.sim.controller.support import PlantedFoot

ROBOT, OMEGA = load_robot("porter"), 3.27
RHYTHM = Rhythm(single_s=0.34, double_s=0.1, width_m=0.17, inward_m=0.0, clearance_m=0.05, peel_s=0.0)


def width_m(pushed_m, widest_m):
    """Of the left foot's step in place, when the capture point has been pushed to the left."""
    plan = plan_steps(0j, 0.0, 1.0, 0j, [0j] * 3, 0.0, RHYTHM, OMEGA, None)
    capture = plan.alpha * plan.point + plan.later + 1j * pushed_m
    before = PlannedLanding(plan.point, 0.34, 0j, False)
    stance, elapsed_s = PlantedFoot(side=-1.0), 0.2
    capture *= math.exp(-OMEGA * (0.34 - elapsed_s))
    landing = choose_landing(
        ROBOT, stance, capture, OMEGA, plan, RHYTHM, widest_m, False, elapsed_s, before, plan.point
    )
    return landing.point.imag


def test_a_step_keeps_to_the_limit_on_width_unless_the_robot_would_fall():
    assert width_m(0.0, 0.18) == pytest.approx(0.17)
    assert width_m(0.05, 1.0) > 0.185 and width_m(0.05, 0.18) == pytest.approx(0.18)
    assert width_m(0.25, 0.18) > 0.26


@pytest.mark.parametrize(
    ("probing", "elapsed_s", "fallen_m", "follows"),
    [
        (True, 0.44, 0.03, True),
        (False, 0.44, 0.03, False),
        (True, 0.35, 0.03, False),
        (True, 0.44, -0.03, False),
    ],
)
def test_an_overdue_probing_foot_follows_a_body_that_falls_its_way(probing, elapsed_s, fallen_m, follows):
    plan = plan_steps(0j, 0.0, 1.0, 0j, [0j] * 3, 0.0, RHYTHM, OMEGA, None)
    capture, before = (
        plan.alpha * plan.point + plan.later + 1j * fallen_m,
        PlannedLanding(plan.point, 0.34, 0j, False),
    )
    given = (capture, OMEGA, plan, RHYTHM, 0.18, False, elapsed_s, before, plan.point, probing)
    moved = choose_landing(ROBOT, PlantedFoot(side=-1.0), *given).point - plan.point
    assert moved == pytest.approx(1j * fallen_m / plan.alpha * follows)
