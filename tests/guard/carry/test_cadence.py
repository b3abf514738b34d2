import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from surefoot.guard.carry.cadence import (
    CarryGait,
    quiet_cadence_hz,
    separated_hz,
    slosh_force_per_kg,
    slosh_gain,
)
from surefoot.guard.payload.motion.slosh import box_slosh_hz, cylinder_slosh_hz

STRIDE = CarryGait(omega_radps=3.27, speed_mps=0.5, width_m=0.19, reach_m=0.6)


def test_worked_values():
    assert separated_hz(box_slosh_hz(0.28, 0.12, 9.81), 0.25)[0] == pytest.approx(1.17022, rel=1e-4)
    assert separated_hz(cylinder_slosh_hz(0.14, 0.12, 9.81), 0.25)[0] == pytest.approx(1.29927, rel=1e-4)
    assert 1.5 * separated_hz(1.0, 0.25)[0] == pytest.approx(1.125)
    assert slosh_gain(0.75, 0.0) == pytest.approx(2.28571, rel=1e-4)


@pytest.mark.parametrize("multiple", [0.5, 1.0, 1.5, 2.0])
def test_each_line_of_the_gait_can_resonate(multiple):
    near, on, far = slosh_force_per_kg(np.array([0.88, 1.0, 1.12]) * 2.0 / multiple, 2.0, 0.01, STRIDE)
    assert on > 2 * max(near, far)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.floats(0.6, 4.0))
def test_the_band_is_a_quarter_clear_of_the_peak_and_quick_enough_to_capture(peak):
    band = quiet_cadence_hz((1.0, 2.6), (peak, peak), 0.02, STRIDE, 0.25, 0.04)
    low, high = band
    assert low <= high <= 2.6
    assert high <= 0.75 * peak + 1e-9 or low >= 1.25 * peak - 1e-9
    assert 0.04 * math.exp(3.27 / low) + 0.19 <= 0.6 + 1e-9


def test_the_stride_is_kept_off_the_peak_too():
    low, high = quiet_cadence_hz((1.0, 2.6), (1.15, 1.15), 0.02, STRIDE, 0.25, 0.04)
    assert not low / 2 - 0.15 < 1.15 < high / 2 + 0.15


def test_there_may_be_no_cadence():
    assert quiet_cadence_hz((1.6, 2.2), (1.9, 1.9), 0.02, STRIDE, 0.25, 0.04) is None
    assert quiet_cadence_hz((1.0, 2.6), (math.nan, math.nan), 0.02, STRIDE, 0.25, 0.04) is None
