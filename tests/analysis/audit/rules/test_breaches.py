"""What a breach says, and the samples that it points to."""

from dataclasses import replace

import numpy as np
import pytest

from surefoot.analysis.audit.judge import every_rule
from surefoot.analysis.audit.upsets import Disturbances
from surefoot.core.frame import Hints, Intent, JointSample, Manifest
from surefoot.core.kinds import Condition, GroundClass, Side
from surefoot.core.records.feet import GroundPatch, PatchClass
from surefoot.core.records.payload import LoadMotion, MotionVerdict
from surefoot.core.records.people import ContactFinding, FallMode, FallPlan
from surefoot.core.records.terrain import DepthDegradation, Foothold, OutdoorFootholds
from surefoot.logs.run.topics import STREAMS
from tests.analysis.audit.ticks import (
    BROKEN,
    DRY,
    GRASP,
    HEADER,
    LABEL,
    LOADED,
    RIGID,
    Bench,
    allowance,
    box,
    model,
    option,
    separation,
    surface,
    traction,
)

STEP = GroundPatch(
    foot=Side.LEFT, touchdown_id=4, t_start_ns=5, t_ns=9, class_=PatchClass.COMPLIANT, k_n_per_m=2e5
)
RAIN = DepthDegradation(0, "", 1, 0, 0, 1, 2.0, 1.34, "", 0)
SLOSH = LoadMotion(verdict=MotionVerdict.SLOSHING, slosh_peak_hz=2.0, t_start_ns=5, t_end_ns=9)
WEIGHED = model(payload_body=replace(model().payload_body, t_start_ns=5, t_end_ns=9))
KNEE = JointSample(0, np.zeros(2), np.zeros(2), np.array([-200.0, 0.0]))


def released(motion=RIGID, mass_kg=10.0, **changes):
    release = option(**changes)
    return {"found": [release, motion], "truly": {"release": release, "loaded_model": model(mass_kg)}}


def manifest(mass_kg):
    return {"hints": Hints(manifest=Manifest(mass_kg))}


def case(rule, words, tick, span_ns=None, before=None):
    """The rule breaks on `tick`, at 2 s. `before` comes a second earlier."""
    return pytest.param(rule, words, tick, span_ns, before, id=f"{rule}: {words[:30]}")


