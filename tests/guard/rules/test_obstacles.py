import math
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from surefoot import BeaconSample, Frame, Guard, LidarSample
from surefoot.core.kinds import Mode
from surefoot.core.policy import Policy
from surefoot.core.records.position import SitePosition
from surefoot.core.robot import load_robot
from surefoot.core.robot.sensors import Lidar, LidarScan
from surefoot.core.site import MappedDock, load_site
from surefoot.guard.rules.intersection import intersect
from surefoot.guard.rules.obstacles import obstacle_bounds
from surefoot.guard.rules.robot import controller_bound
from surefoot.guard.setup import Setup
from surefoot.guard.terrain.obstacle_watch import ObstacleView, ObstacleWatch

ROBOT = load_robot("greeter")
SITE = load_site("undercity").model_copy(update={"docks": (MappedDock(position_m=(1.0, 0.0)),)})
FREE, SHUT, CREEP = (0.7, 0.3, 0.2), (0.0, 0.3, 0.0), (0.15, 0.15, 0.15)
DOCK = BeaconSample(0, "dock", (0.2, 0.0), 0.0)


def scan(occupied=(), saturated=True, range_m=7.0):
    shut = np.isin(np.arange(15), occupied)
    return LidarSample(0, np.where(shut, np.nan, range_m), np.full(15, 0.01), tuple(shut & saturated))


def speeds(*frames, robot=ROBOT, braking_mps2=0.4, position=SitePosition()):  # noqa: B008
    """Forward, backward and sideways, after the last frame."""
    stage = ObstacleWatch(Setup(robot, SITE, Policy(), None, Mode.SERVICE, None))
    now = SimpleNamespace(
        state=SimpleNamespace(position_m=np.zeros(3), heading_rad=0.0),
        terrain=SimpleNamespace(latency_s=0.05, braking_mps2=braking_mps2),
    )
    view = [view for frame in frames if (view := stage.update(frame, now.state, position))][-1]
    limits = intersect([*obstacle_bounds(view, now.terrain, None, robot), controller_bound(robot)])
    assert limits["yaw_radps"] > 0
    return (limits["forward_mps"], limits["backward_mps"], limits["sideways_mps"])


@pytest.mark.parametrize("saturated", [True, False])
@pytest.mark.parametrize(
    ("beam", "expected"), [(7, SHUT), (6, SHUT), (5, (0.7, 0.3, 0.0)), (14, (0.7, 0.3, 0.0))]
)
def test_a_saturated_or_unseen_sector_restricts_only_motion_toward_it(beam, expected, saturated):
    assert speeds(Frame(t_ns=0, lidar=scan([beam], saturated))) == expected


def test_the_robot_can_stop_short_of_what_is_ranged():
    assert speeds(Frame(t_ns=0, lidar=scan())) == FREE
    speed, *_ = speeds(Frame(t_ns=0, lidar=scan(range_m=2.5)), braking_mps2=0.05)
    room_m = 2.47 * math.cos(math.radians(10)) - 0.25
    assert speed * (0.05 + 2 / 6) + speed**2 / 0.1 == pytest.approx(room_m, abs=1e-3)


@pytest.mark.parametrize(
    ("room", "limit"), [("room_beside_m", "sideways_mps"), ("room_behind_m", "backward_mps")]
)
def test_an_ordinary_lidar_limits_each_way_by_its_own_room(room, limit):
    view = ObstacleView(True, delay_s=0.15, **{room: 0.0325})
    terrain = SimpleNamespace(latency_s=0.05, braking_mps2=0.4)
    limits = intersect([*obstacle_bounds(view, terrain, None, ROBOT), controller_bound(ROBOT)])
    # 0.1 m/s takes 0.1 × 0.2 + 0.1²/0.8 m.
    free = dict(zip(("forward_mps", "backward_mps", "sideways_mps"), FREE, strict=True))
    assert {name: limits[name] for name in free} == pytest.approx(free | {limit: 0.1})


