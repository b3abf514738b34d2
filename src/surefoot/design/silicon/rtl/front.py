"""The interface that both architectures share, and the first stage of their pipelines."""

from typing import Any

from amaranth import Module, Mux, Signal
from amaranth.lib.wiring import In, Out

from surefoot.design.silicon.design import Design
from surefoot.design.silicon.protocol import ChipCommand, address_bits


def ports(design: Design) -> dict[str, Any]:
    """A READ is answered on `count`, with `count_valid`, five ticks after it is taken."""
    channel_bits, bin_bits = address_bits(design)
    return {
        "command": In(2),
        "channel": In(channel_bits),
        "bin": In(bin_bits),
        "ready": Out(1),
        "count": Out(design.receiver.counter_bits),
        "count_valid": Out(1),
    }


def incremented(count: Any) -> Any:
    """One more, unless the counter is full."""
    return Mux(count.all(), count, count + 1)[: len(count)]


def named(m: Any, value: Any, name: str) -> Any:
    """A wire. Amaranth writes a bare expression out again for each use."""
    wire = Signal(len(value), name=name)
    m.d.comb += wire.eq(value)
    return wire


def delayed(m: Any, value: Any, name: str, ticks: int = 1) -> Any:
    """A flag that reset lowers, some ticks later."""
    for tick in range(ticks):
        later = Signal(name=f"{name}_{tick}")
        m.d.sync += later.eq(value)
        value = later
    return value


def held(m: Any, value: Any, name: str, width: int | None = None) -> Any:
    """Data, one tick later. It needs no reset, as a flag says when it counts."""
    later = Signal(len(value) if width is None else width, name=name, reset_less=True)
    m.d.sync += later.eq(value)
    return later


class Front:
    """Takes a command, checks its address, and turns a clear or a reset into a sweep of zeros."""

    def __init__(self, m: Module, block: Any, design: Design) -> None:
        sweeping = Signal(init=1)
        position = Signal(range(design.clear_ticks))
        m.d.comb += block.ready.eq(~sweeping)
        with m.If(sweeping):
            last = position == design.clear_ticks - 1
            m.d.sync += [position.eq(Mux(last, 0, position + 1)), sweeping.eq(~last)]
        with m.Elif(block.command == ChipCommand.CLEAR.value):
            m.d.sync += sweeping.eq(1)

        # An address outside the histogram must not land on another counter.
        inside = (block.channel < design.receiver.beams) & (block.bin < design.receiver.bins)
        self.stamp = delayed(m, block.ready & (block.command == ChipCommand.STAMP.value) & inside, "stamp")
        self.read = delayed(m, block.ready & (block.command == ChipCommand.READ.value), "read")
        self.inside = delayed(m, inside, "within")
        self.zero = delayed(m, sweeping, "zero")
        self.channel = held(m, block.channel, "taken_channel")
        self.bin = held(m, block.bin, "taken_bin")
        self.position = held(m, position, "taken_position")

    def answer(self, m: Module, block: Any, count: Any) -> None:
        """Put out `count`, which the architecture gives three ticks after this stage."""
        found = delayed(m, self.read & self.inside, "found", 3)
        m.d.sync += [
            block.count_valid.eq(delayed(m, self.read, "reading", 3)),
            block.count.eq(Mux(found, count, 0)),
        ]
