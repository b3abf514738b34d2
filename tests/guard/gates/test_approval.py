"""Only what was signed may run: the site, the records, the robot and the policy, until the change set expires."""

from datetime import UTC, datetime, timedelta

import pytest
from pydantic import BaseModel

from surefoot.core.evidence.change_set import Approval
from surefoot.core.files.values import signed
from surefoot.core.kinds import Mode
from surefoot.core.policy import Policy
from surefoot.guard.gates.approval import unapproved
from surefoot.guard.gates.gates import in_force
from surefoot.guard.gates.tightening import FREE, TIGHTER_WHEN_HIGHER, TIGHTER_WHEN_LOWER, loosening
from surefoot.guard.rules.admission import evidence_bounds
from surefoot.guard.setup import Setup
from tests.evidence.admission.conftest import PORTER

LOOSE_FEET = Policy(feet={"traction": {"safety_factor": 1.2}})
TIGHT_FEET = Policy(feet={"traction": {"safety_factor": 2.0}})
LOOSE_PEOPLE = Policy(people={"separation": {"intrusion_m": 0.6}})
PROPOSED, EXPIRES = datetime(2020, 1, 1, tzinfo=UTC), datetime(2999, 1, 1, tzinfo=UTC)
SECOND = timedelta(seconds=1)


def resigned(depot, trials=(), **changes):
    admitted = depot.signed(trials)
    change = admitted.approval.change.model_copy(update=changes)
    return admitted.model_copy(update={"approval": Approval(change=change, signatures=depot.sign(change))})


def why(depot, admitted, policy=None, robot=None, site=None):
    return unapproved(robot or depot.robot, site or depot.site, admitted, policy)


@pytest.mark.parametrize(
    ("names", "words"),
    [
        (("safety", "site"), ""),
        (("site",), "The change set has 1 of the 2 trusted signatures that it needs."),
        (
            ("site", "stranger"),
            "The change set has 1 of the 2 trusted signatures that it needs. "
            "1 more came from a key that the site does not trust, or did not verify.",
        ),
    ],
)
def test_only_trusted_signatures_count(depot, names, words):
    assert why(depot, depot.signed((), names=names)) == words


def test_a_set_from_before_the_site_s_change_set_is_refused(depot):
    admitted = resigned(depot, number=2)
    found = [why(depot, admitted, site=depot.site_with(change_set=number)) for number in (1, 2, 3)]
    assert found[:2] == ["", ""] and "from change set 2, and depot is at 3" in found[2]


def test_a_record_that_was_added_after_the_signing_is_named(depot):
    assert why(depot, depot.signed(()).holding([depot.trials["frost"]])).startswith("A frost record is not")


@pytest.mark.parametrize(
    ("read_at", "words"),
    [
        (None, ""),
        (EXPIRES - SECOND, ""),
        (EXPIRES, "Change set 1 expired on 2999-01-01"),
        (PROPOSED - timedelta(days=1), ""),
        (PROPOSED - timedelta(days=1) - SECOND, "The clock says 2019-12-30"),
    ],
)
def test_a_change_set_holds_from_a_day_before_its_proposal_until_it_expires(depot, read_at, words):
    read = {"read_at": read_at}
    found = why(depot, depot.signed(()).model_copy(update=read))
    assert found.startswith(words) and bool(found) == bool(words)
    assert why(depot, resigned(depot, expires=None).model_copy(update=read)) == ""


def test_a_real_robot_must_be_the_signed_one_or_a_slower_one(depot):
    def with_yaw(yaw_radps):
        controller = depot.robot.controller.model_copy(update={"yaw_radps": yaw_radps})
        return why(depot, depot.signed(()), robot=depot.robot.model_copy(update={"controller": controller}))

    assert with_yaw(0.5) == "" and "robot.controller.yaw_radps is 0.7, not 0.6. Sign it" in with_yaw(0.7)
    assert "did not sign the description of porter" in why(depot, resigned(depot, robots={}))
    first_release = resigned(depot, robots=None)
    assert "older than the signing" in why(depot, first_release)
    assert why(depot, first_release, robot=PORTER) == ""
    assert "did not sign" in why(depot, resigned(depot, robots={}), robot=PORTER)


