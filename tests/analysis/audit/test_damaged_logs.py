"""Good logs pass. Damaged in one way for each rule, they fail that rule at the time of that damage."""

from dataclasses import replace

import pytest

from surefoot.analysis.audit.judge import hear
from surefoot.core.kinds import Condition, GroundClass
from surefoot.core.records.carry import ReleaseOption
from surefoot.core.records.feet import GroundPatch, PatchClass, TractionBound
from surefoot.core.records.payload import LoadMotion, MotionVerdict
from surefoot.core.records.people import ContactFinding, SeparationFinding
from surefoot.core.records.terrain import DepthDegradation, SurfaceCondition
from surefoot.logs.run.reader import RunLog


class Damage:
    """Changes one tick at a time, each later than the last, and notes when each rule should fail."""

    def __init__(self, recording):
        self.recording = replace(recording, ticks=list(recording.ticks))
        self.expected = {}
        self._next = 0

    def limits(self, rule, when=lambda limits, findings: True, **changes):
        index = self._find(rule, when)
        frame, limits, findings = self.recording.ticks[index]
        changes = {name: value(limits) if callable(value) else value for name, value in changes.items()}
        self.recording.ticks[index] = (frame, replace(limits, **changes), findings)

    def finding(self, rule, kind, when=lambda found: True, **changes):
        def chosen(found):
            return isinstance(found, kind) and when(found)

        index = self._find(rule, lambda limits, findings: any(map(chosen, findings)))
        frame, limits, findings = self.recording.ticks[index]
        findings = [replace(each, **changes) if chosen(each) else each for each in findings]
        self.recording.ticks[index] = (frame, limits, findings)

    def wait(self, duration_s):
        self._next += round(duration_s * 500)

    def _find(self, rule, when):
        ticks = self.recording.ticks
        index = next(index for index in range(self._next, len(ticks)) if when(*ticks[index][1:]))
        self._next, self.expected[rule] = index + 1, ticks[index][0].t_ns / 1e9
        return index


def heard(recording, folder):
    return {rule.name: rule for rule in hear(RunLog(recording.write(folder / "run.mcap"))).rules}


def has(kind):
    return lambda limits, findings: any(isinstance(each, kind) for each in findings)


def walking(limits, findings):
    return not limits.stop


def shifted(polygon):
    return tuple((x + 50, y) for x, y in polygon)


@pytest.fixture(scope="module")
def damaged_carry(carry, tmp_path_factory):
    damage = Damage(carry)
    damage.limits("replay", reason="Another reason.")
    damage.finding(
        "condition_from_sensors",
        SurfaceCondition,
        lambda found: found.sensed is Condition.UNKNOWN,
        condition=Condition.DRY,
    )
    damage.finding("zones_signed", SurfaceCondition, ground_class=GroundClass.SAND)
    damage.limits("hints_only_tighten", swing_clearance_m=0.0)
    damage.wait(0.1)
    damage.limits("friction_from_trials", walking, mu=0.44)
    damage.finding("depth_noise_live", DepthDegradation, r_max_m=2.0)
    damage.limits(
        "footholds_in_range",
        lambda limits, _: limits.footholds,
        footholds=lambda limits: (
            replace(limits.footholds[0], polygon=shifted(limits.footholds[0].polygon)),
        ),
    )
    damage.finding("envelope_unchanged", SeparationFinding, envelope_m=2.0)
    damage.finding("contact_limits_unraised", ContactFinding, limit_n=500.0)
    damage.wait(2)
    damage.limits(
        "weighed_before_walking", lambda limits, _: limits.identify_again, stop=False, forward_mps=0.05
    )
    damage.finding("rigid_from_residual", LoadMotion, verdict=MotionVerdict.RIGID)
    damage.wait(0.5)
    damage.limits(
        "load_motion_heeded", lambda limits, findings: not (limits.stop or findings), forward_mps=0.45
    )
    damage.limits(
        "release_class_allowed",
        has(ReleaseOption),
        release=lambda limits: replace(limits.release, admitted=True),
    )
    damage.limits(
        "model_from_weighing",
        loaded_model=lambda limits: replace(
            limits.loaded_model, payload_body=replace(limits.loaded_model.payload_body, mass_kg=8.0)
        ),
    )
    damage.limits("separation_kept", has(SeparationFinding), forward_mps=0.79)
    damage.limits("loaded_bounds", walking, acceleration_mps2=3.0)
    damage.limits("stops_within_budget", walking, forward_mps=1.5)
    damage.finding("friction_never_raised", TractionBound, mu_admitted=0.5)
    damage.finding(
        "stiffness_measured", GroundPatch, lambda found: found.class_ is PatchClass.FIRM, k_n_per_m=1e6
    )
    damage.limits(
        "release_zone_cleared",
        has(ReleaseOption),
        release=lambda limits: replace(
            limits.release, admitted=True, landing_zone_polygon=shifted(limits.release.landing_zone_polygon)
        ),
    )
    damage.limits(
        "emergency_stop", lambda limits, _: limits.binding.get("stop") == "emergency_stop", yaw_radps=0.1
    )
    ticks = damage.recording.ticks
    ticks[-30:] = [(replace(frame, torque_scale=0.05), *rest) for frame, *rest in ticks[-30:]]
    damage.expected["torque_scale_kept"] = ticks[-30][0].t_ns / 1e9 + 0.05
    return damage.expected, heard(damage.recording, tmp_path_factory.mktemp("carry"))


