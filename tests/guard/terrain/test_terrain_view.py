"""What the terrain stage publishes, from a made-up outlook."""

import math
from dataclasses import replace
from types import SimpleNamespace

import pytest
from pytest import approx

from surefoot.core.frame import Hints
from surefoot.core.kinds import Condition, GroundClass
from surefoot.core.records.carry import CarryView
from surefoot.core.records.feet import FeetView, FootView
from surefoot.core.records.terrain import GroundAllowance, OutdoorFootholds
from surefoot.guard.rules.governor import Allowance, Going
from surefoot.guard.rules.terrain_outlook import Outlook, Place
from surefoot.guard.situation import Situation
from surefoot.guard.terrain import terrain_view
from surefoot.guard.terrain.terrain_surroundings import MappedSurroundings
from surefoot.guard.terrain.zones import ZoneAtlas
from tests.guard.made_up import Spy, attestor, setup_with, state_at, strip

SETUP = setup_with(strip("path", GroundClass.PAVED, -9, 2), strip("pit", GroundClass.SAND, 2, 9))
OMEGA = math.sqrt(9.81 / 0.92)
DRY = (Condition.DRY,)
PATH, PIT = [-1.0, 1.0, 5.0], [1.0, -1.0, 5.0]
FAST = (
    Going(GroundClass.PAVED, DRY, 90e3, 6.0, 0.0),
    Allowance((), 0.9, "trial", 0.2, 1.0, 0.05, "fast", ""),
)
SLOW = (Going(GroundClass.SAND, DRY, 20e3, 0.0, 0.1), Allowance((), 0.3, "gait", 0.4, 0.5, 0.12, "slow", ""))


class Rig:
    def __init__(self, **state):
        atlas, self.attestor = ZoneAtlas(SETUP.site), attestor(DRY, DRY)
        sight = SimpleNamespace(
            ground=SimpleNamespace(footholds=("seen",)), camera_m=(1, 2), r_max_m=Spy(1.5)
        )
        around = MappedSurroundings(atlas, self.attestor)
        self.publisher = terrain_view.Publisher(SETUP, atlas, self.attestor, around, sight)
        feet = (FootView(cop_authority_m=(0.02, 0.004)), FootView(cop_authority_m=(0.007, 0.001)))
        self.now = Situation(state_at(**state), feet=FeetView(feet=feet))

    def publish(self, *applied, where=(PATH, PATH, PATH), shaped=False):
        place = Place(0.15, where, [0], [(1, 0, 1.0), (2, 1, 1.0)])
        self.publisher.publish(
            7, self.now, place, Outlook(applied, []), SimpleNamespace(r_max_m=1.4), 0.05, shaped
        )
        return self.now.terrain


@pytest.mark.parametrize("applied", [(FAST, SLOW), (SLOW, FAST)])
def test_each_quantity_is_that_of_the_worse_ground(applied):
    view = Rig().publish(*applied)
    assert (view.mu_admitted, view.braking_mps2, view.speed_mps, view.latency_s) == (0.2, 0.5, 0.3, 0.12)
    assert (view.slope_rad, view.step_m, view.stiffness_n_per_m) == approx((math.pi / 30, 0.1, 20e3))
    assert (view.trial, view.zone.name, view.footholds) == ("slow", "path", ("seen",))


@pytest.mark.parametrize("where", [(PATH, PIT, PATH), (PATH, PATH, PIT), (PIT, PATH, PATH), (PIT, PIT, PIT)])
def test_the_base_and_each_foot_have_their_own_footing(where):
    view = Rig().publish(FAST, where=where)
    assert [each.zone_id for each in (view.here, *view.underfoot)] == [
        "pit" if at is PIT else "path" for at in where
    ]


def test_an_allowance_is_filed_when_it_changes_and_footholds_when_they_are_shaped():
    rig, refused = Rig(), (FAST[0], replace(FAST[1], refusal="No trial."))
    for applied in (FAST, FAST, refused):
        rig.publish(applied)
    assert [(type(each), each.admitted, each.reason) for each in rig.now.findings] == [
        (GroundAllowance, True, ""),
        (GroundAllowance, False, "No trial."),
    ]
    rig.publish(refused, shaped=True)
    filed = rig.now.findings[-1]
    assert isinstance(filed, OutdoorFootholds) and filed.cop_authority_m == (0.007, 0.001)


def test_conditions_are_reported_here_and_ahead_with_and_without_the_forecast():
    rig = Rig()
    rig.now.hints, rig.attestor.report.answer = Hints(forecast=Condition.WET), "filed"
    rig.publish(FAST)
    said = [
        (area, sensed.condition, hinted.condition) for _, area, sensed, hinted in rig.attestor.report.calls
    ]
    assert said == [(0, "DRY", "WET"), (1, "DRY", "WET")] and rig.now.findings[:2] == ["filed"] * 2


@pytest.mark.parametrize(
    ("contact", "leftward_mps", "side"),
    [((True, True), 0.2, 0), ((True, True), -0.2, 1), ((False, True), 0.2, 1), ((True, False), -0.2, 0)],
)
def test_capture_regions_start_from_the_nearest_foot_that_is_down(monkeypatch, contact, leftward_mps, side):
    monkeypatch.setattr(terrain_view, "capture_regions", spy := Spy(()))
    rig = Rig(x=1.0, y=2.0, contact=contact, com_velocity_mps=[0.5, leftward_mps, 0.0])
    rig.publish(SLOW)
    rig.now.carry = CarryView(bounds=SimpleNamespace(lost_reach_m=0.04))
    rig.publish(SLOW)
    (point, stance, empty), (_, _, loaded) = spy.calls
    assert point == approx((1 + 0.5 / OMEGA, 2 + leftward_mps / OMEGA))
    assert stance == approx((1.0, (2.085, 1.915)[side])) and empty["authority_m"] == (0.02, 0.007)[side]
    assert (empty["reach_m"], loaded["reach_m"] + 0.04) == approx([SETUP.robot.controller.reach_m] * 2)
    assert empty["sigma_m"] == approx(
        math.hypot(0.01 / OMEGA, SETUP.robot.sensors.encoders.kinematic_sigma_m)
    )
