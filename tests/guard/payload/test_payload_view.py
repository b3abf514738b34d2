"""The margin that a load's σ takes, and where a robot may stop to weigh it again."""

from types import SimpleNamespace

import pytest

from surefoot.core.kinds import Condition, PayloadClass
from surefoot.core.records.payload import LoadedModel, PayloadView
from surefoot.core.records.terrain import Footing, TerrainView
from surefoot.guard.payload.payload_view import LoadStatus, held_view, may_stop
from surefoot.guard.payload.weighing.arm_model import ArmModel
from surefoot.guard.rules.payload import payload_bounds
from tests.guard.glide import porter
from tests.guard.made_up import state_at


def test_a_load_that_is_not_weighed_yet_has_no_mass_and_takes_no_margin():
    arms = ArmModel(porter().robot, 9.81)
    view = held_view(state_at(), None, arms, (0.4, 0.4, 0.3), None, None, None, PayloadClass.RIGID)
    assert (view.held, view.mass_kg, view.sigma_mass, payload_bounds(LoadStatus(view, 62.0))) == (
        True,
        0.0,
        0.0,
        (),
    )


@pytest.mark.parametrize(
    ("unseen", "sigma_offset_m", "margin_m"),
    [(None, 0.051, 0.0015), ((0, 0, 1), 0.051, 0.0055), ((0, 0, 1), 0.0, 0.0015)],
)
def test_the_margin_is_the_model_s_sigma_or_a_larger_container_s_rounded_up(unseen, sigma_offset_m, margin_m):
    """The load is a tenth of the whole mass."""
    model = LoadedModel(1, (), payload_body=SimpleNamespace(unseen_axis=unseen), sigma=0.0011)
    view = PayloadView(held=True, loaded_model=model, mass_kg=7.0, sigma_offset_m=sigma_offset_m)
    (bound,) = payload_bounds(LoadStatus(view, 63.0))
    assert bound.cop_margin_m == pytest.approx(margin_m)


@pytest.mark.parametrize("terrain", [{"step_m": 0.1}, {"here": Footing(condition=Condition.FROZEN)}])
@pytest.mark.parametrize(
    ("contact", "speed_mps", "may"),
    [((True, True), 0.04, True), ((True, True), 0.06, False), ((True, False), 0, False)],
)
def test_on_stairs_or_ice_only_a_robot_that_already_stands_may_stop(terrain, contact, speed_mps, may):
    state = state_at(contact=contact, com_velocity_mps=[speed_mps, 0, 0])
    assert may_stop(state, TerrainView(**terrain)) is may and may_stop(state, TerrainView())
