"""Terminal summaries of trials, the evidence store and change sets."""

from surefoot.core.evidence.bring_up_results import (
    ChangeSummary,
    Issues,
    NewKey,
    Qualification,
    StoredRecords,
    Transfer,
    TrialPlan,
    TrialResults,
    TrialSteps,
    Verification,
)
from surefoot.core.files.digest import SHORT
from surefoot.core.files.values import stated
from surefoot.report.blocks import MISSING, Fact, Table, counted, tally
from surefoot.report.summaries.terminal import show_facts, show_line, show_table, show_verdict


def show_steps(result: TrialSteps) -> None:
    rows = [
        (step.step, " ".join(step.columns), " ".join(step.optional_columns), "yes" if step.takes_logs else "")
        for step in result.steps
    ]
    show_line("Judge a step with `surefoot trials judge STEP TABLE --robot ROBOT --site SITE`.")
    show_table(Table(("Step", "Columns", "Optional columns", "From logs"), rows))


def show_plan(result: TrialPlan) -> None:
    total = counted(sum(each.count for each in result.trials), "trial")
    show_line(f"{result.mode} for {result.robot} at {result.site} needs {total}.")
    facts = [Fact("For", case) for case in result.cases]
    facts += [Fact("Restriction", each, "in place of fall trials") for each in result.restrictions]
    facts += [Fact("Stand-in", each) for each in result.stand_ins]
    facts += [Fact("Walk under", str(result.policy), "the commissioning caps")] if result.policy else []
    show_facts([*facts, *(Fact("First", each) for each in result.first)])
    for number, command in enumerate(dict.fromkeys(each.command for each in result.trials), 1):
        own = [each for each in result.trials if each.command == command]
        counts = "; ".join(f"{each.count} × {each.detail}".removesuffix(" × ") for each in own)
        show_line(f"\n{number}. {own[0].step}: {counts}\n{own[0].rig}")
        show_line(f"{'Fill in the table, then run' if own[0].table else 'Run'} `{command}`")
    show_line("\nTo put the records in force:")
    for command in result.then:
        show_line(f"  {command}")


def show_qualification(result: Qualification) -> None:
    if result.trials:
        show_results(TrialResults(robot=result.robot, site=result.site, results=result.trials))
    for refusal in result.refusals:
        show_line(f"REFUSED: {refusal.subject}. {refusal.reason}")
    facts = [Fact("First log", str(result.first_log), counted(len(result.paces), "pace"))]
    if result.change_set:
        facts.append(
            Fact("Change set", str(result.change_set), "sign and apply it to put the trials in force")
        )
    show_facts(facts)
    rows = [
        (
            each.zone,
            f"{each.condition} {each.ground}",
            f"{each.load_kg:g}",
            f"{each.speed_mps:.2f}",
            ", ".join(each.modes),
        )
        for each in result.admitted
    ]
    if rows:
        show_table(
            Table(("Zone", "Ground", "Load, kg", "m/s", "Modes"), rows, "Admitted in simulation, once signed")
        )
    else:
        show_line(f"{result.robot} is admitted nowhere at {result.site}.")


def show_results(result: TrialResults) -> None:
    show_line(
        f"{result.robot} at {result.site}: {tally(each.verdict for each in result.results) or 'no trials'}"
    )
    rows = [
        (
            each.verdict,
            each.step,
            each.detail,
            str(each.trials),
            each.reason,
            (each.record or MISSING)[:SHORT],
        )
        for each in result.results
    ]
    show_table(Table(("Verdict", "Step", "Covers", "Trials", "Result", "Record"), rows))
    facts = (
        [Fact("Store", str(result.store), "nothing is in force until a change set is signed")]
        if result.store
        else []
    )
    if any(each.published and each.published.origin == "simulated" for each in result.results):
        facts.append(Fact("Origin", "simulated", "it never admits a real robot"))
    show_facts([*facts, *([Fact("Admitted set", str(result.admitted))] if result.admitted else [])])


def show_records(result: StoredRecords) -> None:
    show_line(tally(each.status for each in result.records) or "There are no records.")
    rows = [
        (
            each.id[:SHORT],
            each.status,
            each.key.robot,
            each.step,
            each.detail,
            each.trial.origin,
            each.why or each.result,
        )
        for each in result.records
    ]
    show_table(Table(("Record", "Status", "Robot", "Step", "Covers", "Origin", "Result"), rows))


def show_record(result: StoredRecords) -> None:
    for record in result.records:
        show_verdict(record.status, record.why)
        fields = {
            "id": record.id,
            "step": record.step,
            "made": record.made,
            **stated(record.key),
            **stated(record.trial),
        }
        facts = [Fact(name, str(value)) for name, value in fields.items() if name != "logs"]
        logs = zip(record.paths, record.trial.logs, strict=False)
        show_facts([*facts, *(Fact("log", path, sha256) for path, sha256 in logs)])


def show_transfer(result: Transfer) -> None:
    facts = [Fact("File", str(result.file)), Fact("Entries", str(result.entries))]
    if result.known:
        facts.append(Fact("Already there", str(result.known)))
    if result.skipped:
        facts.append(
            Fact("Change sets left out", str(result.skipped), "give --site, to say whose keys to trust")
        )
    show_facts(facts)


def show_verification(result: Verification) -> None:
    show_verdict(result.verdict, " ".join(result.problems))
    if result.head:
        show_facts(
            [
                Fact("Entries", str(result.entries)),
                Fact("Last hash", result.head),
                Fact("Logs checked", str(result.logs_checked)),
            ]
        )
    show_table(
        Table(("Not found; give their folder with --logs",), [(path,) for path in result.logs_not_found]), 20
    )


def show_key(result: NewKey) -> None:
    show_facts(
        [
            Fact("Private key", str(result.file), "keep it to yourself"),
            Fact("Public key", result.public_key, "for the site's 'trust'"),
        ]
    )


def show_change(result: ChangeSummary) -> None:
    state = " is in force" if result.site_file else ""
    show_line(f"Change set {result.number} of {result.site}{state}: {result.reason}")
    signed = f"{len(result.signed_by)} of {result.signatures_required}"
    facts = [
        Fact("File", str(result.file)),
        Fact("Id", result.id[:SHORT]),
        Fact("Signatures", signed, ", ".join(result.signed_by)),
    ]
    show_facts([*facts, *([Fact("Site", str(result.site_file))] if result.site_file else [])])
    if not result.site_file:
        rows = [(each.subject, each.before or MISSING, each.after or MISSING) for each in result.differences]
        show_table(Table(("What", "Before", "After"), rows))


def show_issues(result: Issues) -> None:
    show_line(f"{counted(len(result.issues), 'open attestation issue')}.")
    rows = [
        (each.site, each.zone, str(each.disagreements), str(each.runs), "; ".join(each.evidence))
        for each in result.issues
    ]
    show_table(Table(("Site", "Zone", "Disagreements", "Runs", "Evidence"), rows))