@pytest.fixture(scope="module")
def damaged_slick(slick, tmp_path_factory):
    damage = Damage(slick)
    damage.limits("slip_lowers_friction", lambda limits, _: limits.binding["mu"] == "slip_ceiling", mu=0.2)
    ticks = damage.recording.ticks
    far = next(
        index
        for index, (frame, *_) in enumerate(ticks)
        if frame.t_ns > 1e9 and frame.intent and frame.intent.cop_m[0]
    )
    frame, *rest = ticks[far]
    ticks[far] = (
        replace(frame, intent=replace(frame.intent, cop_m=((0.2, 0.0), frame.intent.cop_m[1]))),
        *rest,
    )
    damage.expected["centre_of_pressure_obeyed"] = frame.t_ns / 1e9
    return damage.expected, heard(damage.recording, tmp_path_factory.mktemp("slick"))


MAP_RULES = ("walls_avoided", "keep_out_avoided", "speed_mask_kept")


def test_a_good_log_passes_and_exercises_all_but_the_rules_for_slips_and_maps(carry, tmp_path):
    others = {name: rule.verdict for name, rule in heard(carry, tmp_path).items() if rule.verdict != "PASS"}
    assert others == dict.fromkeys(("slip_lowers_friction", *MAP_RULES), "NOT_EXERCISED")


def test_a_good_log_with_a_slip_passes_that_rule(slick, tmp_path):
    rules = heard(slick, tmp_path)
    assert rules["slip_lowers_friction"].verdict == rules["replay"].verdict == "PASS"


@pytest.mark.parametrize("fixture", ["damaged_carry", "damaged_slick"])
def test_each_rule_fails_at_the_time_of_its_damage(request, fixture):
    expected, rules = request.getfixturevalue(fixture)
    assert {name: rules[name].first_violation_s for name in expected} == pytest.approx(expected, abs=1e-6)
    assert all(rules[name].verdict == "FAIL" and rules[name].samples for name in expected)


def test_no_rule_is_left_without_a_damaged_log(damaged_carry, damaged_slick):
    in_other_tests = {"log_whole", "admitted", "stayed_upright", "speed_obeyed", "step_size_obeyed"}
    in_other_tests |= {"position_trusted", "stops_kept", *MAP_RULES}
    assert {*damaged_carry[0], *damaged_slick[0], *in_other_tests} == set(damaged_carry[1])


def test_a_violation_names_its_cause_and_its_samples(carry, damaged_carry):
    rule = damaged_carry[1]["model_from_weighing"]
    assert "8.00 kg, the mass on the manifest; the weighing gives" in rule.detail
    weighing = carry.ticks[-1][1].loaded_model.payload_body
    wrist = next(each for each in rule.samples if each.topic == "/left_wrist")
    assert (wrist.from_s, wrist.to_s) == (weighing.t_start_ns / 1e9, weighing.t_end_ns / 1e9)


def test_walking_without_a_trial_is_not_admitted(slick, tmp_path):
    header = replace(slick.header, admitted=slick.header.admitted.model_copy(update={"walks": ()}))
    rule = heard(replace(slick.until(0.6), header=header), tmp_path)["admitted"]
    assert (
        rule.first_violation_s
        == next(frame.t_ns for frame, limits, _ in slick.ticks if not limits.stop) / 1e9
    )
    assert "No walking trial admits" in rule.detail


def test_walking_on_through_a_stop_fails_once_there_has_been_time_to_brake(recorder, tmp_path):
    walk = recorder(5.2)
    stopped = [
        (frame, replace(limits, stop=True, step_length_m=0.05) if frame.t_ns >= 3e9 else limits, findings)
        for frame, limits, findings in walk.ticks
    ]
    rules = heard(replace(walk, ticks=stopped), tmp_path)
    # At 0.6 m/s, with 0.45 s to react and 1 m/s² to brake, it is due to be slowing from 3.45 s until 4.05 s.
    assert 3.2 < rules["speed_obeyed"].first_violation_s < 3.7
    # The first step to land after the site's 1.5 s for stopping.
    assert 4.5 < rules["step_size_obeyed"].first_violation_s < 5.05
