"""Scans of a mapped corridor, cast by shapely."""

import cmath
import math

import shapely

from surefoot.core.records.people import Sight
from surefoot.core.records.position import SitePosition
from surefoot.core.site_map import Region, SiteMap
from surefoot.guard.people.wall_shadows import WallShadows

RANGE_M = 10.0
SECTORS = 72
LEFT = shapely.box(-20, 1, 20, 1.3)
RIGHT = shapely.box(-20, -1.3, 20, -1)


def opened(mapped, unmapped=(), sigma_m=0.02, **doubt):
    """What the scan saw and what counts as seen, from the origin."""
    solid = shapely.union_all([*mapped, *unmapped])
    bearings = (math.tau * (sector + 0.5) / SECTORS - math.pi for sector in range(SECTORS))
    rays = (
        shapely.LineString([(0, 0), (end.real, end.imag)])
        for end in (cmath.rect(RANGE_M, each) for each in bearings)
    )
    seen = tuple(
        (ray & solid).distance(shapely.Point(0, 0)) if ray.intersects(solid) else RANGE_M for ray in rays
    )
    signed = SiteMap(walls=tuple(Region(polygon=each.exterior.coords[:-1]) for each in mapped))
    return seen, WallShadows(signed, RANGE_M).opened(
        Sight(0, (0.0, 0.0), 0.0, seen), SitePosition(sigma_m=sigma_m, **doubt)
    ).visible_m


def test_a_mapped_wall_hides_nobody():
    seen, counted = opened([LEFT, RIGHT])
    assert min(seen) < 1.01 and min(counted) == RANGE_M


def test_a_crate_that_is_not_on_the_map_still_hides_someone():
    assert 2.9 < min(opened([LEFT, RIGHT], [shapely.box(3, -0.4, 3.5, 0.4)])[1]) < 3.1


def test_someone_may_come_round_the_end_of_a_wall():
    assert 2.7 < min(opened([shapely.box(-20, 1, 3, 1.3), RIGHT])[1]) <= math.hypot(3, 1)


def test_an_unsure_position_knows_no_wall():
    seen, counted = opened([LEFT, RIGHT], sigma_m=0.1)
    assert counted == seen


def test_doubt_along_a_wall_does_not_move_it_and_doubt_toward_it_does():
    doubt = {"sigma_m": 0.1, "sigma_across_m": 0.04}
    assert min(opened([LEFT, RIGHT], travel_rad=math.pi, **doubt)[1]) == RANGE_M
    for travel_rad in (0.4, math.pi / 2):
        seen, counted = opened([LEFT, RIGHT], travel_rad=travel_rad, **doubt)
        assert counted == seen
