"""`dossier`: one file for the reviewer of a robot at a site, and its verification."""

from contextlib import nullcontext
from pathlib import Path

from surefoot.analysis.audit.verdicts import Verdict, overall
from surefoot.analysis.robot_draft.guess import resolve_robot
from surefoot.commands.bring_up._admit import evidence_for
from surefoot.commands.bring_up._subject import Name, Warn, robot_at_site, safe_name
from surefoot.core.errors import InputError
from surefoot.core.files.digest import file_digest
from surefoot.core.files.outputs import DEFAULT_OUT, write_text
from surefoot.core.policy import load_policy
from surefoot.core.site import load_site
from surefoot.evidence.dossier.contents import embedded_in, gather, read_contents
from surefoot.evidence.dossier.results import Dossier, DossierVerification
from surefoot.evidence.dossier.verification import checks
from surefoot.evidence.store.history import history_of
from surefoot.evidence.store.trial_tables import FIND_THEM, without_sources
from surefoot.guard.gates.approval import signed_by
from surefoot.guard.gates.record import now
from surefoot.report.dossier.page import dossier_page

MOST_BYTES = 2**28


def dossier(
    *,
    robot: Name = "porter",
    site: Name | None = None,
    store: Name | None = None,
    admitted: Name | None = None,
    policy: Name | None = None,
    tables: Name | None = None,
    simulated: bool = False,
    out: Name = DEFAULT_OUT,
    warn: Warn = lambda _: None,
) -> Dossier:
    """Write it from a store, or from an admitted set. `tables` is a folder in which to look for trial tables."""
    described, place = robot_at_site(robot, site, warn, simulated)
    evidence, history = evidence_for(described, place, str(site or described.site), store, admitted)
    folder = None if tables is None else Path(tables)
    made = now().replace(microsecond=0)
    embedded = gather(described, place, load_policy(policy), evidence, history, folder, made)
    target = Path(out) / f"{safe_name(described.name)}-{safe_name(place.name)}-dossier.html"
    contents = read_contents(embedded, target)
    page = dossier_page(contents, embedded)
    write_text(target, page.html)
    lacking = without_sources(evidence.records, contents.sources)
    return Dossier(
        verdict=page.verdict,
        reason=f"{page.summary} {FIND_THEM}" if page.verdict == "INCOMPLETE" else page.summary,
        warnings=page.warnings,
        simulated=described.simulated,
        file=target,
        sha256=file_digest(target),
        records=len(evidence.records),
        tables=len(contents.tables),
        records_without_tables=len(lacking),
    )


def dossier_verify(
    file: Name,
    *,
    site: Name | None = None,
    robot: Name | None = None,
    store: Name | None = None,
    warn: Warn = lambda _: None,
) -> DossierVerification:
    """`site`, `robot` and `store` are the reviewer's own copies. Only the keys in that site are trusted."""
    path = Path(file)
    sha256 = file_digest(path)
    if not path.is_file() or path.stat().st_size > MOST_BYTES:
        raise InputError("is not a dossier", "Give the .html file that `surefoot dossier` wrote.", path)
    # Mail and version control may change the line endings, and reading as text undoes that.
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    embedded = embedded_in(text, path)
    contents = read_contents(embedded, path)
    own_site = None if site is None else load_site(site)
    own_robot = None if robot is None else resolve_robot(robot, warn)
    try:
        page = dossier_page(contents, embedded)
    except InputError as error:
        raise InputError(f"its contents cannot be read ({error.cause})", "Ask for it again.", path) from None
    with nullcontext() if store is None else history_of(Path(store)) as history:
        found = tuple(checks(contents, page.html == text, own_site, own_robot, history))
    verdict = overall(found)
    approval = contents.admitted.approval
    trust = own_site and own_site.trust
    names = signed_by(approval, trust) if approval and trust else []
    reasons = (check.detail for check in found if check.verdict is verdict and verdict is not Verdict.PASS)
    return DossierVerification(
        verdict=verdict,
        reason=next(reasons, f"It is whole, and signed by keys that you trust. It says {page.verdict}."),
        simulated=contents.robot.simulated,
        file=path,
        sha256=sha256,
        robot=contents.robot.name,
        site=contents.site.name,
        signers=tuple(signer for signer in trust.signers if signer.name in names) if trust else (),
        checks=found,
    )
