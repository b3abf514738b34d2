"""The ledger's figures: the built-in robots, each example design, and what the verdicts rest on."""

import time
from pathlib import Path

from surefoot.commands._ledger import ledger
from surefoot.report.pages.ledger_tables import shown

DESIGNS = Path(__file__).parent.parent / "examples" / "designs"
EARTH_MPS2 = 9.81
_PER_JOINT = ("power.gear.", "power.copper.", "heat.winding.")


def _run(title, robot, **options):
    started = time.process_time()
    result = ledger(robot, out=None, **options)
    print(
        f"{title}: {result.verdict} {', '.join(result.failed)} ({time.process_time() - started:.1f} CPU-s)",
        flush=True,
    )
    return result


def main() -> None:
    mars, earth = _run("greeter", "greeter"), _run("greeter on Earth", "greeter", gravity=EARTH_MPS2)
    for entry in mars.entries:
        if not entry.given and (not entry.name.startswith(_PER_JOINT) or "left_hip" in entry.name):
            both = (shown(each.values.get(entry.name), entry.unit) for each in (mars, earth))
            print(f"  {entry.name:<36}", *(f"{value:>18}" for value in both))
    _run("porter", "porter")
    for design in sorted(DESIGNS.glob("*.yaml")):
        _run(design.name, design)
    for constant in (0.055, 0.06, 0.07, 0.09):
        changes = {"actuators.left_hip_pitch.motor_constant": constant}
        on_mars = _run(f"hip motor {constant}", "greeter", changes=changes)
        on_earth = _run("  on Earth", "greeter", changes=changes, gravity=EARTH_MPS2)
        shift_w, winding_c = on_mars.values["power.shift"], on_earth.values["heat.winding.left_hip_pitch"]
        print(f"  shift {shift_w:.1f} W on Mars; hip {winding_c:.0f} °C on Earth")
