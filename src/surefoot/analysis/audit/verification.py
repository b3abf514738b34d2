"""Whether a bundle holds what it says, and whether this computer comes to the same verdicts."""

import dataclasses
from contextlib import suppress

from surefoot.analysis.audit.bundle import ASSUMPTIONS, DESCRIPTIONS, RUN, Unpacked, assumptions_text
from surefoot.analysis.audit.tolerance import TOLERANCE
from surefoot.analysis.audit.verdicts import RuleResult, Verdict
from surefoot.core.site import Signer, Site
from surefoot.core.version import VERSION
from surefoot.guard.gates.approval import signed_by, unapproved
from surefoot.logs.run.header import RunHeader
from surefoot.logs.run.reader import RunLog

_CLAIMS = {
    "bundle_files": "Every file in the bundle has the SHA-256 that its manifest lists.",
    "bundle_descriptions": "The descriptions and assumptions beside the log are those that the log holds.",
    "bundle_signatures": "Keys that the site trusts signed its zones and every trial record.",
    "bundle_site": "The site, with the keys that it trusts, is the one that the reviewer has.",
    "bundle_verdicts": "Each rule has the verdict here that it had where the bundle was packed.",
}
NEAR_REPLAY = f"The raw samples give the logged limits and findings again, to {TOLERANCE:g}."


def run_in(bundle: Unpacked) -> tuple[RunLog, RunHeader]:
    """The log, set to load the bundle's own model, and its header as it was written."""
    log = RunLog(bundle.folder / RUN)
    header, robot = log.header, log.header.robot
    if bundle.manifest.model and robot.model.file:
        model = robot.model.model_copy(update={"file": bundle.folder / bundle.manifest.model})
        log.header = dataclasses.replace(header, robot=robot.model_copy(update={"model": model}))
    return log, header


def signers(header: RunHeader) -> tuple[Signer, ...]:
    approval, trust = header.admitted.approval, header.site.trust
    names = signed_by(approval, trust) if approval and trust else []
    return tuple(signer for signer in trust.signers if signer.name in names) if trust else ()


def verified(
    bundle: Unpacked, header: RunHeader, rules: tuple[RuleResult, ...], own_site: Site | None
) -> tuple[RuleResult, ...]:
    """The bundle's own checks, followed by the rules."""
    manifest, signed = bundle.manifest, header.admitted.approval and header.site.trust
    here = {rule.name: rule.verdict for rule in rules}
    changed = [
        f"{name} was {manifest.rules.get(name, 'absent')}, and is {here.get(name, 'absent')}"
        for name in {**here, **manifest.rules}
        if here.get(name) != manifest.rules.get(name)
    ]
    unlike = _unlike(bundle, header)
    faults = {
        "bundle_files": bundle.altered
        and f"Changed, missing or not listed: {', '.join(bundle.altered[:9])}.",
        "bundle_descriptions": unlike and f"Not what the log holds: {', '.join(unlike)}.",
        "bundle_signatures": unapproved(header.robot, header.site, header.admitted) if signed else None,
        "bundle_site": own_site
        and own_site.sha256 != header.site.sha256
        and "The bundle's site is not the one given. Compare it with site.json in the bundle.",
        "bundle_verdicts": changed and f"{'; '.join(changed[:3])}.",
    }
    checks = []
    for name, fault in faults.items():
        verdict = Verdict.NOT_EXERCISED if fault is None else Verdict.FAIL if fault else Verdict.PASS
        detail = str(fault or "")
        if fault and name == "bundle_verdicts" and manifest.surefoot != VERSION:
            verdict, detail = Verdict.INCOMPLETE, f"{detail} Verify it with Surefoot {manifest.surefoot}."
        checks.append(RuleResult(name, verdict, _CLAIMS[name], detail=detail))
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
