"""The report of a weighing."""

from surefoot.core.records.payload import LoadMotion, MotionVerdict, PayloadIdentity
from surefoot.report.blocks import Fact, number
from surefoot.report.pages.page import Page
from surefoot.report.pages.sections.load_motion import motion_section
from surefoot.report.pages.sections.weighing import identity_facts, weighing_section

_LEAD = "A rigid load under gravity gives the same mass in every pose, and leaves only noise unexplained."


def weigh_page(
    log: str,
    identity: PayloadIdentity,
    motion: LoadMotion | None,
    gravity_mps2: float,
    empty_log: str | None = None,
    notes: tuple[str, ...] = (),
    simulated: bool = False,
    includes_hand: bool = False,
    zero_s: float = 0.0,
) -> Page:
    facts = identity_facts(identity, includes_hand)
    sections = [weighing_section(identity, _LEAD, zero_s=zero_s)]
    if motion and (motion.spectrum or motion.verdict is not MotionVerdict.UNKNOWN):
        peak = f"peak at {number(motion.slosh_peak_hz, 2, 'Hz')}" if motion.slosh_peak_hz else ""
        facts.append(Fact("Motion", motion.verdict, peak))
        sections.append(motion_section(motion))
    provenance = [
        Fact("Log", log),
        *([Fact("Empty log", empty_log)] if empty_log else []),
        Fact("Gravity", f"{gravity_mps2:g} m/s²"),
        *([Fact("Times", f"from {zero_s:.0f} s on the log's clock")] if zero_s else []),
    ]
    return Page(
        "weigh", log, identity.verdict, identity.reason, facts, sections, notes, provenance, simulated
    )
