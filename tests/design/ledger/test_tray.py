"""The statics and MuJoCo's contacts must agree on where a hold gives way."""

import numpy as np
import pytest
from pytest import approx

from surefoot.core.robot.design import Grasp
from surefoot.design.ledger.physics.tray import Hold, margin, shake

GRASP = Grasp(hold="palm", tray_kg=3, press_n=24, centre_height_m=0.004)
STILL = np.zeros((2, 3))


def test_a_pinch_at_rest():
    held_nm, asked_nm = Hold(GRASP, 0.7, 0.01, 0.15).moments_nm(3.71, STILL)
    assert (held_nm, asked_nm) == approx((24 * 0.02 + 3 * 3.71 * 0.01, 3 * 3.71 * 0.15))


@pytest.mark.parametrize(("lever_m", "tips"), [(0.045, False), (0.062, True)])
def test_a_tray_tips_where_the_moment_margin_ends(lever_m, tips):
    hold = Hold(GRASP, 0.7, 0.01, lever_m)
    assert margin(*hold.moments_nm(3.71, STILL)) == approx(1.0, abs=0.2)
    assert (margin(*hold.moments_nm(3.71, STILL)) < 1) is tips
    assert (shake(hold, 3.71, STILL, 1.0)[0] > 0.05) is tips


@pytest.mark.parametrize(("push_mps2", "slides"), [(3.3, False), (6.5, True)])
def test_the_force_margin_is_safe_since_it_leaves_out_the_fingers_friction(push_mps2, slides):
    hold, pushed = Hold(GRASP, 0.3, 0.06, 0.0), np.tile([push_mps2, 0.0, 0.0], (2, 1))
    assert hold.force_margin(3.71, pushed) == approx(0.3 * (24 + 3 * 3.71) / (3 * push_mps2))
    assert (shake(hold, 3.71, pushed, 1.0)[1] > 0.005) is slides
