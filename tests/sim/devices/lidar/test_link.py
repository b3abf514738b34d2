import math

import pytest
from pydantic import ValidationError

from surefoot.core.robot.lidar import Receiver
from surefoot.guard.physics.lidar_scan import beam_gap_m, bearings_rad
from surefoot.sim.devices.lidar import geiger, link
from surefoot.sim.devices.lidar.accuracy import first_design

RECEIVER = Receiver()


def test_worked_values():
    assert geiger.cell_load(5500, 64) == pytest.approx(85.9375, abs=0.0086)
    assert link.shot_signal_to_noise(5500) == pytest.approx(74.162, abs=0.0074)
    assert geiger.fired_share(geiger.cell_load(5500, 1024)) == pytest.approx(0.995351, abs=1e-4)
    assert link.photons(60e-9, 905e-9) == pytest.approx(273353000000.0, abs=2.7e7)
    near, far = link.echo_photoelectrons(RECEIVER, [2.5, 20.0], 0.5)
    assert near / far == pytest.approx(64.0, abs=0.0064)
    assert link.round_trip_s(1.0) == pytest.approx(6.67128e-9, rel=1e-5)
    assert link.silicon_cutoff_m() == pytest.approx(1.10703e-6, abs=1e-9)
    assert beam_gap_m(RECEIVER, 2.4) == pytest.approx(0.269138, abs=2.7e-5)


def test_the_link_budget_agrees_with_a_sum_done_in_radiometric_units():
    beam_j, aperture_m2, photon_j = 60e-9 / 15, 9.5033e-5, 2.19497e-19
    caught_j = beam_j * 0.5 / math.pi * aperture_m2 / 20.0**2
    assert link.echo_photoelectrons(RECEIVER, 20.0, 0.5) == pytest.approx(
        caught_j / photon_j * 0.049, rel=1e-4
    )
    caught_w = 0.75 * 30 * 0.5 / math.pi * 3.04617e-4 * aperture_m2
    expected_hz = caught_w / photon_j * 0.049 + 500e3
    assert link.background_rate_hz(RECEIVER, 100_000, 0.5) == pytest.approx(expected_hz, rel=1e-4)


def test_silicon_sees_905_nm_and_not_1550():
    assert link.echo_photoelectrons(RECEIVER, 5.0, 0.5) > 100
    assert link.echo_photoelectrons(Receiver(wavelength_m=1550e-9), 5.0, 0.5) == 0


def test_the_first_design_has_its_stated_return():
    assert link.echo_photoelectrons(first_design(), 20.0, 0.5) == pytest.approx(5500)


def test_walk_tends_to_the_order_statistics_of_a_normal_sample():
    assert geiger.walk_sigmas(100.0) == pytest.approx(2.5076, abs=0.005)
    # With little light, μ/2 of the stamps are the first of two photons, which is early by 1/√π.
    assert geiger.walk_sigmas(0.01) == pytest.approx(0.005 / math.sqrt(math.pi), rel=0.01)


def test_the_fan_is_centred():
    assert bearings_rad(RECEIVER)[[0, 7, 14]] == pytest.approx([-math.pi / 4, 0.0, math.pi / 4])
    assert bearings_rad(Receiver(beams=1)) == [0.0]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"bins": 60}, "60 bins span 17.99 m"),
        ({"min_range_m": 20}, "not below"),
        ({"pulse_width_s": 1e-9}, "at least one bin"),
        ({"max_pulses": 1000}, "do not fit in a frame"),
        ({"pulse_energy_j": 60}, "less than or equal"),
    ],
)
def test_a_receiver_that_cannot_work_is_refused(change, words):
    with pytest.raises(ValidationError, match=words):
        Receiver(**change)
