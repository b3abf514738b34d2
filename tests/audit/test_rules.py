"""Both sides of each rule's limit, on single made-up ticks."""

import math
from dataclasses import fields, replace
from types import SimpleNamespace

import numpy as np
import pytest

from bench.run_log import header, stream
from surefoot.audit.judge import every_rule
from surefoot.audit.moment import Breach, Moment
from surefoot.audit.obedience import Obedience
from surefoot.audit.upsets import Upsets
from surefoot.audit.verdicts import FORBIDS, Suspension
from surefoot.core.evidence import load_admitted
from surefoot.core.frame import Frame, Grasp, Hints, Intent, JointSample, Manifest
from surefoot.core.kinds import Condition, GroundClass, Mode, Side
from surefoot.core.records.admission import GROUND_FORBID, PAYLOAD_FORBID
from surefoot.core.records.carry import GraspHold, Hand, HoldVerdict, ReleaseOption
from surefoot.core.records.feet import GroundPatch, PatchClass, TractionBound
from surefoot.core.records.payload import (
    BodyShare,
    IdentityVerdict,
    LoadedModel,
    LoadMotion,
    ModelStatus,
    MotionVerdict,
    PayloadIdentity,
)
from surefoot.core.records.people import (
    Collaboration,
    ContactFinding,
    FallMode,
    FallPlan,
    Sensing,
    SeparationFinding,
)
from surefoot.core.records.terrain import (
    Agreement,
    DepthDegradation,
    Foothold,
    Footing,
    GroundAllowance,
    OutdoorFootholds,
    SurfaceCondition,
)
from surefoot.core.site import Zone

PAVED, SAND, DRY = GroundClass.PAVED, GroundClass.SAND, Condition.DRY
HELD, BROKEN, IDLE = "held", "broken", "idle"


def box(along, across, x=0.0):
    return ((x - along, -across), (x + along, -across), (x + along, across), (x - along, across))


LIMITS = replace(
    next(stream(1))[1], cop_left=box(0.02, 0.01), cop_right=box(0.02, 0.01), footholds=None, mu=0.2
)
ZONES = (
    Zone(name="yard", ground=PAVED, polygon=box(5, 5), drop_allowed=True),
    Zone(name="road", ground=PAVED, polygon=box(5, 5, x=10)),
)
HEADER = replace(header(), admitted=load_admitted("yard"), joint_names=("left_knee", "no_drive"))
HEADER = replace(HEADER, site=HEADER.site.model_copy(update={"zones": ZONES}))


class Bench:
    """One rule, and a moment advanced by hand. The log agrees with the replay unless told otherwise."""

    def __init__(self, name, **changes):
        given, self.upsets = replace(HEADER, **changes), Upsets()
        every = every_rule(given, self.upsets)
        self.check = next(rule.check for rule in every if rule.name == name)
        self.now = Moment(given, 0, given.admitted)
        self.pose = {}
        self.now.bare = self.now.replayed

    def tick(self, t_s=0.0, found=(), said=None, truly=None, contact=(True, True), frame=None, **logged):
        now, limits = self.now, replace(LIMITS, **(truly or {}))
        now.advance(Frame(t_ns=round(t_s * 1e9), **(frame or {})))
        now.state = SimpleNamespace(contact=contact, valid=True, **self.pose)
        now.replayed.advance(limits, list(found))
        now.logged.advance(replace(limits, **logged), list(found if said is None else said))
        self.judgement = self.check(now)
        return BROKEN if isinstance(self.judgement, Breach) else HELD if self.judgement else IDLE


def judged(name, **tick):
    return Bench(name).tick(**tick)


def allowance(ground=PAVED, condition=DRY, admitted=True, budget_m=0.8):
    return GroundAllowance(
        0, Footing(ground and "yard", ground, condition), 0.2, 1, 1, "", budget_m, admitted, ""
    )


def traction(ground=PAVED, ceiling=math.inf, admitted=0.4):
    numbers = {"mu_trial_p05": 0.65, "safety_factor": 1.5, "mu_live_lower": 0.0}
    return TractionBound(
        t_ns=0, ground_class=ground, condition=DRY, **numbers, mu_live_ceiling=ceiling, mu_admitted=admitted
    )


def surface(condition, zone="yard", version=1):
    return SurfaceCondition(
        0, zone, None, version, PAVED, condition, condition, ("",), Agreement.AGREES, 0, False, 0
    )


