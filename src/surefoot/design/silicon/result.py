"""What `surefoot silicon` found."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from surefoot.core.kinds import Exit
from surefoot.design.silicon.design import Design
from surefoot.design.silicon.layout import Layout
from surefoot.design.silicon.simulation import Simulation
from surefoot.design.silicon.sources import Case
from surefoot.design.silicon.synthesis import Synthesis
from surefoot.design.silicon.tools import Step
from surefoot.sim.devices.lidar.accuracy import Study


class Verdict(StrEnum):
    PASS = "PASS"
    FAIL = "FAIL"
    UNVERIFIED = "UNVERIFIED"
    """Nothing mismatched, but no simulator ran, or one broke down."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Silicon:
    version: int = 1
    verdict: Verdict
    design: Design
    assumed: tuple[str, ...]
    """The keys of `design` that neither the file nor the reference design states."""
    seed: int
    counters: int
    counters_per_word: int
    words: int
    vectors: tuple[Case, ...]
    steps: tuple[Step, ...]
    simulations: tuple[Simulation, ...]
    same_ticks: bool | None
    synthesis: tuple[Synthesis, ...]
    layout: Layout | None
    ranging: Study
    files: tuple[Path, ...]
    report: Path

    @property
    def exit_code(self) -> Exit:
        return Exit.BAD if self.verdict is Verdict.FAIL else Exit.GOOD
