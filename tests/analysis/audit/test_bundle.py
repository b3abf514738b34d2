"""A bundle, verified where nothing else of the run is left, and changed in named ways."""

import hashlib
import json
import math
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from surefoot.analysis.audit.bundle import MANIFEST
from surefoot.analysis.audit.tolerance import difference
from surefoot.commands import audit
from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.evidence.change_set import Approval, Change, Signature
from surefoot.core.site import Signer, Trust
from surefoot.guard.gates.record import trial_id
from surefoot.guard.gates.signing import make_key, signer
from surefoot.guard.guard import Guard
from surefoot.guard.physics.model.humanoid import humanoid_spec


def guarded(recording, **changes):
    """The same frames, under other descriptions."""
    header = replace(recording.header, **changes)
    guard = Guard(header.robot, header.site, header.policy, header.admitted)
    return replace(
        recording, header=header, ticks=[(f, guard.step(f), guard.findings) for f, *_ in recording.ticks]
    )


@pytest.fixture(scope="module")
def signed(slick, tmp_path_factory):
    key = tmp_path_factory.mktemp("keys") / "safety.key"
    trust = Trust(signers=(Signer(name="safety", key=make_key(key)),))
    site, admitted = slick.header.site.model_copy(update={"trust": trust}), slick.header.admitted
    records = tuple(trial_id(admitted.key, trial) for trial in admitted.records)
    change = Change(
        site=site.name, number=1, site_sha256=site.sha256, records=records, reason="r", proposed="p"
    )
    public, sign = signer(key)
    approval = Approval(change=change, signatures=(Signature(key=public, signature=sign(change.id)),))
    return guarded(slick.until(0.5), site=site, admitted=admitted.model_copy(update={"approval": approval}))


def bundled(recording, folder):
    """Nothing but the bundle is left."""
    made = audit(recording.write(folder / "there/run.mcap"), bundle=True, out=folder / "there")
    kept = Path(shutil.move(made.bundle, folder / "proof.zip"))
    shutil.rmtree(folder / "there")
    return kept


@pytest.fixture(scope="module")
def proof(signed, tmp_path_factory):
    return bundled(signed, tmp_path_factory.mktemp("bundle"))


