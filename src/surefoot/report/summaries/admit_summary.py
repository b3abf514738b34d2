"""The terminal summary of `admit`."""

from surefoot.core.evidence.bring_up_results import Admission, Issues, MatrixRow, Missing
from surefoot.core.records.admission import AdmittedMode, PayloadCarryAdmission
from surefoot.report.blocks import Fact, Table
from surefoot.report.summaries.bring_up_summary import show_issues
from surefoot.report.summaries.terminal import show_facts, show_line, show_table, show_verdict

_EMPTY = "Empty"
_LISTED = 8


def show_admission(result: Admission) -> None:
    key, total = result.key, len(result.admitted) + len(result.refused)
    robot = f"{key.robot}{' (simulated)' if result.simulated else ''}"
    show_verdict(
        result.verdict, f"{robot} at {key.site}: {len(result.admitted)} of {total} cases are admitted."
    )
    facts = [
        Fact("Sensor suite", str(key.sensor_suite)),
        Fact("Soles", str(key.sole_material)),
        Fact("Controller", str(key.controller)),
        Fact("Gravity", f"{key.gravity_mps2:g} m/s²"),
    ]
    show_facts([*facts, *([Fact("Admitted set", str(result.file))] if result.file else [])])
    show_table(_matrix([*result.admitted, *result.refused]))
    for sentence in result.stand_ins:
        show_line(sentence)
    by_command: dict[str, list[Missing]] = {}
    for each in result.missing:
        by_command.setdefault(each.command, []).append(each)
    for command, items in by_command.items():
        show_line(f"\nMissing, from `{command}`")
        for each in items[:_LISTED]:
            show_line(f"  {each.step}{': ' if each.detail else ''}{each.detail}  {each.why}".rstrip())
        if len(items) > _LISTED:
            show_line(
                f"  … and {len(items) - _LISTED} more. Ask with --ground or --payload-class, or see --json."
            )
    if result.issues:
        show_line("")
        show_issues(Issues(issues=result.issues))


def _matrix(rows: list[MatrixRow]) -> Table:
    cells: dict[tuple[str, str, str], dict[str, str]] = {}
    for row in rows:
        verdict = row.admission
        load, words = (
            _EMPTY,
            [_word(mode) for mode in verdict.modes_admitted if mode is not AdmittedMode.FALL_SAFE],
        )
        if isinstance(verdict, PayloadCarryAdmission):
            load = verdict.payload_class
            words = [f"{verdict.mass_band[1]:g} kg", *words] if verdict.mass_band else words
        words += [f"(under {each})" for each in verdict.restrictions]
        cells.setdefault((row.zone or "", verdict.ground_class, verdict.condition), {})[load] = (
            " ".join(words) or "REFUSED"
        )
    loads = list(dict.fromkeys(load for line in cells.values() for load in line))
    skip = 0 if any(zone for zone, _, _ in cells) else 1
    alike: dict[tuple[str, ...], list[str]] = {}
    for (zone, *case), line in cells.items():
        alike.setdefault((*case, *(line[load] for load in loads)), []).append(zone)
    lines = [(_named(zones), *line)[skip:] for line, zones in alike.items()]
    return Table(("Zone", "Ground", "Condition", *loads)[skip:], lines)


def _named(zones: list[str]) -> str:
    """Zones with one answer share a row. `--json` lists each."""
    more = f" and {len(zones) - _LISTED:,} more" if len(zones) > _LISTED else ""
    return ", ".join(zones[:_LISTED]) + more


def _word(mode: AdmittedMode) -> str:
    return mode.partition("_")[2].lower()
