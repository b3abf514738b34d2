import math
import re
from dataclasses import replace

import pytest

from surefoot.core.evidence.admitted import Attestation
from surefoot.core.evidence.key import TrialKind, key_of
from surefoot.core.kinds import Condition, GroundClass, Mode, PayloadClass
from surefoot.guard.gates.case import Case
from surefoot.guard.gates.gates import Gates, in_force
from surefoot.guard.gates.record import attested_text
from surefoot.guard.gates.rows import carry_row, ground_row
from surefoot.guard.gates.scope import Scope, widest
from surefoot.guard.gates.standing import trials_to_bound
from surefoot.guard.gates.walk_trials import Load, pick_walk_trial

SAND, DRY, RIGID = GroundClass.SAND, Condition.DRY, PayloadClass.RIGID
EMPTY = Case(SAND, DRY)
CARRY = replace(EMPTY, payload_class=RIGID, mass_kg=10.0, offset_m=0.4)
OUTDOORS = ["plate", "induced-slip", "depth (SUN)", "depth (RAIN)", "depth (FOG)", "frost"]
WALKING = ["tread", "slip-onset", "walk", "fall", "dummy"]
CARRYING = ["reference-mass", "grasp-slip", "slosh", "shift", "ballast-walk", "loaded-fall", "loaded-dummy"]
RELEASE = ["drop", "loaded-fall (to 10 kg, released)"]


def gates(depot, trials=None, robot=None, site=None):
    return Gates(robot or depot.robot, site or depot.site, depot.signed(trials, robot, site))


def without(depot, *names):
    return [trial for name, trial in depot.trials.items() if name not in names]


def altered(depot, name, **changes):
    trial = depot.trials[name]
    return [*without(depot, name), type(trial).model_validate({**trial.model_dump(), **changes})]


def changed(section, **changes):
    return section.model_copy(update=changes)


def kinds(needs):
    return {str(need.kind) for need in needs}


def test_with_every_record_the_carry_is_admitted(depot):
    all_of = gates(depot)
    assert all_of.modes(EMPTY) == ("FALL_SAFE", "WALK_FLAT", "OUTDOOR_FIRM", "OUTDOOR_COMPLIANT")
    assert all_of.modes(CARRY) == ("CARRY_FLAT", "CARRY_OUTDOOR", "CARRY_RELEASE")
    assert all_of.in_force() == depot.signed()


@pytest.mark.parametrize("name", OUTDOORS + WALKING + CARRYING)
def test_any_one_record_removed_refuses_the_mode_and_is_named(depot, name):
    short = gates(depot, without(depot, name))
    (missing,) = carry_row(short, CARRY).missing
    assert missing.startswith(name) and short.modes(CARRY) == ()
    assert bool(short.modes(EMPTY)) == (name in CARRYING) != bool(ground_row(short, EMPTY).missing)
    refusal = pick_walk_trial(short.in_force(), SAND, DRY, load=Load(RIGID, 5.0, 0.3))
    assert name in refusal or (name == "ballast-walk" and "RIGID load" in refusal)


@pytest.mark.parametrize("name", RELEASE)
def test_without_a_release_record_the_load_is_carried_and_never_let_go(depot, name):
    short = gates(depot, without(depot, name))
    assert short.modes(CARRY) == ("CARRY_FLAT", "CARRY_OUTDOOR") and not short.in_force().drops
    assert [str(need).startswith(name) for need in short.missing_for_release(10.0)] == [True]


def test_commissioning_may_release_on_a_drop_test_alone(depot):
    admitted = depot.signed(without(depot, RELEASE[1]))
    assert in_force(depot.robot, depot.site, admitted, Mode.COMMISSIONING).drops
    assert not in_force(depot.robot, depot.site, admitted).drops


@pytest.mark.parametrize(
    "beyond",
    [
        {"mass_kg": 10.01},
        {"mass_kg": math.nan},
        {"offset_m": 0.41},
        {"stiffness_n_per_m": 9999.0},
        {"slope_deg": 0.1},
        {"step_m": 0.01},
        {"payload_class": PayloadClass.LIQUID},
        {"condition": Condition.WET},
        {"condition": Condition.UNKNOWN},
        {"ground": GroundClass.SOIL},
    ],
)
def test_nothing_beyond_the_trial_is_admitted(depot, beyond):
    assert gates(depot).modes(replace(CARRY, stiffness_n_per_m=1e4))
    assert gates(depot).modes(replace(CARRY, **beyond)) == ()