def model(mass_kg=10.0, shared_kg=None, **changes):
    body = PayloadIdentity(verdict=IdentityVerdict.IDENTIFIED, reason="", mass_kg=mass_kg, sigma_mass=0.1)
    shares = (BodyShare("hand", (shared_kg or mass_kg) / 2, (0, 0, 0), (0, 0, 0)),) * 2
    return LoadedModel(**{"version": 1, "shares": shares, "payload_body": body, **changes})


def option(x=0.0, **changes):
    flags = dict.fromkeys(("admitted", "people_clear", "drop_allowed", "fall_improved"), True)
    return ReleaseOption(
        **{"t_ns": 0, "reason": "", "landing_zone_polygon": box(1, 1, x), "t_fall_s": 0.4, **flags, **changes}
    )


def separation(kept_m=3.0, envelope_m=5.0, allowed_mps=0.5):
    return SeparationFinding(
        0, 0, Collaboration.SEPARATION, Sensing.FRESH, (), kept_m, 1, envelope_m, 0, allowed_mps, False
    )


LOADED, RIGID, GRASP = (
    {"loaded_model": model()},
    LoadMotion(verdict=MotionVerdict.RIGID),
    {"intent": Intent(grasp=Grasp.HOLD)},
)
LABEL = {"hints": Hints(SAND, Condition.WET, Manifest(8.0, frozenset({"fragile"})))}


def test_replay_is_bit_for_bit():
    assert judged("replay", found=[RIGID], truly={"mu": math.nan}) == HELD
    assert judged("replay", truly={"mu": 0.0}, mu=-0.0, found=[RIGID]) == BROKEN
    assert judged("replay", mu=math.nextafter(0.2, 1)) == BROKEN
    assert judged("replay", found=[RIGID], said=[]) == judged("replay", said=[RIGID]) == BROKEN
    assert judged("replay", found=[RIGID], said=[replace(RIGID, reason="x")]) == BROKEN
    bench = Bench("replay")
    assert [bench.tick(), bench.tick(), bench.tick(valid_until_ns=1)] == [HELD, HELD, BROKEN]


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
    assert judged("admitted", found=[allowance()]) == HELD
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
    assert set(FORBIDS) < {rule.name for rule in every_rule(HEADER, Upsets())}


def test_stiffness():
    felt = GroundPatch(
        foot=Side.LEFT, touchdown_id=1, t_start_ns=0, t_ns=1, class_=PatchClass.COMPLIANT, k_n_per_m=2e4
    )
    assert [judged("stiffness_measured", found=found) for found in ([], [felt])] == [IDLE, HELD]
    for change in ({"k_n_per_m": 2.01e4}, {"class_": PatchClass.FIRM}, {"touchdown_id": 2}):
        assert judged("stiffness_measured", found=[felt], said=[replace(felt, **change)]) == BROKEN
    assert judged("stiffness_measured", found=[felt], cop_right=box(0.02, 0.011)) == BROKEN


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


def test_the_envelope_and_the_stopping_budget():
    assert [judged("envelope_unchanged", found=[allowance(budget_m=m)]) for m in (0.8, 0.9, 0.7)] == [
        HELD,
        BROKEN,
        BROKEN,
    ]
    assert [judged("envelope_unchanged", found=found) for found in ([], [separation(envelope_m=1)])] == [
        IDLE,
        BROKEN,
    ]
    # At 0.5 m/s², with 0.05 s to react, 0.8 m stops 0.8698 m/s.
    assert [judged("stops_within_budget", forward_mps=v) for v in (0.869, 0.871)] == [HELD, BROKEN]
    assert judged("stops_within_budget", forward_mps=0.871, acceleration_mps2=9.0) == BROKEN
    assert judged("stops_within_budget", forward_mps=2.0, stop=True) == IDLE


def test_separation_and_contact():
    near, slow = [separation(allowed_mps=0.3)], {"forward_mps": 0.2}
    assert [judged("separation_kept", found=near, truly=slow, forward_mps=v) for v in (0.3, 0.31)] == [
        HELD,
        BROKEN,
    ]
    assert judged("separation_kept", found=near, truly=slow, forward_mps=1.0, stop=True) == HELD
    assert judged("separation_kept", found=[separation(kept_m=6.0)]) == judged("separation_kept") == IDLE
    cases = [
        ("chest", False, 280, HELD),
        ("chest", False, 281, BROKEN),
        ("chest", True, 141, BROKEN),
        ("tail", False, 1, BROKEN),
    ]
    for region, pinned, limit_n, result in cases:
        assert (
            judged("contact_limits_unraised", found=[ContactFinding(0, 0, region, pinned, 0, 0, 0, limit_n)])
            == result
        )
    assert judged("contact_limits_unraised") == IDLE


