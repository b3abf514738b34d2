"""What `live` tells Nav2, and what it says of a loop that is open."""

from dataclasses import replace

import pytest

from bench import _ros_messages as ros
from bench._live_node import DOMAIN, TWIST, node
from surefoot.core.site import Site
from surefoot.live.dds.network import Network
from surefoot.live.dds.participant import LATCHED, Participant
from surefoot.live.outputs.keep_out import KeepOutGrid
from surefoot.live.outputs.loop_watch import ObedienceWatch, unheard
from tests.guard.made_up import state_at

pytestmark = pytest.mark.xdist_group("live")


def box(left, right):
    return [[left, -2], [right, -2], [right, 2], [left, 2]]


def test_the_mask_closes_refused_zones_keep_out_areas_and_unzoned_ground():
    zones = [{"name": name, "ground": "PAVED", "polygon": box(x, x + 6)} for name, x in (("a", -1), ("b", 5))]
    site = {
        "version": 1,
        "name": "two",
        "gravity_mps2": 9.81,
        "stopping_budget_m": 0.8,
        "stopping_time_s": 1.5,
    }
    site |= {"zones": zones, "map": {"keep_out": [{"name": "pit", "polygon": box(2, 3)}]}}
    grid = KeepOutGrid(Site.model_validate(site))

    def cells(refused):
        row = grid.mask(refused)[int(-grid.origin_m[1] / grid.cell_m)]
        return [row[int((x - grid.origin_m[0]) / grid.cell_m)] for x in (0, 2.5, 5, 8, 11.5)]

    assert cells(()) == [0, 100, 0, 0, 100]
    assert cells({"b"}) == [0, 100, 100, 100, 100]


def test_nav2_is_never_told_the_zero_that_means_no_limit_and_the_wrong_twist_is_named(tmp_path):
    with Participant(Network(DOMAIN)) as participant, node(tmp_path, "--robot", "porter") as running:
        wanted = {
            "/speed_limit": "nav2_msgs/msg/SpeedLimit",
            "/surefoot/keepout_mask": "nav_msgs/msg/OccupancyGrid",
        }
        readers = [(participant.subscribe(topic, kind, LATCHED), kind) for topic, kind in wanted.items()]
        limit, mask = (
            ros.store().deserialize_cdr(running.until(each.take)[-1][1], kind) for each, kind in readers
        )
        stamped = participant.subscribe("/cmd_vel", f"{TWIST}Stamped")
        running.until(lambda: "'stamped: true'" in running.said)
        assert not stamped.take()
    assert (limit.percentage, limit.speed_limit) == (False, 0.1)
    assert (mask.header.frame_id, len(mask.data)) == ("map", mask.info.width * mask.info.height)


def test_an_output_that_is_heard_is_no_problem():
    assert unheard("/cmd_vel", TWIST, 1, [TWIST]) == ""
    assert "Nobody subscribes" in unheard("/cmd_vel", TWIST, 0, [])


@pytest.mark.parametrize(
    ("told_mps", "went_mps", "obeys"), [(0.5, 0.4, True), (0.5, 0, False), (0, 0.3, False)]
)
def test_a_robot_that_does_not_follow_its_command_is_reported(told_mps, went_mps, obeys):
    watch = ObedienceWatch()
    for tick in range(150):
        watch.see(replace(state_at(went_mps * tick / 25), t_ns=tick * 40_000_000), (told_mps, 0.0, 0.0))
    assert ("does not obey" not in watch.problem()) is obeys
