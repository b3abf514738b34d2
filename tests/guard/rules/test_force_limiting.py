import dataclasses

import pytest
from pydantic import ValidationError
from pytest import approx

from surefoot.core.body_regions import REGIONS
from surefoot.core.policy.people import ContactPolicy
from surefoot.guard.rules.collaboration.force_limiting import (
    contact_limit,
    mean_force_n,
    peak_force_n,
    region_speed_mps,
    transferred_energy_j,
)

CHEST = REGIONS["chest"]


def test_mean_forces():
    assert mean_force_n(0.6, 39.8, 0.05) == approx(477.6, abs=0.048)
    assert mean_force_n(0.6, 39.8, 0.05) / CHEST.transient_n == approx(1.70571, abs=0.00017)
    assert mean_force_n(4.46, 39.8 / 3, 0.05) == approx(1183.39, abs=0.12)
    assert mean_force_n(4.46, 39.8 / 3, 0.12) == approx(493.078, abs=0.05)


@pytest.mark.parametrize(
    ("speed", "mass", "force"), [(0.6, 39.8, 423.732), (0.35 + 1.6, 39.8, 1377.13), (4.46, 13.2667, 2225.81)]
)
def test_peak_forces(speed, mass, force):
    assert peak_force_n(speed, mass, CHEST) == approx(force, rel=1e-4)


def test_energies():
    assert transferred_energy_j(4.46, 13.2667, CHEST) == approx(99.0848, abs=0.0099)
    assert transferred_energy_j(0.396477, 39.8, CHEST) == approx(1.568, abs=0.00016)


@pytest.mark.parametrize(
    ("mass", "pinned", "speed"),
    [(39.8, False, 0.396477), (62, False, 0.359139), (72, False, 0.349221), (39.8, True, 0.140351)],
)
def test_the_peak_binds_in_a_long_collision(mass, pinned, speed):
    assert region_speed_mps(CHEST, mass, 0.12, pinned) == approx(speed, rel=1e-4)


def test_the_mean_binds_in_a_short_collision():
    assert region_speed_mps(CHEST, 39.8, 0.05) == approx(0.351759, abs=3.5e-5)


def test_the_weakest_exposed_region_binds():
    free, pinned = (contact_limit(62.0, ContactPolicy(), pinned) for pinned in (False, True))
    assert (free.region.name, free.closing_mps) == ("abdomen", approx(220 * 0.05 / 62))
    assert (pinned.region.name, pinned.closing_mps) == ("hand", approx(140 / (75e3 * 62) ** 0.5))


@pytest.mark.parametrize("pinned", [False, True])
def test_no_speed_is_allowed_toward_a_head(pinned):
    assert contact_limit(62.0, ContactPolicy(head_exposed=True), pinned).closing_mps == 0


def test_nothing_can_raise_a_limit():
    with pytest.raises(TypeError):
        REGIONS["chest"] = REGIONS["back"]
    with pytest.raises(dataclasses.FrozenInstanceError):
        CHEST.transient_n = 1000.0
    with pytest.raises(ValidationError):
        ContactPolicy(duration_s=0.5)
