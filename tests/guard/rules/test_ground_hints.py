"""What a label or a forecast does to the ground's rules."""

from dataclasses import replace

import pytest
from pytest import approx

from surefoot.core.evidence.admitted import Refusal
from surefoot.core.frame import Hints
from surefoot.core.kinds import Condition, PayloadClass
from surefoot.core.records.feet import FeetView
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.terrain import Caution
from surefoot.guard.rules.ground import GroundRules
from surefoot.guard.terrain.nearby_ground import NearbyGround
from surefoot.guard.terrain.place import Place
from surefoot.guard.terrain.surface_condition import Judged
from tests.guard.glide import porter
from tests.guard.made_up import setup_with, strip
from tests.guard.rules.test_ground import BOX, PATH, SAND, area, ruled

__all__ = ["ruled"]


def applied_on(here, setup, hints=None, payload=None):
    """With the real governor."""
    rest = ([], None, 0.05, 1.9, 0.005, [], "", Caution.WALK, "")
    nearby = NearbyGround(Place(0.15, (), [0], []), {0: here}, [here.zone], *rest)
    return GroundRules(setup).apply(nearby, FeetView(), payload or PayloadView(), hints or Hints(), 1.0)


def test_a_label_changes_nothing_on_its_own_ground_or_where_no_zone_is(ruled):
    ramp = strip("ramp", SAND, -9, 2, slope_deg=4)
    assert [len(ruled((under,), label=SAND).asked) for under in (ramp, None)] == [1, 1]


def test_an_indoor_zone_needs_no_outdoor_trial():
    refusal = Refusal(
        ground=SAND, condition="DRY", payload_class=None, reason="No frost trial.", outdoors_only=True
    )
    setup = setup_with(admitted=porter().admitted.model_copy(update={"refusals": (refusal,)}))
    refusals = [
        applied_on(area(strip("pit", SAND, -9, 9, indoor=each)), setup)[1].refusal for each in (False, True)
    ]
    assert refusals == ["No frost trial.", ""]


@pytest.mark.parametrize(
    ("forecast", "hinted"), [(None, False), (Condition.DRY, False), (Condition.WET, True)]
)
def test_a_forecast_adds_its_own_bounds_and_leaves_the_measured_terms(forecast, hinted):
    here = area(PATH, stiffness=None)._replace(forecast=Judged(Condition.WET, (Condition.WET,), "forecast"))
    bounds, terms = applied_on(here, porter(), Hints(forecast=forecast))
    friction = {bound.name: bound.mu for bound in bounds if bound.name.startswith("friction")}
    assert friction == approx({"friction": 0.65 / 1.5} | ({"friction.hint": 0.4 / 1.5} if hinted else {}))
    assert terms.mu == approx(0.65 / 1.5)


def test_a_manifest_s_class_adds_the_bounds_of_that_class():
    labelled = replace(BOX, payload_class=PayloadClass.LIQUID)
    bounds, _ = applied_on(area(PATH, stiffness=None), porter(), Hints(), labelled)
    assert {b.name: b.speed_mps for b in bounds if b.name.startswith("trial")} == {
        "trial": 0.8,
        "trial.hint": 0.5,
    }
