"""A 6 kg load that a walk sways at one frequency, with a residual made up in closed form."""

import math

import numpy as np
import pytest

from surefoot.core.policy.payload import MotionPolicy
from surefoot.guard.payload.motion.shifting_load_detector import PERIOD_S, ShiftingLoadDetector

MASS_KG = 6.0
SWAY_HZ = 3.55
SWAY_MPS2 = 4.0


@pytest.mark.parametrize(
    ("ringing_hz", "forward_n", "sloshes"),
    [
        # A hand whose estimated heading is 3° out leaks m·a·sin 3° of the sway into the forward axis.
        (SWAY_HZ, MASS_KG * SWAY_MPS2 * math.sin(math.radians(3)), False),
        (SWAY_HZ, 5.0, True),
        (1.7, 1.3, True),
    ],
)
def test_the_gaits_sway_leaking_into_another_axis_is_not_slosh(ringing_hz, forward_n, sloshes):
    detector = ShiftingLoadDetector(MotionPolicy(), MASS_KG, 9.81)
    detector.expect(np.ones(6), np.full(3, 0.25))
    random = np.random.default_rng(0)
    for t_s in PERIOD_S * np.arange(200):
        residual = random.normal(0, 0.1, 6)
        residual[0] += forward_n * math.sin(math.tau * ringing_hz * t_s)
        sway_mps2 = SWAY_MPS2 * math.sin(math.tau * SWAY_HZ * t_s)
        detector.observe(t_s, residual, np.array([0.0, sway_mps2, 9.81]) + random.normal(0, 0.05, 3))
    assert (detector.motion().verdict == "SLOSHING") == sloshes
