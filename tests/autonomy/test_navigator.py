"""Finding and following a way, with a point robot that does exactly as it is told."""

import cmath
import math
from dataclasses import replace

import pytest
import shapely

from surefoot import Frame, Guard
from surefoot.autonomy import Navigator
from surefoot.autonomy.navigation.way_finder import SpeedMap, find_way
from surefoot.core.evidence.admitted import load_admitted
from surefoot.core.kinds import Condition, GroundClass, Mode
from surefoot.core.policy import Policy
from surefoot.core.records.payload import IdentityVerdict, LoadedModel, PayloadIdentity
from surefoot.core.records.people import Collaboration, PersonTrack, Sensing, SeparationFinding
from surefoot.core.records.position import SitePosition
from surefoot.core.records.terrain import Agreement, SurfaceCondition
from surefoot.core.robot import load_robot
from surefoot.core.robot.hold import Hold
from surefoot.core.site import Site, load_site

STEP_S = 0.05
MIDDLE = shapely.box(4, -2, 6, 2)


@pytest.fixture(scope="module")
def free():
    held = Guard("porter", "yard").step(Frame(t_ns=0))
    speeds = {"forward_mps": 1.0, "yaw_radps": 0.6, "acceleration_mps2": 1.0}
    return replace(held, stop=False, binding={"forward_mps": "trial"}, **speeds)


def zone(name, shape, ground="PAVED", **keys):
    return {"name": name, "ground": ground, "polygon": shape.exterior.coords[:-1], **keys}


def navigator(middle=None, bypass=True, route=((10, 0),), **site_map):
    """From x = 0 to 10 through `middle`, or round it on the left by the bypass."""
    zones = [
        zone("west", shapely.box(-2, -2, 4, 5)),
        zone("middle", MIDDLE, **middle or {}),
        zone("east", shapely.box(6, -2, 12, 5)),
        *([zone("bypass", shapely.box(4, 2, 6, 5))] if bypass else []),
    ]
    site = Site.model_validate(load_site("yard").model_dump() | {"zones": zones, "map": site_map})
    given = (load_robot("porter"), site, Policy(), load_admitted("yard"), Mode.SERVICE)
    return Navigator(*given, route_m=route, speed_mps=1.0)


def walk(navigator, limits, refused=None, seconds=60):
    """The path, and the time taken. Like the guard, it halts the robot 0.5 m short of `refused`."""
    place = 0j
    heading_rad = 0.0
    path = [(0.0, 0.0)]
    while not navigator.arrived and len(path) < seconds / STEP_S:
        now = replace(limits, t_ns=round(len(path) * STEP_S * 1e9))
        ahead = place + cmath.rect(0.5, heading_rad)
        if refused and shapely.intersects_xy(refused, ahead.real, ahead.imag):
            now = replace(now, forward_mps=0.0, binding={"forward_mps": "approach"}, reason="Too soft.")
        forward, _, yaw = now.clamp(navigator.command((place.real, place.imag, heading_rad), now))
        place += cmath.rect(forward * STEP_S, heading_rad)
        heading_rad += yaw * STEP_S
        path.append((place.real, place.imag))
    return shapely.LineString(path), len(path) * STEP_S


def test_over_open_ground_the_way_is_straight(free):
    path, _ = walk(robot := navigator(), free)
    assert robot.way.corners_m == ((0, 0), (10, 0))
    assert path.coords[-1] == pytest.approx((10, 0), abs=0.04)


@pytest.mark.parametrize(
    "site",
    [
        {"middle": {"ground": "SNOW"}},
        {"middle": {"slope_deg": 20}},
        {"middle": {"conditions": ["WET"]}},
        {"middle": {"condition": "FROZEN"}},
        {"keep_out": [{"polygon": MIDDLE.exterior.coords[:-1]}]},
        {"speed_limits": [{"polygon": MIDDLE.exterior.coords[:-1], "speed_mps": 0.2}]},
    ],
)
def test_it_goes_round_ground_that_is_refused_closed_or_slow(free, site):
    path, seconds = walk(robot := navigator(**site), free)
    assert robot.arrived and path.coords[-1] == pytest.approx((10, 0), abs=0.1)
    assert path.distance(MIDDLE) > 0.45
    # The shortest way that keeps 0.5 m from both corners is 11.5 m long.
    assert path.length < 13.0 and seconds < 20.0