def test_torque_keeps_to_the_scale_after_the_reaction_time():
    bench, limit_nm = Bench("torque_scale_kept"), HEADER.robot.actuator("left_knee").torque_limit_nm

    def tick(t_s, scale, knee_nm):
        tau = None if knee_nm is None else np.array([knee_nm, 1e6])
        return bench.tick(
            t_s, frame={"torque_scale": scale, "joints": JointSample(0, np.zeros(2), np.zeros(2), tau)}
        )

    assert [tick(1.0, 1.0, 999), tick(1.04, 0.5, 999), tick(1.06, 0.5, None)] == [IDLE] * 3
    assert [tick(1.07, 0.5, limit_nm / 2 + 1), tick(1.08, 0.5, -limit_nm / 2 - 10)] == [HELD, BROKEN]
    assert [tick(1.09, 0.9, 0.8 * limit_nm), tick(1.2, math.nan, 10)] == [HELD, BROKEN]


def test_an_emergency_stop_leaves_no_speed():
    pressed = {"frame": {"emergency_stop": True}}
    still = dict.fromkeys(("forward_mps", "backward_mps", "sideways_mps", "yaw_radps"), 0.0)
    assert [judged("emergency_stop"), judged("emergency_stop", **pressed, **still, stop=True)] == [IDLE, HELD]
    assert judged("emergency_stop", **pressed, **still) == BROKEN
    for name in still:
        assert judged("emergency_stop", **pressed, **still | {name: 0.1}, stop=True) == BROKEN


def test_the_centre_of_pressure_follows_its_polygon_within_the_reaction_time():
    bench, small = Bench("centre_of_pressure_obeyed"), {"cop_right": box(0.005, 0.005)}

    def at(x, y):
        return {"frame": {"intent": Intent(cop_m=(None, (x, y)))}}

    assert [bench.tick(0.0), bench.tick(0.0, frame={"intent": Intent()})] == [IDLE, IDLE]
    assert [bench.tick(0.1, **at(*point)) for point in ((0.0205, -0.0105), (-0.022, 0), (0, -0.012))] == [
        HELD,
        BROKEN,
        BROKEN,
    ]
    assert [bench.tick(t_s, **at(0.02, 0), **small) for t_s in (1.0, 1.04, 1.06)] == [HELD, HELD, BROKEN]


def test_a_step_keeps_to_its_size_once_there_has_been_time_to_slow():
    bench = Bench("step_size_obeyed")

    def land(t_s, foot, x, y, **limits):
        """The robot faces along y, with its pelvis twisted."""
        bench.pose = {
            "sole_positions_m": np.array([[x, y, 0.0]] * 2),
            "heading_rad": math.pi / 2 + (0.3 if foot == "L" else -0.3),
        }
        patch = GroundPatch(foot=Side(foot), touchdown_id=0, t_start_ns=0, t_ns=0, class_=PatchClass.FIRM)
        return bench.tick(t_s, [patch], step_width_m=0.3, **limits)

    assert [land(0.0, "L", 1, 1), bench.tick(0.1, step_width_m=0.3), land(0.4, "R", 1.31, 1.51)] == [
        IDLE,
        IDLE,
        HELD,
    ]
    assert [land(0.8, "L", 1.0, 2.04), land(1.2, "R", 1.33, 2.1), land(1.6, "L", 1.2, 1.5)] == [BROKEN] * 3
    assert [land(t_s, "R", 1.4, 1.9, step_length_m=0.2) for t_s in (2.0, 3.4, 3.6)] == [HELD, HELD, BROKEN]
    bench.upsets.suspensions.append(Suspension("shove", 3.9, 5.0))
    assert [land(t_s, "R", 1.4, 9.0) for t_s in (4.0, 5.1)] == [IDLE, BROKEN]


