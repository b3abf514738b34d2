"""What the terrain stage tells the others about a point."""

import pytest

from surefoot.core.kinds import Condition, GroundClass
from surefoot.core.records.terrain import Footing
from surefoot.guard.terrain.sight.foothold_shaper import Feature
from surefoot.guard.terrain.terrain_surroundings import _distance
from tests.guard.glide import Glide
from tests.guard.made_up import strip

PAVED = {"length": 3, "ground": "PAVED"}


def test_a_point_in_two_zones_takes_the_worse_condition_and_one_outside_has_none():
    zones = (
        strip("path", GroundClass.PAVED, -3, 6),
        strip("puddle", GroundClass.SOIL, 5, 8, condition=Condition.WET),
    )
    around = Glide([PAVED], zones=zones).run(0.3).now.terrain.surroundings
    assert [around.footing(x, 0).zone_id for x in (0, 5.5, 7)] == ["path", "puddle", "puddle"]
    assert around.footing(9, 0) == Footing()


@pytest.mark.parametrize(
    ("point", "radius_m", "edge_m"),
    [
        ((1.8, 1.2), 0.45, 0.1),
        ((1.8, 1.2), 0.4, 0.0),
        ((2.5, 2.4), 0.65, 0.1),
        ((2.5, 2.4), 0.62, 0.0),
        ((0.5, 0.6), 0.65, 0.1),
        ((0.5, 0.6), 0.62, 0.0),
        ((-2.0, 0.0), 0.1, 0.0),
        ((4.8, 0.0), 0.25, 0.15),
    ],
)
def test_an_edge_counts_within_the_radius_whether_seen_or_signed(point, radius_m, edge_m):
    """One edge runs from (1, 1) to (2, 2), and one too low to matter lies at x = −2."""
    zones = (strip("path", GroundClass.PAVED, -3, 5), strip("curb", GroundClass.PAVED, 5, 6, step_m=0.15))
    around = Glide([PAVED], zones=zones).run(0.3).now.terrain.surroundings
    around.features = (Feature((0, 0), ((1, 1), (2, 2)), 0.1), Feature((0, 0), ((-2, -1), (-2, 1)), 0.02))
    assert around.edge_m(*point, radius_m) == edge_m


@pytest.mark.parametrize(
    ("point", "distance_m"), [((2, 5), 4.0), ((7, 5), 5.0), ((-2, -3), 5.0), ((3, 1), 0.0), ((1.5, 0), 1.0)]
)
def test_the_distance_to_an_edge_is_to_its_nearest_point(point, distance_m):
    for flip in (lambda p: p, lambda p: p[::-1]):
        assert _distance(flip(point), flip((1, 1)), flip((4, 1))) == pytest.approx(distance_m)
    assert _distance((3, 6), (2, 1), (6, 5)) == pytest.approx(8**0.5)
    assert _distance((4, 6), (1, 2), (1, 2)) == 5.0


def test_a_point_just_inside_a_zone_is_in_it_alone_and_a_seam_belongs_to_the_nearer():
    zones = (
        strip("path", GroundClass.PAVED, -3, 5),
        strip("puddle", GroundClass.SOIL, 5.008, 8, condition=Condition.WET),
    )
    around = Glide([PAVED], zones=zones).run(0.3).now.terrain.surroundings
    names = [around.footing(x, 0).zone_id for x in (-3.1, -2.9, 4.9, 5.002, 5.006)]
    assert names == [None, "path", "path", "path", "puddle"]
