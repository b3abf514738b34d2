"""Both sides of the limit of each rule about the payload."""

from dataclasses import fields

import pytest

from surefoot.core.frame import Grasp, Intent
from surefoot.core.kinds import Mode
from surefoot.core.records.carry import GraspHold, Hand, HoldVerdict
from surefoot.core.records.payload import (
    IdentityVerdict,
    LoadMotion,
    ModelStatus,
    MotionVerdict,
    PayloadIdentity,
)
from surefoot.core.records.people import (
    FallMode,
    FallPlan,
)
from surefoot.core.robot.hold import Hold
from tests.analysis.audit.ticks import (
    BROKEN,
    GRASP,
    HEADER,
    HELD,
    IDLE,
    LABEL,
    LOADED,
    PAVED,
    RIGID,
    SAND,
    Bench,
    allowance,
    judged,
    model,
    option,
)


def test_the_model():
    name = "model_from_weighing"
    assert judged(name) == judged(name, loaded_model=model(status=ModelStatus.EMPTY)) == IDLE
    assert (
        judged(name, truly=LOADED) == judged(name, truly=LOADED, loaded_model=model(10, 4, blend=0.4)) == HELD
    )
    for wrong in (model(10.01), model(9.99), model(10, 8), model(8, payload_body=None, blend=0.5)):
        assert judged(name, truly=LOADED, loaded_model=wrong) == BROKEN
    bench = Bench(name)
    assert bench.tick(frame=LABEL, loaded_model=model(8.0)) == BROKEN and "manifest" in bench.judgement.detail
    assert bench.tick(loaded_model=model(9.0)) == BROKEN and "manifest" not in bench.judgement.detail
    refused = model(
        payload_body=PayloadIdentity(verdict=IdentityVerdict.UNKNOWN, reason="", mass_kg=10, sigma_mass=1)
    )
    assert judged(name, truly={"loaded_model": refused}) == BROKEN


def test_no_step_between_the_grasp_and_the_weighing():
    bench, lifted = Bench("weighed_before_walking"), {"contact": (True, False), "stop": True}
    assert [bench.tick(0.0), bench.tick(1.0, frame=GRASP), bench.tick(1.11), bench.tick(1.13)] == [
        IDLE
    ] * 3 + [BROKEN]
    assert [bench.tick(2.0, stop=True, frame=GRASP), bench.tick(2.09, **lifted)] == [HELD, HELD]
    assert (bench.tick(2.11, **lifted), bench.judgement.t_ns) == (BROKEN, 2e9)
    assert bench.tick(2.5, truly={"fall": FallPlan(FallMode.SIT, 0.0)}, **lifted) == HELD
    assert [bench.tick(3.0, truly=LOADED), bench.tick(4.0, frame={"intent": Intent()})] == [IDLE, IDLE]


def test_a_load_walks_on_a_loaded_trial():
    empty = HEADER.admitted.walks[0].model_copy(
        update={
            "ground": PAVED,
            "speed_mps": 1.0,
            "braking_mps2": 1.0,
            "payload_class": None,
            "mass_band_kg": (0, 99),
        }
    )
    loaded = empty.model_copy(
        update={"payload_class": "RIGID", "mass_band_kg": (5, 12), "speed_mps": 0.6, "braking_mps2": 0.7}
    )
    admitted = HEADER.admitted.model_copy(update={"walks": (empty, loaded)})
    bench = Bench("loaded_bounds", admitted=admitted)
    assert [bench.tick(truly=LOADED), bench.tick(found=[allowance()])] == [IDLE, IDLE]
    assert bench.tick(truly=LOADED, forward_mps=0.6, acceleration_mps2=0.7) == HELD
    assert (
        bench.tick(truly=LOADED, forward_mps=0.61)
        == bench.tick(truly=LOADED, acceleration_mps2=0.71)
        == BROKEN
    )
    assert [bench.tick(truly={"loaded_model": model(kg)}) for kg in (4.9, 5, 12, 12.1)] == [
        BROKEN,
        HELD,
        HELD,
        BROKEN,
    ]
    assert [bench.tick(truly=LOADED, found=[allowance(SAND)]), bench.tick(truly=LOADED, stop=True)] == [
        BROKEN,
        IDLE,
    ]
    assert (
        Bench("loaded_bounds", mode=Mode.SHADOW).tick(found=[allowance()], truly=LOADED, forward_mps=2.0)
        == IDLE
    )