@pytest.mark.parametrize(
    "frames",
    [
        [Frame(t_ns=0)],
        [Frame(t_ns=0, lidar=scan()), Frame(t_ns=400_000_000)],
        [Frame(t_ns=400_000_000, lidar=scan())],
        [Frame(t_ns=0, lidar=replace(scan(), range_m=np.ones(3)))],
        [Frame(t_ns=0, lidar=scan(range_m=math.inf))],
        [Frame(t_ns=0, lidar=scan(range_m=-1.0))],
        [Frame(t_ns=0, lidar=replace(scan(), sigma_m=np.full(15, np.nan)))],
    ],
    ids=["none", "quiet", "late", "short", "infinite", "negative", "no sigma"],
)
def test_a_missing_or_broken_scan_is_occupied(frames):
    assert speeds(*frames) == SHUT


def test_a_mapped_dock_is_exempt_at_a_creep():
    assert speeds(Frame(t_ns=0, lidar=scan(range(15)), beacon=DOCK)) == CREEP
    unaided = ROBOT.model_copy(update={"sensors": ROBOT.sensors.model_copy(update={"beacon": None})})
    assert speeds(Frame(t_ns=0, lidar=scan(range(5, 10))), robot=unaided) == CREEP
    elsewhere = SitePosition(offset_m=(0.0, 5.0, 0.0))
    assert speeds(Frame(t_ns=0, lidar=scan(range(5, 10))), robot=unaided, position=elsewhere) == SHUT


@pytest.mark.parametrize(
    ("beacon", "saturated"),
    [
        (None, True),
        (DOCK, False),
        (replace(DOCK, dock="unmapped"), True),
        (replace(DOCK, t_ns=-2 * 10**9), True),
        (replace(DOCK, position_m=(4.0, 0.0)), True),
        (replace(DOCK, position_m=(0.2, 2.0)), True),
        (replace(DOCK, position_m=(-0.4, 0.0)), True),
        (replace(DOCK, heading_rad=1.0), True),
        (replace(DOCK, heading_rad=math.nan), True),
    ],
    ids=["quiet", "no echo", "unmapped", "stale", "far", "beside", "overrun", "askew", "broken"],
)
def test_nothing_else_is_exempt(beacon, saturated):
    assert speeds(Frame(t_ns=0, lidar=scan(range(15), saturated), beacon=beacon))[0] == 0.0


def test_the_guard_runs_it_only_for_a_robot_with_a_lidar():
    assert "obstacle_sensing" in Guard("greeter", "undercity").step(Frame(t_ns=0)).speed_bounds
    assert "obstacle_sensing" not in Guard("porter", "yard").step(Frame(t_ns=0)).speed_bounds


def test_a_scan_that_changes_nothing_leaves_the_limits_as_they_were():
    frames = [Frame(t_ns=t_ns, lidar=scan([7])) for t_ns in (0, 1)]
    assert speeds(*frames) == SHUT


@pytest.mark.parametrize(("later_ms", "expected"), [(372, FREE), (375, SHUT), (-1, SHUT)])
def test_a_scan_lasts_two_frames_and_40_ms_from_its_stamp(later_ms, expected):
    taken, later_ns = replace(scan(), t_ns=10**9), 10**9 + later_ms * 10**6
    assert speeds(Frame(t_ns=10**9, lidar=taken), Frame(t_ns=later_ns)) == expected
    assert speeds(Frame(t_ns=later_ns, lidar=taken)) == expected


@pytest.mark.parametrize(("range_m", "limited"), [(1.45, True), (1.55, False)])
def test_a_beam_is_ahead_if_the_near_edge_of_its_sector_is_within_the_robot_s_width(range_m, limited):
    """Beam 5 is 12.9° off, and its sector begins at 9.6°. That is 0.25 m aside at 1.49 m, and 3σ is 0.03 m."""
    beside = replace(scan(), range_m=np.where(np.arange(15) == 5, range_m + 0.03, 30.0))
    assert (speeds(Frame(t_ns=0, lidar=beside), braking_mps2=0.05)[0] < 0.7) == limited


def test_a_near_echo_is_ranged_and_one_from_beyond_twice_the_range_is_not():
    assert 0 < speeds(Frame(t_ns=0, lidar=scan(range_m=0.9)))[0] < 0.7
    assert [speeds(Frame(t_ns=0, lidar=scan(range_m=far_m))) for far_m in (39.0, 41.0)] == [FREE, SHUT]


