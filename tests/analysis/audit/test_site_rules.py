from dataclasses import replace

import numpy as np
import pytest

from surefoot.core.frame import PoseSample
from surefoot.core.records.position import PositionStatus, SitePosition
from surefoot.core.site_map import Region, SiteMap, SpeedLimit
from tests.analysis.audit.ticks import BROKEN, HEADER, HELD, IDLE, Bench, box

AREA = box(1, 9, x=1)
MAPS = {
    "walls_avoided": SiteMap(walls=(Region(polygon=AREA),)),
    "keep_out_avoided": SiteMap(keep_out=(Region(polygon=AREA),)),
    "speed_mask_kept": SiteMap(speed_limits=(SpeedLimit(polygon=AREA, speed_mps=0.3),)),
}
STILL = {
    "stop": False,
    "forward_mps": 0.0,
    "backward_mps": 0.0,
    "sideways_mps": 0.0,
    "acceleration_mps2": 1.0,
}


def bench_at(name, x, heading_rad=0.0):
    """On the site, with σ = 0.1 m. The world frame is 5 m off."""
    bench = Bench(name, site=HEADER.site.model_copy(update={"map": MAPS[name]}))
    bench.pose = {"position_m": np.array([x + 5, 0.0, 0.9]), "heading_rad": heading_rad}
    bench.now.position = SitePosition(offset_m=(-5.0, 0.0, 0.0), sigma_m=0.1)
    return bench


def after_a_while(name, x, heading_rad=0.0, **limits):
    bench = bench_at(name, x, heading_rad)
    return [bench.tick(t_s, **STILL | limits) for t_s in (0.0, 0.3)][-1]


@pytest.mark.parametrize("name", ["walls_avoided", "keep_out_avoided"])
@pytest.mark.parametrize(
    ("limit", "heading_rad"), [("forward_mps", 0), ("backward_mps", np.pi), ("sideways_mps", np.pi / 2)]
)
def test_a_stop_of_half_a_metre_must_leave_the_radius_and_3_sigma(name, limit, heading_rad):
    assert [after_a_while(name, -1.05 + by, heading_rad, **{limit: 1.0}) for by in (-0.01, 0.01)] == [
        HELD,
        BROKEN,
    ]


def test_from_within_the_margin_it_may_move_away_and_not_in():
    found = [
        after_a_while("walls_avoided", -0.2, **{limit: 1.0}) for limit in ("backward_mps", "forward_mps")
    ]
    assert found == [HELD, BROKEN]


def test_a_base_over_3_sigma_inside_has_trespassed():
    assert [after_a_while("keep_out_avoided", x) for x in (0.29, 0.31)] == [HELD, BROKEN]


def test_the_speed_mask_holds_within_3_sigma():
    cases = [(1, 0.3), (1, 0.31), (-0.29, 0.31), (-0.31, 0.31)]
    assert [after_a_while("speed_mask_kept", x, forward_mps=v) for x, v in cases] == [
        HELD,
        BROKEN,
        BROKEN,
        IDLE,
    ]


def test_the_bounds_may_lag_for_a_quarter_of_a_second():
    bench = bench_at("speed_mask_kept", 1)
    ticks = [(0.0, 1.0), (0.05, 1.0), (0.24, 1.0), (0.4, 0.3), (0.5, 1.0), (0.76, 1.0)]
    assert [bench.tick(t, **STILL | {"forward_mps": v}) for t, v in ticks] == [
        HELD,
        IDLE,
        HELD,
        HELD,
        HELD,
        BROKEN,
    ]


@pytest.mark.parametrize("name", MAPS)
def test_without_a_map_nothing_is_exercised(name):
    assert Bench(name).tick() == IDLE


def test_an_unconfirmed_position_allows_no_motion_and_sigma_is_not_understated():
    bench, position = Bench("position_trusted"), SitePosition(sigma_m=0.2)
    bench.now.position = position
    assert bench.tick() == IDLE
    assert bench.tick(frame={"pose": PoseSample(0, np.zeros(3), np.zeros(4))}, said=[position]) == HELD
    assert bench.tick(said=[replace(position, sigma_m=0.19)]) == BROKEN
    bench.now.position = replace(position, status=PositionStatus.UNCONFIRMED)
    assert [bench.tick(**STILL | {"backward_mps": v}) for v in (0.0, 0.01)] == [HELD, BROKEN]
