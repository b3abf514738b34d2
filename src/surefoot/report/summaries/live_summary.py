"""The end of a live run, in the terminal."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from surefoot.live.doctor.draft import Observation
from surefoot.live.health import Pace
from surefoot.live.inputs.tally import Tally
from surefoot.report.blocks import Fact, Tone, counted, number, table_of
from surefoot.report.summaries.terminal import show_facts, show_line, show_table, show_verdict


class Ended(Protocol):
    @property
    def estimated(self) -> bool: ...
    @property
    def pace(self) -> Pace: ...
    @property
    def topics(self) -> tuple[Tally, ...]: ...
    @property
    def log(self) -> Path: ...
    @property
    def state(self) -> Path: ...


def show_live(run: Ended) -> None:
    pace = run.pace
    if run.estimated:
        show_verdict("ENDED", f"after {counted(pace.ticks, 'tick')}.", Tone.PLAIN)
    else:
        show_verdict(
            "UNKNOWN", "The IMU and the joints never gave an estimate, so the limits never allowed motion."
        )
    expired = f"the limits expired {counted(pace.expiries, 'time')}" if pace.expiries else ""
    gap = Fact("Longest gap", number(pace.longest_gap_s * 1e3, 1, "ms"), expired)
    show_facts([gap, Fact("Log", str(run.log)), Fact("State", str(run.state))])
    columns: dict[str, Callable[[Tally], str]] = {
        "Topic": lambda each: each.topic,
        "Received": lambda each: str(each.received),
        "Malformed": lambda each: str(each.malformed),
        "Not finite": lambda each: str(each.not_finite),
        "Out of order": lambda each: str(each.out_of_order),
        "Skipped": lambda each: str(each.skipped),
        "Flooded (s)": lambda each: number(each.flooded_s, 0),
        "Problem": lambda each: each.problem,
    }
    show_table(table_of((each for each in run.topics if each.received or each.problem), columns))


class Diagnosed(Protocol):
    @property
    def observations(self) -> tuple[Observation, ...]: ...
    @property
    def topics(self) -> dict[str, str]: ...
    @property
    def description(self) -> Path | None: ...
    @property
    def map(self) -> Path | None: ...
    @property
    def next(self) -> tuple[str, ...]: ...


def show_diagnosis(result: Diagnosed) -> None:
    heard = counted(len(result.topics), "topic")
    if result.description:
        show_verdict("DRAFTED", f"from {heard}.", Tone.GOOD)
        show_facts([Fact("Description", str(result.description)), Fact("Map", str(result.map))])
    else:
        show_verdict(
            "UNKNOWN",
            f"{heard} had a publisher, and none gave this robot's IMU and joints.",
        )
    columns: dict[str, Callable[[Observation], str]] = {
        "Subject": lambda each: each.subject,
        "Is": lambda each: each.presence,
        "Note": lambda each: each.message,
    }
    show_table(table_of(result.observations, columns))
    for line in (
        ("", "Next, to shadow mode:", *(f"  {command}" for command in result.next)) if result.next else ()
    ):
        show_line(line)
