"""What the histogram block can be told, and the names of its two architectures."""

from enum import IntEnum, StrEnum

from surefoot.design.silicon.design import Design


class ChipCommand(IntEnum):
    """One is taken on each tick on which `ready` is high."""

    IDLE = 0
    STAMP = 1
    READ = 2
    CLEAR = 3


class Architecture(StrEnum):
    FLOPS = "flops"
    SRAM = "sram"

    @property
    def module(self) -> str:
        return f"histogram_{self.value}"

    @property
    def logic(self) -> str:
        """The module that is made of standard cells."""
        return f"{self.module}_logic" if self is Architecture.SRAM else self.module

    @property
    def sources(self) -> tuple[str, ...]:
        macro = ("histogram_sram_logic.v", "histogram_macro.v") if self is Architecture.SRAM else ()
        return (f"{self.module}.v", *macro)


def address_bits(design: Design) -> tuple[int, int]:
    """The widths of the `channel` and `bin` ports."""
    return max((design.receiver.beams - 1).bit_length(), 1), (design.receiver.bins - 1).bit_length()
