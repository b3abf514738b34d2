"""An evidence record, and a signed inspection."""

from datetime import UTC, datetime, timedelta

import pytest
from pydantic import ValidationError

from surefoot.core.errors import InputError
from surefoot.core.evidence.admitted import Attestation, WalkTrial
from surefoot.core.evidence.key import Key, TrialKind
from surefoot.core.files.digest import digest
from surefoot.core.inspection import signed_text
from surefoot.guard.gates.inspector import made_up_inspector, signed_inspection
from surefoot.guard.gates.record import Record, attested_text, now, trial_id
from surefoot.guard.gates.scope import Scope
from surefoot.guard.gates.signing import verifies
from tests.evidence.admission.conftest import WALK, check, enough

MADE = datetime(2030, 1, 1, tzinfo=UTC)
KEY = Key(
    robot="r",
    site="s",
    gravity_mps2=9.81,
    sole_material="x",
    controller="c",
    end_effector="e",
    parts={"a": "b"},
)
TREAD_KEY = {"robot": "r", "sole_material": "x", "site": "s"}


def record(trial, key=None, **more):
    kind = TrialKind.WALK if isinstance(trial, WalkTrial) else trial.kind
    return Record(key=key or KEY.of(kind), trial=trial, made=MADE, **more)


def test_what_is_signed_of_a_record_is_its_key_its_result_and_its_failure():
    """Stored signatures rest on this layout."""
    tread, result = check("tread"), {"origin": "measured", "kind": "tread"}
    assert trial_id(KEY, tread) == record(tread).id == digest(["surefoot record", TREAD_KEY, result, ""])
    assert record(tread, failure="Worn.").id == digest(["surefoot record", TREAD_KEY, result, "Worn."])
    own_key = tread.model_copy(update={"key": KEY})
    assert trial_id(KEY.model_copy(update={"robot": "other"}), own_key) == trial_id(KEY, tread)
    bare = Key(robot="r", site="s")
    stated = {"robot": "r", "site": "s"}
    assert attested_text(bare, "canary", "Fine.") == digest(
        ["surefoot attestation", stated, "canary", "Fine."]
    )


def test_a_record_has_one_scope_and_says_what_it_found():
    assert record(check("frost", note="Seen.")).scope == Scope(TrialKind.FROST)
    assert [record(check("frost", note="Seen."), failure=each).result for each in ("", "No.")] == [
        "Seen.",
        "No.",
    ]
    word = Attestation(
        origin="measured", name="canary", statement="Fine.", signature="0" * 128, note="Other."
    )
    assert Record(key=KEY.of(TrialKind.ATTESTATION), trial=word, made=MADE).result == "Fine."
    assert abs(now() - datetime.now(UTC)) < timedelta(minutes=1)


def test_a_first_release_s_key_has_one_hash_for_all_the_sensors():
    old = KEY.model_copy(update={"parts": None, "sensor_suite": "abc"}).of(TrialKind.FROST)
    assert record(check("frost"), old).key.sensor_suite == "abc"


@pytest.mark.parametrize(
    ("trial", "key", "words"),
    [
        (check("tread"), KEY.of(TrialKind.DROP), "not that of a tread trial"),
        (check("frost"), KEY.of(TrialKind.DROP), "not that of a frost trial"),
        (check("tread"), Key(**TREAD_KEY, parts={"a": "b"}), "not that of a tread trial"),
        (check("tread", key=KEY), None, "not that of a tread trial"),
        (WalkTrial(**WALK | {"conditions": ["DRY", "WET"]}), None, "for one condition"),
    ],
)
def test_a_record_rests_on_exactly_what_its_kind_does(trial, key, words):
    assert record(enough()["walk"]).kind is TrialKind.WALK
    with pytest.raises(ValidationError, match=words):
        record(trial, key)


def test_an_inspection_is_signed_to_the_second():
    inspector, stated = made_up_inspector(), {"site": "s", "zones": ["pit"], "temperature_c": 9.0}
    inspection = signed_inspection(inspector, MADE + timedelta(seconds=0.7), found="DRY", **stated)
    # The public key of the Ed25519 seed that is all zeros.
    assert inspection.key == "ed25519:3b6a27bcceb6a42d62a3a8d02a6f0d73653215771de243a63ac048a18b59da29"
    assert inspection.made == MADE
    assert verifies(inspection.key, signed_text(inspection.sample(5, 7.0)), inspection.signature)
    with pytest.raises(InputError, match="the inspection"):
        signed_inspection(inspector, MADE, found="DAMP", **stated)
