import math

import numpy as np
import shapely
from pytest import approx

from surefoot.core.site import Site, Zone
from surefoot.guard.physics.cells import cells_under
from surefoot.guard.terrain.zones import ZoneAtlas

ELL = ((0, 0), (4, 0), (4, 1), (1, 1), (1, 4), (0, 4))
SQUARE = ((4.004, 0), (8, 0), (8, 4), (4.004, 4))
SHADE = ((5, 1), (7, 1), (7, 3), (5, 3))


def atlas(*zones):
    return ZoneAtlas(Site(name="s", gravity_mps2=9.81, stopping_budget_m=1, stopping_time_s=1, zones=zones))


ATLAS = atlas(
    {"name": "path", "polygon": ELL, "ground": "PAVED"},
    {"name": "lawn", "polygon": SQUARE, "ground": "TURF", "subzones": [{"name": "trees", "polygon": SHADE}]},
)


def test_distances_agree_with_shapely():
    for x, y in np.random.default_rng(0).uniform(-1, 9, (100, 2)):
        point = shapely.Point(x, y)
        found = ATLAS.distances(x, y, 1.5)
        for area, corners in enumerate((ELL, SQUARE, SHADE)):
            shape = shapely.Polygon(corners)
            true_m = shape.exterior.distance(point) * (-1 if shape.contains(point) else 1)
            assert found[area] == approx(true_m) if area in found else true_m > 1.5


def test_a_query_among_a_thousand_zones_names_only_those_nearby():
    squares = [((x, y), (x + 1, y), (x + 1, y + 1), (x, y + 1)) for x in range(40) for y in range(25)]
    many = atlas(*(Zone(name=str(k), ground="PAVED", polygon=each) for k, each in enumerate(squares)))
    assert many.distances(10.25, 3.5, 0.3) == approx({228: 0.25, 253: -0.25, 1000: 3.505})


def test_a_hairline_between_zones_is_not_unzoned_ground():
    assert ATLAS.distances(4.002, 0.5, 0)[ATLAS.outside] == approx(0.505)
    assert ATLAS.distances(2.5, 2.5, 0)[ATLAS.outside] < 0
    assert atlas().distances(0, 0, 0) == {0: -math.inf}


def test_the_corridor_meets_what_a_ray_would_miss():
    assert ATLAS.ahead(2, 2, 0.5, 0, 0.2)[0] == math.inf
    assert ATLAS.ahead(2, 2, 0.5, 0, 0.6)[0] == approx(3)
    assert ATLAS.ahead(ATLAS.outside, 2, 0.5, 0, 0.2) == approx([6.005, 0.505, 2.005, 0.505])
    assert ATLAS.ahead(1, 2, 0.5, math.pi / 2, 0.2)[3] == approx(2.004)


def test_a_larger_sigma_puts_a_point_in_more_areas():
    assert [ATLAS.near(5.3, 2, margin) for margin in (0.1, 0.4, 2.0)] == [
        [2],
        [1, 2],
        [0, 1, 2],
    ]


def test_cells_under_a_turned_sole():
    cells = cells_under(-0.5, 0.25, math.pi / 2, 0.2, 0.1, 0.025)
    assert set(cells) == {(i, j) for i in range(-22, -18) for j in range(6, 14)}
    assert cells_under(math.nan, 0, 0, 0.2, 0.1, 0.025) == ()
