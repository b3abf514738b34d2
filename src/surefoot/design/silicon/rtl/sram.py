"""The histogram in one SRAM, with several counters to a word."""

from typing import Any

from amaranth import Array, Cat, ClockSignal, Const, Instance, Module, Mux, ResetSignal, Signal
from amaranth.lib.wiring import Component, In, Out

from surefoot.design.silicon.design import Design
from surefoot.design.silicon.protocol import Architecture
from surefoot.design.silicon.rtl.front import Front, delayed, held, incremented, named, ports


def _macro_ports(design: Design) -> dict[str, Any]:
    """As the logic sees them, without the bits of a word that hold no counter."""
    address, word = range(design.memory.words), design.lanes * design.receiver.counter_bits
    return {
        "read_enable": Out(1),
        "read_address": Out(address),
        "read_data": In(word),
        "write_enable": Out(1),
        "write_address": Out(address),
        "write_data": Out(word),
    }


class SramLogic(Component):  # type: ignore[misc]
    """A read-modify-write pipeline that takes a stamp on every tick: locate, fetch, merge, update.

    A word is written two ticks after it is fetched, so the macro's copy is stale for the next two
    commands. They take the word from the pipeline instead, and the macro is not asked for a word on
    the edge that writes it.
    """

    def __init__(self, design: Design) -> None:
        self._design = design
        super().__init__(ports(design) | _macro_ports(design))

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        design, bits = self._design, self._design.receiver.counter_bits
        front = Front(m, self, design)

        word, lane = self._locate(m, front)
        fetch_word = held(m, Mux(front.zero, front.position, word), "fetch_word", len(self.read_address))
        merge_word = held(m, fetch_word, "merge_word")
        update_word = held(m, merge_word, "update_word")
        for stage in ("fetch", "merge", "update"):
            lane = held(m, lane, f"{stage}_lane")
        zero = front.zero & (front.position < design.words)
        merge_writes = delayed(m, front.stamp | zero, "writes", 2)
        update_writes = delayed(m, merge_writes, "update_writes")
        update_zero = delayed(m, zero, "zeroing", 3)

        one_ahead = merge_writes & (merge_word == fetch_word)
        two_ahead = update_writes & (update_word == fetch_word)
        wanted = delayed(m, front.stamp | (front.read & front.inside), "wanted")
        m.d.comb += [self.read_enable.eq(wanted & ~two_ahead), self.read_address.eq(fetch_word)]

        updated = Signal(design.lanes * bits)
        written = held(m, updated, "written")
        older = Mux(delayed(m, two_ahead, "two_ahead"), written, self.read_data)
        current = held(m, Mux(delayed(m, one_ahead, "one_ahead"), updated, older), "current")

        counts = [current.word_select(index, bits) for index in range(design.lanes)]
        count = named(m, Array(counts)[lane].as_value(), "lane_count")
        more = named(m, incremented(count), "more")
        stamped = Cat(Mux(lane == index, more, old) for index, old in enumerate(counts))
        m.d.comb += [
            updated.eq(Mux(update_zero, 0, stamped)),
            self.write_enable.eq(update_writes),
            self.write_address.eq(update_word),
            self.write_data.eq(updated),
        ]
        front.answer(m, self, count)
        return m

    def _locate(self, m: Module, front: Front) -> tuple[Any, Any]:
        """The word and the lane of the counter that is addressed."""
        design = self._design
        index = named(m, front.channel * design.receiver.bins + front.bin, "index")
        first, lane = Const(0), Const(0)
        for candidate in range(1, design.lanes):
            reached = index >= candidate * design.words
            first, lane = Mux(reached, candidate * design.words, first), Mux(reached, candidate, lane)
        return (index - first)[: len(self.read_address)], lane


class SramHistogram(Component):  # type: ignore[misc]
    """The logic wired to its macro. Each is a module of its own, so that a real macro can be put in."""

    def __init__(self, design: Design) -> None:
        self._design = design
        super().__init__(ports(design))

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        logic = [("i", "clk", ClockSignal()), ("i", "rst", ResetSignal())]
        macro = [("i", "clk", ClockSignal())]
        for name, port in ports(self._design).items():
            logic.append(("i" if port.flow is In else "o", name, getattr(self, name)))
        for name, port in _macro_ports(self._design).items():
            wire = Signal(port.shape, name=name)
            spare = self._design.memory.width_bits - len(wire) if name.endswith("data") else 0
            if port.flow is In:
                logic.append(("i", name, wire))
                macro.append(("o", name, Cat(wire, Signal(spare, name="unused"))))
            else:
                logic.append(("o", name, wire))
                macro.append(("i", name, Cat(wire, Const(0, spare))))
        m.submodules.control = Instance(Architecture.SRAM.logic, *logic)
        m.submodules.macro = Instance("histogram_macro", *macro)
        return m
