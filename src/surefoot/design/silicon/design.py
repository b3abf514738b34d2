"""What is to be built: the receiver, the memory that holds its counters, and the clock."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from surefoot.core.errors import InputError
from surefoot.core.files.description import Description, NonNegative, Positive, Section, load
from surefoot.core.robot.lidar import STATED, Receiver

STATED_MACRO_AREA_M2 = 0.304e-6
"""The reference design's figure for its 512 × 32 macro with the logic round it, in its own process."""


class Macro(Section):
    """An SRAM with one read port and one write port, both clocked."""

    words: Annotated[int, Field(ge=2, le=65_536)] = 512
    """How many words it holds."""
    width_bits: Annotated[int, Field(ge=2, le=256)] = 32
    """Of a word."""
    area_m2: Positive | None = None
    """For a macro of 512 × 32, the reference design's figure is used without it."""
    access_s: Annotated[NonNegative, Field(le=1e-3)] = 6e-9
    """From the clock edge to valid read data. Assumed."""
    setup_s: Annotated[NonNegative, Field(le=1e-3)] = 1e-9
    """Of every input. Assumed."""

    @property
    def stated_area_m2(self) -> float | None:
        """The user's figure, else the reference design's if this is its macro."""
        is_reference = (self.words, self.width_bits) == (512, 32)
        return self.area_m2 or (STATED_MACRO_AREA_M2 if is_reference else None)

    @property
    def bits(self) -> int:
        return self.words * self.width_bits


class Design(Description):
    receiver: Receiver = Receiver()
    """The optics and the histogram."""
    memory: Macro = Macro()
    """The SRAM that holds the counters."""
    clock_hz: Annotated[float, Field(ge=1e3, le=1e11)] = 100e6
    """The clock that the block must meet."""

    @property
    def assumed(self) -> tuple[str, ...]:
        """The keys whose values neither the file nor the reference design states."""
        stated = STATED | self.receiver.model_fields_set
        optics = [f"receiver.{key}" for key in Receiver.model_fields if key not in stated]
        timing = [
            f"memory.{key}" for key in ("access_s", "setup_s") if key not in self.memory.model_fields_set
        ]
        return (*optics, *timing)

    @property
    def counters(self) -> int:
        return self.receiver.beams * self.receiver.bins

    @property
    def lanes(self) -> int:
        """Counters to a word."""
        return min(self.memory.width_bits // self.receiver.counter_bits, self.counters)

    @property
    def used_bits(self) -> int:
        """Those of a word that hold counters."""
        return self.lanes * self.receiver.counter_bits

    @property
    def words(self) -> int:
        """Counter i lives in word i mod `words`, lane i div `words`, which takes no divider."""
        return -(-self.counters // self.lanes)

    @property
    def clear_ticks(self) -> int:
        """Long enough to sweep the words of the SRAM, or the bins of the flip-flop banks."""
        return max(self.words, self.receiver.bins)


def load_design(path: Path | None) -> Design:
    """The design in that file, or the reference design. One that does not fit its memory is refused."""
    design = Design() if path is None else load(Design, path)
    bits, memory = design.receiver.counter_bits, design.memory
    if design.lanes == 0:
        raise InputError(
            f"a {bits}-bit counter does not fit a {memory.width_bits}-bit word",
            f"It would need {design.counters} words of {bits} bits: widen memory.width_bits.",
            path,
            "memory.width_bits",
        )
    if design.words > memory.words:
        fitting_bits = memory.width_bits // -(-design.counters // memory.words)
        narrower = f", lower receiver.counter_bits to {fitting_bits}," if fitting_bits >= 2 else ""
        raise InputError(
            f"{design.counters} counters of {bits} bits, {design.lanes} to a word, need {design.words} "
            f"words, and the memory has {memory.words}",
            f"Raise memory.words to {design.words}{narrower} or use fewer beams or bins.",
            path,
            "memory.words",
        )
    return design
