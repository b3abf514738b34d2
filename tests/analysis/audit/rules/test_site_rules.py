from dataclasses import replace

import numpy as np
import pytest

from surefoot.analysis.audit.moment import Breach
from surefoot.analysis.audit.rules.site import rules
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


@pytest.mark.parametrize(
    ("name", "x", "words"),
    [
        (
            "walls_avoided",
            -0.6,
            "At (-0.6, 0.0) the limits allowed 1.00 m/s, too fast to stop short of a wall.",
        ),
        ("keep_out_avoided", 1.0, "At (1.0, 0.0) the robot was in a keep-out area."),
        ("speed_mask_kept", 1.0, "At (1.0, 0.0) the limits allowed 1.00 m/s. The map allows 0.30."),
    ],
)
def test_a_breach_names_the_place_and_dates_from_when_the_fault_began(name, x, words):
    bench = bench_at(name, x)
    assert [bench.tick(t_s, **STILL | {"forward_mps": 1.0}) for t_s in (1.0, 1.25, 1.35)] == [
        HELD,
        HELD,
        BROKEN,
    ]
    assert bench.judgement == Breach(words, (1e9, 1.35e9), 1e9)


def test_it_looks_ten_times_a_second_and_at_once_after_the_clock_steps_back():
    bench = bench_at("walls_avoided", -5)
    assert [bench.tick(t_s, **STILL) for t_s in (1.0, 1.0, 1.099, 1.1, 1.0)] == [HELD, IDLE, IDLE, HELD, HELD]


def test_a_stop_moves_nowhere_and_no_braking_reaches_any_wall():
    assert after_a_while("walls_avoided", -0.6, forward_mps=1.0, stop=True) == HELD
    assert after_a_while("walls_avoided", -900, forward_mps=0.1, acceleration_mps2=0.0) == BROKEN


def test_each_side_is_judged_by_itself():
    assert [after_a_while("walls_avoided", -0.6, turn, sideways_mps=1.0) for turn in (-np.pi / 2, 0)] == [
        BROKEN,
        HELD,
    ]


def test_of_the_speed_limits_that_apply_the_lowest_holds():
    limits = [SpeedLimit(polygon=box(1, 1, x), speed_mps=v) for x, v in ((0, 0.5), (0, 0.3), (9, 0.1))]
    for speed_mps, result in ((0.3, HELD), (0.31, BROKEN)):
        bench = Bench(
            "speed_mask_kept", site=HEADER.site.model_copy(update={"map": SiteMap(speed_limits=limits)})
        )
        bench.pose = {"position_m": np.zeros(3), "heading_rad": 0.0}
        assert [bench.tick(t_s, **STILL | {"forward_mps": speed_mps}) for t_s in (0.0, 0.3)][-1] == result


@pytest.mark.parametrize("signed", [None, SiteMap()])
def test_only_a_site_with_a_map_is_judged_on_every_tick(signed):
    listed = rules(replace(HEADER, site=HEADER.site.model_copy(update={"map": signed})))
    assert [rule.every_tick for rule in listed] == [False, *[signed is not None] * 3]


def test_a_breach_of_the_position_says_which():
    bench = Bench("position_trusted")
    bench.now.position = SitePosition(status=PositionStatus.UNCONFIRMED, sigma_m=0.2)
    assert bench.tick(said=[SitePosition()]) == BROKEN and "0.00 m. It was 0.20 m." in bench.judgement.detail
    assert bench.tick() == BROKEN and "before the operator had confirmed" in bench.judgement.detail
