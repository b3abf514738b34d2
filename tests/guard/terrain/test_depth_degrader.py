import math

import numpy as np
import pytest
from pytest import approx

from surefoot.core.frame import DepthSample
from surefoot.core.policy.terrain import DepthPolicy
from surefoot.core.robot.sensors import DepthCamera
from surefoot.guard.terrain.sight.depth_degrader import (
    WeatherDepthDegrader,
    foothold_range,
    multiplier_for_range,
)

CAMERA = DepthCamera(mount={"body": "pelvis"}, rate_hz=10)
NEAR = np.arange(48)[:, None] + np.zeros(32) > 20


class Watch:
    """A plane that pitches and rolls from image to image, with white noise in 1/z."""

    def __init__(self, **policy):
        self.degrader = WeatherDepthDegrader(CAMERA, DepthPolicy(**policy))
        self.random, self.t_ns = np.random.default_rng(3), 0

    def see(self, images=10, noise=1.0, valid=1.0, drops=0.0, contrast=1.0):
        for _ in range(images):
            self.t_ns += 10**8
            rows, columns = np.mgrid[:48, :32]
            inverse = 0.55 + rows * self.random.uniform(0.017, 0.02) + columns * self.random.uniform(0, 0.002)
            depth = 1 / (inverse + noise / 451.25 * self.random.standard_normal((48, 32)))
            depth = np.where(
                self.random.random((48, 32)) < drops, self.random.uniform(0.2, 0.6, (48, 32)), depth
            )
            depth[self.random.random((48, 32)) >= valid] = np.nan
            found = self.degrader.observe(
                self.t_ns, DepthSample(self.t_ns, depth.astype("f4"), contrast), NEAR
            )
        return found


def test_worked_values():
    assert [foothold_range(0.008, 451.25, m) for m in (1, 2, 4)] == approx([1.9, 1.3435, 0.95], rel=1e-4)
    assert multiplier_for_range(0.008, 451.25, 1.2) == approx(2.50694, rel=1e-4)


@pytest.mark.parametrize("noise", [1, 1.5, 2.5, 4])
def test_the_multiplier_follows_planted_noise_from_the_first_image(noise):
    watch = Watch()
    assert watch.see(1, noise).multiplier_m == approx(noise, rel=0.15)
    assert watch.see(10, noise).multiplier_m == approx(noise, rel=0.1)


def test_the_multiplier_is_at_least_one():
    assert Watch().see(noise=0.2, contrast=1.5).multiplier_m == 1
    assert foothold_range(0.008, 451.25, 0.5) == approx(1.9)


def test_each_signal_raises_it():
    sun, rain, lens = Watch().see(valid=0.45), Watch().see(noise=2, drops=0.05), Watch().see(contrast=0.4)
    assert (sun.cause, rain.cause, lens.cause) == ("valid_fraction", "speckle", "lens_contrast")
    assert (sun.valid_fraction, sun.multiplier_m) == approx((0.45, 1.5), rel=0.1)
    assert (rain.speckle_fraction, rain.multiplier_m) == approx((0.05, 2.1), rel=0.15)
    assert lens.multiplier_m == approx(2.5)
    assert Watch(multiplier_from=["speckle"]).see(contrast=0.4).multiplier_m < 1.1


def test_feet_reveal_an_error_that_the_images_hide():
    watch = Watch()
    for residual in (0.010, -0.010, 0.010):
        watch.degrader.touched(0, residual, 0.003, 1.0)
    found = watch.see()
    assert (found.cause, found.contact_residual_rms_m) == ("contact_residual", approx(0.010))
    assert found.multiplier_m == approx(0.008 * 451.25)
    assert watch.see(250).multiplier_m < 1.1


def test_one_odd_landing_and_the_foots_own_error_are_not_the_cameras():
    watch = Watch()
    for residual in (0.005, -0.004, 0.06, 0.003, math.nan):
        watch.degrader.touched(0, residual, 0.003, 1.0)
    assert watch.see().multiplier_m < 1.1


def test_it_rises_at_once_and_falls_slowly():
    watch = Watch()
    watch.see()
    assert watch.see(1, noise=4).multiplier_m > 3.5
    assert watch.see(3).multiplier_m > 2.5
    assert watch.see(50).multiplier_m < 1.1


@pytest.mark.parametrize("fault", [{"valid": 0}, {"contrast": math.nan}, {"contrast": 0}])
def test_a_blind_camera_has_no_range_worth_a_step(fault):
    assert Watch().see(1, **fault).r_max_m < 0.2
