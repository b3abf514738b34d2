import math
from dataclasses import replace

import numpy as np
import pytest
import shapely
from pytest import approx

from surefoot.core.records.feet import GroundPatch, PatchClass, SinkageBand
from surefoot.core.records.terrain import CellSource, HeightCells, OutdoorFootholds
from surefoot.guard.terrain.sight.foothold_shaper import DeformableFootholdShaper, Stance, swing_clearance
from surefoot.guard.terrain.sight.height_map import HeightMap
from surefoot.sim.world.weather import Weather
from tests.guard.glide import Glide, porter

PAVED = {"length": 1.5, "ground": "PAVED"}
UP, DOWN = (PAVED | {"length": 1.2, "steps": {"rise": rise, "count": 3}} for rise in (0.12, -0.12))
POLICY = porter().policy.terrain
SHAPER = DeformableFootholdShaper(POLICY, porter().robot)
PATCH = GroundPatch(
    foot="L", touchdown_id=4, t_start_ns=0, t_ns=0, class_=PatchClass.FIRM, sinkage_m=0.0, sigma_sinkage=0.003
)


def footholds(glide):
    return [(found, foothold) for found in glide.found(OutdoorFootholds) for foothold in found.footholds]


def height(foothold, x, y):
    return foothold.height_m + np.dot(foothold.gradient, (x, y) - np.mean(foothold.polygon, axis=0))


@pytest.mark.parametrize(("heading", "rain"), [(0, 0), (0.3, 0), (0, 0.6)])
def test_a_sole_in_any_region_of_a_stair_lies_on_one_tread(heading, rain):
    glide = Glide([PAVED, UP, DOWN, PAVED], Weather(rain=rain), heading=heading).run(12, speed=0.4)
    half, treads = 0.11 * math.cos(heading), set()
    for found, foothold in footholds(glide):
        for x, y in foothold.polygon:
            # A foot goes to the regions that are near; one far off may still be a cell out.
            slack = 0.0 if abs(x - found.camera_m[0]) < 0.6 else 0.025
            heel, toe = (glide.course.height_at(x + side * (half - slack)) for side in (-1, 1))
            assert heel == toe and height(foothold, x, y) == approx(heel, abs=0.025), (x, found.camera_m)
        treads.add(math.floor((np.mean(foothold.polygon, axis=0)[0] - 1.5) / 0.4))
    assert treads >= set(range(6))


def test_a_slope_has_its_gradient_and_joins_the_level_without_a_gap():
    glide = Glide([PAVED, PAVED | {"slope_deg": 8, "length": 5}]).run(6, speed=0.5)
    (last,) = glide.found(OutdoorFootholds)[-1].footholds
    assert last.gradient == approx((math.tan(math.radians(8)), 0), abs=0.005)
    for found in glide.found(OutdoorFootholds):
        union = shapely.union_all([shapely.Polygon(f.polygon).buffer(1e-6) for f in found.footholds])
        x = found.camera_m[0]
        assert union.contains(shapely.box(x - 0.4, -0.3, x + 0.8, 0.3))


@pytest.mark.parametrize(
    "weather", [{}, {"rain": 1}, {"sun": 1}, {"fog": 1}, {"wet_lens": 1}, {"rain": 1, "fog": 1}]
)
def test_no_sole_lands_beyond_r_max(weather):
    found = footholds(Glide([PAVED | {"length": 9}], Weather(**weather), heading=0.7).run(2, speed=0.5))
    for record, foothold in found:
        assert max(math.dist(corner, record.camera_m) for corner in foothold.polygon) + 0.04 <= record.r_max_m
    assert found or len(weather) == 2


def test_the_expected_height_on_a_lawn_is_the_felt_bottom_once_it_has_been_felt():
    glide = Glide([{"length": 9, "ground": "TURF", "truth": {"canopy": 0.06}}]).run(4)
    first, *_, last = (found.footholds for found in glide.found(OutdoorFootholds))
    assert first[0].height_m == approx(0.06, abs=0.005)
    assert (last[0].height_m, last[0].stiffness_class) == (approx(0, abs=0.005), "LAYERED")


def test_a_robot_that_starts_on_a_lawn_has_footholds_behind_it():
    assert (
        Glide([{"length": 9, "ground": "TURF", "truth": {"canopy": 0.08}}])
        .run(0.1)
        .now.terrain.footholds[0]
        .polygon[-1][0]
        < -0.3
    )


def mapped(surface):
    """A map of a surface that is seen from straight above, one ray to a cell."""
    x, y = np.meshgrid(np.arange(-0.6, 2, 0.025) + 0.0125, np.arange(-0.7, 0.7, 0.025) + 0.0125)
    heights = HeightMap(POLICY.map)
    look(heights, 0, x, y, surface(x, y))
    return heights, x, y


def look(heights, t_s, x, y, z):
    rays, legs = np.dstack([x, y, z - 1]), np.array([[0, 9, 1], [0, 9, 0], [0, 9, 0.0]])
    depth = np.where(np.isnan(z), np.nan, 1).astype("f4")
    heights.fuse(round(t_s * 1e9), depth, rays, np.array([0, 0, 1.0]), legs, 0.002, 2.4)


def covered(heights, x, y):
    ground = SHAPER.shape(heights, Stance((0, 0), 0, (0, 0), [(0, 0, 0)]), 1.9, 0.05, lambda x, y: 0)
    return any(shapely.Polygon(f.polygon).contains(shapely.Point(x, y)) for f in ground.footholds)


