"""When the terrain is worked out, and what its estimator makes of each sample."""

import math

import pytest
from pytest import approx

from bench._staged import Given, Subject
from surefoot.core.frame import Frame, Hints, SurfaceSample
from surefoot.core.kinds import Condition, GroundClass
from surefoot.core.records.feet import FeetView, FootView, Grip
from surefoot.core.records.terrain import Caution, CautionChange, OutdoorFootholds, TouchdownCheck
from surefoot.guard.terrain.sight.terrain_sight import DepthMapper
from tests.guard.made_up import MS, Spy, band, patch, setup_with, slip, state_at, strip

ZONES = (strip("path", GroundClass.PAVED, -9, 2), strip("lawn", GroundClass.TURF, 2, 9))


class Rig:
    """Its first tick is at 1002 ms."""

    def __init__(self, zones=ZONES, **sensors):
        self.subject = Subject("terrain", setup_with(*zones, sensors=sensors))
        self.now, self.t_ms = Given(state_at()), 1000

    def run(self, for_ms, busy=False, **first_frame):
        """The milliseconds at which the view was replaced."""
        replaced_ms = []
        for _ in range(for_ms // 2):
            self.t_ms += 2
            before = self.now.terrain
            self.bounds = self.subject.step(Frame(t_ns=self.t_ms * MS, **first_frame), self.now, busy)
            replaced_ms += [self.t_ms] * (self.now.terrain is not before)
            first_frame = {}
        return replaced_ms

    def started(self):
        self.run(2)
        return self

    def filed(self, kind):
        return [finding for finding in self.now.findings if isinstance(finding, kind)]

    def condition_at(self, x, y=0.0):
        return self.now.terrain.surroundings.footing(x, y).condition


def feet(**foot):
    return FeetView(feet=(FootView(), FootView(**foot)))


@pytest.fixture
def camera(monkeypatch):
    """Stands in for the work on an image."""
    look, shape = Spy(True), Spy(True)
    monkeypatch.setattr(DepthMapper, "look", look)
    monkeypatch.setattr(DepthMapper, "shape", shape)
    return look, shape


def test_quiet_ground_is_worked_out_every_110_ms_and_waits_at_most_8_for_a_tick_of_its_own():
    assert Rig().started().run(230) == [1112, 1222]
    assert Rig().started().run(130, busy=True) == [1120]
    rig = Rig().started()
    rig.t_ms -= 50
    assert rig.run(2) == [954]


@pytest.mark.parametrize(("busy", "fused_ms", "bounded_ms"), [(False, 1004, 1008), (True, 1010, 1012)])
def test_an_image_takes_three_ticks_and_its_footholds_are_filed_once(camera, busy, fused_ms, bounded_ms):
    rig, (look, shape) = Rig().started(), camera
    assert rig.run(130, busy, depth="image")[0] == bounded_ms
    assert [call[0] // MS for call in look.calls] == [fused_ms] and len(shape.calls) == 1
    assert [each.t_ns // MS for each in rig.filed(OutdoorFootholds)] == [bounded_ms]


def test_a_changed_input_or_a_slip_is_worked_at_once_and_a_landing_takes_its_turn():
    rig, where = Rig().started(), {"bearing_m": (0.0, 0.0, 0.0)}
    rig.now.hints = Hints(forecast=Condition.WET)
    assert rig.run(2, busy=True) == [], "a hint waits, so that no limit rises sooner for it"
    assert rig.run(2, busy=True, torque_scale=0.9) == [1006]
    rig.now.feet = feet(touchdown_id=0, slip=slip(Grip.SLIP))
    assert rig.run(4, busy=True) == [1008]
    rig.now.feet = feet(touchdown_id=0, slip=slip(Grip.SLIP), patch=patch(), **where)
    assert rig.run(10, busy=True) == [1018] and len(rig.filed(TouchdownCheck)) == 1
    rig.now.feet = feet(touchdown_id=1, slip=slip(Grip.CREEP), patch=patch(20e3), **where)
    assert rig.run(10) == []
    rig.now.feet = FeetView(feet=rig.now.feet.feet, ceilings=((None, 0.1),))
    assert rig.run(2, busy=True) == [1032]


@pytest.mark.parametrize(("mu", "condition"), [(0.6, Condition.UNKNOWN), (0.7, Condition.DRY)])
@pytest.mark.parametrize("side", [0, 1])
def test_a_slip_under_the_trials_friction_is_one_that_nothing_explains(mu, condition, side):
    rig = Rig([strip("hall", GroundClass.PAVED, -9, 9, indoor=True)], surface=None).started()
    foot = FootView(touchdown_id=1, slip=slip(Grip.SLIP, mu_utilized=mu))
    rig.now.feet = FeetView(feet=(foot, FootView())[:: 1 - 2 * side])
    rig.run(2)
    assert rig.now.terrain.here.condition is condition


@pytest.mark.parametrize(("short_m", "frozen"), [(0.12, True), (0.14, False)])
def test_a_surface_reading_counts_where_the_sensor_pointed_when_it_was_taken(short_m, frozen):
    """The sensor reads a spot of 0.1 m, 0.8 m ahead. The position's 3σ is 0.03 m, and the sample is 0.1 s old."""
    x = 2.0 - short_m - (0.8 * math.cos(0.5) - 0.06)
    rig = Rig()
    rig.now.state = state_at(x, t_ns=1100 * MS, heading_rad=0.5, velocity_mps=[0.6, -0.4, 0.0])
    assert rig.started().run(2, surface=SurfaceSample(1000 * MS, -4.0, 0.1, False, True)) == [1004]
    assert (rig.condition_at(0.0), rig.condition_at(5.0) is Condition.FROZEN) == (Condition.FROZEN, frozen)
    assert rig.run(2, surface=SurfaceSample(1001 * MS, -4.0, 0.1, False, True)) == []


def test_a_surface_reading_counts_for_nothing_without_a_position_or_a_described_sensor():
    lost, ice = Rig(), SurfaceSample(1000 * MS, -4.0, 0.1, False, True)
    lost.now.state = state_at(valid=False)
    lost.run(2, surface=ice)
    lost.now.state = state_at()
    undescribed = Rig(surface=None)
    undescribed.run(2, surface=ice)
    assert lost.started().condition_at(0.0) is undescribed.condition_at(0.0) is Condition.UNKNOWN


@pytest.mark.parametrize(
    "damage",
    [
        {"valid": False},
        {"x": 2e8},
        {"sigma_position_m": 2e8},
        {"sigma_velocity_mps": 2e8},
        {"heading_rad": math.nan},
    ],
)
def test_with_no_position_it_stops_and_keeps_its_other_bounds(damage):
    rig = Rig(depth=None).started()
    before, rig.now.state = rig.bounds, state_at(**damage)
    rig.run(240)
    assert (rig.bounds[0].name, rig.bounds[0].speed_mps, rig.bounds[0].stop) == ("position", 0.0, True)
    assert rig.bounds[1:] == before and rig.now.terrain.speed_mps == 0.0


def test_a_canopy_is_expected_only_on_the_ground_where_it_was_measured(camera):
    rig, (_, shape) = Rig().started(), camera
    for bands in (
        (),
        ((GroundClass.TURF, band(canopy_m=0.04)), (GroundClass.PAVED, band(canopy_m=math.nan))),
    ):
        rig.now.feet = FeetView(bands=bands)
        rig.run(10, depth="image")
    bare, measured = (call[2] for call in shape.calls)
    assert [measured(x, 0.0) for x in (5.0, 0.0, 20.0)] == [0.04, 0.0, 0.0] and bare(5.0, 0.0) == 0.0


@pytest.mark.parametrize(("x", "soft_edge_m"), [(-0.64, 0.10), (-0.66, 0.05)])
def test_a_higher_edge_may_be_only_grass_within_reach_of_a_lawn(camera, x, soft_edge_m):
    rig, (_, shape) = Rig(), camera
    rig.now.state = state_at(x)
    rig.started().run(10, depth="image")
    assert shape.calls[0][1] == approx(soft_edge_m)


def test_a_change_of_caution_is_filed_once():
    rig = Rig()
    rig.run(230)
    assert rig.filed(CautionChange) == [
        CautionChange(1002 * MS, Caution.PROBE_IN_STRIDE, "No foot has lately measured path.")
    ]
