import json
import math

import pytest

from surefoot.core.policy.terrain import ProbePolicy
from surefoot.core.records.feet import GroundPatch, SinkageBand
from surefoot.guard.terrain.probing import FeltGround, Landing, Prober, Surface
from surefoot.guard.terrain.sight.height_map import Seen
from surefoot.guard.terrain.touchdown import check_touchdown

SAND = SinkageBand(steps=4, sinkage_m=0.03, sigma_m=0.002, canopy_m=0, rate_m_per_s=0, sigma_rate=0)
FLAT = Seen(1.0, 0.001, 0.0, 0.9, False)


@pytest.mark.parametrize(
    ("height", "sinkage", "seen", "history", "verdict"),
    [
        (0.99, 0.002, FLAT, [], "CONSISTENT"),
        (1.02, 0.002, FLAT, [], "EARLY"),
        (0.97, 0.002, FLAT, [], "LATE"),
        (0.97, 0.03, FLAT, [], "LATE"),
        (0.97, 0.03, None, [], "LATE"),
        (0.97, 0.03, FLAT, [SAND], "CONSISTENT"),
        (1.0, 0.002, FLAT, [SAND], "CONSISTENT"),
        (0.94, 0.06, FLAT, [SAND], "LATE"),
        (0.97, math.nan, None, [], "UNKNOWN"),
    ],
)
def test_the_touchdown_check(height, sinkage, seen, history, verdict):
    patch = GroundPatch(foot="L", touchdown_id=1, t_start_ns=0, t_ns=1, class_="FIRM", sinkage_m=sinkage)
    assert check_touchdown(patch, (0, 0, height), seen, history, 0.003, ProbePolicy()).verdict == verdict


DRY_SAND = Surface("sand", "DRY")
S = 10**9


def caution(prober):
    return prober.caution(None if prober.ground.felt(DRY_SAND, 10 * S, 0.0) else "sand")[0]


def landed(prober, foot=0, k=20e3, inside=True, t_s=9, **found):
    prober.land(Landing(foot, t_s * S, "sand", (DRY_SAND,), inside, stiffness_n_per_m=k, **found))
    return caution(prober)


def stand(prober, seconds, speed=0.0, both_feet=True, drift=0.0):
    for tick in range(round(seconds * 10) + 1):
        prober.moved(tick * 10**8, (drift * tick / 10, 0.0), speed, both_feet)
    return caution(prober)


@pytest.fixture
def prober():
    return Prober(ProbePolicy(), can_stop=True)


def test_an_area_is_felt_by_one_foot_that_is_surely_in_it_or_by_two_that_seem_to_be(prober):
    assert [landed(prober, k=math.nan), landed(prober)] == ["PROBE_IN_STRIDE", "WALK"]
    unsure = Prober(ProbePolicy(), can_stop=True)
    assert [landed(unsure, inside=False), landed(unsure, inside=False)] == ["PROBE_IN_STRIDE", "WALK"]


def test_ground_stays_felt_for_an_hour_in_that_condition_and_up_to_that_load():
    ground = FeltGround(3600)
    ground.land(Landing(0, 100 * S, "sand", (DRY_SAND,), True, load_kg=5.0))
    ground.land(Landing(0, 1000 * S, "sand", (DRY_SAND,), True, load_kg=0.0))
    assert ground.felt(DRY_SAND, 3700 * S, 5.0) and ground.felt(DRY_SAND, 4600 * S, 0.0)
    assert not ground.felt(DRY_SAND, 3700 * S, 5.1) and not ground.felt(DRY_SAND, 3701 * S, 5.0)
    assert not ground.felt(DRY_SAND, 4601 * S, 0.0) and not ground.felt(DRY_SAND, 99 * S, 0.0)
    assert not ground.felt(Surface("sand", "WET"), 1000 * S, 0.0)
    assert not ground.felt(Surface("sand/shade", "DRY"), 1000 * S, 0.0)


def test_a_mismatch_stops_then_probes_then_walks(prober):
    assert landed(prober, mismatch="sank") == "STOP"
    assert landed(prober, 1) == "STOP"
    assert stand(prober, 5, speed=0.2, drift=0.2) == "STOP"
    assert stand(prober, 0.3) == "PROBE"
    assert landed(prober, t_s=0.1) == "PROBE"
    assert landed(prober, k=math.nan) == "PROBE"
    assert landed(prober) == "WALK"


def test_a_robot_that_marches_in_place_has_stopped(prober):
    landed(prober, mismatch="sank")
    assert stand(prober, 1.9, 0.2, both_feet=False) == "STOP"
    assert stand(prober, 2.0, 0.2, both_feet=False) == "PROBE"


def test_a_refusal_lasts_until_that_foot_is_on_admitted_ground(prober):
    landed(prober, 0, refusal="too soft")
    landed(prober, 1)
    landed(prober, 0, k=math.nan)
    assert prober.refusal == "too soft"
    landed(prober, 0)
    assert not prober.refusal


def test_steps_that_settle_nothing_end_in_a_probe_and_then_a_refusal(prober):
    landed(prober)
    assert [landed(prober, k=math.nan) for _ in range(4)] == ["WALK", "WALK", "WALK", "PROBE"]
    for _ in range(8):
        assert not prober.refusal
        landed(prober, doubt="may be too soft")
    assert "may be too soft" in prober.refusal


def test_a_zone_is_as_soft_as_its_softest_recent_patch_and_a_restart_keeps_that(prober):
    for k in (10e3, 30e3, 15e3, math.inf, 40e3):
        landed(prober, k=k)
    restarted = Prober(ProbePolicy(), can_stop=True)
    restarted.restore(json.loads(json.dumps(prober.snapshot(), allow_nan=False)))
    assert prober.stiffness("sand") == restarted.stiffness("sand") == 15e3
    assert prober.stiffness("path") is None
    assert caution(restarted) == "PROBE_IN_STRIDE"