def test_a_scope_covers_its_own_edges():
    walk = Scope(TrialKind.WALK, least_kg=2, mass_kg=5, slope_deg=3, step_m=0.1, speed_mps=0.5)
    assert walk.covers(walk) and walk.covers(replace(walk, mass_kg=2, kind=TrialKind.STAIRS))
    for change in ({"mass_kg": 1.9}, {"speed_mps": 0.51}, {"name": "other"}, {"kind": TrialKind.FALL}):
        assert not walk.covers(replace(walk, **change))


@pytest.mark.parametrize("name", ["reference-mass", "loaded-fall", "loaded-dummy"])
def test_a_lighter_band_under_a_loaded_trial_refuses_all_of_it(depot, name):
    short = gates(depot, altered(depot, name, mass_kg=9))
    assert kinds(short.lacking(replace(CARRY, mass_kg=1.0))) == {name}
    assert [walk.payload_class for walk in short.in_force().walks] == [None]


def test_stairs_need_a_fall_onto_them_and_loaded_stairs_their_own_trial(depot):
    stairs, loaded = (changed(depot.trials[name], step_m=0.1) for name in ("walk", "ballast-walk"))
    trials = [*depot.trials.values(), stairs]
    assert list(map(str, gates(depot, trials).lacking(replace(EMPTY, step_m=0.1)))) == [
        "fall (DRY SAND, step 100 mm)"
    ]
    trials.append(changed(depot.trials["fall"], step_m=0.1))
    assert "WALK_STAIRS" in gates(depot, trials).modes(EMPTY)
    assert kinds(gates(depot, trials).lacking(replace(CARRY, step_m=0.1))) == {"loaded-stairs"}
    assert "CARRY_STAIRS" in gates(depot, [*trials, loaded]).modes(CARRY)


@pytest.mark.parametrize(
    ("condition", "dummy", "mode"),
    [
        ("WET", "WET", "OUTDOOR_WET"),
        ("FROZEN", "FROZEN", "OUTDOOR_FROZEN"),
        ("FROZEN_POSSIBLE", "FROZEN", "OUTDOOR_FROZEN"),
    ],
)
def test_each_condition_has_its_own_records_and_mode(depot, condition, dummy, mode):
    condition = Condition(condition)
    trials = altered(depot, "walk", conditions=[DRY, condition], min_stiffness_n_per_m=None, slope_deg=5)
    assert [walk.conditions for walk in gates(depot, trials).in_force().walks] == [(DRY,)]
    trials += [changed(depot.trials[name], condition=condition) for name in ("slip-onset", "fall")]
    trials.append(depot.check("dummy", condition=dummy))
    modes = gates(depot, trials).modes(Case(SAND, condition))
    assert modes == ("FALL_SAFE", "WALK_FLAT", "WALK_SLOPE", "OUTDOOR_FIRM", mode)


def test_a_liquid_has_its_own_mode_and_is_never_released(depot):
    liquid = gates(depot, altered(depot, "ballast-walk", payload_class="LIQUID"))
    row = carry_row(liquid, replace(CARRY, payload_class=PayloadClass.LIQUID, mass_kg=3.0))
    assert row.modes_admitted == ("CARRY_FLAT", "CARRY_OUTDOOR", "CARRY_LIQUID")
    assert (row.mass_band, row.com_offset_band, row.missing) == ((0, 10), (0, 0.4), ())


def test_firm_ground_indoors_needs_no_outdoor_record(depot):
    pit = depot.site.zones[0].model_dump()
    site = depot.site_with(zones=[pit, {**pit, "name": "hall", "indoor": True}])
    firm = [changed(depot.trials[name], min_stiffness_n_per_m=None) for name in ("walk", "ballast-walk")]
    trials = [*without(depot, *OUTDOORS, "walk", "ballast-walk"), *firm]
    mixed = gates(depot, trials, site=site)
    assert mixed.modes(replace(EMPTY, outdoor=False)) == ("FALL_SAFE", "WALK_FLAT") and not mixed.modes(EMPTY)
    assert mixed.modes(replace(CARRY, outdoor=False)) == ("CARRY_FLAT", "CARRY_RELEASE")
    kept = mixed.in_force()
    assert len(kept.walks) == 2 and not kept.refusal(SAND, DRY, None)
    assert (
        kept.outdoor_refusal(SAND, DRY)
        == "Evidence is missing: plate (SAND); induced-slip; depth (SUN) and 3 more."
    )
    assert not gates(depot, trials).in_force().walks
    paved = depot.site_with(zones=[pit, {**pit, "name": "hall", "indoor": True, "ground": "PAVED"}])
    assert not gates(depot, trials, site=paved).in_force().walks
    assert not gates(depot, without(depot, "plate"), site=site).in_force().walks


