"""Checks a dossier against what its reviewer trusts: their own copies of the site, the robot and the store."""

import math
from collections.abc import Iterator

from surefoot.analysis.audit.verdicts import RuleResult, Verdict
from surefoot.analysis.audit.verification import NO_KEYS, OWN_KEYS
from surefoot.core.robot import Robot
from surefoot.core.site import Site
from surefoot.core.version import VERSION
from surefoot.evidence.dossier.contents import BodyFigures, DossierContents
from surefoot.evidence.store.currency import lapses
from surefoot.evidence.store.history import History
from surefoot.evidence.store.trial_tables import without_sources
from surefoot.guard.gates.approval import unapproved

CLAIMS = {
    "page": "The page is, letter for letter, what the descriptions and tables inside it give.",
    "tables": "Each table has the SHA-256 that a record names, and no record lacks its table.",
    "signatures": "Keys that you trust signed this site, robot, policy and every record, and that holds today.",
    "body": "The mass and the topple figures are those of the signed model.",
    "store": "The store has neither replaced the change set nor withdrawn a record.",
}
_BODY_TOLERANCE = 1e-6

Outcome = tuple[Verdict, str]
_HOLDS: Outcome = (Verdict.PASS, "")


def checks(
    contents: DossierContents,
    same_page: bool,
    site: Site | None,
    robot: Robot | None,
    history: History | None,
) -> Iterator[RuleResult]:
    outcomes = {
        "page": _page(contents, same_page),
        "tables": _tables(contents),
        "signatures": _signatures(contents, site),
        "body": _body(contents, robot),
        "store": _store(contents, history),
    }
    for name, (verdict, detail) in outcomes.items():
        yield RuleResult(name, verdict, CLAIMS[name], detail=detail)


def _page(contents: DossierContents, same_page: bool) -> Outcome:
    if same_page:
        return _HOLDS
    if contents.release != VERSION:
        return Verdict.INCOMPLETE, f"Surefoot {contents.release} wrote the page. Verify it with that release."
    return Verdict.FAIL, "The page was changed after it was written. Saving it from a browser does that too."


def _tables(contents: DossierContents) -> Outcome:
    records = contents.admitted.records
    named = {sha256 for trial in records for sha256 in trial.logs}
    if strange := [table.name for table in contents.tables if table.sha256 not in named]:
        return Verdict.FAIL, f"No record was worked out from this {strange[0]}."
    if lacking := without_sources(records, contents.sources):
        return (
            Verdict.INCOMPLETE,
            f"The tables of {len(lacking)} of the {len(records)} records are not in it.",
        )
    if contents.logs:
        return Verdict.PASS, f"{len(contents.logs)} sources are said to be logs, and are not enclosed."
    return _HOLDS if named else (Verdict.NOT_EXERCISED, "No record names a table.")


def _signatures(contents: DossierContents, own_site: Site | None) -> Outcome:
    if own_site and (own_site.sha256, own_site.start) != (contents.site.sha256, contents.site.start):
        return Verdict.FAIL, "The dossier's site is not the one given."
    site = own_site or contents.site
    if site.trust is None:
        return Verdict.INCOMPLETE, f"Nobody has signed it. {NO_KEYS if own_site else ''}".strip()
    if why := unapproved(contents.robot, site, contents.admitted.read_now(), contents.policy):
        return Verdict.FAIL, why
    return _HOLDS if own_site else (Verdict.INCOMPLETE, OWN_KEYS)


def _body(contents: DossierContents, own_robot: Robot | None) -> Outcome:
    model = contents.robot.model
    if own_robot:
        if (own_robot.model.humanoid, own_robot.model.digest) != (model.humanoid, model.digest):
            return Verdict.FAIL, "The dossier's model is not that of the robot given."
        model = own_robot.model
    elif model.file:
        return Verdict.NOT_EXERCISED, "The dossier does not hold the model. Give --robot to check them."
    figures = BodyFigures.of(contents.robot.model_copy(update={"model": model}), contents.site)
    for name, value in figures:
        if not math.isclose(stated := getattr(contents.body, name), value, rel_tol=_BODY_TOLERANCE):
            return Verdict.FAIL, f"It gives {name} as {stated:.4g}, and the model gives {value:.4g}."
    return _HOLDS


def _store(contents: DossierContents, history: History | None) -> Outcome:
    if history is None or contents.admitted.approval is None:
        return Verdict.NOT_EXERCISED, "Give --store to check a signed dossier for revocations."
    found = lapses(history, contents.admitted)
    return (Verdict.FAIL, found[0].why) if found else _HOLDS
