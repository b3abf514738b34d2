"""The histogram in flip-flops, with one bank to a channel."""

from typing import Any

from amaranth import Array, Module, Mux
from amaranth.lib.memory import Memory
from amaranth.lib.wiring import Component, In, Out

from surefoot.design.silicon.design import Design
from surefoot.design.silicon.rtl.front import Front, delayed, held, incremented, ports


class Bank(Component):  # type: ignore[misc]
    """One channel's counters. They share a read mux and an incrementer, so a stamp takes one tick."""

    def __init__(self, bins: int, counter_bits: int) -> None:
        self._bins = bins
        super().__init__({"bin": In(range(bins)), "stamp": In(1), "zero": In(1), "count": Out(counter_bits)})

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        m.submodules.counters = counters = Memory(
            shape=len(self.count), depth=self._bins, init=[], attrs={"ram_style": "registers"}
        )
        read, write = counters.read_port(domain="comb"), counters.write_port()
        bin_ = held(m, self.bin, "bank_bin")
        stamp, zero = delayed(m, self.stamp, "stamp"), delayed(m, self.zero, "zero")
        m.d.comb += [
            read.addr.eq(bin_),
            write.addr.eq(bin_),
            write.data.eq(Mux(zero, 0, incremented(read.data))),
            write.en.eq(stamp | zero),
            self.count.eq(held(m, read.data, "bank_count")),
        ]
        return m


class FlopHistogram(Component):  # type: ignore[misc]
    """Reads through two levels, bins then channels, where a flat mux would gather every counter."""

    def __init__(self, design: Design) -> None:
        self._design = design
        super().__init__(ports(design))

    def elaborate(self, platform: Any) -> Module:
        m = Module()
        receiver = self._design.receiver
        front = Front(m, self, self._design)
        banks = [Bank(receiver.bins, receiver.counter_bits) for _ in range(receiver.beams)]
        for channel, bank in enumerate(banks):
            m.submodules[f"bank_{channel}"] = bank
            m.d.comb += [
                bank.bin.eq(Mux(front.zero, front.position, front.bin)),
                bank.stamp.eq(front.stamp & (front.channel == channel)),
                bank.zero.eq(front.zero & (front.position < receiver.bins)),
            ]
        selected = held(m, held(m, front.channel, "bank_channel"), "read_channel")
        count = Array(bank.count for bank in banks)[selected].as_value()
        front.answer(m, self, held(m, count, "selected_count"))
        return m