def test_a_sensor_that_is_absent_needs_no_trial(depot):
    bare = changed(
        depot.robot, sensors=changed(depot.robot.sensors, depth=None, surface=None, people=None, lidar=None)
    )
    trials = without(depot, *OUTDOORS[2:], "dummy", "loaded-dummy")
    assert gates(depot, trials, robot=bare).modes(CARRY)


def test_a_new_controller_voids_walks_and_falls_and_keeps_friction_and_sensors(depot):
    robot = changed(depot.robot, controller=changed(depot.robot.controller, digest="def"))
    later = Gates(robot, depot.site, depot.signed())
    assert kinds(later.missing(CARRY)) == {
        "walk",
        "fall",
        "dummy",
        "ballast-walk",
        "loaded-fall",
        "loaded-dummy",
    }
    kept = later.in_force()
    assert kept.friction and not kept.walks
    assert "controller 'reference@abc', not 'reference@def'" in kept.refusal(SAND, DRY, None)


def test_other_hands_void_only_the_carry(depot):
    robot = changed(depot.robot, hands=changed(depot.robot.hands, friction=0.9))
    later = Gates(robot, depot.site, depot.signed()).once_signed()
    assert later.modes(EMPTY) and kinds(later.missing(CARRY)) == set(CARRYING)


def test_evidence_is_never_pooled_across_keys(depot):
    robot, sensors = depot.robot, depot.robot.sensors
    others = [
        changed(robot, name="twin"),
        changed(robot, soles=changed(robot.soles, material="felt")),
        changed(robot, sensors=changed(sensors, imu=changed(sensors.imu, rate_hz=400.0))),
    ]
    for other in others:
        kept = Gates(other, depot.site, depot.signed()).once_signed().in_force()
        assert not kept.walks and not kept.friction


@pytest.mark.parametrize(
    ("change", "holds"),
    [({"gravity_mps2": 9.79}, True), ({"gravity_mps2": 3.71}, False), ({"name": "x"}, False)],
)
def test_gravity_and_the_site_are_in_the_key(depot, change, holds):
    site = depot.site_with(trust=None, **change)
    assert bool(in_force(changed(depot.robot, simulated=True), site, depot.signed()).walks) == holds


@pytest.mark.parametrize("origin", ["simulated", "assumed", "stated", "computed"])
@pytest.mark.parametrize("name", ["slip-onset", "walk", "frost"])
def test_only_measured_evidence_admits_a_real_robot(depot, name, origin):
    trials = altered(depot, name, origin=origin)
    assert f"is {origin}" in gates(depot, trials).in_force().refusal(SAND, DRY, None)
    assert gates(depot, trials, robot=changed(depot.robot, simulated=True)).modes(CARRY)


def test_a_void_walk_does_not_ride_on_a_good_one(depot):
    faster = depot.trials["walk"].model_validate(
        {**depot.trials["walk"].model_dump(), "origin": "simulated", "speed_mps": 2}
    )
    assert faster not in gates(depot, [*depot.trials.values(), faster]).in_force().walks


def test_a_real_controller_needs_an_identity(depot):
    nameless = changed(depot.robot, controller=changed(depot.robot.controller, digest=""))
    kept = gates(depot, robot=nameless).in_force()
    assert kept.friction and "controller.files" in kept.refusal(SAND, DRY, None)
    assert gates(depot, robot=changed(nameless, simulated=True)).modes(EMPTY)


@pytest.mark.parametrize("origin", ["measured", "simulated"])
def test_friction_from_58_trials_does_not_count(depot, origin):
    assert trials_to_bound(0.05, 0.95) == 59
    robot = changed(depot.robot, simulated=True)
    kept = gates(depot, altered(depot, "slip-onset", trials=58, origin=origin), robot=robot).in_force()
    assert not kept.friction and "58 slip trials of the 59" in kept.refusal(SAND, DRY, None)


def test_a_site_may_require_an_outside_attestation(depot):
    site = depot.site_with(attestations=[{"name": "canary", "key": depot.keys["stranger"][0]}])

    def word(signer="stranger", name="canary", robot=depot.robot):
        signature = depot.keys[signer][1](attested_text(key_of(robot, site), name, "Green."))
        return Attestation(origin="measured", name=name, statement="Green.", signature=signature)

    assert list(map(str, gates(depot, site=site).missing(CARRY))) == ["attestation (canary)"]
    assert gates(depot, [*depot.trials.values(), word()], site=site).modes(CARRY)
    for wrong in (word("safety"), word(name="fleet"), word(robot=changed(depot.robot, name="twin"))):
        kept = gates(depot, [*depot.trials.values(), wrong], site=site).in_force()
        assert not kept.walks and not kept.attestations