@pytest.mark.parametrize("heading_rad", [0.0, 2.0])
@pytest.mark.parametrize(("left_m", "turn_deg"), [(0.0, 0.0), (0.7, 0.0), (-0.5, 20.0), (0.3, -34.5)])
def test_the_exempt_beams_are_those_that_meet_the_panel_wherever_the_robot_stands(
    heading_rad, left_m, turn_deg
):
    """The beacon sees the dock 1 m ahead. Its panel is 0.55 m behind that, and 0.8 m and a robot's radius each way."""
    stage = ObstacleWatch(Setup(ROBOT, SITE, Policy(), None, Mode.SERVICE, None))
    state, turn_rad = (
        SimpleNamespace(position_m=np.array([3.0, -2.0, 0.9]), heading_rad=heading_rad),
        math.radians(turn_deg),
    )
    stage._locate_dock(BeaconSample(5 * 10**9, "dock", (1.0, left_m), turn_rad), state)
    (seen,) = stage._docks_in_view(5 * 10**9 + 1, SitePosition())
    normal, across = np.array(
        [[math.cos(turn_rad), math.sin(turn_rad)], [-math.sin(turn_rad), math.cos(turn_rad)]]
    )
    middle, bearings = np.array([1.0, left_m]) + 0.55 * normal, stage._bearings_rad
    rays = np.column_stack((np.cos(bearings), np.sin(bearings)))
    hits = rays * (middle @ normal / (rays @ normal))[:, None]
    expected = np.abs((hits - middle) @ across) <= 1.05
    assert 0 < expected.sum() < 15 and (stage._on_panel(*seen, state) == expected).all()


@pytest.mark.parametrize(("sector", "way"), [(36, 0), (0, 1), (54, 2)])
@pytest.mark.parametrize("range_m", [0.45, math.nan])
def test_an_all_round_scan_closes_the_way_toward_what_is_near_or_unseen(sector, way, range_m):
    lidar = Lidar(mount=ROBOT.sensors.lidar.mount, scan=LidarScan())
    robot = ROBOT.model_copy(update={"sensors": ROBOT.sensors.model_copy(update={"lidar": lidar})})
    ranges_m = np.full(72, 9.0)
    sample = LidarSample(0, ranges_m.copy(), np.full(72, 0.03), (False,) * 72)
    assert speeds(Frame(t_ns=0, lidar=sample), robot=robot) == FREE
    ranges_m[sector] = range_m
    closed = speeds(Frame(t_ns=0, lidar=replace(sample, range_m=ranges_m)), robot=robot)
    assert closed[way] == 0.0
    assert any(closed)


def bounds_of(view, acceleration_mps2=None):
    limits = acceleration_mps2 and SimpleNamespace(acceleration_mps2=acceleration_mps2)
    return obstacle_bounds(view, SimpleNamespace(latency_s=0.0, braking_mps2=0.4), limits, ROBOT)


@pytest.mark.parametrize(
    ("view", "name", "said"),
    [
        (ObstacleView(False), "obstacle_sensing", "no fresh LiDAR scan"),
        (ObstacleView(True, occupied_ahead=True, room_m=0.1), "obstacle", "counts as occupied"),
        (ObstacleView(True, occupied_anywhere=True), "obstacle", ""),
        (ObstacleView(True, room_m=0.1), "obstacle", "stop short"),
        (ObstacleView(True, room_beside_m=0.01), "obstacle", ""),
        (ObstacleView(True, exempt_docks=SITE.docks), "dock", "the mapped dock"),
    ],
)
def test_each_finding_gives_one_bound_that_names_it(view, name, said):
    (bound,) = bounds_of(view)
    assert bound.name == name
    assert said in bound.reason


def test_far_things_bind_nothing_and_a_load_s_weaker_braking_counts():
    assert bounds_of(ObstacleView(True, room_m=9.0, room_beside_m=9.0, room_behind_m=9.0)) == ()
    assert bounds_of(ObstacleView(True, room_m=0.2), 0.1)[0].forward_mps == pytest.approx(0.2)
    assert bounds_of(ObstacleView(False, room_behind_m=0.0))[0].backward_mps == 0.0