def repacked(source, target, changes, relist=False):
    with zipfile.ZipFile(source) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    files |= {name: change(files.get(name)) for name, change in changes.items()}
    if relist:
        listed = {name: hashlib.sha256(data).hexdigest() for name, data in files.items() if name != MANIFEST}
        files[MANIFEST] = json.dumps(json.loads(files[MANIFEST]) | {"files": listed})
    with zipfile.ZipFile(target, "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return target


def failed(call):
    return {rule["name"] for rule in call.json["rules"] if rule["verdict"] == "FAIL"}


def test_a_bundle_verifies_against_the_reviewer_s_site_and_names_its_signer(
    surefoot, proof, signed, tmp_path
):
    (tmp_path / "mine.yaml").write_text(signed.header.site.model_dump_json())
    call = surefoot("audit", proof, "--site", "mine.yaml", "--json")
    signers = [each.model_dump() for each in signed.header.site.trust.signers]
    assert call.json["verification"] == {
        "verified": True,
        "tolerance": 1e-6,
        "largest_difference": 0,
        "signers": signers,
    }
    assert (call.code, call.json["bundle_sha256"]) == (0, hashlib.sha256(proof.read_bytes()).hexdigest())
    assert {rule["verdict"] for rule in call.json["rules"][:5]} == {"PASS"}
    call = surefoot("audit", proof, "--site", "yard")
    assert (
        call.code == 1 and "bundle_signatures failed." in call.out and "Also failed: bundle_site" in call.out
    )


def test_a_bundle_holds_the_records_that_it_counts_and_their_tables(surefoot, proof, signed):
    records = signed.header.admitted.records
    with zipfile.ZipFile(proof) as archive:
        tables = {
            hashlib.sha256(archive.read(name)).hexdigest() for name in archive.namelist() if "trials/" in name
        }
        report = archive.read("report.html").decode()
    assert tables == {sha256 for trial in records for sha256 in trial.logs} != set()
    assert all(name[:12] in report for name in signed.header.admitted.approval.change.records)


def test_a_bundle_says_when_a_table_is_not_found(surefoot, slick, tmp_path):
    first, *rest = slick.header.admitted.friction
    (tmp_path / "kept").mkdir()
    (tmp_path / "kept/pulls.csv").write_bytes(table := b"mu\n0.7\n")
    mine = first.model_copy(update={"logs": (hashlib.sha256(table).hexdigest(),)})
    admitted = slick.header.admitted.model_copy(update={"friction": (mine, *rest)})
    log = guarded(slick.until(0.1), admitted=admitted).write(tmp_path / "run.mcap")
    assert "lacks the tables of 1 of its" in surefoot("audit", log, "--bundle").err
    call = surefoot("audit", log, "--bundle", "--tables", "kept", "--json")
    with zipfile.ZipFile(call.json["bundle"]) as archive:
        assert "lacks" not in call.err and archive.read(f"trials/{mine.logs[0][:12]}-pulls.csv") == table


def wider(site):
    return site.replace(b'"stopping_budget_m": 0.8', b'"stopping_budget_m": 8')


@pytest.mark.parametrize(
    ("changes", "relist", "rule"),
    [
        ({"report.html": lambda page: page + b" "}, False, "bundle_files"),
        ({"note.txt": lambda _: b"Approved."}, False, "bundle_files"),
        ({"site.json": wider}, True, "bundle_descriptions"),
        ({"trials/better.csv": lambda _: b"mu\n0.9"}, True, "bundle_trials"),
        ({"assumptions.json": lambda _: b"{}"}, True, "bundle_descriptions"),
        ({MANIFEST: lambda text: text.replace(b"NOT_EXERCISED", b"PASS")}, False, "bundle_verdicts"),
    ],
)
def test_a_changed_bundle_fails(surefoot, proof, tmp_path, changes, relist, rule):
    call = surefoot("audit", repacked(proof, tmp_path / "b.zip", changes, relist), "--json")
    assert (call.code, failed(call), call.json["verification"]["verified"]) == (1, {rule}, False)


def test_a_record_changed_after_signing_fails(surefoot, signed, tmp_path):
    first, *rest = signed.header.admitted.friction
    better = signed.header.admitted.model_copy(
        update={"friction": (first.model_copy(update={"mu_p05": 2.0}), *rest)}
    )
    call = surefoot("audit", bundled(guarded(signed, admitted=better), tmp_path), "--json")
    assert "bundle_signatures" in failed(call) and not call.json["verification"]["verified"]


@pytest.mark.parametrize(("off", "code"), [(5e-7, 0), (2e-6, 1)])
def test_the_tolerance_holds_on_both_sides_whatever_the_manifest_says(
    surefoot, proof, signed, tmp_path, off, code
):
    ticks = [(frame, replace(limits, mu=limits.mu + off), found) for frame, limits, found in signed.ticks]
    log = replace(signed, ticks=ticks).write(tmp_path / "elsewhere.mcap").read_bytes()
    changes = {
        "run.mcap": lambda _: log,
        MANIFEST: lambda text: json.dumps(json.loads(text) | {"tolerance": 1}),
    }
    (tmp_path / "mine.yaml").write_text(signed.header.site.model_dump_json())
    bundle = repacked(proof, tmp_path / "b.zip", changes, relist=True)
    call = surefoot("audit", bundle, "--site", "mine.yaml", "--json")
    assert (call.code, "replay" in failed(call)) == (code, bool(code))
    assert call.json["verification"]["largest_difference"] == pytest.approx(0 if code else off)


def test_only_numbers_have_a_tolerance():
    assert difference((1.0, {"k": 2000.0}, math.nan), (1.0, {"k": 2002.0}, math.nan)) == pytest.approx(
        2 / 2002
    )
    unlike = [
        (1.0, math.nan),
        (1.0, math.inf),
        (1.0, None),
        (10**18, 10**18 + 1),
        ("a", "b"),
        ((1.0,), ()),
        (True, False),
    ]
    assert {difference(*pair) for pair in unlike} == {math.inf}


def test_a_model_that_includes_other_files_travels_whole(surefoot, slick, tmp_path):
    robot, folder = slick.header.robot, tmp_path / "there/models"
    (folder / "scenes").mkdir(parents=True)
    (folder / "body.xml").write_text(humanoid_spec(robot.model.humanoid, robot.soles).to_xml())
    (folder / "scenes/main.xml").write_text(text := '<mujoco><include file="../body.xml"/></mujoco>')
    model = robot.model.model_copy(update={"humanoid": None, "file": folder / "scenes/main.xml"})
    robot = robot.model_copy(update={"model": model})
    admitted = AdmittedSet.empty(robot, slick.header.site).holding(slick.header.admitted.records)
    run = guarded(slick.until(0.3), robot=robot, admitted=admitted, model_text=text)
    call = surefoot("audit", bundled(run, tmp_path), "--json")
    assert (call.code, call.json["verification"]["verified"], call.json["verification"]["signers"]) == (
        0,
        True,
        [],
    )


def test_a_damaged_bundle_is_refused(surefoot, proof, tmp_path):
    (tmp_path / "cut.zip").write_bytes(proof.read_bytes()[:-2000])
    repacked(proof, tmp_path / "outside.zip", {"../escaped": lambda _: b""}, relist=True)
    repacked(
        proof, tmp_path / "later.zip", {MANIFEST: lambda text: text.replace(b'"version": 1', b'"version": 2')}
    )
    repacked(proof, tmp_path / "empty.zip", {"run.mcap": lambda _: b""})
    for name in ("cut", "outside", "later", "empty"):
        call = surefoot("audit", f"{name}.zip")
        assert call.code == 2 and f"{name}.zip" in call.err


def test_a_signed_bundle_does_not_verify_on_the_keys_inside_it(surefoot, proof, signed, tmp_path):
    call = surefoot("audit", proof, "--json")
    assert (call.code, call.json["verification"]["verified"], call.json["verification"]["signers"]) == (
        3,
        False,
        [],
    )
    assert "Give --site" in call.json["reason"]
    trust = Trust(signers=(Signer(name="safety", key=make_key(tmp_path / "real.key")),))
    (tmp_path / "mine.yaml").write_text(
        signed.header.site.model_copy(update={"trust": trust}).model_dump_json()
    )
    assert failed(surefoot("audit", proof, "--site", "mine.yaml", "--json")) == {
        "bundle_signatures",
        "bundle_site",
    }