def test_it_crosses_slow_ground_where_going_round_takes_longer(free):
    path, _ = walk(navigator({"ground": "GRAVEL"}), free)
    assert path.length < 10.1


def test_it_plans_for_the_load_that_it_has_picked_up(free):
    """No trial admits a load on gravel."""
    box = PayloadIdentity(verdict=IdentityVerdict.IDENTIFIED, reason="", mass_kg=8.0, sigma_mass=0.1)
    loaded = replace(free, loaded_model=LoadedModel(version=1, shares=(), payload_body=box))
    path, _ = walk(robot := navigator({"ground": "GRAVEL"}), loaded)
    assert robot.arrived and path.distance(MIDDLE) > 0.45


def test_it_plans_again_when_the_guard_finds_ice(free):
    robot = navigator()
    robot.command((0, 0, 0), free)
    ice = (GroundClass.PAVED, Condition.FROZEN, Condition.FROZEN, (), Agreement.DISAGREES, 1, False, 0)
    robot.notice([SurfaceCondition(0, "middle", None, 1, *ice)])
    path, _ = walk(robot, free)
    assert robot.arrived and path.distance(MIDDLE) > 0.45


def test_it_goes_round_a_zone_that_the_guard_halts_it_short_of(free):
    path, _ = walk(robot := navigator(), free, refused=MIDDLE)
    assert robot.arrived and path.disjoint(MIDDLE) and path.distance(shapely.Point(3.5, 0)) < 0.1


def test_it_goes_round_an_obstruction_inside_a_zone(free):
    pit = shapely.box(1.8, -0.3, 2.4, 0.3)
    path, _ = walk(robot := navigator(), free, refused=pit)
    assert robot.arrived and path.disjoint(pit) and path.intersects(MIDDLE)


@pytest.mark.parametrize(
    ("site", "refused", "words"),
    [
        (
            {"middle": {"slope_deg": 20}},
            None,
            "through middle, which is refused. No walking trial admits a slope",
        ),
        ({}, MIDDLE, "through middle, which is refused. Too soft."),
        (
            {"walls": [{"polygon": [(5.02, -1.4), (5.04, -1.4), (5.04, 2), (5.02, 2)]}]},
            None,
            "room to pass walls",
        ),
    ],
)
def test_with_no_way_it_stands_and_says_why(free, site, refused, words):
    path, _ = walk(robot := navigator(bypass=False, **site), free, refused, seconds=10)
    assert not robot.arrived and path.bounds[2] < 3.6
    assert robot.way.problem.startswith("There is no way to (10, 0)") and words in robot.way.problem


def test_it_passes_each_point_in_turn_and_can_turn_back(free):
    route = ((8, 0), (8, 3), (1, 3), (9, 3))
    path, _ = walk(robot := navigator(route=route), free, seconds=90)
    assert robot.arrived and max(path.distance(shapely.Point(point)) for point in route) < 0.7
    assert path.length == pytest.approx(8 + 3 + 7 + 8, abs=2.0)


def test_the_quickest_way_over_two_speeds_obeys_snells_law():
    ground = [(shapely.box(-5, -5, 10, 25), 1.0), (shapely.box(10, -5, 25, 25), 0.4)]
    (corners,) = find_way(SpeedMap(ground), (0, 0), [(20, 20)])
    way = shapely.LineString([(0, 0), *corners])
    seconds = sum((way & shape).length / speed_mps for shape, speed_mps in ground)
    least_s = min(math.hypot(10, y / 10) + math.hypot(10, 20 - y / 10) / 0.4 for y in range(200))
    assert seconds < 1.04 * least_s


def test_a_detour_far_from_the_straight_line_is_found():
    horseshoe = shapely.box(0, 0, 10, 60) - shapely.box(3, 0, 7, 57)
    (corners,) = find_way(SpeedMap([(horseshoe, 1.0)]), (1.5, 1), [(8.5, 1)])
    assert horseshoe.buffer(-0.45).contains(shapely.LineString([(1.5, 1), *corners]))