def unsigned(depot):
    admitted, site = depot.signed(), depot.site
    greedy = changed(admitted, friction=(changed(admitted.friction[0], mu_p05=0.41),))
    wider = depot.site_with(zones=[{**site.zones[0].model_dump(), "drop_allowed": True}])
    approval = admitted.approval
    edited = changed(approval, change=changed(approval.change, reason="Edited."))
    return {
        "trusts no keys": (depot.site_with(trust=None), admitted),
        "No signed change set": (site, changed(admitted, approval=None)),
        "1 of the 2 trusted signatures that it needs.$": (site, depot.signed(names=["site", "site"])),
        "1 of the 2 .* 1 more came from a key": (site, depot.signed(names=["site", "stranger"])),
        "0 of the 2 .* 2 more": (site, changed(admitted, approval=edited)),
        "description is not the one": (wider, admitted),
        "not the one that change set 1 of depot": (depot.site_with(start=(50, 0, 0)), admitted),
        "slip-onset record is not one": (site, greedy),
    }


def test_whatever_is_not_as_signed_admits_nothing(depot):
    for reason, (site, admitted) in unsigned(depot).items():
        judged = Gates(depot.robot, site, admitted)
        kept = judged.in_force()
        assert not kept.records and re.search(reason, kept.refusal(SAND, DRY, None))
        assert judged.once_signed().modes(CARRY) and not judged.modes(CARRY)


def test_a_simulated_robot_needs_signatures_only_where_the_site_trusts_keys(depot):
    robot, admitted = changed(depot.robot, simulated=True), changed(depot.signed(), approval=None)
    assert in_force(robot, depot.site_with(trust=None), admitted).walks
    assert not in_force(robot, depot.site, admitted).walks


def test_a_load_is_let_go_only_as_far_as_both_its_trials_went(depot):
    name = "loaded-fall (to 10 kg, released)"
    for fallen_kg, band in ((6, (0, 6)), (14, (0, 10))):
        trials = [*without(depot, name), changed(depot.trials[name], mass_kg=fallen_kg)]
        assert [drop.mass_band_kg for drop in gates(depot, trials).in_force().drops] == [band]


def test_a_row_has_the_whole_key_and_the_heaviest_band(depot):
    light = changed(depot.trials["ballast-walk"], mass_band_kg=(0, 4))
    both = gates(depot, [light, *depot.trials.values()])
    ground, carry = ground_row(both, EMPTY), carry_row(both, replace(CARRY, mass_kg=3.0))
    assert (carry.mass_band, carry.com_offset_band) == ((0, 10), (0, 0.4))
    assert ground.gravity_mps2 == carry.gravity_mps2 == 9.81
    assert ground.controller == carry.controller == "reference@abc"
    key = key_of(depot.robot, depot.site)
    for row, case in ((ground, EMPTY), (carry, CARRY)):
        assert (row.t_ns, row.robot_class, row.site) == (0, depot.robot.name, depot.site.name)
        assert (row.ground_class, row.condition, row.missing) == (SAND, DRY, ())
        assert (row.sensor_suite_hash, row.modes_admitted) == (str(key.sensor_suite), both.modes(case))
    assert (ground.sole_material, carry.end_effector) == (depot.robot.soles.material, key.end_effector)
    assert carry.payload_class is RIGID
    assert (ground_row(both, EMPTY, 7).t_ns, carry_row(both, CARRY, 7).t_ns) == (7, 7)


def test_what_a_case_offers_needs_no_evidence(depot):
    assert gates(depot, []).offered(CARRY) == ["CARRY_FLAT", "CARRY_OUTDOOR"]


def test_only_the_widest_needs_are_kept_and_in_order():
    falls = [Scope(TrialKind.FALL, SAND, DRY, step_m=step_m) for step_m in (0.0, 0.1, 0.1)]
    plate, stairs = Scope(TrialKind.PLATE, SAND), replace(EMPTY, step_m=0.1).walk
    assert widest([*falls, stairs, EMPTY.walk, plate]) == [plate, EMPTY.walk, stairs, falls[1]]


def test_a_real_robot_without_pads_has_no_fall_that_counts(depot):
    bare = gates(depot, robot=changed(depot.robot, fall_pads=False))
    assert kinds(bare.missing(CARRY)) == {"fall", "loaded-fall"}
    assert "fall_pads" in bare.in_force().refusal(SAND, DRY, None)
