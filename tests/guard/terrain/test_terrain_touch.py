"""From one patch to a judged landing. The evidence admits only FIRM paving, and sand from 6 kN/m."""

import math
from types import SimpleNamespace

import pytest
from pytest import approx

from surefoot.core.kinds import Condition, GroundClass, Mode, PayloadClass
from surefoot.core.records.feet import FeetView, FootView, PatchClass
from surefoot.core.records.terrain import Timing
from surefoot.guard.gates.walk_trials import EMPTY, Load
from surefoot.guard.terrain.sight.height_map import Seen
from surefoot.guard.terrain.terrain_touch import LandingJudge, stiffness_range
from surefoot.guard.terrain.zones import ZoneAtlas
from tests.guard.made_up import Spy, attestor, band, patch, setup_with, strip

ZONES = (strip("path", GroundClass.PAVED, -9, 2), strip("pit", GroundClass.SAND, 2, 9))
DRY = (Condition.DRY,)


class Rig:
    def __init__(self, zones=ZONES, seen=None, **setup):
        setup = setup_with(*zones, **setup)
        self.tread, self.touched, self.refusal = Spy(), Spy(), Spy("")
        heights, degrader = (
            SimpleNamespace(seen=Spy(seen), tread=self.tread),
            SimpleNamespace(touched=self.touched),
        )
        shaper = SimpleNamespace(refusal=self.refusal)
        self.touch = LandingJudge(setup, ZoneAtlas(setup.site), attestor(DRY, DRY), heights, shaper, degrader)

    def land(self, found, x, bands=(), load=EMPTY, **foot):
        sunk_m = found.sinkage_m if found.sinkage_m > 0 else 0.0
        feet = FeetView(feet=(FootView(), FootView(**{"bearing_m": (x, 0.0, -sunk_m)} | foot)), bands=bands)
        return self.touch.land(1, found, feet, 0.15, load, [])


def test_three_sigma_of_the_sinkage_gives_the_range_of_the_stiffness():
    """608 N sinks 30.4 ± 3.04 mm."""
    assert stiffness_range(20e3, 2e3) == approx((608 / (0.0304 + 0.00912), 608 / (0.0304 - 0.00912)))
    assert stiffness_range(20e3, 10e3) == (8e3, math.inf)


@pytest.mark.parametrize(
    ("found", "lower"),
    [
        (patch(), math.inf),
        (patch(20e3, 2e3), 20e3 / 1.3),
        (patch(50e3, class_=PatchClass.LAYERED), 50e3),
        (patch(class_=PatchClass.UNKNOWN), math.nan),
        (patch(20e3, 2e3, k_n_per_m=0.0), math.nan),
        (patch(20e3, 0.05, k_n_per_m=0.5), 0.5 / 1.3),
    ],
)
def test_a_landing_has_the_low_end_of_its_patch_and_only_a_measured_one_marks_the_map(found, lower):
    rig = Rig()
    assert rig.land(found, 5.0).stiffness_n_per_m == approx(lower, nan_ok=True)
    assert len(rig.tread.calls) == (not math.isnan(lower))


@pytest.mark.parametrize(
    ("k", "sigma_k", "x", "doubted", "refused"),
    [
        (20e3, 2e3, 5.0, False, False),
        (7e3, 0.7e3, 5.0, True, False),
        (4e3, 0.4e3, 5.0, True, True),
        (49e3, 4.9e3, 0.0, True, False),
        (45e3, 4.5e3, 0.0, True, True),
    ],
)
def test_ground_is_refused_only_if_none_of_its_range_is_admitted(k, sigma_k, x, doubted, refused):
    """FIRM begins at 608 N over 9 mm, which is 67.6 kN/m."""
    rig = Rig()
    landing = rig.land(patch(k, sigma_k), x)
    assert (bool(landing.doubt), bool(landing.refusal), rig.tread.calls[0][-1]) == (doubted, refused, refused)
    assert not Rig(mode=Mode.COMMISSIONING).land(patch(k, sigma_k), x).doubt


