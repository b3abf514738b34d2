"""A weighing, in the terminal."""

from pathlib import Path

from surefoot.core.records.payload import LoadMotion, PayloadIdentity
from surefoot.report.blocks import Fact, number
from surefoot.report.pages.sections.weighing import identity_facts
from surefoot.report.summaries.terminal import show_facts, show_verdict


def show_weighing(
    identity: PayloadIdentity,
    motion: LoadMotion,
    gravity_mps2: float,
    report: Path | None,
    includes_hand: bool,
) -> None:
    show_verdict(identity.verdict, identity.reason)
    facts = identity_facts(identity, includes_hand)
    if identity.inertia_kgm2:
        moments = ", ".join(number(moment, 4) for moment in identity.inertia_kgm2[:3])
        facts.append(Fact("Inertia", f"{moments} kg·m²", "xx, yy, zz about the centre of mass"))
    facts.append(Fact("Motion", motion.verdict, motion.reason))
    facts.append(Fact("Gravity", f"{gravity_mps2:g} m/s²"))
    show_facts([*facts, Fact("Report", str(report))] if report else facts)
