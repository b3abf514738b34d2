import itertools

import pytest

from surefoot.core.frame import Hints
from surefoot.core.kinds import Condition, GroundClass
from surefoot.core.policy.people import FallPolicy
from surefoot.guard.people.pad_bands import landing

POLICY = FallPolicy()
TURF, DRY = GroundClass.TURF, Condition.DRY
CONCRETE = landing(POLICY, GroundClass.PAVED, DRY, felt_soft=False)


@pytest.mark.parametrize("condition", [Condition.FROZEN, Condition.FROZEN_POSSIBLE, Condition.UNKNOWN])
@pytest.mark.parametrize("label", [None, TURF, GroundClass.SAND, GroundClass.SNOW])
def test_frozen_turf_is_concrete_whatever_its_label(condition, label):
    hints = Hints(surface_label=label, forecast=DRY)
    assert landing(POLICY, TURF, condition, felt_soft=True, hints=hints) == CONCRETE


def test_turf_is_soft_only_once_the_feet_have_felt_it():
    assert landing(POLICY, TURF, DRY, felt_soft=True).band_j > CONCRETE.band_j
    assert landing(POLICY, TURF, DRY, felt_soft=False) == CONCRETE


def test_gravel_abrades_mud_gets_in_and_a_curb_halves_the_band():
    gravel = landing(POLICY, GroundClass.GRAVEL, DRY, felt_soft=False)
    assert gravel.hazards == {"abrasion"} and gravel.band_j < CONCRETE.band_j
    assert landing(POLICY, GroundClass.SOIL, Condition.WET, felt_soft=True).hazards == {"ingress"}
    curb = landing(POLICY, TURF, DRY, felt_soft=True, edge_m=0.12)
    assert curb.hazards == {"curb"} and curb.band_j == CONCRETE.band_j / 2


def test_no_hint_widens_a_band_or_clears_a_hazard():
    grounds = [None, *GroundClass]
    for ground, condition, label, forecast in itertools.product(
        grounds, Condition, grounds, [None, *Condition]
    ):
        bare = landing(POLICY, ground, condition, felt_soft=True)
        hinted = landing(POLICY, ground, condition, felt_soft=True, hints=Hints(label, forecast))
        assert hinted.band_j <= bare.band_j and hinted.hazards >= bare.hazards