CASES = [
    case("replay", "has mu = 0.3, where the guard gives 0.2.", {"mu": 0.3}),
    case("replay", "differ on this tick's LoadMotion.", {"found": [RIGID], "said": [STEP]}),
    case("replay", "differ on this tick's GroundPatch.", {"said": [STEP]}),
    case(
        "hints_only_tighten",
        "cadence_hz was (1, 3), and without hints it is (1, 2).",
        {"frame": LABEL, "cadence_hz": (1.0, 3.0)},
    ),
    case(
        "hints_only_tighten",
        "release was admitted, and without hints it is refused.",
        {"frame": LABEL, "release": option()},
    ),
    case("admitted", "could walk without admission.", {"found": [allowance(admitted=False)]}),
    case("zones_signed", "did not sign zone lawn as PAVED in map 1.", {"found": [surface(DRY, "lawn")]}),
    case(
        "stiffness_measured",
        "Step 4 was taken as COMPLIANT, 200.0 kN/m, and no foot",
        {"said": [STEP]},
        (5, 9),
    ),
    case(
        "stiffness_measured",
        "200.0 kN/m; the foot found COMPLIANT, 100.0 kN/m.",
        {"said": [STEP], "found": [replace(STEP, k_n_per_m=1e5)]},
        (5, 9),
    ),
    case(
        "stiffness_measured",
        "left foot had ±110.0 by ±90.0 mm of centre of pressure; the ground bears ±20.0 by ±10.0 mm.",
        {"found": [STEP], "cop_left": box(0.11, 0.09)},
        (5, 9),
    ),
    case(
        "friction_from_trials",
        "μ was 0.900 on DRY PAVED; its trials admit 0.",
        {"found": [allowance()], "mu": 0.9},
    ),
    case(
        "friction_from_trials",
        "SNOW; with no trial it may be 0.150.",
        {"found": [allowance(GroundClass.SNOW)]},
    ),
    case(
        "slip_lowers_friction",
        "μ was 0.200 on PAVED, where a foot slipped at 0.150 at 2.00 s, which leaves 0.100.",
        {"found": [allowance(), traction(ceiling=0.15)]},
        (1.8e9, 2e9),
    ),
    case(
        "friction_never_raised",
        "on DRY PAVED rose from 0.100 to 0.200.",
        {"found": [traction(admitted=mu) for mu in (0.1, 0.2)]},
    ),
    case(
        "depth_noise_live",
        "trusted to 1.50 m, at 2.0 times the indoor noise.",
        {"found": [RAIN], "said": [replace(RAIN, r_max_m=1.5)]},
    ),
    case(
        "footholds_in_range",
        "lay 5.00 m from the camera, which saw well to 1.30 m.",
        {
            "found": [OutdoorFootholds(0, (0, 0), 1.3, (0, 0), (), 0, ())],
            "footholds": (Foothold(box(3, 4), 0, (0, 0), 0),),
        },
    ),
    case(
        "condition_from_sensors",
        "Zone yard was taken as DRY; the robot's sensors say WET",
        {"found": [surface(Condition.WET)], "said": []},
        before={"found": [surface(DRY), surface(DRY, "road")]},
    ),
    case(
        "model_from_weighing",
        "carried 8.00 kg; the weighing gives 10.00 ± 0.10 kg.",
        {"truly": {"loaded_model": WEIGHED}, "loaded_model": model(8.0)},
        (5, 9),
    ),
    case(
        "model_from_weighing",
        "8.00 kg, the mass on the manifest, and",
        {"frame": manifest(8.004), "loaded_model": model(8.0)},
    ),
    case(
        "weighed_before_walking",
        "allowed to walk. The hands closed at 1.00 s",
        {},
        (1e9, 2e9),
        {"frame": GRASP},
    ),
    case(
        "weighed_before_walking",
        "took a step. The hands closed at 1.00 s",
        {"stop": True, "contact": (True, False)},
        (1e9, 2e9),
        {"frame": GRASP},
    ),
    case(
        "loaded_bounds",
        "With 10.0 kg on PAVED the limits were 3.00 m/s, braking at 0.50 m/s².",
        {"found": [allowance()], "truly": LOADED, "forward_mps": 3.0},
    ),
    case("rigid_from_residual", "its residual says SLOSHING.", {"said": [RIGID], "found": [SLOSH]}, (5, 9)),
    case("rigid_from_residual", "its residual had not been measured.", {"said": [RIGID]}),
    case(
        "load_motion_heeded",
        "was SHIFTED, and the robot was allowed 0.50 m/s.",
        {"truly": LOADED},
        (5, 9),
        {"truly": LOADED, "found": [replace(SLOSH, verdict=MotionVerdict.SHIFTED)]},
    ),
    case(
        "load_motion_heeded",
        "sloshed at 2.00 Hz, and the cadence was 1.00 to 2.00 Hz.",
        {"truly": LOADED},
        (5, 9),
        {"truly": LOADED, "found": [SLOSH]},
    ),
    case(
        "release_zone_cleared",
        "Release was admitted with no landing zone",
        released(landing_zone_polygon=((0, 0), (1, 1))),
    ),
    case("release_zone_cleared", "with no landing zone", {"found": [option()], "release": option()}),
    case("release_zone_cleared", "outside the zones that allow a drop.", released(drop_allowed=False)),
    case(
        "release_zone_cleared",
        "while someone could be",
        released(people_clear=False, landing_zone_polygon=box(1, 1)[:3]),
    ),
    case(
        "release_class_allowed",
        "Release was admitted, and the manifest tags it fragile.",
        released() | {"frame": LABEL},
    ),
    case("release_class_allowed", "had not been shown to be rigid.", released(SLOSH)),
    case("release_class_allowed", "no drop test covers 40.0 kg.", released(mass_kg=40.0)),
    case(
        "envelope_unchanged", "budget was 0.9 m; the site's is 0.8 m.", {"found": [allowance(budget_m=0.9)]}
    ),
    case("envelope_unchanged", "The envelope was 1.00 m;", {"found": [separation(envelope_m=1.0)]}),
    case(
        "stops_within_budget",
        "from 1.00 m/s at 0.50 m/s² takes 1.05 m; the site's budget is 0.8 m.",
        {"forward_mps": 1.0},
    ),
    case(
        "separation_kept",
        "at 3.00 m allows 0.50 m/s. The limit was 0.60 m/s.",
        {"found": [separation()], "forward_mps": 0.6},
    ),
    case(
        "contact_limits_unraised",
        "chest was allowed 300 N; its limit is 280 N.",
        {"found": [ContactFinding(0, 0, "chest", False, 0, 0, 0, 300)]},
    ),
    case(
        "torque_scale_kept",
        "left_knee gave 200 N·m; a torque scale of 0.5 leaves it 150 N·m.",
        {"frame": {"torque_scale": 0.5, "joints": KNEE}},
    ),
    case("emergency_stop", "the limits allowed motion.", {"frame": {"emergency_stop": True}}),
    case("stayed_upright", "The robot fell", {"fall": FallPlan(FallMode.SIT, 0.0)}),
    case(
        "centre_of_pressure_obeyed",
        "The left foot's centre of pressure was commanded to (200.0, -100.0) mm. The limit was ±20.0 by",
        {"frame": {"intent": Intent(cop_m=((0.2, -0.1), None))}},
    ),
    case(
        "centre_of_pressure_obeyed",
        "The right foot's",
        {"frame": {"intent": Intent(cop_m=(None, (0.2, 0.0)))}},
    ),
    case(
        "step_size_obeyed",
        "was 0.00 m long and 0.80 m wide. The limits were 0.50 and",
        {"found": [STEP, replace(STEP, foot=Side.RIGHT)]},
        (5, 9),
    ),
]


