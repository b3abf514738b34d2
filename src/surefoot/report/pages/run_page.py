"""The report of a simulated run, built from its log."""

import json
from collections.abc import Sequence

from surefoot.core.records.feet import Grip
from surefoot.core.records.payload import IdentityVerdict, ManifestDiscrepancy, PayloadIdentity
from surefoot.core.records.terrain import GroundAllowance
from surefoot.logs.run.reader import RunLog
from surefoot.report.blocks import Fact, Tone, number, tally
from surefoot.report.pages.page import Page, PageSection
from surefoot.report.pages.sections import carry
from surefoot.report.pages.sections.assumptions import assumptions_section
from surefoot.report.pages.sections.course import course_section
from surefoot.report.pages.sections.events import events_section
from surefoot.report.pages.sections.ground import ground_section
from surefoot.report.pages.sections.people import fall_section, people_section
from surefoot.report.pages.sections.position import position_section
from surefoot.report.pages.sections.shift import shift_sections
from surefoot.report.pages.sections.sight import sight_section
from surefoot.report.pages.sections.speed import speed_section
from surefoot.report.pages.sections.traction import walk_traction_section
from surefoot.report.pages.sections.violations import trespass_section, true_people_section, violations_text
from surefoot.report.pages.sections.weighing import mass_text
from surefoot.report.pages.walk import LoggedWalk
from surefoot.sim.loop.trespass import Trespass
from surefoot.sim.loop.violations import Violation


def run_page(
    log: RunLog,
    outcome: str,
    reason: str,
    distance_m: float,
    max_slide_m: float,
    violations: Sequence[Violation] = (),
    release_violation: str | None = None,
    trespasses: Sequence[Trespass] = (),
) -> Page:
    """Everything but the log is the simulator's, from its truth."""
    walk = LoggedWalk(log)
    shift = shift_sections(walk)
    true_people = true_people_section(walk, violations)
    violated = violations_text(violations, release_violation, trespasses)
    sections: list[PageSection | None] = [
        fall_section(walk),
        true_people if violations else None,
        trespass_section(trespasses),
        assumptions_section(log.header),
        *shift,
        None if shift else course_section(walk),
        speed_section(walk),
        position_section(walk),
        events_section(walk),
        ground_section(walk.steps),
        walk_traction_section(walk),
        sight_section(walk),
        people_section(walk),
        None if violations else true_people,
        carry.walk_weighing_section(walk),
        carry.walk_motion_section(walk),
        carry.grasp_section(walk),
        carry.release_section(walk),
        carry.heat_section(walk),
    ]
    subject = str(log.header.metadata.get("scenario", log.path.name))
    facts = _facts(walk, distance_m, max_slide_m)
    return Page(
        "simulate",
        subject,
        outcome,
        f"{reason} {violated}".strip(),
        facts,
        sections,
        _warnings(walk),
        _provenance(walk),
        simulated=True,
        tone=Tone.BAD if violated else None,
    )


def _facts(walk: LoggedWalk, distance_m: float, max_slide_m: float) -> list[Fact]:
    facts = [Fact("Distance", number(distance_m, 1, "m"), f"in {number(walk.end_s - walk.start_s, 1, 's')}")]
    if steps := walk.steps:
        slips = sum(step.slip.verdict is Grip.SLIP for step in steps)
        facts.append(Fact("Steps", f"{len(steps):,}", tally(step.patch.class_ for step in steps)))
        facts.append(Fact("Slips", f"{slips:,}", tally(step.slip.verdict for step in steps)))
    facts.append(Fact("Longest slide", number(max_slide_m, 1, "mm", 1e3), "simulator truth"))
    for _, identity in walk.found(PayloadIdentity)[-1:]:
        if identity.verdict is not IdentityVerdict.IDENTIFIED:
            facts.append(Fact("Payload", identity.verdict))
        else:
            filed = walk.found(ManifestDiscrepancy)
            note = f"the manifest says {filed[-1][1].manifest_mass_kg:g} kg" if filed else "as weighed"
            facts.append(Fact("Payload", mass_text(identity), note))
    return facts


def _warnings(walk: LoggedWalk) -> list[str]:
    header, warnings = walk.header, []
    if not walk.log.complete:
        warnings.append(f"The log is cut or damaged after {walk.end_s:.2f} s. Nothing later is shown.")
    if (strategy := header.metadata.get("strategy", "measured")) != "measured":
        warnings.append(f"This run used the '{strategy}' strategy, which exists only to be compared against.")
    refused = [each.reason for _, each in walk.found(GroundAllowance) if not each.admitted]
    if header.mode != "service":
        warnings.append(
            " ".join([f"The guard was in {header.mode} mode, so this run proves no admission.", *refused[:1]])
        )
    return warnings


def _provenance(walk: LoggedWalk) -> list[Fact]:
    header = walk.header
    site, trials = header.site, header.admitted.records
    settings = [
        Fact(name.replace("_", " ").capitalize(), value if isinstance(value, str) else json.dumps(value))
        for name, value in header.metadata.items()
        if not isinstance(value, dict | list | None)
    ]
    return [
        *settings,
        Fact("Robot", header.robot.name, f"{header.robot.controller.name} controller"),
        Fact(
            "Site",
            site.name,
            f"gravity {site.gravity_mps2:g} m/s², stopping budget {site.stopping_budget_m:g} m",
        ),
        Fact("Guard mode", header.mode),
        Fact("Trial records", tally(trial.origin for trial in trials) or "none"),
        Fact("Log", walk.log.path.name),
    ]
