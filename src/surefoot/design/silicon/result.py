"""What `surefoot silicon` found."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from surefoot.core.kinds import Exit
from surefoot.design.silicon.chip.build import Chip
from surefoot.design.silicon.design import Design
from surefoot.design.silicon.layout import Layout
from surefoot.design.silicon.simulation import Simulation
from surefoot.design.silicon.sources import Case
from surefoot.design.silicon.synthesis import Synthesis
from surefoot.design.silicon.tools import Step
from surefoot.sim.devices.lidar.accuracy import Study


class Verdict(StrEnum):
    PASS = "PASS"
    """Every simulation that ran equals the reference, tick for tick, and no step that ran found a fault."""
    FAIL = "FAIL"
    """A count is wrong, two runs differ in their ticks, a netlist misses the clock, or the layout has an error."""
    UNVERIFIED = "UNVERIFIED"
    """The files are written, but no simulator ran, or a tool broke down. The exit code is 3."""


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
    chip: Chip | None = None
    """Only with `gds`."""
    ranging: Study
    files: tuple[Path, ...]
    report: Path

    @property
    def exit_code(self) -> Exit:
        return {Verdict.PASS: Exit.GOOD, Verdict.FAIL: Exit.BAD}.get(self.verdict, Exit.NOT_ENOUGH_EVIDENCE)


def build_faults(syntheses: Sequence[Synthesis], layout: Layout | None, chip: Chip | None) -> list[str]:
    """A sentence for each reason why a block that counts rightly would not work as a chip."""
    faults = [
        f"The {netlist.architecture} version misses its clock by {-1e9 * netlist.slack_s:.2f} ns."
        for netlist in syntheses
        if netlist.slack_s is not None and netlist.slack_s < 0.0
    ]
    if layout and layout.failed_routes:
        faults.append(f"The layout leaves {layout.failed_routes} nets unrouted.")
    if layout and layout.design_rule_errors:
        faults.append(f"The layout has {layout.design_rule_errors} design rule errors.")
    if layout and layout.matches_netlist is False:
        faults.append("The layout does not match the netlist.")
    return faults + (_chip_faults(chip) if chip else [])


def _chip_faults(chip: Chip) -> list[str]:
    checks = (
        (chip.failed_routes, f"The chip leaves {chip.failed_routes} nets unrouted."),
        (chip.mismatches, f"The chip's netlist gives {chip.mismatches:,} wrong counts."),
        (chip.slack_s < 0.0, f"The chip misses its clock by {-1e9 * chip.slack_s:.2f} ns."),
        (chip.design_rule_errors, f"The chip has {chip.design_rule_errors:,} design rule errors."),
    )
    return [sentence for is_fault, sentence in checks if is_fault]