def in_a_square(route_m, person_m=None, **site_map):
    site = {"zones": [zone("square", shapely.box(-2, -9, 26, 9))], "map": site_map}
    square = Site.model_validate(load_site("yard").model_dump() | site)
    given = (load_robot("porter"), square, Policy(), load_admitted("yard"), Mode.SERVICE)
    robot = Navigator(*given, route_m=route_m, speed_mps=1.0)
    if person_m:
        track = PersonTrack(1, 0, person_m, (0.0, 0.0), 0.05, 0.1, standing=True)
        seen = SeparationFinding(
            0, 0, Collaboration.SEPARATION, Sensing.FRESH, (track,), 12.0, 3.0, 5.4, 0.0, 1.0, False
        )
        robot.notice([seen], SitePosition())
    return robot


def test_it_goes_round_someone_who_stands_at_the_distance_that_is_owed(free):
    robot = in_a_square(((24, 0),), person_m=(12.0, 1.0))
    path, _ = walk(robot, free)
    assert robot.arrived and path.distance(shapely.Point(12, 1)) > 3.01


@pytest.mark.parametrize(("seen_from_m", "is_remembered"), [(0.0, True), (7.0, False)])
def test_someone_who_stands_is_forgotten_only_where_the_robot_can_see_that_they_have_left(
    free, seen_from_m, is_remembered
):
    robot = in_a_square(((24, 0),), person_m=(12.0, 1.0))
    robot.command((seen_from_m, 0.0, 0.0), free)
    nobody = SeparationFinding(
        0, 0, Collaboration.SEPARATION, Sensing.FRESH, (), 9.0, 3.0, 5.4, 0.0, 1.0, False
    )
    robot.notice([nobody], SitePosition())
    robot.command((seen_from_m, 0.0, 0.0), free)
    assert (shapely.LineString(robot.way.corners_m).distance(shapely.Point(12, 1)) > 3.01) == is_remembered


def test_it_passes_over_a_point_where_someone_stands(free):
    robot = in_a_square(((12, 0), (24, 0)), person_m=(12.0, 0.5))
    path, _ = walk(robot, free)
    assert robot.arrived and path.distance(shapely.Point(12, 0.5)) > 3.01


def test_it_swings_wide_of_a_corner_that_may_hide_someone(free):
    wall = {"polygon": shapely.box(-2, -9, 12, -1).exterior.coords[:-1]}
    robot = in_a_square(((20, -8),), walls=[wall])
    path, _ = walk(robot, free)
    assert robot.arrived and path.distance(shapely.Point(12, -1)) > 3.01


def test_a_robot_with_a_hold_plans_by_the_trials_of_a_load_of_unknown_class(free):
    rail = {"body": "pelvis"}
    hold = Hold.model_validate({"kind": "RACK", "left": rail, "right": rail, "length_m": 0.3})
    site = Site.model_validate(load_site("yard").model_dump() | {"zones": [zone("floor", MIDDLE)]})
    given = (load_robot("porter"), site, Policy(), load_admitted("yard"), Mode.SERVICE)
    box = PayloadIdentity(verdict=IdentityVerdict.IDENTIFIED, reason="", mass_kg=3.0, sigma_mass=0.1)
    robot = Navigator(
        given[0].model_copy(update={"hold": hold}), *given[1:], route_m=((5.4, 1),), speed_mps=1.0
    )
    robot.command(
        (4.6, 0.0, 0.0), replace(free, loaded_model=LoadedModel(version=1, shares=(), payload_body=box))
    )
    assert "UNKNOWN load" in robot.way.problem


def test_in_a_shuffle_it_gives_a_corner_the_room_of_a_slower_stop(free):
    """Two double supports of 0.57 s take 0.54 s longer than sway does to settle, in which a walker comes 0.86 m."""
    wall = {"polygon": shapely.box(-2, -9, 12, -1).exterior.coords[:-1]}
    robot = in_a_square(((20, -8),), walls=[wall])
    robot.command((0.0, 0.0, 0.0), replace(free, double_support_s=0.57))
    way = shapely.LineString([(0, 0), *robot.ahead_m])
    assert way.distance(shapely.Point(12, -1)) > 3.01 + 0.86
