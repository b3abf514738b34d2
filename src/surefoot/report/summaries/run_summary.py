"""A simulated run, in the terminal."""

import re
from typing import Any

from surefoot.guard.rules.registry import explain
from surefoot.report.blocks import Fact, Tone, measured, number
from surefoot.report.pages.sections.violations import violations_text
from surefoot.report.summaries.terminal import show_facts, show_verdict


def show_run(run: Any) -> None:
    """`run` is what `simulate` returns."""
    violated = violations_text(run.violations, run.release_violation, run.trespasses)
    sentence = " ".join(filter(None, (run.reason, violated, "(simulated)")))
    show_verdict(run.outcome, sentence, Tone.BAD if violated else None)
    facts = []
    if (named := re.search(r"the bound '([\w.]+)'", run.reason)) and (remedy := explain(named[1]).remedy):
        facts.append(Fact("Remedy", remedy, "docs/bounds.md explains every bound"))
    if run.payload:
        load = run.payload.identity
        note = "" if load.manifest_mass_kg is None else f"the manifest says {load.manifest_mass_kg:g} kg"
        facts.append(
            Fact("Payload", f"{load.verdict} {measured(load.mass_kg, load.sigma_mass, unit='kg')}", note)
        )
    if run.audit:
        facts.append(Fact("Audit", run.audit.verdict, str(run.audit.report)))
    show_facts(
        [
            *facts,
            Fact("Longest slide", number(run.max_slide_m, 1, "mm", 1e3)),
            Fact("Gravity", number(run.gravity_mps2, 2, "m/s²")),
            Fact("Loop", f"{run.realtime_factor:.1f}× real time"),
            Fact("Log", str(run.log)),
            Fact("Report", str(run.report)),
        ]
    )
