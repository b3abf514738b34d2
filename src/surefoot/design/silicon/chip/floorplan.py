"""The chip's DEF: the placed logic with the macro beside it, and the netlist that the routed file holds."""

import math
import re
from collections import defaultdict
from itertools import pairwise

from surefoot.design.silicon.chip.macro import MACRO
from surefoot.design.silicon.design import Design
from surefoot.design.silicon.sources import filled

TOP = "histogram_chip"
UNITS_PER_UM = 100
"""Those of qflow's DEF."""
CHANNEL_UM = 96
"""Room for wires on every side of the macro. It is a whole number of tracks on each layer."""
MACRO_PIN = re.compile(r"(csb[01]|addr[01]|din0|dout1)(\[\d+\])?")
WIRE_PF_PER_UM = 2e-4
"""Assumed, with fringing and neighbours. The library's figure for area alone is a tenth of it."""


def with_macro(placed: str, macro_lef: str, design: Design) -> str:
    """The die grows to the right and upward, and each pin of the logic that the macro has becomes the macro's."""
    left, bottom, right, top = _die(placed)
    size = re.search(r"SIZE ([\d.]+) BY ([\d.]+)", macro_lef)
    assert size is not None
    channel = CHANNEL_UM * UNITS_PER_UM
    x = channel * (math.ceil(right / channel) + 1)
    right = x + round(float(size[1]) * UNITS_PER_UM) + channel
    top = max(top, round(float(size[2]) * UNITS_PER_UM) + 2 * channel)

    def tracks(found: re.Match[str]) -> str:
        axis, start, step = found.groups()
        count = int(((right if axis == "X" else top) - float(start)) // int(step)) + 1
        return f"TRACKS {axis} {start} DO {count} STEP {step}"

    text = re.sub(r"DESIGN \w+ ;", f"DESIGN {TOP} ;", placed, count=1)
    text = re.sub(r"DIEAREA .*;", f"DIEAREA ( {left} {bottom} ) ( {right} {top} ) ;", text)
    text = re.sub(r"TRACKS ([XY]) (\S+) DO \d+ STEP (\d+)", tracks, text)
    instance = f"- macro {MACRO} + FIXED ( {x} {channel} ) N "
    text = _replaced(text, "COMPONENTS", [*_entries(text, "COMPONENTS"), instance])
    pins = [pin for pin in _entries(text, "PINS") if not MACRO_PIN.fullmatch(pin.split()[1])]
    text = re.sub(rf"\( PIN ({MACRO_PIN.pattern}) \)", r"( macro \1 )", _replaced(text, "PINS", pins))
    # A data input that holds no counter must not float, so it follows its neighbour.
    last_used = f"( macro din0[{design.used_bits - 1}] )"
    spare = (f" ( macro din0[{bit}] )" for bit in range(design.used_bits, design.memory.width_bits))
    text = text.replace(last_used, last_used + "".join(spare))
    return text.replace("( PIN clk )", "( PIN clk ) ( macro clk0 ) ( macro clk1 )")


def die_area_m2(text: str) -> float:
    left, bottom, right, top = _die(text)
    return (right - left) * (top - bottom) * (1e-6 / UNITS_PER_UM) ** 2


def netlist(routed: str, design: Design) -> tuple[str, dict[str, float]]:
    """The Verilog of the cells and nets in a routed DEF, and each inner net's wire capacitance in pF."""
    connections: dict[str, dict[str, str]] = defaultdict(dict)
    loads_pf = {}
    for number, net in enumerate(_entries(routed, "NETS")):
        terminals, _, wiring = net.partition("+ ROUTED")
        ends = re.findall(r"\( (\S+) (\S+) \)", terminals)
        name = next((pin for cell, pin in ends if cell == "PIN"), f"net_{number}")
        if net.split()[1] in ("vdd", "gnd"):
            name = "1'b1" if net.split()[1] == "vdd" else "1'b0"
        elif name.startswith("net_"):
            loads_pf[name] = WIRE_PF_PER_UM * _length_um(wiring)
        for cell, pin in ends:
            connections[cell][pin] = name
    kinds = dict(entry.split()[1:3] for entry in _entries(routed, "COMPONENTS"))
    wires = list(loads_pf)
    for bit in range(design.used_bits, design.memory.width_bits):
        wires.append(f"spare_{bit}")
        connections["macro"][f"dout1[{bit}]"] = wires[-1]
    cells = [(kinds[cell], cell, _by_port(pins)) for cell, pins in connections.items() if cell != "PIN"]
    return filled("netlist_chip.v", design, wires=wires, cells=cells), loads_pf


def _by_port(pins: dict[str, str]) -> dict[str, str]:
    """A bus's nets are joined, from its highest bit down."""
    buses: dict[str, dict[int, str]] = defaultdict(dict)
    for pin, net in pins.items():
        port, _, bit = pin.rstrip("]").partition("[")
        buses[port][int(bit or 0)] = net
    return {port: ", ".join(bits[bit] for bit in sorted(bits, reverse=True)) for port, bits in buses.items()}


def _length_um(wiring: str) -> float:
    length = 0.0
    for path in wiring.split("NEW"):
        points: list[complex] = []
        for x, y in re.findall(r"\( (\S+) (\S+) \)", path):
            # A star repeats the coordinate before.
            points.append(
                complex(points[-1].real if x == "*" else float(x), points[-1].imag if y == "*" else float(y))
            )
        length += sum(abs(after - before) for before, after in pairwise(points))
    return length / UNITS_PER_UM


def _die(text: str) -> tuple[int, ...]:
    corners = re.search(r"DIEAREA \( (\S+) (\S+) \) \( (\S+) (\S+) \)", text)
    assert corners is not None
    return tuple(round(float(each)) for each in corners.groups())


def _section(text: str, name: str) -> re.Match[str]:
    found = re.search(rf"^{name} \d+ ;(.*?)^END {name}", text, re.MULTILINE | re.DOTALL)
    assert found is not None
    return found


def _entries(text: str, name: str) -> list[str]:
    return [entry.lstrip() for entry in _section(text, name)[1].split(";") if entry.strip()]


def _replaced(text: str, name: str, entries: list[str]) -> str:
    found = _section(text, name)
    body = "".join(f"{entry};\n" for entry in entries)
    return f"{text[: found.start()]}{name} {len(entries)} ;\n{body}END {name}{text[found.end() :]}"
