"""What the terrain stage tells the others about a point."""

import pytest

from surefoot.core.kinds import Condition, GroundClass
from surefoot.core.records.terrain import Footing
from surefoot.core.site import Zone
from surefoot.ground.foothold_shaper import Feature
from tests.guard.glide import Glide

PAVED = {"length": 3, "ground": "PAVED"}


def strip(name, ground, from_m, to_m, **signed):
    corners = ((from_m, -3), (to_m, -3), (to_m, 3), (from_m, 3))
    return Zone(name=name, ground=ground, polygon=corners, **signed)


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
