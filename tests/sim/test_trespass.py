"""The site's judge, on a robot that is carried along known paths."""

import mujoco
import pytest

from surefoot.core.robot import load_robot
from surefoot.core.site import Site, load_site
from surefoot.sim.loop.trespass import WATCH_NS, TrespassJudge
from surefoot.sim.scenarios.segment import Segment
from surefoot.sim.world.course import Course
from surefoot.sim.world.world import World


def strip(from_m, to_m):
    return {"polygon": [(from_m, -2), (to_m, -2), (to_m, 2), (from_m, 2)]}


def trespasses(speed_mps, to_m, **site_map):
    """Straight along x, in one zone that ends at 5 m."""
    zones = [{"name": "floor", "ground": "PAVED", **strip(-1, 5)}]
    site = Site.model_validate(load_site("yard").model_dump() | {"zones": zones, "map": site_map})
    world = World(load_robot("porter"), 9.81, Course([Segment(length=9, ground="PAVED")]), [], seed=0)
    judge = TrespassJudge(site)
    while world.data.subtree_com[world.base, 0] <= to_m:
        judge.watch(world)
        world.t_ns += WATCH_NS
        world.data.qpos[0] += speed_mps * WATCH_NS / 1e9
        mujoco.mj_fwdPosition(world.model, world.data)
    return [(each.kind, each.position_m[0]) for each in judge.trespasses()]


def test_a_toe_over_the_border_has_left_the_zones():
    assert trespasses(0.2, 4.87) == []
    assert trespasses(0.2, 5.5) == [("OUTSIDE_ZONES", pytest.approx(5 - 0.11, abs=0.03))]


def test_each_entry_into_a_keep_out_area_counts_once():
    found = trespasses(0.2, 4, keep_out=[strip(1, 1.5), strip(3, 3.05)])
    assert found == [("KEEP_OUT", pytest.approx(x_m - 0.11, abs=0.03)) for x_m in (1, 3)]


def test_a_wall_is_touched_before_the_body_is_in_it():
    ((kind, x_m),) = trespasses(0.2, 4, walls=[strip(2, 2.05)])
    assert kind == "WALL" and 1.5 < x_m < 1.9


@pytest.mark.parametrize(
    ("speed_mps", "expected"), [(0.5, []), (0.6, [("OVER_SPEED", pytest.approx(2, abs=0.07))])]
)
def test_the_lowest_speed_limit_holds_inside_its_region(speed_mps, expected):
    limits = [strip(2, 3) | {"speed_mps": 0.5}, strip(0, 4) | {"speed_mps": 0.9}]
    assert trespasses(speed_mps, 4, speed_limits=limits) == expected
