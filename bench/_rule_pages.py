"""The manual's pages of bounds, audit rules, checks, trial steps and budgets, from their registries and docstrings."""

import inspect
from importlib.resources import files
from itertools import groupby

from ruamel.yaml import YAML

from bench._markdown import names, page, table
from bench._schemas import notes_of
from surefoot.analysis.audit.judge import every_rule
from surefoot.analysis.audit.upsets import Disturbances
from surefoot.analysis.audit.verification import CLAIMS
from surefoot.commands.bring_up._trials_logs import MEASURES
from surefoot.core.evidence.admitted import load_admitted
from surefoot.core.evidence.key import RESTS_ON, TrialKind
from surefoot.core.kinds import Mode
from surefoot.core.policy import Policy
from surefoot.core.robot import load_robot
from surefoot.core.site import load_site
from surefoot.design.ledger import budgets
from surefoot.design.ledger.account import BUDGETS
from surefoot.evidence.trials.procedures import PROCEDURES
from surefoot.evidence.trials.steps import STEPS
from surefoot.guard.rules.registry import SUFFIXES, registered_bounds
from surefoot.logs.run.header import RunHeader

SUBJECTS = {
    "record": "The record",
    "site": "The site",
    "ground": "Ground",
    "payload": "Payload",
    "people": "People and read-only inputs",
    "steps": "Obedience",
}


def _paragraph(code, opening):
    """The paragraph of its docstring that opens so."""
    [found] = [each for each in inspect.getdoc(code).split("\n\n") if each.startswith(opening)]
    return " ".join(found.split())


def bounds_page():
    sections = {
        "Endings": [
            table(("A name that ends in", "Means"), [(f"`.{key}`", text) for key, text in SUFFIXES.items()])
        ]
    }
    for subject, entries in groupby(registered_bounds().items(), lambda item: item[1].subject):
        rows = [(f"`{name}`", f"{entry.meaning} {entry.rule}", entry.remedy) for name, entry in entries]
        sections[subject] = [table(("Bound", "Meaning", "Remedy"), rows)]
    about = (
        "Every limit is the intersection of these bounds, and `Limits.binding` names the bound behind each limit. "
        "The rules that make the bounds are in [`guard/rules`](../src/surefoot/guard/rules)."
    )
    return page("Why did it stop?", about, sections)


def audit_rules_page():
    header = RunHeader(
        robot=load_robot("porter"),
        site=load_site("yard"),
        policy=Policy(),
        admitted=load_admitted("yard"),
        mode=Mode.SERVICE,
        joint_names=(),
    )
    rules = every_rule(header, Disturbances())
    sections = {}
    for module, own in groupby(rules, lambda rule: rule.check.__module__.rpartition(".")[2]):
        rows = [(f"`{rule.name}`", rule.claim, _paragraph(rule.check, "Fails when")) for rule in own]
        sections[SUBJECTS[module]] = [table(("Rule", "Claim", "Test"), rows)]
    sections["A bundle"] = [table(("Rule", "Claim"), [(f"`{name}`", text) for name, text in CLAIMS.items()])]
    about = (
        "[Audit](../audit.md#rules) explains the verdicts, and the three rules that judge a run as a whole."
    )
    return page("The audit's rules", about, sections)


def problem_kinds():
    return YAML(typ="safe").load(files("surefoot.logs.checks").joinpath("kinds.yaml").read_bytes())


def checks_page():
    sections = {
        subject: [
            table(("Kind", "Found by"), [(names(key.split(", ")), text) for key, text in kinds.items()])
        ]
        for subject, kinds in problem_kinds().items()
    }
    return page("Problems in a log", "[Checking a log](../check.md) explains the verdicts.", sections)


def _rests_on(kind):
    basis = RESTS_ON[kind]
    parts = {
        "The record rests on": (*basis.fields, *basis.body),
        "Changing or removing one of these sensors voids it:": basis.uses,
        "Fitting, changing or removing one of these sensors voids it:": basis.tests,
    }
    return " ".join(f"{opening} {names(each)}." for opening, each in parts.items() if each)


def trial_steps_page():
    sections = {}
    for kind, step in STEPS.items():
        notes = notes_of(step.row)
        columns = [
            (f"`{name}`", "needed" if field.is_required() else "", notes.get(name, ""))
            for name, field in step.row.model_fields.items()
        ]
        facts = [
            f"The step needs {PROCEDURES[kind].count} trials.",
            f"There is one record for each {names(step.row.apart_by)}." if step.row.apart_by else "",
            "A row may name a log." if kind in MEASURES else "",
        ]
        sections[kind.value] = [
            PROCEDURES[kind].rig,
            " ".join(filter(None, facts)),
            _paragraph(step.rule, "Passes when"),
            _rests_on(kind),
            table(("Column", "", "Meaning"), columns),
        ]
    sections["attestation"] = [_rests_on(TrialKind.ATTESTATION)]
    about = "Every record also rests on the robot's name and the site's. [Trials](../trials.md) says how to judge one."
    return page("Trial steps", about, sections)


def budgets_page():
    sections = {}
    for name, parts in BUDGETS:
        [module] = [each for each in vars(budgets).values() if getattr(each, "PARTS", None) is parts]
        sections.setdefault(name, []).append(inspect.getdoc(module))
    return page("The ledger's budgets", "[The ledger](../ledger.md) says how to run them.", sections)
