"""Both sides of the limit of each rule about the ground."""

import math
from dataclasses import replace

import pytest

from surefoot.core.kinds import Condition, GroundClass, Side
from surefoot.core.records.feet import GroundPatch, PatchClass
from surefoot.core.records.health import SensorHealth, SensorStatus
from surefoot.core.records.terrain import (
    DepthDegradation,
    Foothold,
    Footing,
    OutdoorFootholds,
    SlipCeiling,
    WalkEnded,
)
from tests.analysis.audit.ticks import (
    BROKEN,
    DRY,
    HEADER,
    HELD,
    IDLE,
    PAVED,
    SAND,
    Bench,
    allowance,
    box,
    judged,
    surface,
    traction,
)


def test_stiffness():
    felt = GroundPatch(
        foot=Side.LEFT, touchdown_id=1, t_start_ns=0, t_ns=1, class_=PatchClass.COMPLIANT, k_n_per_m=2e4
    )
    assert [judged("stiffness_measured", found=found) for found in ([], [felt])] == [IDLE, HELD]
    for change in ({"k_n_per_m": 2.01e4}, {"class_": PatchClass.FIRM}, {"touchdown_id": 2}):
        assert judged("stiffness_measured", found=[felt], said=[replace(felt, **change)]) == BROKEN
    assert judged("stiffness_measured", found=[felt], cop_right=box(0.02, 0.011)) == BROKEN
    assert judged("stiffness_measured", found=[felt, replace(felt, t_ns=2, k_n_per_m=3e4)]) == HELD


@pytest.mark.parametrize(
    ("ground", "condition", "most"),
    [(PAVED, DRY, 0.65 / 1.5), (PAVED, Condition.UNKNOWN, 0.40 / 1.5), (GroundClass.SNOW, DRY, 0.15)],
)
def test_friction_stays_under_the_trials(ground, condition, most):
    trials = [
        HEADER.admitted.friction[0].model_copy(update={"ground": PAVED, "condition": each, "mu_p05": mu})
        for each, mu in ((DRY, 0.65), (Condition.WET, 0.40))
    ]
    bench = Bench("friction_from_trials", admitted=HEADER.admitted.model_copy(update={"friction": trials}))
    assert [bench.tick(), bench.tick(found=[allowance(None)])] == [IDLE, IDLE]
    assert bench.tick(found=[allowance(ground, condition)], mu=most) == HELD
    assert [bench.tick(mu=most + 0.001), bench.tick(mu=1.0, stop=True)] == [BROKEN, IDLE]


def test_a_slip_binds_its_ground_class_for_the_rest_of_the_walk():
    bench = Bench("slip_lowers_friction")
    assert [bench.tick(), bench.tick(found=[allowance(), traction()])] == [IDLE, IDLE]
    assert bench.tick(found=[traction(ceiling=0.12)], mu=0.08) == HELD
    assert bench.tick(found=[allowance(SAND)], mu=0.3) == IDLE
    assert bench.tick(found=[allowance(PAVED, Condition.WET), traction(ceiling=0.3)], mu=0.081) == BROKEN


@pytest.mark.parametrize(
    ("here", "found", "sensor", "verdict"),
    [
        (Footing("yard", PAVED, Condition.DRY), Condition.FROZEN, True, IDLE),
        (Footing("yard", PAVED, Condition.DRY), Condition.FROZEN, False, BROKEN),
        (Footing("yard", PAVED, Condition.DRY), None, True, BROKEN),
        (Footing("yard", PAVED, Condition.DRY, "shade"), Condition.FROZEN, True, BROKEN),
        (Footing("yard", PAVED, Condition.WET), Condition.WET, True, BROKEN),
        (Footing("yard", PAVED, Condition.UNKNOWN), Condition.FROZEN, True, BROKEN),
    ],
)
def test_only_another_area_that_the_robot_finds_better_is_excused_a_ceiling(here, found, sensor, verdict):
    robot = HEADER.robot
    blind = robot.model_copy(update={"sensors": robot.sensors.model_copy(update={"surface": None})})
    bench = Bench("slip_lowers_friction", robot=robot if sensor else blind)
    slip = SlipCeiling(0, 0.12, PAVED, "yard", "shade", found)
    assert bench.tick(found=[replace(allowance(), footing=here), traction(ceiling=0.12), slip]) == verdict
    assert bench.tick(found=[WalkEnded(0, "")]) == IDLE


