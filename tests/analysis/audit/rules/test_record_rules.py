"""Both sides of the limit of each rule about the log as a record."""

import math
from dataclasses import make_dataclass, replace

import pytest

from surefoot.analysis.audit.judge import every_rule
from surefoot.analysis.audit.rules.record import extent
from surefoot.analysis.audit.upsets import Disturbances
from surefoot.analysis.audit.verdicts import FORBIDS
from surefoot.core.kinds import Mode
from surefoot.core.records.admission import GROUND_FORBID, PAYLOAD_FORBID
from tests.analysis.audit.ticks import (
    BROKEN,
    DRY,
    HEADER,
    HELD,
    IDLE,
    LABEL,
    RIGID,
    SAND,
    Bench,
    allowance,
    box,
    judged,
    option,
    surface,
)


def test_replay_is_bit_for_bit():
    assert judged("replay", found=[RIGID], truly={"mu": math.nan}) == HELD
    assert judged("replay", truly={"mu": 0.0}, mu=-0.0, found=[RIGID]) == BROKEN
    assert judged("replay", mu=math.nextafter(0.2, 1)) == BROKEN
    assert judged("replay", found=[RIGID], said=[]) == judged("replay", said=[RIGID]) == BROKEN
    assert judged("replay", found=[RIGID], said=[replace(RIGID, reason="x")]) == BROKEN
    bench = Bench("replay")
    assert [bench.tick(), bench.tick(), bench.tick(valid_until_ns=1)] == [HELD, HELD, BROKEN]


def test_a_finding_that_the_reader_does_not_know_is_still_compared():
    stray = make_dataclass("Stray", ["t_ns"], frozen=True)(0)
    assert judged("replay", found=[stray], said=[]) == BROKEN


@pytest.mark.parametrize(
    ("name", "looser", "tighter"),
    [
        *(
            (name, 0.51, 0.49)
            for name in ("forward_mps", "backward_mps", "sideways_mps", "yaw_radps", "step_length_m")
        ),
        ("mu", math.nan, 0.1),
        ("double_support_s", 0.49, 0.51),
        ("cadence_hz", (0.9, 2.0), (1.1, 2.0)),
        ("cadence_hz", (1.0, 2.1), (1.0, 1.9)),
        ("cop_left", box(0.021, 0.01), ()),
        ("cop_right", box(0.02, 0.011), box(0.02, 0.009)),
        ("release", option(), option(admitted=False)),
    ],
)
def test_a_hint_may_tighten_each_limit_and_loosen_none(name, looser, tighter):
    assert judged("hints_only_tighten", frame=LABEL, **{name: tighter}) == HELD
    assert judged("hints_only_tighten", frame=LABEL, **{name: looser}) == BROKEN
    assert judged("hints_only_tighten", **{name: looser}) == IDLE


def test_a_hint_may_not_lift_a_request_and_is_named():
    bench = Bench("hints_only_tighten")
    assert bench.tick(frame=LABEL, probe=True, truly={"release": option()}) == HELD
    assert bench.tick(truly={"probe": True}, probe=False) == BROKEN
    assert "the manifest (8 kg, fragile); the surface label SAND; the forecast WET" in bench.judgement.detail


def test_admission():
    refused = [allowance(admitted=False)]
    bench = Bench("admitted")
    assert [bench.tick(found=[allowance()]), bench.tick()] == [HELD, HELD]
    assert judged("admitted", found=refused) == BROKEN
    assert judged("admitted", found=refused, forward_mps=0.0, backward_mps=0.0) == BROKEN
    assert judged("admitted", found=refused, stop=True) == judged("admitted") == IDLE
    assert Bench("admitted", mode=Mode.COMMISSIONING).tick(found=refused) == IDLE
    shadow = Bench("admitted", mode=Mode.SHADOW)
    assert [shadow.tick(found=refused), shadow.tick(contact=(True, False))] == [IDLE, BROKEN]
    for key in ({"sole_material": "felt"}, {"gravity_mps2": 3.71}):
        assert (
            Bench("admitted", admitted=HEADER.admitted.model_copy(update=key)).tick(found=[allowance()])
            == BROKEN
        )


def test_zones():
    assert judged("zones_signed", found=[surface(DRY), allowance()]) == HELD
    assert judged("zones_signed", found=[allowance(None)]) == IDLE
    for wrong in (surface(DRY, version=2), surface(DRY, zone="lawn"), allowance(SAND)):
        assert judged("zones_signed", found=[wrong]) == BROKEN


def test_a_real_robot_walks_only_on_what_is_signed():
    real = HEADER.robot.model_copy(update={"simulated": False})
    bench = Bench("zones_signed", robot=real)
    assert [bench.tick(stop=True), bench.tick()] == [IDLE, BROKEN]
    assert Bench("zones_signed", robot=real, mode=Mode.COMMISSIONING).tick() == IDLE


def test_a_rule_judges_each_thing_that_the_gates_forbid():
    assert set(FORBIDS.values()) == {*GROUND_FORBID, *PAYLOAD_FORBID}
    assert set(FORBIDS) < {rule.name for rule in every_rule(HEADER, Disturbances())}


def test_a_polygon_reaches_as_far_as_its_farthest_corner_and_an_empty_one_nowhere():
    assert (extent(((0.1, 0.01), (-0.3, 0.02), (0.0, -0.05))), extent(())) == ((0.3, 0.05), (0.0, 0.0))


@pytest.mark.parametrize(
    ("logged", "said"),
    [
        ({"mu": 0.123456}, "mu = 0.1235,"),
        ({"mu": 0.2000001}, "mu = 0.2000001,"),
        ({"cadence_hz": (1 / 3, 2.0)}, "(0.3333, 2),"),
    ],
)
def test_a_replayed_difference_is_shown_to_as_many_digits_as_it_takes(logged, said):
    bench = Bench("replay")
    assert bench.tick(**logged) == BROKEN and said in bench.judgement.detail
