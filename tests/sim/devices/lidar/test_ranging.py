import numpy as np
import pytest

from surefoot.core.errors import InputError
from surefoot.core.robot.lidar import Receiver
from surefoot.guard.physics.lidar_scan import Reading
from surefoot.sim.devices.lidar.accuracy import accuracy, first_design
from surefoot.sim.devices.lidar.monte_carlo import measure
from surefoot.sim.devices.lidar.photons import Surface, expose
from surefoot.sim.devices.lidar.ranging import range_histograms

pytestmark = pytest.mark.filterwarnings("error")
RECEIVER = Receiver()


@pytest.fixture
def random():
    return np.random.default_rng(7)


@pytest.mark.parametrize("range_m", [2.5, 7.0, 20.0])
@pytest.mark.parametrize(("reflectivity", "lux"), [(0.1, 0.0), (0.1, 3000.0), (0.9, 0.0), (0.9, 3000.0)])
def test_the_error_is_under_a_centimetre(range_m, reflectivity, lux, random):
    point = accuracy(RECEIVER, range_m, reflectivity, lux, 150 if range_m > 3 else 500, random)
    assert point.ranged_share > 0.99
    assert point.rms_m < 0.01


def test_the_fired_count_takes_out_a_walk_of_many_centimetres(random):
    point = accuracy(RECEIVER, 2.5, 0.9, 0.0, 300, random)
    assert point.uncorrected_bias_m < -0.15
    assert abs(point.bias_m) < 0.003


def test_the_first_design_is_saturated_and_short(random):
    point = accuracy(first_design(), 20.0, 0.5, 0.0, 30, random)
    assert point.proximity_share == 1.0
    # The first of 86 normal samples is 2.45σ early, and σ is 0.191 m.
    assert point.uncorrected_bias_m == pytest.approx(-0.468, abs=0.04)


def test_more_cells_alone_do_not_cure_it(random):
    bigger = first_design().model_copy(update={"cells": 1024})
    assert accuracy(bigger, 20.0, 0.5, 0.0, 100, random).proximity_share > 0.9


def test_inside_two_metres_there_is_only_proximity(random):
    range_m, reflectivity = random.uniform(0.0, 2.0, 600), 10 ** random.uniform(-2, 0, 600)
    scan = measure(RECEIVER, range_m, reflectivity, 10 ** random.uniform(0, 5, 600), random).scan
    assert (scan.reading == Reading.PROXIMITY).all()
    assert np.isnan(scan.range_m).all()


def test_white_saturates_at_two_metres_and_black_is_gated(random):
    ranging = measure(RECEIVER, 2.0, [0.9, 0.05], 0.0, random)
    assert ranging.saturated.tolist() == [True, False]
    assert ranging.scan.reading.tolist() == [Reading.PROXIMITY] * 2


def test_a_saturated_or_unseen_sector_is_occupied_and_the_others_are_not(random):
    scan = measure(RECEIVER, [1.0, 8.0, 8.0, np.inf], [0.5, 0.5, 100.0, 0.0], 0.0, random).scan
    assert scan.reading.tolist() == [Reading.PROXIMITY, Reading.RANGE, Reading.PROXIMITY, Reading.UNSEEN]
    assert scan.clear_m == pytest.approx([0.0, 7.985, 0.0, 0.0], abs=0.015)
    assert scan.clear_m[1] < scan.range_m[1]


def test_daylight_and_echoes_from_beyond_the_span_give_no_range(random):
    scan = measure(
        RECEIVER, random.uniform(20.3, 23.0, 400), 0.9, 10 ** random.uniform(0, 5, 400), random
    ).scan
    assert (scan.reading == Reading.UNSEEN).all()


def test_glare_that_saturates_the_cells_is_proximity(random):
    assert measure(RECEIVER, [10.0], 0.9, 1e6, random).scan.reading == [Reading.PROXIMITY]


def test_sigma_is_honest(random):
    range_m = random.uniform(2.5, 20.0, 800)
    scan = measure(RECEIVER, range_m, 10 ** random.uniform(-2, -0.1, 800), 5000.0, random).scan
    assert np.std((scan.range_m - range_m) / scan.sigma_m) == pytest.approx(1.0, abs=0.08)


@pytest.mark.parametrize(("near_m", "reading"), [(4.0, Reading.RANGE), (1.5, Reading.PROXIMITY)])
def test_a_faint_post_wins_over_the_wall_behind_it(near_m, reading, random):
    exposure = expose(RECEIVER, [Surface(near_m, 0.02), Surface(9.0, 0.8)], 300.0, random)
    scan = range_histograms(RECEIVER, [exposure.histogram(RECEIVER)], [exposure.pulses]).scan
    assert scan.reading == [reading]
    assert scan.clear_m[0] == pytest.approx(3.93 if reading is Reading.RANGE else 0.0, abs=0.07)


def test_an_empty_histogram_is_unseen_and_a_full_counter_is_proximity():
    counts = np.zeros((2, 70))
    counts[1, 40] = 1023
    assert range_histograms(RECEIVER, counts, [9, 9]).scan.reading.tolist() == [
        Reading.UNSEEN,
        Reading.PROXIMITY,
    ]


@pytest.mark.parametrize("counts", [np.zeros((1, 69)), np.full((1, 70), np.nan), np.full((1, 70), 20)])
def test_impossible_counts_are_refused(counts):
    with pytest.raises(InputError):
        range_histograms(RECEIVER, counts, [1])