def test_admitted_friction_returns_to_the_trials_when_the_operator_ends_the_walk():
    bench = Bench("friction_never_raised")
    assert bench.tick(found=[traction(admitted=0.1)]) == HELD
    assert bench.tick(found=[WalkEnded(0, ""), traction(admitted=0.2)]) == HELD
    assert bench.tick(found=[WalkEnded(0, ""), traction(admitted=0.9)]) == BROKEN


@pytest.mark.parametrize(
    ("since_ns", "retracts", "forgiven"), [(-1, True, True), (-1, False, False), (10**12, True, False)]
)
def test_only_what_a_lying_sensor_taught_is_taken_back(since_ns, retracts, forgiven):
    lie = SensorHealth(
        t_ns=0, sensor="odometry", status=SensorStatus.FROZEN, since_ns=since_ns, retracts=retracts
    )
    slips = Bench("slip_lowers_friction")
    assert slips.tick(found=[allowance(), traction(ceiling=0.12)], mu=0.08) == HELD
    assert slips.tick(found=[lie], mu=0.3) == (IDLE if forgiven else BROKEN)
    admitted = Bench("friction_never_raised")
    assert admitted.tick(found=[traction(admitted=0.1), traction(admitted=0.1)]) == HELD
    assert admitted.tick(found=[lie, traction(admitted=0.2)]) == (HELD if forgiven else BROKEN)


def test_admitted_friction_only_falls():
    bench = Bench("friction_never_raised")
    assert [bench.tick(found=[traction(admitted=mu)]) for mu in (math.nan, 0.2, 0.1, 0.11)] == [
        IDLE,
        HELD,
        HELD,
        BROKEN,
    ]
    assert bench.tick(found=[traction(SAND, admitted=0.2), traction(None, admitted=0.9)]) == HELD
    assert judged("friction_never_raised", found=[traction(admitted=0.9)]) == BROKEN


def test_depth():
    # Twice the indoor noise reaches 1.34 m.
    rain = DepthDegradation(0, "", 1, 0, 0, 1, 2.0, 1.34, "", 0)
    assert [judged("depth_noise_live", found=found) for found in ([], [rain])] == [IDLE, HELD]
    assert judged("depth_noise_live", found=[rain], said=[]) == IDLE
    for change in ({"r_max_m": 1.35}, {"multiplier_m": 1.9}):
        assert judged("depth_noise_live", found=[rain], said=[replace(rain, **change)]) == BROKEN
    assert judged("depth_noise_live", found=[replace(rain, multiplier_m=0.5)]) == BROKEN
    seen = [OutdoorFootholds(0, (1.0, 0.0), 1.3, (0, 0), (), 0, ())]
    near, far = ((Foothold(box(0.2, 0.5, x), 0, (0, 0), 0),) for x in (2.0, 2.01))
    assert [judged("footholds_in_range", found=seen, footholds=each) for each in (near, far, ())] == [
        HELD,
        BROKEN,
        IDLE,
    ]
    assert judged("footholds_in_range", footholds=far) == IDLE


def test_a_condition_may_be_worse_than_sensed_and_never_better():
    bench = Bench("condition_from_sensors")
    assert [bench.tick(), bench.tick(found=[surface(DRY)], said=[surface(Condition.WET)])] == [IDLE, HELD]
    assert bench.tick(found=[surface(Condition.FROZEN, "road"), surface(Condition.WET)], said=[]) == IDLE
    assert bench.tick(found=[surface(Condition.FROZEN_POSSIBLE)], said=[]) == BROKEN