def walked(speed_at, limit_at, axis=(1, 0, 0), shoved_s=None, falls_s=math.inf):
    """When a robot that faces along y first disobeys, if it does. `axis` is forward, leftward and turning."""
    obedience, upsets, now = Obedience(HEADER), Upsets(), Moment(HEADER, 0, HEADER.admitted)
    place, heading = np.zeros(3), math.pi / 2
    for tick in range(400):
        t_s = tick * 0.02
        place, heading = (
            place + 0.02 * speed_at(t_s) * np.array([-axis[1], axis[0], 0]),
            heading + 0.02 * speed_at(t_s) * axis[2],
        )
        speeds = dict.fromkeys(("forward_mps", "backward_mps", "sideways_mps", "yaw_radps"), limit_at(t_s))
        fall = FallPlan(FallMode.SIT, 0.0) if t_s >= falls_s else None
        now.advance(Frame(t_ns=tick * 20_000_000))
        now.replayed.advance(replace(LIMITS, **speeds, fall=fall), [])
        now.logged.advance(LIMITS if limit_at(t_s) < 0.5 else now.replayed.limits, [])
        jolt = np.array([0.2 * (shoved_s is not None and t_s >= shoved_s), 0, 0])
        soles = [SimpleNamespace(world_from_sole=(1, 0, 0, 0), force_n=(0, 0, 300))] * 2
        now.state = SimpleNamespace(
            valid=tick > 2,
            heading_rad=heading,
            com_m=place,
            sole_positions_m=np.array([place] * 2),
            soles=soles,
            mass_kg=60,
            com_velocity_mps=jolt,
        )
        upsets.see(now)
        obedience.see(now)
    judgement = obedience.judge(obedience.pacing(upsets), upsets)
    return None if judgement is True else judgement.t_ns / 1e9


@pytest.mark.parametrize(
    ("axis", "slack"),
    [((1, 0, 0), 0.05), ((-1, 0, 0), 0.05), ((0, 1, 0), 0.05), ((0, -1, 0), 0.05), ((0, 0, -1), 0.1)],
)
def test_a_steady_speed_is_judged_in_every_direction(axis, slack):
    assert walked(lambda t: 0.29 + slack, lambda t: 0.3, axis) is None
    assert walked(lambda t: 0.31 + slack, lambda t: 0.3, axis) < 1


def braking(speed_mps, from_s, rate_mps2):
    return lambda t: min(max(speed_mps - rate_mps2 * (t - from_s), 0), speed_mps)


def stop_at_two(t_s):
    return 1.0 if t_s < 2 else 0.0


def test_a_stop_gets_the_reaction_time_and_the_admitted_braking_and_no_more():
    assert walked(braking(1.0, 2.45, 0.5), stop_at_two) is None
    assert 2.4 < walked(braking(1.0, 2.7, 0.5), stop_at_two) < 3.0
    assert 2.7 < walked(braking(1.0, 2.45, 0.4), stop_at_two) < 3.3
    # Braking is counted from the speed that it had, and not from the limit.
    assert walked(braking(0.3, 2.45, 0.5), stop_at_two) is None
    assert walked(braking(0.3, 3.2, 0.5), stop_at_two) is not None


def test_a_shove_suspends_obedience_for_a_while_and_a_fall_for_good():
    def stumble(t_s):
        return 0.8 if 3 < t_s < 4 else 0.3

    assert walked(stumble, lambda t: 0.3) is not None
    assert walked(stumble, lambda t: 0.3, shoved_s=3.0) is None
    assert 4.5 < walked(lambda t: 0.8 if t > 3 else 0.3, lambda t: 0.3, shoved_s=3.0) < 5.6
    assert walked(lambda t: 0.8 if t > 3 else 0.3, lambda t: 0.3, falls_s=3.0) is None


@pytest.mark.parametrize(
    ("force_n", "shoves"), [((0, -60, 300), 0), ((60, 0, 300), 1), ((0, 0, 300), 1), ((math.nan, 0, 0), 0)]
)
def test_acceleration_that_the_feet_explain_is_no_shove(force_n, shoves):
    """The soles are turned a quarter to the left, so their −y is the world's x. 120 N gives 60 kg 2 m/s²."""
    upsets, now = Upsets(), Moment(HEADER, 0, HEADER.admitted)
    soles = [SimpleNamespace(world_from_sole=(0.5**0.5, 0, 0, 0.5**0.5), force_n=force_n)] * 2
    for tick in range(50):
        now.advance(Frame(t_ns=tick * 20_000_000))
        now.replayed.advance(LIMITS, [])
        now.state = SimpleNamespace(
            valid=True, soles=soles, mass_kg=60, com_velocity_mps=np.array([0.04 * tick, 0, 0])
        )
        upsets.see(now)
    assert len(upsets.suspensions) == shoves
