"""The trial records of an admitted set."""

from collections.abc import Sequence

from surefoot.core.evidence.admitted import AdmittedSet, AnyTrial, Attestation
from surefoot.core.evidence.key import TrialKind
from surefoot.core.files.digest import SHORT
from surefoot.guard.gates.record import trial_id
from surefoot.guard.gates.scope import kind_of, scopes_of
from surefoot.report.blocks import Table, table_of
from surefoot.report.pages.page import PageSection


def record_table(admitted: AdmittedSet, trials: Sequence[AnyTrial], title: str = "") -> Table:
    key = admitted.key
    return table_of(
        sorted(trials, key=lambda trial: list(TrialKind).index(kind_of(trial))),
        {
            "Record": lambda trial: trial_id(key, trial)[:SHORT],
            "Trial": lambda trial: "\n".join(map(str, scopes_of(trial))),
            "Origin": lambda trial: trial.origin,
            "Repeats": lambda trial: str(trial.trials),
            "Found": lambda trial: trial.statement if isinstance(trial, Attestation) else trial.note,
        },
        title,
    )


def evidence_section(admitted: AdmittedSet) -> PageSection:
    lead = "The admitted set that the guard was given. A bundle holds their tables too, under trials/."
    return PageSection("Trial records", lead, [record_table(admitted, admitted.records, "Records")])
