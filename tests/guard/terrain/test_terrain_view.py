"""What the terrain estimator publishes, given the rules' terms."""

import math
from types import SimpleNamespace

import pytest
from pytest import approx

from surefoot.core.frame import Frame, Hints, SurfaceSample
from surefoot.core.kinds import Condition, GroundClass
from surefoot.core.records.carry import CarryView
from surefoot.core.records.feet import FeetView, FootView
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.position import SitePosition
from surefoot.core.records.terrain import GroundAllowance, SurfaceCondition
from surefoot.guard.schedule import Schedule
from surefoot.guard.terrain import terrain_view
from surefoot.guard.terrain.nearby_ground import GroundTerms
from surefoot.guard.terrain.terrain_estimator import TerrainEstimator
from tests.guard.made_up import Spy, setup_with, state_at, strip

SETUP = setup_with(strip("path", GroundClass.PAVED, -9, 2), strip("pit", GroundClass.SAND, 2, 9))
OMEGA = math.sqrt(9.81 / 0.92)
TERMS = GroundTerms(0.2, 0.5, 0.3, "gait", 0.12, 6.0, 0.1, 20e3, "slow", "", 1.4, 0.05)
FEET = FeetView(feet=(FootView(cop_authority_m=(0.02, 0.004)), FootView(cop_authority_m=(0.007, 0.001))))


class Rig:
    def __init__(self, **state):
        self.terrain, self.state, self.findings = TerrainEstimator(SETUP, Schedule()), state_at(**state), []

    def publish(self, terms=TERMS, carry=CarryView(), hints=Hints()):  # noqa: B008
        nearby = self.terrain.survey(7, self.state, hints, self.findings)
        self.terrain.publish(7, self.state, nearby, terms, FEET, carry, self.findings)
        return self.terrain.view

    def filed(self, kind):
        return [finding for finding in self.findings if isinstance(finding, kind)]


def test_the_view_holds_the_rules_terms():
    view = Rig().publish()
    assert (view.mu_admitted, view.braking_mps2, view.speed_mps, view.latency_s) == (0.2, 0.5, 0.3, 0.12)
    assert (view.slope_rad, view.step_m, view.stiffness_n_per_m) == approx((math.pi / 30, 0.1, 20e3))
    assert (view.trial, view.zone.name, view.r_max_m) == ("slow", "path", 1.4)


@pytest.mark.parametrize("xs", [(1.9, 2.1, 1.9), (1.9, 1.9, 2.1), (2.1, 1.9, 1.9), (2.1, 2.1, 2.1)])
def test_the_base_and_each_foot_have_their_own_footing(xs):
    view = Rig(x=xs[0], sole_positions_m=[[xs[1], 0.1, 0], [xs[2], -0.1, 0]]).publish()
    assert [each.zone_id for each in (view.here, *view.underfoot)] == ["pit" if x > 2 else "path" for x in xs]


def test_an_allowance_is_filed_when_it_changes():
    rig = Rig()
    for refusal in ("", "", "No trial."):
        rig.publish(TERMS._replace(refusal=refusal))
    assert [(each.admitted, each.reason) for each in rig.filed(GroundAllowance)] == [
        (True, ""),
        (False, "No trial."),
    ]


def test_conditions_are_reported_here_and_ahead_with_and_without_the_forecast():
    rig, hints = Rig(), Hints(forecast=Condition.WET)
    rig.terrain.update(
        Frame(t_ns=7, surface=SurfaceSample(0, 20.0, 0.0)),
        rig.state,
        SitePosition(),
        FEET,
        PayloadView(),
        [],
    )
    rig.publish(hints=hints)
    said = [(each.zone_id, each.sensed, each.condition) for each in rig.filed(SurfaceCondition)]
    assert said == [("path", "DRY", "WET"), ("pit", "DRY", "WET")]


@pytest.mark.parametrize(
    ("contact", "leftward_mps", "side"),
    [((True, True), 0.2, 0), ((True, True), -0.2, 1), ((False, True), 0.2, 1), ((True, False), -0.2, 0)],
)
def test_capture_regions_start_from_the_nearest_foot_that_is_down(monkeypatch, contact, leftward_mps, side):
    monkeypatch.setattr(terrain_view, "capture_regions", spy := Spy(()))
    rig = Rig(x=1.0, y=2.0, contact=contact, com_velocity_mps=[0.5, leftward_mps, 0.0])
    rig.publish()
    rig.publish(carry=CarryView(bounds=SimpleNamespace(lost_reach_m=0.04)))
    (point, stance, empty), (_, _, loaded) = spy.calls
    assert point == approx((1 + 0.5 / OMEGA, 2 + leftward_mps / OMEGA))
    assert stance == approx((1.0, (2.085, 1.915)[side])) and empty["authority_m"] == (0.02, 0.007)[side]
    assert (empty["reach_m"], loaded["reach_m"] + 0.04) == approx([SETUP.robot.controller.reach_m] * 2)
    assert empty["sigma_m"] == approx(
        math.hypot(0.01 / OMEGA, SETUP.robot.sensors.encoders.kinematic_sigma_m)
    )
