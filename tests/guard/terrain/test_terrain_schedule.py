"""When the terrain stage works, and what it hands to its parts."""

import math
from types import SimpleNamespace

import pytest
from pytest import approx

from surefoot.core.frame import Frame, Hints, SurfaceSample
from surefoot.core.kinds import Condition, GroundClass, PayloadClass
from surefoot.core.records.feet import FeetView, FootView, Grip
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.terrain import Caution, CautionChange
from surefoot.guard.rules.terrain_outlook import Outlook, Place
from surefoot.guard.rules.trials import EMPTY, Load
from surefoot.guard.situation import Situation
from surefoot.guard.terrain.terrain_stage import TerrainStage, _floored, _load
from tests.guard.made_up import MS, Spy, band, patch, setup_with, slip, state_at, strip, track

ZONES = (strip("path", GroundClass.PAVED, -9, 2), strip("lawn", GroundClass.TURF, 2, 9))


class Rig:
    """Notes the millisecond of each job."""

    def __init__(self, **sensors):
        self.stage, self.now, self.t_ms = (
            TerrainStage(setup_with(*ZONES, sensors=sensors)),
            Situation(state_at()),
            1000,
        )
        self.jobs = []

    def noting(self):
        def note(name, answer):
            return lambda *_: (self.jobs.append((name, self.t_ms)), answer)[1]

        stage = self.stage
        stage._work, stage._touch.land, stage._prober.land = note("work", ()), note("land", None), Spy()
        stage._sight.look, stage._sight.shape = note("look", True), note("shape", True)
        self.run(2)
        self.jobs.clear()
        return self

    def run(self, for_ms, busy=False, **frame):
        for _ in range(for_ms // 2):
            self.t_ms += 2
            self.now.turns.begin(self.t_ms * MS, busy)
            self.bounds, frame = self.stage.step(Frame(t_ns=self.t_ms * MS, **frame), self.now), {}
        return self.jobs


def feet(**foot):
    return FeetView(feet=(FootView(), FootView(**foot)))


def test_a_quiet_stage_works_every_110_ms_and_waits_at_most_8_for_a_tick_of_its_own():
    assert Rig().noting().run(230) == [("work", 1112), ("work", 1222)]
    assert Rig().noting().run(130, busy=True) == [("work", 1120)]
    rig = Rig().noting()
    rig.t_ms -= 50
    assert rig.run(2) == [("work", 954)]


def test_an_image_takes_three_ticks_and_no_more():
    assert Rig().noting().run(20, depth="image") == [("look", 1004), ("shape", 1006), ("work", 1008)]
    assert Rig().noting().run(20, busy=True, depth="image") == [
        ("look", 1010),
        ("shape", 1012),
        ("work", 1012),
    ]


def test_a_changed_input_or_a_slip_is_worked_at_once_and_a_landing_takes_its_turn():
    rig = Rig().noting()
    rig.now.hints = Hints(forecast=Condition.WET)
    assert rig.run(4, busy=True) == [("work", 1004)]
    rig.now.feet = feet(touchdown_id=0, slip=slip(Grip.SLIP))
    assert rig.run(4, busy=True)[1:] == [("work", 1008)]
    rig.now.feet = feet(touchdown_id=0, slip=slip(Grip.SLIP), patch=patch())
    assert rig.run(10, busy=True)[2:] == [("land", 1018), ("work", 1018)]
    rig.now.feet = feet(touchdown_id=1, slip=slip(Grip.CREEP), patch=patch(20e3))
    assert rig.run(10)[4:] == []
    rig.now.feet = FeetView(feet=rig.now.feet.feet, ceilings=((None, 0.1),))
    assert rig.run(2, busy=True)[4:] == [("work", 1032)]


@pytest.mark.parametrize(("mu", "explained"), [(0.6, False), (0.7, True)])
@pytest.mark.parametrize("side", [0, 1])
def test_a_slip_under_the_trials_friction_is_one_that_nothing_explains(mu, explained, side):
    rig, foot = Rig(surface=None), FootView(touchdown_id=1, slip=slip(Grip.SLIP, mu_utilized=mu))
    rig.stage._attestor.slipped, rig.stage._attestor.judge = (
        Spy(),
        Spy(SimpleNamespace(condition=Condition.DRY)),
    )
    rig.now.feet = FeetView(feet=(foot, FootView())[:: 1 - 2 * side])
    assert rig.stage._feel(rig.now) and rig.stage._attestor.slipped.calls == [(0, explained)]


def test_a_surface_reading_counts_where_the_sensor_pointed_when_it_was_taken():
    rig = Rig()
    stage, ahead_m = rig.stage, rig.stage._setup.robot.sensors.surface.ahead_m
    stage._atlas = SimpleNamespace(distances=Spy(), within=Spy([0]))
    state = state_at(1.0, 2.0, t_ns=300 * MS, heading_rad=0.5, velocity_mps=[0.6, -0.4, 0.0])
    changes = [stage._sense(SurfaceSample(200 * MS + n, -4.0, 0.1, False, True), state) for n in (0, 1)]
    where = (1 + ahead_m * math.cos(0.5) - 0.06, 2 + ahead_m * math.sin(0.5) + 0.04)
    assert changes == [True, False] and stage._atlas.distances.calls[0] == approx(where)
    assert stage._atlas.within.calls[0][1] == approx(0.1 + 0.03)
    assert not stage._sense(SurfaceSample(0, 20.0, 0.1), state_at(valid=False))
    assert not Rig(surface=None).stage._sense(SurfaceSample(0, 20.0, 0.1), state)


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
    rig = Rig(depth=None)
    assert [(bound.name, bound.speed_mps, bound.stop) for bound in rig.stage._bounds] == [
        ("position", 0.0, True)
    ]
    rig.run(2)
    before, rig.now.state = rig.bounds, state_at(**damage)
    rig.run(240)
    assert rig.bounds[0].stop and rig.bounds[1:] == before and rig.now.terrain.speed_mps == 0.0


def test_beliefs_are_rounded_toward_caution():
    rig = Rig()
    rig.stage._sight.r_max_m, outlook = Spy(1.59), rig.stage._lookout.outlook
    rig.stage._lookout.outlook = spy = Spy(outlook)
    rig.now.feet = FeetView(
        feet=(FootView(cop_authority_m=(0.039, 0.0)), FootView(cop_authority_m=(0.029, 0.0)))
    )
    rig.now.state = state_at(sigma_velocity_mps=0.08)
    rig.run(2, torque_scale=0.879)
    rig.run(2, torque_scale=1.5)
    first, second = (call[2] for call in spy.calls)
    assert (first.r_max_m, first.cop_authority_m, first.sigma_capture_m) == approx((1.55, 0.02, 0.03))
    assert (first.torque_scale, second.torque_scale) == (0.87, 1.0)
    assert [_floored(value, 0.1) for value in (0.3, 0.39, -1, math.nan, math.inf)] == [0.3, 0.3, 0, 0, 0]


def test_a_load_is_taken_at_the_heavy_end_once_it_is_weighed_and_classed():
    known = {"mass_kg": 5.001, "sigma_mass": 0.1, "offset_m": (0.3, 0.401, 0.9), "loaded_model": "model"}
    rigid = PayloadClass.RIGID
    assert _load(PayloadView(held=True, **known), rigid) == Load(rigid, 5.31, 0.5)
    assert (
        _load(PayloadView(held=True, **known), None)
        == _load(PayloadView(**known), rigid)
        == Load(None, 5.001)
    )
    assert _load(PayloadView(held=True), rigid) == EMPTY


@pytest.mark.parametrize(
    ("ground", "found", "clearance_m"),
    [
        (GroundClass.SAND, FeetView(), 0.045),
        (GroundClass.SAND, FeetView(bands=((GroundClass.SAND, band(sigma_m=0.007)),)), 0.08),
        (GroundClass.SNOW, FeetView(bands=((GroundClass.SNOW, band(sigma_m=0.007)),)), 0.095),
        (
            GroundClass.SAND,
            FeetView(feet=(FootView(sinkage=track(s0_m=0.012)), FootView(sinkage=track(s0_m=0.022)))),
            0.065,
        ),
        (GroundClass.SAND, feet(sinkage=track(s0_m=math.inf)), 0.045),
    ],
)
def test_the_swing_clears_the_deepest_sinkage_by_40_mm_and_the_rim_of_a_print_in_snow(
    ground, found, clearance_m
):
    outlook = Outlook([(SimpleNamespace(ground=ground), None)], [])
    assert Rig().stage._clearance(outlook, found) == approx(clearance_m)


def test_a_canopy_is_expected_only_on_the_ground_where_it_was_measured():
    stage, bands = (
        Rig().stage,
        ((GroundClass.TURF, band(canopy_m=0.04)), (GroundClass.PAVED, band(canopy_m=math.nan))),
    )
    assert [stage._canopy_at(FeetView(bands=bands), x, 0.0) for x in (5.0, 0.0, 20.0)] == [0.04, 0.0, 0.0]
    assert stage._canopy_at(FeetView(), 5.0, 0.0) == 0.0


@pytest.mark.parametrize(("step_m", "length_m"), [(0.0, 0.2), (0.1, math.inf)])
def test_the_probe_is_for_zones_underfoot_or_at_the_next_step_forward(step_m, length_m):
    stage, findings = Rig().stage, []
    stage._prober = prober = SimpleNamespace(moved=Spy(), keep=Spy(), caution=Spy((Caution.PROBE, "New.")))
    outlook = Outlook([(SimpleNamespace(step_m=each), None) for each in (0.0, step_m)], [])
    place = Place(0.15, ([-1.0, 1.14, 1.16], [], []), [0], [(1, 0, 0.0), (2, 0, 0.01), (2, 1, -0.1)])
    state = state_at(contact=(True, False), com_velocity_mps=[0.3, 0.4, 9.0])
    (probe,), _ = (stage._care(7, state, place, outlook, findings) for _ in range(2))
    assert (probe.speed_mps, probe.step_length_m, probe.probe, probe.reason) == (0.15, length_m, True, "New.")
    assert prober.keep.calls[0] == prober.caution.calls[0] == (["path", "lawn"],)
    assert prober.moved.calls[0] == (7, (0, 0), 0.5, False) and findings == [
        CautionChange(7, Caution.PROBE, "New.")
    ]
    prober.caution.answer = (Caution.STOP, "Soft.")
    (stop,) = stage._care(8, state, place, outlook, findings)
    assert (stop.name, stop.speed_mps, stop.stop, stop.reason) == ("mismatch", 0.0, True, "Soft.")


def test_footholds_are_filed_once_for_each_shaping():
    rig = Rig()
    rig.stage._sight.look, rig.stage._sight.shape, rig.stage._publisher.publish = Spy(True), Spy(True), Spy()
    rig.run(2)
    rig.run(130, depth="image")
    assert [call[-1] for call in rig.stage._publisher.publish.calls] == [False, True, False]