@pytest.mark.parametrize("height_m", [0.08, -0.08, math.nan])
@pytest.mark.parametrize("y", [0.0, 0.45])
def test_a_rock_a_hole_and_an_unseen_patch_are_no_footholds(height_m, y):
    size = 0.2 if math.isnan(height_m) else 0.06
    heights, *_ = mapped(lambda xs, ys: np.where((abs(xs - 0.8) < size) & (abs(ys - y) < size), height_m, 0))
    assert covered(heights, 0.2, 0)
    assert not covered(heights, 0.8, y) and not covered(heights, 0.7, y)


def test_a_cell_has_sigma_source_and_age_and_its_neighbours_inherit_no_patch():
    heights, x, y = mapped(lambda x, y: 0 * x)
    first = heights.cell(0.5, 0)
    look(heights, 0.1, x, y, 0 * x)
    assert (first.source, first.sigma_m) == (CellSource.DEPTH, approx(0.002))
    assert heights.cell(0.5, 0).sigma_m < first.sigma_m
    heights.tread(replace(PATCH, t_ns=10**9), (0.5, 0, -0.03), 0, (0.22, 0.095), 0.003, refused=False)
    felt, beside = heights.cell(0.5, 0), heights.cell(0.5, 0.08)
    assert (felt.source, felt.height_m, felt.patch.touchdown_id) == (CellSource.CONTACT, approx(-0.03), 4)
    assert (beside.patch, beside.age_s) == (None, approx(0.9))
    assert heights.cell(0.5 + 256 * 0.025, 0) is heights.cell(math.nan, 0) is None
    assert covered(heights, 0.5, 0)
    heights.tread(PATCH, (0.8, 0, -0.2), 0, (0.22, 0.095), 0.003, refused=True)
    assert not covered(heights, 0.8, 0)


def trampled():
    """Level ground, with a way 1 m wide that has been walked to and fro until no cell of it is untrodden."""
    heights, x, y = mapped(lambda x, y: 0 * x)
    for along_m in np.arange(-0.6, 2.4, 0.3):
        for across_m in np.arange(-0.5, 0.6, 0.18):
            heights.tread(PATCH, (along_m, across_m, 0.0), 0, (0.22, 0.095), 0.003, refused=False)
    return heights, x, y


def test_ground_that_has_been_walked_to_and_fro_keeps_its_footholds():
    heights, x, y = trampled()
    look(heights, 0.1, x, y, 0 * x)
    assert all(covered(heights, along_m, 0) for along_m in (0.0, 0.5, 1.0))


def test_a_rock_that_is_put_on_old_footprints_is_seen():
    heights, x, y = trampled()
    rock = np.where((abs(x - 0.8) < 0.06) & (abs(y) < 0.06), 0.08, 0)
    look(heights, POLICY.map.lifetime_s + 1, x, y, rock)
    assert covered(heights, 0.2, 0) and not covered(heights, 0.8, 0)


def test_one_odd_return_tags_a_cell_and_a_lasting_change_replaces_it():
    heights, x, y = mapped(lambda x, y: 0 * x)
    box = np.where((abs(x - 1) < 0.2) & (abs(y) < 0.2), 0.1, 0)
    seen = []
    for t_s in (0.1, 0.2, 0.3):
        look(heights, t_s, x, y, box)
        seen.append((heights.cell(1, 0).source.name, round(heights.cell(1, 0).height_m, 3)))
    assert seen == [("DYNAMIC", 0), ("DYNAMIC", 0.1), ("DEPTH", 0.1)]


def test_the_map_follows_the_drift_of_the_base_estimate():
    heights, x, y = mapped(lambda x, y: 0 * x)
    look(heights, 0.1, x, y, np.where(x > 0.5, 0.02, np.nan))
    assert heights.cell(0, 0).height_m == approx(0.02)


def test_the_other_stages_can_ask_about_a_point():
    glide = Glide([PAVED, PAVED | {"steps": {"rise": 0.08}}], zones=Glide([PAVED]).setup.site.zones).run(
        2, speed=0.4
    )
    around = glide.now.terrain.surroundings
    assert around.edge_m(1.3, 0, 0.3) == approx(0.08, abs=0.01) and around.edge_m(0.8, 0, 0.3) == 0
    assert (around.footing(1, 0).ground_class, around.footing(1, 50).ground_class) == ("PAVED", None)
    logged = glide.found(HeightCells)[-1]
    assert len(logged.x_m) > 200 and np.median(logged.height_m) == approx(0, abs=0.005)


def test_ground_that_is_too_deep_or_yields_too_fast_is_refused():
    band = SinkageBand(
        steps=3, sinkage_m=0.03, sigma_m=0.003, canopy_m=0, rate_m_per_s=0.03, sigma_rate=0.005
    )
    assert not SHAPER.refusal(PATCH, band)
    assert "too deep" in SHAPER.refusal(replace(PATCH, sinkage_m=0.158), band)
    assert "too fast" in SHAPER.refusal(PATCH, replace(band, rate_m_per_s=0.09))


def test_a_swing_clears_canopy_sinkage_and_in_snow_the_rim():
    assert swing_clearance(0.05, False, POLICY.footholds) == approx(0.09)
    assert swing_clearance(0.05, True, POLICY.footholds) == approx(0.11)


@pytest.mark.parametrize("heading", [1.05, 1.35])
def test_the_footholds_run_on_over_a_lawn_s_edge_that_is_met_at_a_glancing_angle(heading):
    course = [PAVED | {"length": 2 * math.cos(heading) + 0.3}, {"length": 6, "ground": "TURF"}]
    glide = Glide(course, heading=heading).run(1, speed=0.6)
    clear_m = [glide.run(0.1, speed=0.6).stage.estimator._camera.ground.clear_m for _ in range(55)]
    assert glide.x > course[0]["length"] and 0.3 < min(clear_m) < 0.65 / math.sin(heading)