def test_a_load_with_no_trial_is_no_fault_of_the_patch_but_deep_sinkage_is():
    rig, sand = Rig(), band()
    landing = rig.land(patch(20e3, 2e3), 5.0, load=Load(PayloadClass.HAZMAT, 5.0, 0.3))
    assert (landing.doubt, landing.refusal) == ("", "")
    rig.refusal.answer = "Too deep."
    assert rig.land(patch(20e3, 2e3), 5.0, ((GroundClass.SAND, sand),)).refusal == "Too deep."
    assert rig.refusal.calls[-1][1] is sand


@pytest.mark.parametrize(
    ("found", "x", "zone", "inside"),
    [
        (patch(), 1.8, "path", True),
        (patch(), 1.9, "path", False),
        (patch(), 2.1, "pit", False),
        (patch(20e3, 2e3), 1.9, "pit", False),
        (patch(2e3, 200), 1.9, "path", False),
        (patch(2e3, 200), 2.1, "pit", False),
        (patch(), 20.0, None, True),
    ],
)
def test_a_foot_on_a_border_is_in_the_nearest_zone_that_admits_what_it_found(found, x, zone, inside):
    landing = Rig().land(found, x)
    assert (landing.zone, landing.inside, landing.foot, landing.touchdown_ns) == (zone, inside, 1, 5)


@pytest.mark.parametrize(
    "foot", [{"bearing_m": (0, 2e8, 0)}, {"bearing_m": (0, 0, 2e8)}, {"heading_rad": 2e8}]
)
def test_a_foot_at_an_absurd_place_is_nowhere(foot):
    landing = Rig().land(patch(), 0.0, **foot)
    assert (landing.zone, landing.inside) == (None, False)


@pytest.mark.parametrize(("x", "ground"), [(5.0, GroundClass.SAND), (20.0, None)])
def test_sinkage_is_expected_only_once_a_step_has_found_that_ground_soft(x, ground):
    rig, sand, bands = Rig(), patch(20e3, 2e3), ((ground, band()),)
    rig.land(patch(), x, bands)
    assert [bool(rig.land(sand, x, bands).mismatch) for _ in range(2)] == [True, False]


def test_a_late_landing_on_firm_ground_also_makes_its_history_count():
    rig, bands = Rig(seen=Seen(0.03, 0.001, 0.0, 1.0, False)), ((GroundClass.SAND, band()),)
    assert [bool(rig.land(patch(), 5.0, bands).mismatch) for _ in range(2)] == [True, False]


def test_the_depth_error_is_what_sinkage_does_not_explain_and_no_footprint_spoils():
    rig, bands = Rig(seen=Seen(0.011, 0.002, 0.004, 1.2, True)), ((GroundClass.SAND, band()),)
    rig.land(patch(class_=PatchClass.UNKNOWN, t_ns=8), 20.0)
    for t_ns in (9, 10):
        rig.land(patch(20e3, 2e3, t_ns=t_ns), 5.0, bands)
    sigma_m = math.hypot(rig.touch._setup.robot.sensors.encoders.kinematic_sigma_m, 0.003, 0.004)
    assert rig.touched.calls == [approx((9, 0.011, sigma_m, 1.2))]


def test_a_tether_stands_in_for_the_fall_trials_of_a_patch(monkeypatch):
    monkeypatch.setattr("surefoot.guard.terrain.terrain_touch.pick_walk_trial", spy := Spy())
    for protection in ("TETHER", None):
        Rig((strip("hall", GroundClass.PAVED, -9, 9, fall_protection=protection),)).land(patch(), 0.0)
        assert spy.calls[-1][-1] == bool(protection)


@pytest.mark.parametrize(
    ("sinkage_m", "k", "stops"), [(0.0125, 49e3, False), (0.04, 49e3, True), (0.0125, 30e3, True)]
)
def test_a_late_landing_that_is_only_just_soft_is_probed_with_no_stop(monkeypatch, sinkage_m, k, stops):
    late = SimpleNamespace(
        verdict=Timing.LATE, reason="Late.", expected_m=1.0, measured_m=1 - sinkage_m, band_m=0.015
    )
    monkeypatch.setattr("surefoot.guard.terrain.terrain_touch.check_touchdown", Spy(late))
    assert bool(Rig().land(patch(k, 0.1 * k), 0.0).mismatch) == stops
