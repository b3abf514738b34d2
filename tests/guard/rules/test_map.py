"""The signed map's bounds. The robot is a disc of 0.25 m, and brakes at half of 1 m/s² after 0.1 + 0.11 s."""

import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import shapely
from pytest import approx

from surefoot.core.records.payload import PayloadView
from surefoot.core.records.position import PositionStatus, SitePosition
from surefoot.core.records.terrain import TerrainView
from surefoot.core.site_map import Cells, Region, SiteMap, SpeedLimit
from surefoot.guard.localisation.map_watch import MapWatch
from surefoot.guard.localisation.outlines import Outlines
from surefoot.guard.rules.intersection import intersect
from surefoot.guard.rules.obstacles import map_bounds
from surefoot.guard.rules.robot import controller_bound
from surefoot.guard.schedule import Schedule
from tests.guard.glide import porter
from tests.guard.made_up import MS, state_at

BLOCK = ((0, -9), (4, -9), (4, 9), (0, 9))
KINDS = {
    "wall": SiteMap(walls=(Region(polygon=BLOCK),)),
    "keep_out": SiteMap(keep_out=(Region(polygon=BLOCK),)),
}
MASK = SiteMap(speed_limits=(SpeedLimit(polygon=BLOCK, speed_mps=0.3),))
GROUND = TerrainView(braking_mps2=1.0, latency_s=0.1)
TRAITS = porter().robot.controller
FREE = (TRAITS.forward_mps, TRAITS.backward_mps, TRAITS.sideways_mps)


def limits_at(signed, x, heading_deg=0.0, payload=PayloadView(), **position):  # noqa: B008
    state = state_at(x, heading_rad=math.radians(heading_deg))
    view = MapWatch(porter(), signed, Schedule()).update(0, state, SitePosition(**position))
    limits = intersect([*map_bounds(view, GROUND, payload, None, porter()), controller_bound(porter().robot)])
    assert limits["yaw_radps"] == TRAITS.yaw_radps and not limits["stop"]
    return limits


def speeds(*where, **more):
    limits = limits_at(*where, **more)
    return (limits["forward_mps"], limits["backward_mps"], limits["sideways_mps"])


def distance_m(from_mps, to_mps=0.0):
    return from_mps * 0.21 + (from_mps**2 - to_mps**2) / (2 * 0.5)


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize("sigma_m", [0.0, 0.2])
def test_the_robot_can_stop_short_with_its_radius_and_3_sigma(name, sigma_m):
    edge_m = -(distance_m(0.5) + 0.25 + 0.1 + 3 * sigma_m)
    found = [limits_at(KINDS[name], edge_m + by, sigma_m=sigma_m) for by in (-0.002, 0.002)]
    assert [each["forward_mps"] for each in found] == approx([0.5, 0.48])
    assert found[0]["binding"]["forward_mps"] == name and "stop short" in found[0]["reason"]
    assert speeds(KINDS[name], -4.0, sigma_m=sigma_m) == FREE


def test_backing_and_sidestepping_are_limited_likewise():
    assert speeds(KINDS["wall"], -(distance_m(0.1) + 0.351), 180)[:2] == approx((FREE[0], 0.1))
    for heading_deg in (90, -90):
        assert speeds(KINDS["wall"], -(distance_m(0.1) + 0.251), heading_deg)[2] == approx(0.1)


@pytest.mark.parametrize("name", KINDS)
@pytest.mark.parametrize(("x", "sigma_m"), [(-0.3, 0.0), (-0.05, 0.05), (-0.3, 3.0)])
def test_however_near_it_may_walk_or_back_away(name, x, sigma_m):
    assert speeds(KINDS[name], x, 0, sigma_m=sigma_m)[:2] == (0.0, FREE[1])
    assert speeds(KINDS[name], x, 180, sigma_m=sigma_m)[:2] == (FREE[0], 0.0)
    assert {speeds(KINDS[name], x, turn, sigma_m=sigma_m)[0] for turn in (-60, -30, 10, 45, 60)} == {0.0}
    assert speeds(KINDS[name], x, 106, sigma_m=sigma_m)[0] == FREE[0]


def test_within_its_margin_it_may_not_edge_nearer_however_shallow_the_angle():
    assert {speeds(KINDS["keep_out"], -0.3, turn, sigma_m=0.5)[0] for turn in (-89, 75, 85, 104)} == {0.0}


def test_alongside_it_allows_for_a_swerve_of_15_degrees():
    gap_m = (distance_m(0.5) + 0.101) * math.sin(math.radians(15))
    assert speeds(KINDS["wall"], -0.25 - gap_m, 90)[0] == approx(0.5)
    assert speeds(KINDS["wall"], -0.25 - 0.5, 90)[0] == FREE[0]


@pytest.mark.parametrize(
    ("heading_deg", "expected"),
    [(0, (0, 0.15)), (59, (0, 0.15)), (61, (0, 0)), (119, (0, 0)), (121, (0.15, 0)), (-121, (0.15, 0))],
)
def test_from_inside_it_may_only_creep_toward_the_nearest_edge(heading_deg, expected):
    assert speeds(KINDS["keep_out"], 1.5, heading_deg) == (*expected, 0.0)


