"""What was signed is what runs: from the files and the commands, as a user meets them."""

import shutil
import sqlite3
from datetime import timedelta
from functools import cache
from itertools import islice
from pathlib import Path

import pytest

from surefoot import Frame, Guard, RunLog, record
from surefoot.core.evidence.admitted import load_admitted
from surefoot.core.policy import GuardPolicy, Policy
from surefoot.core.robot import load_robot
from surefoot.core.site import load_site
from surefoot.guard.gates.approval import unapproved
from tests.evidence.admission.signed_lab import ADMITTED, RELEASED, SUBJECT, edit


@cache
def standing():
    """Just enough of a recorded run for the guard to let the robot set off."""
    return [
        frame for frame, _ in islice(RunLog(RELEASED.with_name("version-1-run") / "run.mcap").ticks(), 150)
    ]


def refusal(policy=None, admitted=ADMITTED, mode="service"):
    """Why a guard that starts now will not move the robot. Empty if its evidence is in force."""
    guard = Guard("robot.yaml", "lab.yaml", policy, admitted, mode)
    limits = [guard.step(frame) for frame in standing()][-1]
    return limits.reason if limits.stop else ""


def test_a_looser_policy_needs_a_signature_and_a_tighter_one_does_not(sign):
    Path("loose.yaml").write_text("feet: {traction: {safety_factor: 1.0}}")
    Path("tight.yaml").write_text("feet: {traction: {safety_factor: 2.0}}")
    assert refusal() == refusal("tight.yaml") == ""
    assert "policy.feet.traction.safety_factor is 1.0, not 1.5" in refusal("loose.yaml")
    assert sign("--policy", "loose.yaml")["policy.feet.traction.safety_factor"] == ("1.5", "1.0")
    assert refusal("loose.yaml") == ""


def test_commissioning_frees_every_key_but_those_for_people(sign):
    Path("feet.yaml").write_text("feet: {slip: {creep_band_m: 0.008}}")
    Path("people.yaml").write_text("people: {separation: {intrusion_m: 0.6}}")
    assert refusal("feet.yaml", None, "commissioning") == ""
    assert "intrusion_m is 0.6, not 0.85" in refusal("people.yaml", None, "commissioning")
    sign("--policy", "people.yaml")
    assert refusal(mode="commissioning") == ""


def test_the_signed_policy_runs_where_no_file_sets_a_key_and_is_what_the_log_holds(sign):
    Path("signed.yaml").write_text("guard: {limits_lifetime_s: 0.08}")
    sign("--policy", "signed.yaml")
    with record(Guard("robot.yaml", "lab.yaml", admitted=ADMITTED), "run.mcap") as step:
        assert step(Frame(t_ns=0)).valid_until_ns == 80_000_000
    assert RunLog(Path("run.mcap")).header.policy.guard.limits_lifetime_s == 0.08


def test_a_later_release_s_default_does_not_reach_a_signed_policy(sign):
    later_default = GuardPolicy.model_construct(_fields_set=set(), limits_lifetime_s=5.0)
    in_force = load_admitted(ADMITTED).policy_with(
        Policy.model_construct(_fields_set=set(), guard=later_default)
    )
    assert in_force.guard.limits_lifetime_s == Policy().guard.limits_lifetime_s


def test_nobody_reaches_only_a_centimetre(surefoot):
    Path("policy.yaml").write_text("people:\n  separation: {intrusion_m: 0.01}")
    call = surefoot("limits", "--policy", "policy.yaml")
    assert call.code == 2 and "line 2" in call.err and "reaches farther" in call.err


def test_an_edited_robot_is_signed_again_and_keeps_the_trials_that_did_not_rest_on_the_edit(sign):
    edit("robot.yaml", "forward_mps: 1.0", "forward_mps: 1.0\n  sideways_mps: 0.1")
    assert refusal() == ""
    edit("robot.yaml", "  people:", "  localisation: {}\n  people:")
    assert "robot.sensors.localisation is given, not absent" in refusal()
    assert sign("--robot", "robot.yaml")["robot.walker.controller.sideways_mps"] == (None, "0.1")
    assert refusal() == ""
    edit("robot.yaml", "mass_kg: 62.0", "mass_kg: 65.0")
    sign("--robot", "robot.yaml")
    assert not load_admitted(ADMITTED).walks and load_admitted(ADMITTED).friction


def test_the_start_is_signed(sign):
    edit("lab.yaml", "start: [1.5,", "start: [5.5,")
    assert "not the one that change set 1" in refusal()
    assert sign()["site.start"] == ("[1.5, 3.0, 0.0]", "[5.5, 3.0, 0.0]")
    assert refusal() == ""