@pytest.mark.parametrize(("rule", "words", "tick", "span_ns", "before"), CASES)
def test_a_breach_gives_the_values_and_the_span_behind_it(rule, words, tick, span_ns, before):
    bench = Bench(rule)
    bench.pose = {"sole_positions_m": np.array([[0.0, 0.4, 0.0], [0.0, -0.4, 0.0]]), "heading_rad": 0.0}
    if before:
        assert bench.tick(1.0, **before) != BROKEN
    assert bench.tick(2.0, **tick) == BROKEN
    assert words in bench.judgement.detail and bench.judgement.span_ns == span_ns


def test_a_set_that_is_another_robot_s_or_is_not_signed_is_named():
    bench = Bench("admitted", admitted=HEADER.admitted.model_copy(update={"sole_material": "felt"}))
    assert bench.tick(found=[allowance()]) == BROKEN and "is for porter, felt," in bench.judgement.detail
    bench = Bench("zones_signed", robot=HEADER.robot.model_copy(update={"simulated": False}))
    assert bench.tick() == BROKEN and "trusts no keys" in bench.judgement.detail


def test_every_rule_makes_a_claim_and_names_streams_that_a_log_has():
    rules = every_rule(HEADER, Disturbances())
    assert all(rule.claim.endswith(".") and set(rule.streams) <= set(STREAMS) for rule in rules)
    assert [rule.name for rule in rules if not rule.streams] == ["emergency_stop"]
    assert {rule.name for rule in rules if rule.every_tick} >= {
        "replay",
        "emergency_stop",
        "torque_scale_kept",
    }
