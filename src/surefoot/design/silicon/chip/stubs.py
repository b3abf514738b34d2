"""Wires that lead the macro's pins outward, since OpenRAM may set them closer together than the router's tracks."""

import re
from typing import NamedTuple

STUB_UM = 8.0
CROWDED_UM = 6.4
"""Each pin that is this near the one before reaches a stub farther than it, so that its end has a free side."""
_PIN = re.compile(r"(PIN (\S+)\s+DIRECTION \w+ ;\s+PORT\s+LAYER (\w+) ;\s+RECT +)(\S+) (\S+) (\S+) (\S+)")


class Stub(NamedTuple):
    layer: str
    box_um: tuple[float, ...]
    """Left, bottom, right and top, in the macro's frame."""


def with_stubs(macro_lef: str) -> tuple[str, list[Stub]]:
    """The LEF with each signal pin lengthened, and the shapes that the masks must gain."""
    pins = {
        found[2]: Stub(found[3], tuple(map(float, found.groups()[3:]))) for found in _PIN.finditer(macro_lef)
    }
    stubs = {}
    # Metal 4 runs up and down, so its pins are on the bottom and the top. Those of metal 3 are on the sides.
    for axis, layer in enumerate(("metal3", "metal4")):
        for is_low in (True, False):
            edge = [
                name for name, pin in pins.items() if pin.layer == layer and (pin.box_um[axis] <= 0) == is_low
            ]
            last_um = -CROWDED_UM
            length_um = 0.0
            for name in sorted(edge, key=lambda name: pins[name].box_um[1 - axis]):
                box = list(pins[name].box_um)
                length_um = STUB_UM + (length_um if box[1 - axis] - last_um < CROWDED_UM else 0.0)
                last_um = box[1 - axis]
                box[axis if is_low else axis + 2] += -length_um if is_low else length_um
                stubs[name] = Stub(layer, tuple(round(side, 1) for side in box))
    text = _PIN.sub(lambda found: found[1] + " ".join(map(str, (pins | stubs)[found[2]].box_um)), macro_lef)
    return text, list(stubs.values())