def test_a_load_reaches_toward_a_wall_and_may_pass_over_a_keep_out_area():
    load, x = PayloadView(held=True, corners_m=((0.2, 0, 0), (0.55, 0, 0))), -(distance_m(0.5) + 0.651)
    assert speeds(KINDS["wall"], x, payload=load)[0] == approx(0.5)
    empty = speeds(KINDS["wall"], x, payload=replace(load, held=False))[0]
    assert speeds(KINDS["keep_out"], x, payload=load)[0] == empty > 0.6


def test_the_speed_mask_holds_within_3_sigma_and_is_reached_at_its_speed():
    assert speeds(MASK, 2.0) == (0.3, min(FREE[1], 0.3), min(FREE[2], 0.3))
    assert [speeds(MASK, 4.3 + by, sigma_m=0.1)[0] for by in (-0.01, 0.01)] == [0.3, FREE[0]]
    stride_m = 0.3 * 0.85
    assert speeds(MASK, -distance_m(0.6, 0.3) - 0.301 - stride_m, sigma_m=0.1)[0] == approx(0.6)


def test_where_speed_limits_overlap_the_lowest_holds_and_gives_the_reason():
    slower = SpeedLimit(polygon=((1, -1), (3, -1), (3, 1), (1, 1)), speed_mps=0.2)
    limits = limits_at(SiteMap(speed_limits=(*MASK.speed_limits, slower)), 2.0)
    assert (limits["forward_mps"], limits["reason"]) == (0.2, "The map allows 0.2 m/s here.")


def test_the_map_is_read_where_the_position_puts_the_robot():
    turned = {"offset_m": (-0.3, 7.0, 0.0), "turn_rad": math.pi / 2}
    assert speeds(KINDS["wall"], -5.0, -90, **turned)[:2] == (0.0, FREE[1])


def test_a_room_of_cells_is_seen_from_within():
    marked = np.pad(np.zeros((40, 40), bool), 1, constant_values=True)
    room = SiteMap(walls=(Region(cells=Cells.of(marked, (-2.1, -2.1, 0.0), 0.1)),))
    assert speeds(room, 2 - distance_m(0.5) - 0.351)[0] == approx(0.5)


def test_it_looks_again_each_period_and_at_once_when_the_status_changes():
    watch, jumped = MapWatch(porter(), MASK, Schedule()), SitePosition(status=PositionStatus.JUMPED)
    looks = [(0, SitePosition()), (100, SitePosition()), (103, SitePosition()), (104, jumped), (105, jumped)]
    found = [watch.update(t * MS, state_at(), position) is not None for t, position in looks]
    assert found == [True, False, True, True, False]
    assert watch.update(900 * MS, state_at(valid=False), jumped) is None


def test_the_sweep_agrees_with_shapely_on_random_shapes():
    random = np.random.default_rng(3)
    blobs = [
        shapely.MultiPoint(c + random.normal(0, 0.3, (5, 2))).convex_hull
        for c in random.uniform(-4, 4, (25, 2))
    ]
    area, met = shapely.union_all(blobs), 0
    outlines, grown = Outlines([area]), area.buffer(0.3, quad_segs=64)
    for x, y, heading in random.uniform(-4, 4, (60, 3)):
        if grown.intersects(here := shapely.Point(x, y)):
            continue
        (row,) = outlines.sweep(x, y, heading, np.array([0.3]), 20.0)
        for quarter, room_m in enumerate(row[:4]):
            angles = heading + np.radians(90 * quarter + np.array([-15, 0, 15]))
            rays = [((x, y), (x + 20 * math.cos(a), y + 20 * math.sin(a))) for a in angles]
            hits = shapely.MultiLineString(rays).intersection(grown)
            assert room_m == approx(math.inf if hits.is_empty else here.distance(hits), abs=2e-3)
            met += room_m < math.inf
        assert row[4] == approx(area.distance(here))
    assert met > 50


@pytest.mark.parametrize(
    ("signed", "x", "name", "said"),
    [
        (KINDS["wall"], -0.6, "wall", "stop short of a wall of the map"),
        (KINDS["keep_out"], -0.6, "keep_out", "stop short of a keep-out area"),
        (KINDS["keep_out"], 1.0, "keep_out", "is in a keep-out area"),
        (MASK, -0.5, "speed_mask", "Nearing ground where the map allows 0.3 m/s"),
        (MASK, 1.0, "speed_mask", "The map allows 0.3 m/s here"),
        (KINDS["wall"].model_copy(update={"speed_limits": MASK.speed_limits}), -0.36, "wall", "a wall"),
    ],
)
def test_the_operator_is_told_what_on_the_map_binds(signed, x, name, said):
    limits = limits_at(signed, x)
    assert limits["binding"]["forward_mps"] == name
    assert said in limits["reason"]


def test_the_approach_plans_on_half_of_the_braking_that_a_load_leaves():
    view = MapWatch(porter(), KINDS["wall"], Schedule()).update(0, state_at(-1.4), SitePosition())
    loaded = SimpleNamespace(acceleration_mps2=0.4)
    speed_mps = map_bounds(view, GROUND, PayloadView(), loaded, porter())[0].forward_mps
    assert speed_mps * 0.21 + speed_mps**2 / 0.4 == approx(1.05, abs=0.07)


def test_an_edge_as_short_as_a_rounding_error_is_no_edge():
    outlines = Outlines([shapely.Polygon([(0, 0), (1e-17, 1e-17), (1, -1), (1, 1)])])
    assert outlines.sweep(-5.0, 0.3, 0.0, np.array([0.5]), 9.0)[0][4] == pytest.approx(math.hypot(5, 0.3))
