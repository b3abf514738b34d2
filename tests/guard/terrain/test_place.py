"""Where the robot is among the zones."""

import math

import pytest
from pytest import approx

from surefoot.core.records.position import SitePosition
from surefoot.guard.terrain.place import locate
from surefoot.guard.terrain.zones import ZoneAtlas
from tests.guard.made_up import HALF_SOLE_M, setup_with, state_at, strip

ZONES = (strip("path", "PAVED", -9, 2), strip("pit", "SAND", 2, 9))
MARGIN_M = HALF_SOLE_M + 3 * 0.01


def place(*where, zones=ZONES, **state):
    atlas = ZoneAtlas(setup_with(*zones).site)
    atlas.position = SitePosition(sigma_m=0.01)
    return locate(atlas, state_at(*where, **state), MARGIN_M)


def test_a_zone_is_ahead_from_as_far_as_a_sole_could_first_land_in_it():
    assert place(0.5).under == [0] and place(0.5).ahead == [(1, 0, approx(1.5 - MARGIN_M - 0.15))]
    assert place(0.5, heading_rad=math.pi).ahead[0][:2] == (1, 2)
    assert [len(place(2 - 2.5 - MARGIN_M + by).ahead) for by in (-0.01, 0.01)] == [0, 1]
    assert place(1.7).ahead == [(1, 0, approx(0.3 - MARGIN_M - 0.15))]


def test_a_zone_that_was_under_a_foot_stays_so_until_the_foot_is_well_clear():
    atlas = ZoneAtlas(setup_with(*ZONES).site)

    def under(beyond_m, was_under):
        return locate(atlas, state_at(2 - MARGIN_M - beyond_m), MARGIN_M, was_under).under

    assert (under(0.01, [0]), under(0.01, [0, 1]), under(0.06, [0, 1])) == ([0], [0, 1], [0])


def test_the_corridor_is_as_wide_as_a_step_and_the_doubt_about_the_position():
    def sees(gap_m):
        corner = ((1.5, gap_m), (3, gap_m), (3, 2), (1.5, 2))
        return bool(
            place(
                zones=(strip("path", "PAVED", -9, 9), ZONES[1].model_copy(update={"polygon": corner}))
            ).ahead
        )

    assert (sees(0.15 + 0.03 - 0.005), sees(0.15 + 0.03 + 0.005)) == (True, False)


@pytest.mark.parametrize("side", [0, 1])
def test_either_sole_near_a_border_is_on_both_sides_of_it(side):
    def under(x):
        soles = [[1.0, 0.1, 0.0], [1.0, -0.1, 0.0]]
        soles[side][0] = x
        return place(1.99, sole_positions_m=soles).under

    assert (under(2 - MARGIN_M - 0.01), under(2 - MARGIN_M + 0.01)) == ([0], [0, 1])
    assert (under(-9 + MARGIN_M + 0.01), under(-9 + MARGIN_M - 0.02)) == ([0], [0, 2])


def test_areas_are_within_a_reach_of_the_base_allowing_for_the_margin():
    assert [place(1 - MARGIN_M + by).areas_within(1.0) for by in (-0.01, 0.01)] == [[0], [0, 1]]
