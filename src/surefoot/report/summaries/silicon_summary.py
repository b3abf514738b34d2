"""The histogram block's results as facts and tables, and in the terminal."""

from collections.abc import Callable

from surefoot.design.silicon.protocol import Architecture
from surefoot.design.silicon.result import Silicon, Verdict, build_faults
from surefoot.design.silicon.sources import GOLDEN
from surefoot.design.silicon.synthesis import Synthesis, saving
from surefoot.report.blocks import MISSING, Fact, Table, Tone, number, table_of
from surefoot.report.summaries.terminal import show_facts, show_line, show_table, show_verdict

TONES = {Verdict.PASS: Tone.GOOD, Verdict.FAIL: Tone.BAD, Verdict.UNVERIFIED: Tone.UNSURE}


def summarise_silicon(result: Silicon) -> None:
    show_verdict(result.verdict, headline(result), TONES[result.verdict])
    show_facts(
        [*facts(result), *layout_facts(result), *chip_facts(result), Fact("Report", str(result.report))]
    )
    for table in (simulation_table(result), synthesis_table(result)):
        show_table(table)
    show_line("")
    for note in (*synthesis_notes(result), *unfinished(result)):
        show_line(f"  {note}")


def headline(result: Silicon) -> str:
    runs = result.simulations
    if wrong := next((run for run in runs if run.mismatches), None):
        return f"The {wrong.architecture} version is wrong on {wrong.simulator}: {wrong.first_mismatch}."
    if faults := build_faults(result.synthesis, result.layout, result.chip):
        return " ".join(faults)
    if result.verdict is Verdict.FAIL:
        return "Every count is right, but the runs did not keep the same ticks."
    if result.verdict is Verdict.UNVERIFIED:
        return "The files are written, but the tools have not proved them."
    simulators = " and ".join(dict.fromkeys(run.simulator.capitalize() for run in runs))
    return f"Both architectures equal the reference on {simulators}, tick for tick."


def facts(result: Silicon) -> list[Fact]:
    receiver, memory, first = result.design.receiver, result.design.memory, result.ranging.first_design
    rated = [point for point in result.ranging.against_range if point.range_m >= receiver.min_range_m]
    worst_m = max((point.rms_m for point in rated if point.rms_m is not None), default=None)
    ranged = sum(point.ranged_share for point in rated) / len(rated)
    golden = next(case.stamps for case in result.vectors if case.name == GOLDEN)
    hostile = sum(case.stamps for case in result.vectors) - golden
    return [
        Fact(
            "Counters",
            f"{result.counters:,} of {receiver.counter_bits} bits",
            f"{result.counters_per_word} to a word, in {result.words:,} of {memory.words:,} words",
        ),
        Fact("Stamps", f"{golden:,} golden", f"and {hostile:,} adversarial"),
        Fact(
            "Worst RMS error",
            number(worst_m, 1, "mm", 1e3),
            f"simulated, {receiver.min_range_m:g}–{receiver.max_range_m:g} m; {ranged:.1%} of frames ranged",
        ),
        Fact(
            "First design's bias",
            number(first.uncorrected_bias_m, 2, "m"),
            f"simulated, 5,500 photoelectrons on 64 cells; {first.proximity_share:.0%} saturated",
        ),
    ]


def layout_facts(result: Silicon) -> list[Fact]:
    layout = result.layout
    if layout is None:
        return []
    matches = {True: "yes", False: "no", None: MISSING}[layout.matches_netlist]
    return [
        Fact("Layout reached", layout.reached, "the SRAM version's logic alone, in 0.18 µm"),
        Fact("Die area", number(layout.die_area_m2, 4, "mm²", 1e6)),
        Fact("Failed routes", number(layout.failed_routes, 0)),
        Fact("Routed clock", number(layout.max_clock_hz, 0, "MHz", 1e-6), "register to register"),
        Fact("Design rule errors", number(layout.design_rule_errors, 0)),
        Fact("Matches netlist", matches),
    ]


def chip_facts(result: Silicon) -> list[Fact]:
    chip = result.chip
    if chip is None:
        return []
    clock_hz = result.design.clock_hz
    masks = "Every standard cell has its masks"
    if chip.outline_cells:
        masks = (
            f"{len(chip.outline_cells)} kinds of standard cell are outlines with metal, and no transistors"
        )
    return [
        Fact(
            "Chip",
            number(chip.die_area_m2, 2, "mm²", 1e6),
            "the logic and the macro, in 0.35 µm; no power routing",
        ),
        Fact("Masks", masks),
        Fact("Chip's failed routes", f"{chip.failed_routes}"),
        Fact(
            "Chip's rule errors",
            f"{chip.design_rule_errors:,}",
            f"{chip.macro_rule_errors:,} in the macro alone",
        ),
        Fact(
            f"Chip's slack at {clock_hz / 1e6:g} MHz", number(chip.slack_s, 2, "ns", 1e9), "with wire loads"
        ),
        Fact("Wrong counts on its netlist", f"{chip.mismatches:,}"),
    ]


def simulation_table(result: Silicon) -> Table:
    rows = [
        [run.simulator, run.architecture, *(f"{n:,}" for n in (run.reads, run.mismatches, run.finish_tick))]
        for run in result.simulations
    ]
    return Table(("Simulator", "Architecture", "Reads", "Mismatches", "Last tick"), rows, "Simulation")


def synthesis_table(result: Silicon) -> Table:
    columns: dict[str, Callable[[Synthesis], str]] = {
        "Architecture": lambda netlist: netlist.architecture,
        "Cells": lambda netlist: f"{netlist.cells:,}",
        "Flip-flops": lambda netlist: f"{netlist.flip_flops:,}",
        "Cell area, mm²": lambda netlist: number(netlist.cell_area_m2, 3, scale=1e6),
        "Macro, mm² (stated)": lambda netlist: number(netlist.macro_area_m2, 3, scale=1e6),
        "Widest read mux": lambda netlist: f"{netlist.widest_read_mux}:1",
        f"Slack at {result.design.clock_hz / 1e6:g} MHz, ns": lambda netlist: number(
            netlist.slack_s, scale=1e9
        ),
    }
    return table_of(result.synthesis, columns, "Synthesis, 0.18 µm")


def synthesis_notes(result: Silicon) -> list[str]:
    netlists = {netlist.architecture: netlist for netlist in result.synthesis}
    if len(netlists) < len(Architecture):
        return []
    flops, sram = netlists[Architecture.FLOPS], netlists[Architecture.SRAM]
    notes = [
        f"The SRAM version saves {saving(flops.cells, sram.cells):.1%} of the cells and "
        f"{saving(flops.flip_flops, sram.flip_flops):.1%} of the flip-flops."
    ]
    if sram.macro_area_m2 is None:
        notes.append("The macro's area is unknown: give memory.area_m2.")
    elif result.design.memory.area_m2 is None:
        notes.append("The macro's area was not measured. It is the reference design's, in another process.")
    return notes


def unfinished(result: Silicon) -> list[str]:
    """A sentence for each step that was not done."""
    return [
        f"{step.name}: {step.status.lower().replace('_', ' ')} ({step.reason})."
        + (f" Install with: {step.install}" if step.install else "")
        for step in result.steps
        if step.reason
    ]
