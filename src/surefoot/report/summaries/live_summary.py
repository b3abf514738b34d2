"""The end of a live run, in the terminal."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from surefoot.live.health import Pace
from surefoot.live.inputs.tally import Tally
from surefoot.report.blocks import Fact, Tone, counted, number, table_of
from surefoot.report.summaries.terminal import show_facts, show_table, show_verdict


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
