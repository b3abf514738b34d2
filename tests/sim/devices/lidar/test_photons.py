import numpy as np
import pytest

from surefoot.core.robot.lidar import Receiver
from surefoot.sim.devices.lidar.link import background_rate_hz, echo_photoelectrons
from surefoot.sim.devices.lidar.monte_carlo import histograms
from surefoot.sim.devices.lidar.photons import Surface, expose

ONE_PULSE = Receiver(max_pulses=1, dark_rate_hz=0)


@pytest.mark.parametrize("range_m", [0.05, 2.5, 5.0, 20.0])
def test_each_cell_fires_once(range_m):
    counts, _ = histograms(ONE_PULSE, np.full(200, range_m), 0.5, 0.0, np.random.default_rng(1))
    expected = 1024 * (1 - np.exp(-echo_photoelectrons(ONE_PULSE, range_m, 0.5) / 1024))
    assert counts.sum(axis=1).max() <= 1024
    assert counts.sum(axis=1).mean() == pytest.approx(expected, abs=4.0)


def test_daylight_uses_up_the_cells_exponentially():
    counts, _ = histograms(ONE_PULSE, np.full(200, np.inf), 0.5, 30_000, np.random.default_rng(2))
    edges_s = np.arange(71) * 2e-9
    armed = 1024 * np.exp(-background_rate_hz(ONE_PULSE, 30_000, 0.5) / 1024 * edges_s)
    assert counts.mean(axis=0) == pytest.approx(-np.diff(armed), abs=1.0)


def test_dark_counts_come_at_their_rate():
    counts, pulses = histograms(Receiver(), np.full(100, np.inf), 0.0, 0.0, np.random.default_rng(3))
    assert counts.sum() / pulses.sum() == pytest.approx(500e3 * 140e-9, rel=0.08)


def test_the_spread_of_stamps_is_that_of_pulse_jitter_and_bin():
    receiver = Receiver(cell_jitter_s=1e-9, trigger_jitter_s=0.5e-9, dark_rate_hz=0)
    random = np.random.default_rng(4)
    bins = np.concatenate([expose(receiver, [Surface(18.0, 0.1)], 0.0, random).stamp_bin for _ in range(20)])
    assert 2 * bins.std() == pytest.approx(np.sqrt((3 / 2.3548) ** 2 + 1 + 0.25 + 4 / 12), rel=0.015)


def test_a_beam_stops_before_a_counter_fills():
    range_m = np.geomspace(2.5, 20.0, 200)
    counts, pulses = histograms(Receiver(), range_m, 0.9, 1000.0, np.random.default_rng(5))
    assert pulses[0] == 1
    assert pulses[-1] > 20
    assert 450 < counts.max(axis=1).min() < counts.max() < 1023


def test_counters_saturate():
    receiver = Receiver(counter_bits=6)
    assert (
        expose(receiver, [Surface(2.5, 0.9)], 0.0, np.random.default_rng(6)).histogram(receiver).max() == 63
    )
