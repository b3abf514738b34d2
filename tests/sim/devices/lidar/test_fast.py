from dataclasses import astuple

import numpy as np
import pytest

from surefoot.core.errors import InputError
from surefoot.core.robot.lidar import Receiver
from surefoot.guard.physics.lidar_scan import Reading
from surefoot.sim.devices.lidar.fast import FastModel
from surefoot.sim.devices.lidar.fitting import REFERENCE_FIT, fit_fast_model
from surefoot.sim.devices.lidar.monte_carlo import measure

RECEIVER = Receiver()


def both(model, range_m, reflectivity, lux, frames):
    random = np.random.default_rng(8)
    slow = measure(model.receiver, np.full(frames, range_m), reflectivity, lux, random).scan
    return slow, model.scan(np.full(20_000, range_m), np.full(20_000, reflectivity), lux, random)


@pytest.mark.parametrize("conditions", [(2.5, 0.9, 0.0), (6.0, 0.3, 1000.0), (20.0, 0.5, 10_000.0)])
def test_bias_and_spread_match_the_photons(conditions):
    slow, fast = both(fit_fast_model(RECEIVER), *conditions, frames=1000)
    assert np.nanmean(fast.range_m) == pytest.approx(np.nanmean(slow.range_m), abs=1e-3)
    assert np.nanstd(fast.range_m) == pytest.approx(np.nanstd(slow.range_m), rel=0.1, abs=1e-3)


@pytest.mark.parametrize(
    "conditions",
    [
        (0.0, 0.5, 0.0),
        (1.9, 0.02, 0.0),
        (2.5, 1.05, 0.0),
        (20.0, 0.0006, 0.0),
        (20.0, 0.2, 1e5),
        (21.0, 0.9, 0.0),
    ],
)
def test_readings_come_as_often_as_from_the_photons(conditions):
    scans = both(fit_fast_model(RECEIVER), *conditions, frames=200)
    slow, fast = (np.bincount(scan.reading, minlength=3) / len(scan.reading) for scan in scans)
    assert fast == pytest.approx(slow, abs=0.12)


def test_the_fit_learns_a_bias_that_theory_lacks():
    # The estimator takes all jitter to come before a cell picks its photon, so much of it over-corrects.
    jittery = Receiver(cell_jitter_s=6e-10)
    slow, fitted = both(fit_fast_model(jittery, frames=900), 2.8, 0.8, 0.0, frames=300)
    _, bare = both(FastModel(jittery), 2.8, 0.8, 0.0, frames=1)
    assert np.nanmean(slow.range_m) - np.nanmean(bare.range_m) > 0.005
    assert np.nanmean(fitted.range_m) == pytest.approx(np.nanmean(slow.range_m), abs=0.002)


@pytest.mark.parametrize("energy_j", [1e-5, 1e-3, 1.0])
def test_a_blinded_receiver_reports_proximity_at_any_range(energy_j):
    blinded = FastModel(Receiver(cells=64, pulse_energy_j=energy_j))
    for range_m in (1.0, 5.0, 20.0):
        assert all((scan.reading == Reading.PROXIMITY).all() for scan in both(blinded, range_m, 0.5, 0.0, 5))


def test_a_ray_that_hits_nothing_is_unseen():
    scan = FastModel(RECEIVER).scan(np.full(999, np.inf), np.zeros(999), 1e4, np.random.default_rng(9))
    assert (scan.reading == Reading.UNSEEN).all()


@pytest.mark.parametrize("range_m", [[np.nan], [-1.0], [3.0, 4.0]])
def test_impossible_ranges_are_refused(range_m):
    with pytest.raises(InputError):
        FastModel(RECEIVER).scan(np.array(range_m), np.ones(1), 0.0, np.random.default_rng(9))


def test_the_kept_fit_is_what_the_photons_give():
    assert astuple(REFERENCE_FIT)[1:] == pytest.approx(
        astuple(fit_fast_model(RECEIVER))[1:], rel=0.02, abs=2e-5
    )
