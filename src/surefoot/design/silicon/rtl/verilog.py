"""The Amaranth designs as Verilog."""

from amaranth.back import verilog

from surefoot.design.silicon.design import Design
from surefoot.design.silicon.protocol import Architecture
from surefoot.design.silicon.rtl.flops import FlopHistogram
from surefoot.design.silicon.rtl.sram import SramHistogram, SramLogic


def modules(design: Design) -> dict[str, str]:
    """The text of each file, by its name."""
    blocks = {
        Architecture.FLOPS.module: FlopHistogram(design),
        Architecture.SRAM.module: SramHistogram(design),
        Architecture.SRAM.logic: SramLogic(design),
    }
    return {
        f"{name}.v": verilog.convert(block, name=name, emit_src=False, strip_internal_attrs=True)
        for name, block in blocks.items()
    }
