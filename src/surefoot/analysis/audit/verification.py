"""Whether a bundle holds what it says, and whether this computer comes to the same verdicts."""

import dataclasses
from contextlib import suppress

from surefoot.analysis.audit.bundle import ASSUMPTIONS, DESCRIPTIONS, RUN, TRIALS, Unpacked, assumptions_text
from surefoot.analysis.audit.tolerance import TOLERANCE
from surefoot.analysis.audit.verdicts import RuleResult, Verdict
from surefoot.core.errors import InputError
from surefoot.core.kinds import Mode
from surefoot.core.site import Signer, Site
from surefoot.core.version import VERSION
from surefoot.guard.gates.approval import short_of_signatures, signed_by, unapproved
from surefoot.logs.run.header import RunHeader
from surefoot.logs.run.reader import RunLog

CLAIMS = {
    "bundle_files": "Every file in the bundle has the SHA-256 that its manifest lists.",
    "bundle_descriptions": "The descriptions and assumptions beside the log are those that the log holds.",
    "bundle_signatures": "Keys that the reviewer trusts signed the site, robot, policy and every record.",
    "bundle_site": "The site, with the keys that it trusts, is the one that the reviewer has.",
    "bundle_verdicts": "Each rule has the verdict here that it had where the bundle was packed.",
    "bundle_trials": "Each trial table in the bundle is one that a record was worked out from.",
}
NO_CHECKPOINTS = "a bundle cannot hold a segment that starts from a checkpoint"
NO_KEYS = "The site that was given trusts no keys."
OWN_KEYS = (
    "Its signatures fit the keys inside it, which anyone could have put there. Give --site, your own copy."
)
NEAR_REPLAY = f"The raw samples give the logged limits and findings again, to {TOLERANCE:g}."


def run_in(bundle: Unpacked) -> tuple[RunLog, RunHeader]:
    """The log, set to load the bundle's own model, and its header as it was written."""
    log = RunLog(bundle.folder / RUN)
    if log.continues:
        raise InputError(NO_CHECKPOINTS, "Give it as Surefoot wrote it.", log.path)
    header, robot = log.header, log.header.robot
    if bundle.manifest.model and robot.model.file:
        model = robot.model.model_copy(update={"file": bundle.folder / bundle.manifest.model})
        log.header = dataclasses.replace(header, robot=robot.model_copy(update={"model": model}))
    return log, header


def signers(header: RunHeader, own_site: Site | None) -> tuple[Signer, ...]:
    """Those whom the reviewer's own site trusts. The bundle's keys and names could be anyone's."""
    approval = header.admitted.approval
    trust = own_site.trust if own_site else None
    if approval is None or trust is None:
        return ()
    names = signed_by(approval, trust)
    return tuple(signer for signer in trust.signers if signer.name in names)


def _unsigned(header: RunHeader, own_site: Site | None) -> str | None:
    """None where nothing claims to be signed."""
    approval = header.admitted.approval
    if not (approval and header.site.trust):
        return None
    if own_site and (short := short_of_signatures(approval, own_site.trust) if own_site.trust else NO_KEYS):
        return short
    policy = header.policy if header.mode is Mode.SERVICE else None
    return unapproved(header.robot, header.site, header.admitted, policy)


def verified(
    bundle: Unpacked, header: RunHeader, rules: tuple[RuleResult, ...], own_site: Site | None
) -> tuple[RuleResult, ...]:
    """The bundle's own checks, followed by the rules."""
    manifest = bundle.manifest
    here = {rule.name: rule.verdict for rule in rules}
    changed = [
        f"{name} was {manifest.rules.get(name, 'absent')}, and is {here.get(name, 'absent')}"
        for name in {**here, **manifest.rules}
        if here.get(name) != manifest.rules.get(name)
    ]
    unlike = _unlike(bundle, header)
    tables = {sha256: name for name, sha256 in manifest.files.items() if name.startswith(TRIALS)}
    records = header.admitted.records
    strange = sorted(
        tables[sha256] for sha256 in tables.keys() - {each for trial in records for each in trial.logs}
    )
    faults = {
        "bundle_files": bundle.altered
        and f"Changed, missing or not listed: {', '.join(bundle.altered[:9])}.",
        "bundle_descriptions": unlike and f"Not what the log holds: {', '.join(unlike)}.",
        "bundle_signatures": _unsigned(header, own_site),
        "bundle_site": own_site
        and (own_site.sha256, own_site.start) != (header.site.sha256, header.site.start)
        and "The bundle's site is not the one given. Compare it with site.json in the bundle.",
        "bundle_verdicts": changed and f"{'; '.join(changed[:3])}.",
        "bundle_trials": (strange and f"No record names {strange[0]}.") if tables else None,
    }
    checks = []
    for name, fault in faults.items():
        verdict = Verdict.NOT_EXERCISED if fault is None else Verdict.FAIL if fault else Verdict.PASS
        detail = str(fault or "")
        if fault and name == "bundle_verdicts" and manifest.surefoot != VERSION:
            verdict, detail = Verdict.INCOMPLETE, f"{detail} Verify it with Surefoot {manifest.surefoot}."
        if name == "bundle_signatures" and verdict is Verdict.PASS and own_site is None:
            verdict = Verdict.INCOMPLETE
            detail = OWN_KEYS
        if name == "bundle_trials" and not fault:
            held = sum(not tables.keys().isdisjoint(trial.logs) for trial in records)
            detail = f"It holds tables for {held} of the {len(records)} records."
        checks.append(RuleResult(name, verdict, CLAIMS[name], detail=detail))
    near = (dataclasses.replace(rule, claim=NEAR_REPLAY) if rule.name == "replay" else rule for rule in rules)
    return (*checks, *near)


def _unlike(bundle: Unpacked, header: RunHeader) -> list[str]:
    def holds(file: str, expected: object) -> bool:
        with suppress(OSError, ValueError):
            text = (bundle.folder / file).read_text(encoding="utf-8")
            parse = getattr(expected, "model_validate_json", str)
            return bool(parse(text) == expected)
        return False

    expected: dict[str, object] = {f"{name}.json": getattr(header, name) for name in DESCRIPTIONS}
    # Another release may word its assumptions otherwise. The new report lists them in any case.
    if bundle.manifest.surefoot == VERSION:
        expected[ASSUMPTIONS] = assumptions_text(header)
    if bundle.manifest.model and header.model_text is not None:
        expected[bundle.manifest.model] = header.model_text
    return [file for file, value in expected.items() if not holds(file, value)]
