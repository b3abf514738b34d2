import math

import numpy as np
import pytest
import shapely
from pydantic import ValidationError

from surefoot.core.map_geometry import rasterise, rectangles, shape_of
from surefoot.core.site import Site, load_site
from surefoot.core.site_map import Cells, Region, SiteMap

SQUARE = ((0, 0), (1, 0), (1, 1), (0, 1))


def speckled(seed=0):
    return np.random.default_rng(seed).random((23, 31)) < 0.6


def test_cells_come_back_from_their_geometry():
    marked = speckled()
    cells = Cells.of(marked, (2.0, -1.0, 0.0), 0.05)
    shape = shape_of([Region(cells=cells)])
    assert (rasterise(shape, (2.0, -1.0), 0.05, marked.shape) == marked).all()
    assert shape.area == pytest.approx(marked.sum() * 0.05**2)
    assert shapely.area(shapely.polygons(rectangles(cells))).sum() == pytest.approx(shape.area)


def test_a_turned_grid_turns_about_its_origin():
    cells = Cells.of(np.array([[False, False, True]]), (10.0, 20.0, math.pi / 2), 1.0)
    assert shape_of([Region(cells=cells)]).bounds == pytest.approx((9.0, 22.0, 10.0, 23.0))


def test_no_regions_and_no_marked_cells_are_empty():
    blank = Cells.of(np.zeros((2, 2), dtype=bool), (0.0, 0.0, 0.0), 1.0)
    assert shape_of([]).is_empty
    assert shape_of([Region(cells=blank)]).is_empty


def test_one_cell_changes_the_signed_hash_and_the_map_survives_json():
    def site_with(marked):
        walls = (Region(cells=Cells.of(marked, (0.0, 0.0, 0.0), 0.05)),)
        return load_site("yard").model_copy(update={"map": SiteMap(walls=walls)})

    marked = speckled()
    site = site_with(marked)
    assert Site.model_validate_json(site.model_dump_json()).sha256 == site.sha256
    marked[3, 4] ^= True
    assert site_with(marked).sha256 != site.sha256


@pytest.mark.parametrize(
    ("region", "cause"),
    [
        ({"polygon": [(0, 0), (1, 1), (1, 0), (0, 1)]}, "crosses itself"),
        ({}, "either 'polygon' or 'cells'"),
        ({"cells": Cells.of(speckled(), (0, 0, 0), 1.0).model_dump() | {"rows": 40}}, "does not hold"),
        ({"cells": Cells.of(speckled(), (0, 0, 0), 1.0).model_dump() | {"bits": "é"}}, "does not hold"),
    ],
)
def test_a_bad_region_is_refused(region, cause):
    with pytest.raises(ValidationError, match=cause):
        Region.model_validate(region)
