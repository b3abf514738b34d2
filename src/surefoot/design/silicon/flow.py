"""The tools in their order, each run if it is there and wanted."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from surefoot.design.silicon.chip import build
from surefoot.design.silicon.design import Design
from surefoot.design.silicon.layout import PROGRAMS, Layout, lay_out
from surefoot.design.silicon.protocol import Architecture
from surefoot.design.silicon.simulation import Simulation, Simulator, simulate
from surefoot.design.silicon.sources import Sources
from surefoot.design.silicon.synthesis import Synthesis, synthesise, worst_slack_s
from surefoot.design.silicon.tools import TECHNOLOGY, Status, Step, ToolError, lacking

STEPS = ("icarus", "verilator", "synthesis", "timing", "layout")


class Flow:
    """Works in `folder`, whose path must have no spaces: Verilator and qflow cannot bear them."""

    def __init__(self, folder: Path, skip: Collection[str], announce: Callable[[str], None]) -> None:
        self._folder, self._skip, self._announce = folder, skip, announce
        self.steps: list[Step] = []
        self.simulations: list[Simulation] = []
        self.syntheses: list[Synthesis] = []
        self.layout: Layout | None = None
        self.chip: build.Chip | None = None

    def run(self, design: Design, sources: Sources, chip: build.ChipOptions | None = None) -> None:
        folder = self._folder
        for name, text in sources.files.items():
            (folder / name).write_text(text, encoding="utf-8")
        for simulator in Simulator:
            if self._possible(simulator.value, simulator.programs):
                with self._step(simulator.value):
                    for architecture in Architecture:
                        self.simulations.append(simulate(folder, simulator, architecture, sources.expected))
        if self._possible("synthesis", ["yosys"], technology=TECHNOLOGY):
            with self._step("synthesis"):
                for architecture in Architecture:
                    self.syntheses.append(synthesise(folder, design, architecture))
        if self._possible("timing", ["sta"], ready=bool(self.syntheses)):
            with self._step("timing"):
                for index, netlist in enumerate(self.syntheses):
                    self.syntheses[index] = replace(
                        netlist, slack_s=worst_slack_s(folder, netlist.architecture)
                    )
        if self._possible("layout", PROGRAMS, technology=TECHNOLOGY):
            with self._step("layout"):
                self.layout = lay_out(folder)
        if chip and self._possible("gds", build.PROGRAMS, technology=build.TECHNOLOGY):
            with self._step("gds"):
                self.chip = build.build_chip(folder, design, sources.expected, chip, self._announce)

    def _possible(self, name: str, programs: Sequence[str], technology: str = "", ready: bool = True) -> bool:
        if name in self._skip:
            self.steps.append(Step(name, Status.NOT_RUN, "skipped"))
        elif missing := lacking(name, programs, technology):
            self.steps.append(missing)
        elif not ready:
            self.steps.append(Step(name, Status.NOT_RUN, "there is no netlist without synthesis"))
        else:
            return True
        return False

    @contextmanager
    def _step(self, name: str) -> Iterator[None]:
        self._announce(name)
        try:
            yield
        except ToolError as error:
            self.steps.append(Step(name, Status.FAILED, str(error)))
        else:
            self.steps.append(Step(name, Status.DONE))