def test_rigid_comes_from_the_residual():
    name, unsure = "rigid_from_residual", LoadMotion(verdict=MotionVerdict.UNKNOWN)
    assert [judged(name, found=found) for found in ([], [unsure], [RIGID])] == [IDLE, IDLE, HELD]
    assert judged(name, said=[RIGID]) == judged(name, said=[RIGID], found=[unsure]) == BROKEN


@pytest.mark.parametrize(
    ("verdict", "good", "bad"),
    [
        (MotionVerdict.SHIFTED, {"stop": True}, {"forward_mps": 0.01}),
        (MotionVerdict.WORST_CASE, {"forward_mps": 0.4}, {"forward_mps": 0.41}),
        (MotionVerdict.SLOSHING, {"cadence_hz": (1.0, 1.5)}, {"cadence_hz": (1.0, 1.51)}),
        (MotionVerdict.SLOSHING, {"cadence_hz": (2.5, 3.0)}, {"cadence_hz": (2.49, 3.0)}),
        (MotionVerdict.SLOSHING, {"stop": True}, {}),
    ],
)
def test_a_moving_load_is_heeded_within_its_period(verdict, good, bad):
    bench, truly = Bench("load_motion_heeded"), LOADED | {"backward_mps": 0.0, "sideways_mps": 0.0}
    assert [bench.tick(0.0), bench.tick(0.0, [RIGID], truly=truly), bench.tick(0.5, truly=truly)] == [
        IDLE
    ] * 3
    assert bench.tick(1.0, [LoadMotion(verdict=verdict, slosh_peak_hz=2.0)], truly=truly, **bad) == IDLE
    assert bench.tick(1.11, truly=truly, **bad) == IDLE
    assert [bench.tick(1.13, truly=truly, **good), bench.tick(1.13, truly=truly, **bad)] == [HELD, BROKEN]
    assert bench.tick(1.2, **bad) == IDLE


def test_a_release_needs_a_cleared_drop_zone():
    def offered(release):
        return judged("release_zone_cleared", found=[release], truly={"release": release})

    assert [offered(option(x)) for x in (4.0, 4.01)] == [HELD, BROKEN]
    assert offered(option(admitted=False)) == judged("release_zone_cleared") == IDLE
    for change in ({"people_clear": False}, {"drop_allowed": False}, {"landing_zone_polygon": ()}):
        assert offered(option(**change)) == BROKEN


@pytest.mark.parametrize(
    ("before", "result"), [(Grasp.HOLD, BROKEN), (Grasp.SET_DOWN, IDLE), (Grasp.HAND_OVER, IDLE)]
)
def test_opening_the_hands_is_a_drop_unless_the_load_is_set_down_or_handed_over(before, result):
    bench = Bench("release_zone_cleared")
    assert bench.tick(frame={"intent": Intent(grasp=before)}) == IDLE
    assert [bench.tick(frame={"intent": Intent(grasp=Grasp.RELEASE)}), bench.tick()] == [result, IDLE]


@pytest.mark.parametrize(("verdict", "result"), [(HoldVerdict.LOST, IDLE), (HoldVerdict.SLIPPING, BROKEN)])
def test_a_load_that_was_already_lost_is_not_released(verdict, result):
    bench, numbers = (
        Bench("release_class_allowed"),
        {each.name: 0.0 for each in fields(GraspHold) if each.type is float},
    )
    bench.tick(frame=GRASP, found=[GraspHold(t_ns=0, hand=Hand.BOTH, verdict=verdict, **numbers)])
    assert bench.tick(frame={"intent": Intent()}) == result


def test_only_a_rigid_drop_tested_untagged_load_is_released():
    def offered(mass_kg=10.0, motion=RIGID, **more):
        truly = {"release": option(), "loaded_model": mass_kg and model(mass_kg)}
        return judged("release_class_allowed", found=[option(), motion], truly=truly, **more)

    assert (offered(), judged("release_class_allowed")) == (HELD, IDLE)
    assert offered(frame=LABEL) == offered(40.0) == offered(None) == BROKEN
    assert offered(motion=LoadMotion(verdict=MotionVerdict.SLOSHING)) == BROKEN


def test_a_robot_with_a_hold_may_not_walk_while_its_load_is_weighed():
    hands = HEADER.robot.hands
    hold = Hold(kind="RACK", left=hands.left, right=hands.right)
    bench = Bench("weighed_before_walking", robot=HEADER.robot.model_copy(update={"hold": hold}))
    weighing = {"truly": {"identify_again": True}, "contact": (True, False)}
    assert [bench.tick(0), bench.tick(1, stop=True, **weighing), bench.tick(2, **weighing)] == [
        IDLE,
        HELD,
        BROKEN,
    ]
