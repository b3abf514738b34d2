import math

import numpy as np
import shapely
from pytest import approx

from surefoot.guard.physics.capture import capture_regions, capture_speed, pendulum_frequency

OMEGA = 3.26543


def regions(point, **changes):
    given = {"authority_m": 0.05, "reach_m": 0.6, "step_s": 0.22, "latency_s": 0.05, "sigma_m": 0.0} | changes
    return [
        shapely.Polygon(r) for r in capture_regions(point, (1.0, 2.0), omega_radps=OMEGA, steps=2, **given)
    ]


def test_worked_values():
    assert pendulum_frequency(9.81, 0.92) == approx(OMEGA, rel=1e-5)
    assert capture_speed(OMEGA, 0.6, 0.01, 0.12) / capture_speed(OMEGA, 0.6, 0.01, 0.05) == approx(
        0.795662, 1e-4
    )
    assert capture_speed(OMEGA, 0.6, 0.2, 0.05) == capture_speed(OMEGA, 0.6, math.nan, 0.05) == 0


def test_every_corner_of_the_one_step_region_catches_a_stepped_pendulum():
    stance, point = np.array([1.0, 2.0]), np.array([1.12, 2.09])
    one, _ = regions(tuple(point))
    pressure = stance + 0.05 * (point - stance) / 0.15
    path = []
    for tick in range(15000):
        point = point + 1e-4 * OMEGA * (point - pressure)
        if tick >= 2699:
            path.append(point)
    assert one.area > 0.01 and one.exterior.is_ccw
    for corner in one.exterior.coords:
        assert math.dist(corner, stance) <= 0.6 + 1e-9
        assert np.linalg.norm(np.array(path) - corner, axis=1).min() <= 0.0505


def test_regions_shrink_with_authority_latency_and_sigma():
    one, two = regions((1.15, 2.0))
    assert one.area < two.area and two.contains(one.centroid)
    for worse in ({"authority_m": 0.007}, {"latency_s": 0.12}, {"sigma_m": 0.01}):
        assert regions((1.15, 2.0), **worse)[0].area < one.area


def test_no_step_catches_a_capture_point_that_is_too_far_or_unknown():
    assert all(region.is_empty for region in regions((1.7, 2.0)) + regions((math.nan, 2.0)))
    one, two = regions((1.33, 2.0))
    assert one.is_empty and not two.is_empty
