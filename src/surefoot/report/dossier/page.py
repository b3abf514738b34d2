"""Puts a dossier together, in the order of a risk assessment. The same contents always give the same page."""

from dataclasses import dataclass

from markupsafe import Markup

from surefoot.core.quantity import Origin
from surefoot.evidence.dossier.contents import DossierContents
from surefoot.evidence.dossier.hazards import load_hazards
from surefoot.evidence.dossier.uses import GroundUses, limits_of_use
from surefoot.evidence.store.holdings import HoldingStatus
from surefoot.evidence.store.trial_tables import without_sources
from surefoot.guard.gates.approval import signed_by
from surefoot.guard.gates.gates import Gates
from surefoot.guard.gates.scope import scopes_of
from surefoot.report.blocks import Fact, counted, tally
from surefoot.report.dossier import risks
from surefoot.report.dossier.limits import limits_part
from surefoot.report.dossier.parts import LONGEST_WORD
from surefoot.report.dossier.records import annex_part, signatures_part
from surefoot.report.pages.page import templates_of

_BAD_NEWS = (HoldingStatus.FAILED, HoldingStatus.REVOKED, HoldingStatus.VOID)


@dataclass(frozen=True, slots=True)
class DossierPage:
    verdict: str
    summary: str
    warnings: tuple[str, ...]
    html: str


def dossier_page(contents: DossierContents, embedded: str) -> DossierPage:
    """`embedded` is the JSON that `contents` was read from."""
    gates = Gates(contents.robot, contents.site, contents.admitted, contents.policy)
    grounds = limits_of_use(contents, gates)
    kept = {scope for trial in gates.in_force().records for scope in scopes_of(trial)}
    in_force = [trial for trial in contents.admitted.records if kept.intersection(scopes_of(trial))]
    hazards = load_hazards()
    present = (hazard for hazard in hazards.hazards if contents.robot.hands or not hazard.needs_hands)
    numbered = {f"H{index}": hazard for index, hazard in enumerate(present, 1)}
    parts = [
        limits_part(contents, grounds, hazards),
        risks.hazards_part(numbered, hazards),
        risks.estimation_part(contents, grounds),
        risks.evaluation_part(numbered),
        risks.reduction_part(contents, numbered, hazards, in_force),
        risks.assumptions_part(contents),
        risks.residual_part(numbered),
        signatures_part(contents),
        annex_part(contents, in_force),
    ]
    verdict, summary = _verdict(contents, gates, grounds)
    warnings = _warnings(contents)
    approval = contents.admitted.approval
    signers = signed_by(approval, contents.site.trust) if approval and contents.site.trust else []
    expires = approval and approval.change.expires
    facts = [
        Fact("Made", f"{contents.made:%Y-%m-%d %H:%M} UTC, by Surefoot {contents.release}"),
        Fact("Signed by", ", ".join(signers) or "Nobody"),
        Fact("Expires", f"{expires:%Y-%m-%d}" if expires else "No date is set"),
        Fact("Records in force", tally(trial.origin for trial in in_force) or "None"),
        Fact("Tables enclosed", str(len(contents.tables))),
    ]
    html = (
        templates_of(__package__)
        .get_template("dossier.html")
        .render(
            contents=contents,
            verdict=verdict,
            summary=summary,
            warnings=warnings,
            facts=facts,
            parts=parts,
            longest_word=LONGEST_WORD,
            # It holds no "<", so it cannot leave its element.
            embedded=Markup(embedded),
        )
    )
    return DossierPage(verdict, summary, warnings, html)


def _verdict(contents: DossierContents, gates: Gates, grounds: list[GroundUses]) -> tuple[str, str]:
    admitted = sum(bool(ground.uses) for ground in grounds)
    if not admitted:
        why = gates.unapproved or "Part 1 lists the evidence that is missing."
        return "REFUSED", f"The guard does not let this robot walk at this site. {why}"
    summary = (
        f"Of the site's cases of ground and weather, the robot may walk in {admitted} of {len(grounds)}."
    )
    if lacking := without_sources(contents.admitted.records, contents.sources):
        return (
            "INCOMPLETE",
            f"The tables of {counted(len(lacking), 'record')} are missing from this dossier. {summary}",
        )
    return "ADMITTED", summary


def _warnings(contents: DossierContents) -> tuple[str, ...]:
    unreal = sorted({trial.origin for trial in contents.admitted.records} - {Origin.MEASURED})
    bad_news = [each.status for each in contents.set_aside or () if each.status in _BAD_NEWS]
    warnings = (
        contents.robot.simulated
        and "The robot and its evidence are simulated. Nothing here admits a real one.",
        not contents.robot.simulated
        and unreal
        and f"The evidence holds {' and '.join(unreal)} records, which admit no real robot.",
        contents.site.trust is None and "The site trusts no keys, so nobody has signed any of this.",
        bad_news and f"The store holds records that do not count: {tally(bad_news)}. The annex lists them.",
        contents.disputed_zones
        and f"Robots' sensors have disagreed with the attested condition of {', '.join(contents.disputed_zones)}.",
    )
    return tuple(each for each in warnings if isinstance(each, str))
