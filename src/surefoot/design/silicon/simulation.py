"""Running the testbench, and comparing what the block answered with the reference."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import zip_longest
from pathlib import Path

from surefoot.design.silicon.protocol import Architecture
from surefoot.design.silicon.tools import ToolError, run


class Simulator(StrEnum):
    ICARUS = "icarus"
    VERILATOR = "verilator"

    @property
    def programs(self) -> tuple[str, ...]:
        return ("iverilog", "vvp") if self is Simulator.ICARUS else ("verilator", "make", "g++")


@dataclass(frozen=True, slots=True)
class Simulation:
    simulator: Simulator
    architecture: Architecture
    reads: int
    mismatches: int
    """Counts that were wrong, unknown, missing or not asked for."""
    first_mismatch: str | None
    finish_tick: int
    answer_ticks: tuple[int, ...] = field(repr=False, metadata={"json": False})


def simulate(
    folder: Path, simulator: Simulator, architecture: Architecture, expected: Sequence[int]
) -> Simulation:
    log = f"{simulator}_{architecture}.log"
    sources = [f"-DBLOCK={architecture.module}", "testbench.v", *architecture.sources]
    if simulator is Simulator.ICARUS:
        run(["iverilog", "-o", "testbench.vvp", *sources], folder, log)
        program = ["vvp", "-n", "testbench.vvp"]
    else:
        # Verilator has no unknown value, so what a real macro leaves undefined is made random.
        unknowns = ["--x-assign", "unique", "--x-initial", "unique"]
        quick_build = ["-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0", "--Mdir", f"build_{architecture}"]
        options = [
            "--binary",
            "-Wno-fatal",
            "-Wno-lint",
            "--top-module",
            "testbench",
            *unknowns,
            *quick_build,
        ]
        run(["verilator", *options, *sources], folder, log)
        program = [f"./build_{architecture}/Vtestbench", "+verilator+rand+reset+2", "+verilator+seed+1"]

    wrong, finish_tick, ticks = play(program, folder, log, expected)
    first = wrong[0] if wrong else None
    return Simulation(simulator, architecture, len(expected), len(wrong), first, finish_tick, ticks)


def play(
    program: Sequence[str], folder: Path, log: str, expected: Sequence[int]
) -> tuple[list[str], int, tuple[int, ...]]:
    """Run a built testbench. Returns a sentence for each wrong read, the last tick, and each answer's tick."""
    (folder / "counts.txt").unlink(missing_ok=True)
    # The testbench ends with an error code on FAIL, which is a result here.
    finish = re.search(r"^(PASS|FAIL) tick=(\d+)", run(program, folder, log, check=False), re.MULTILINE)
    if finish is None:
        raise ToolError(f"the testbench did not finish; see {log}")
    answers = [line.split() for line in (folder / "counts.txt").read_text(encoding="utf-8").splitlines()]
    pairs = zip_longest((count for _, count in answers), map(str, expected), fillvalue="nothing")
    wrong = [f"read {n} gave {got}, not {want}" for n, (got, want) in enumerate(pairs, 1) if got != want]
    if finish[1] == "FAIL" and not wrong:
        wrong.append(f"the testbench failed; see {log}")
    return wrong, int(finish[2]), tuple(int(tick) for tick, _ in answers)


def same_ticks(simulations: Sequence[Simulation]) -> bool | None:
    """Whether every run gave each answer, and finished, on the same tick. None with under two runs."""
    timings = {(run.finish_tick, run.answer_ticks) for run in simulations}
    return len(timings) == 1 if len(simulations) > 1 else None