def audited(surefoot, log):
    rules = surefoot("audit", log, "--json").json["rules"]
    return next((rule["verdict"], rule["detail"]) for rule in rules if rule["name"] == "evidence_in_force")


def test_a_revocation_reaches_the_audit_at_once_and_the_guard_with_the_next_change_set(sign, surefoot):
    def run(log):
        with record(Guard("robot.yaml", "lab.yaml", admitted="old.yaml"), log) as step:
            step(Frame(t_ns=0))

    shutil.copy(ADMITTED, "old.yaml")
    before = Path("lab.yaml").read_text()
    run("before.mcap")
    assert audited(surefoot, "before.mcap") == ("PASS", "")
    (walk,) = (
        each for each in surefoot("evidence", "list", "--json").json["records"] if each["step"] == "walk"
    )
    surefoot("evidence", "revoke", walk["id"], "--reason", "Wrong floor")
    run("after.mcap")
    revoked = f"Record {walk['id'][:12]} was revoked: Wrong floor."
    assert audited(surefoot, "after.mcap") == ("FAIL", revoked)
    assert audited(surefoot, "before.mcap") == ("PASS", f"Since the run: {revoked}")
    assert revoked in surefoot("admit", *SUBJECT, "--admitted", "old.yaml").err
    assert revoked in surefoot("live", *SUBJECT, "--admitted", "old.yaml", "--duration", 0.01).err
    sign()
    assert "from change set 1, and lab is at 2" in refusal(admitted="old.yaml")
    assert Path("lab.yaml").read_text() == before.replace("change_set: 1", "change_set: 2")


def test_a_run_under_a_change_set_that_the_store_never_had_fails(sign, surefoot):
    with record(Guard("robot.yaml", "lab.yaml", admitted=RELEASED / "admitted.yaml"), "run.mcap") as step:
        step(Frame(t_ns=0))
    verdict, detail = audited(surefoot, "run.mcap")
    assert verdict == "FAIL" and "never applied" in detail


def test_a_change_set_expires_and_is_renewed(sign, surefoot):
    robot, site, admitted = load_robot("robot.yaml"), load_site("lab.yaml"), load_admitted(ADMITTED)

    def after(days):
        return unapproved(
            robot, site, admitted.model_copy(update={"read_at": admitted.read_at + timedelta(days)})
        )

    assert (after(89.9), "expired" in after(90), "Set the clock" in after(-2)) == ("", True, True)
    assert surefoot("changeset", "propose", "lab.yaml", "--reason", "Again.").code == 2
    assert list(sign("--valid-days", "1e-9")) == ["expires"]
    edit(ADMITTED, "version: 1", f"version: 1\nread_at: {admitted.read_at - timedelta(hours=1)}")
    assert "expired" in refusal() and surefoot("admit", *SUBJECT).code == 1
    sign()
    assert refusal() == ""


@pytest.mark.parametrize("cut", ["older copy", "last entry", "no bytes"])
def test_a_store_that_lost_its_last_entries_is_refused(sign, surefoot, cut):
    shutil.copy("evidence.sqlite", "backup.sqlite")
    first = surefoot("evidence", "list", "--json").json["records"][0]
    surefoot("evidence", "revoke", first["id"], "--reason", "Wrong.")
    if cut == "last entry":
        with sqlite3.connect("evidence.sqlite") as store:
            store.execute("DROP TRIGGER no_delete")
            store.execute("DELETE FROM entries WHERE kind = 'revocation'")
        store.close()
    else:
        Path("evidence.sqlite").write_bytes(
            Path("backup.sqlite").read_bytes() if cut == "older copy" else b""
        )
    call = surefoot("admit", *SUBJECT)
    assert call.code == 1 and "a revocation may be lost" in call.err
    assert surefoot("evidence", "verify").code == 1


def test_a_first_release_s_change_set_is_signed_again_with_no_trial_repeated(surefoot):
    shutil.copytree(RELEASED, ".", dirs_exist_ok=True)
    assert "older than the signing of robot, policy and start" in refusal(admitted="admitted.yaml")
    edit("robot.yaml", "  people:", "  localisation: {}\n  people:")
    call = surefoot(
        "changeset", "propose", "lab.yaml", "--reason", "Upgrade.", "--robot", "robot.yaml", "--json"
    )
    changed = {each["subject"].partition(".")[0] for each in call.json["differences"]}
    assert changed == {"robot", "site", "expires"}
    assert surefoot("admit", *SUBJECT, "--simulated").code == 0
    assert len(load_admitted(ADMITTED).records) == 3
    assert surefoot("admit", *SUBJECT, "--simulated", "--admitted", ADMITTED).code == 0
