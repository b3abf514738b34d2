"""What `check` prints."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from surefoot.logs.checks.inventory import StreamFacts
from surefoot.logs.checks.support import Support
from surefoot.logs.mapping.problems import Problem
from surefoot.report.blocks import MISSING, Fact, Table, number
from surefoot.report.summaries.terminal import show_facts, show_line, show_table, show_verdict

_MOST_ROWS = 60


def show_check(
    verdict: str,
    streams: Sequence[StreamFacts],
    problems: Sequence[Problem],
    checks: Sequence[str],
    commands: Mapping[str, Support],
    gravity_mps2: float,
    draft: Path | None,
) -> None:
    show_verdict(verdict, "No check found a fault." if verdict == "PASS" else problems[0].message)
    rows = [
        (s.name, f"{s.samples:,}", number(s.rate_hz, 1), _gaps(s), s.type or MISSING, _columns(s.columns))
        for s in streams
    ]
    show_table(Table(("Stream", "Samples", "Hz", "Gaps", "Type", "Read as"), rows), _MOST_ROWS)
    show_table(
        Table(("", "Problem", "What to know"), [(p.severity, p.kind, p.message) for p in problems]),
        _MOST_ROWS,
    )
    show_line("")
    facts = [_support(name, command) for name, command in commands.items()]
    facts += [Fact("Checked", "; ".join(checks) or "nothing"), Fact("Gravity", f"{gravity_mps2:g} m/s²")]
    show_facts([*facts, *([Fact("First map", str(draft))] if draft else [])])


def _gaps(stream: StreamFacts) -> str:
    return f"{stream.gaps}, up to {number(stream.longest_gap_s, 0, 'ms', 1e3)}" if stream.gaps else "0"


def _columns(names: Sequence[str]) -> str:
    return " ".join(names) or MISSING if len(names) <= 4 else f"{names[0]} … {names[-1]} ({len(names)})"


def _support(name: str, command: Support) -> Fact:
    if not command.supported:
        return Fact(name, "no", f"it lacks {command.lacks}")
    answer = "yes, with the robot's model" if command.needs_robot else "yes"
    return Fact(name, answer, f"but it lacks {command.lacks}" if command.lacks else "")