def test_the_sensors_that_are_signed_are_the_described_ones_and_not_a_log_s(depot):
    fewer = depot.robot.sensors.model_copy(update={"depth": None})
    as_logged = depot.robot.model_copy(update={"sensors": fewer, "described_sensors": depot.robot.sensors})
    assert why(depot, depot.signed(()), robot=as_logged) == ""
    bare = depot.robot.model_copy(update={"sensors": fewer})
    assert "robot.sensors.depth is absent, not given" in why(depot, depot.signed(()), robot=bare)


@pytest.mark.parametrize("signed_policy", [None, signed(Policy())])
def test_a_policy_may_only_tighten_the_signed_one_or_else_the_defaults(depot, signed_policy):
    admitted = resigned(depot, policy=signed_policy)
    assert why(depot, admitted, TIGHT_FEET) == ""
    assert "policy.feet.traction.safety_factor is 1.2, not 1.5" in why(depot, admitted, LOOSE_FEET)
    assert why(depot, resigned(depot, policy=signed(LOOSE_FEET)), LOOSE_FEET) == ""


def test_a_simulated_robot_needs_no_signature_and_is_still_held_to_the_policy(depot):
    site, admitted = depot.site_with(trust=None), depot.signed(()).model_copy(update={"approval": None})
    assert why(depot, admitted, Policy(), PORTER, site) == ""
    assert "may only tighten" in why(depot, admitted, LOOSE_FEET, PORTER, site)
    assert "depot trusts no keys" in why(depot, admitted, LOOSE_FEET, site=site)
    assert why(depot, admitted).startswith("No signed change set")


@pytest.mark.parametrize("mode", Mode)
def test_only_service_takes_the_evidence_from_a_looser_policy(depot, mode):
    walks = in_force(depot.robot, depot.site, depot.signed(), mode, LOOSE_FEET).walks
    assert bool(walks) == (mode is not Mode.SERVICE)


def test_commissioning_frees_every_key_of_a_real_robot_but_those_for_people(depot):
    def stops(policy, admitted, robot=depot.robot, mode=Mode.COMMISSIONING):
        return evidence_bounds(Setup(robot, depot.site, policy, admitted, mode, None))

    usual, frost = resigned(depot, policy=None), [depot.trials["frost"]]
    assert stops(LOOSE_FEET, usual) == stops(LOOSE_PEOPLE, usual, PORTER) == ()
    assert stops(LOOSE_PEOPLE, usual, mode=Mode.SHADOW) == ()
    (stop,) = stops(LOOSE_PEOPLE, usual)
    assert (stop.name, stop.stop) == ("admission", True)
    assert "policy.people.separation.intrusion_m is 0.6, not 0.85" in stop.reason
    # A change set that the gates refused has no records left, and its policy counts for nothing.
    assert stops(LOOSE_PEOPLE, resigned(depot, frost, policy=signed(LOOSE_PEOPLE))) == ()
    assert stops(LOOSE_PEOPLE, resigned(depot, policy=signed(LOOSE_PEOPLE))) == (stop,)


def test_each_key_that_needs_no_signature_exists_and_is_free_only_its_own_way():
    for path in TIGHTER_WHEN_HIGHER | TIGHTER_WHEN_LOWER | FREE:
        root, *keys, last = path.split(".")
        whole = section = {"policy": Policy(), "robot": PORTER}[root]
        for key in keys:
            section = getattr(section, key)
        assert last in type(section).model_fields
        if path not in FREE and isinstance(value := getattr(section, last), float):
            higher, lower = (with_value(whole, [*keys, last], value + by) for by in (1e-3, -1e-3))
            refused = [bool(loosening(root, each, signed(whole))) for each in (higher, lower)]
            assert refused == [path in TIGHTER_WHEN_LOWER, path in TIGHTER_WHEN_HIGHER]


def with_value(section, keys, value):
    first, *rest = keys
    return section.model_copy(
        update={first: with_value(getattr(section, first), rest, value) if rest else value}
    )


class Noted(BaseModel):
    note: str


def test_a_free_key_may_move_either_way_and_a_long_value_is_cut():
    for speed_mps in (0.1, 0.9):
        assert (
            loosening("policy", Policy(guard={"commissioning_speed_mps": speed_mps}), signed(Policy())) == ""
        )
    before = {"note": "x" * 60}
    assert loosening("it", Noted(note="x" * 61), before) == f"it.note is {'x' * 60}…, not {'x' * 60}"
