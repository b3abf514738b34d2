"""No step until the load is weighed and watched."""

from types import SimpleNamespace

import pytest

from surefoot.core.bound import Bound
from surefoot.core.records.payload import LoadedModel, PayloadView
from surefoot.guard.payload.payload_view import LoadStatus, Weighing
from surefoot.guard.rules.payload import payload_bounds, weight_bounds

GONE = "The weight is not yet measured to be gone."


@pytest.mark.parametrize(
    ("weighing", "bounds"),
    [
        (Weighing.SETTLED, ()),
        (Weighing.UNDER_WAY, (Bound("payload_weighing", stop=True, identify_again=True, reason="Why."),)),
        (Weighing.GIVEN_UP, (Bound("payload_refused", stop=True, set_down=True, reason="Why."),)),
        (Weighing.UNWATCHED, (Bound("payload_unseen", stop=True, reason="Why."),)),
        (Weighing.RELEASING, (Bound("payload_release", stop=True, reason=GONE),)),
    ],
)
def test_only_a_settled_weighing_lets_the_robot_step(weighing, bounds):
    assert payload_bounds(LoadStatus(PayloadView(), 62.0, weighing, "Why.")) == bounds


@pytest.mark.parametrize(("held", "weighed"), [(True, True), (True, False), (False, True)])
def test_only_a_weighed_load_in_the_hands_takes_a_margin(held, weighed):
    body = SimpleNamespace(unseen_axis=None) if weighed else None
    view = PayloadView(held=held, loaded_model=LoadedModel(1, (), payload_body=body, sigma=0.0009))
    expected = (Bound("payload_sigma", cop_margin_m=0.001),) if held and weighed else ()
    assert payload_bounds(LoadStatus(view, 62.0)) == expected


def test_weight_that_nothing_explains_stops_the_robot():
    (bound,) = weight_bounds(2.5)
    assert (bound.name, bound.stop, weight_bounds(0.0)) == ("unexplained_weight", True, ())
    assert bound.reason.startswith("The feet bear 2.5 kg")
