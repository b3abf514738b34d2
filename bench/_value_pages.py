"""The manual's pages of statuses and constants, from the values that the code uses."""

import inspect
import math

from bench._markdown import names, page, table
from bench._schemas import notes_of
from surefoot.autonomy.records import Activity
from surefoot.core.body_regions import REGIONS
from surefoot.core.kinds import Condition, GroundClass
from surefoot.core.policy import Policy
from surefoot.core.quantity import Origin
from surefoot.core.records.health import SensorStatus
from surefoot.core.records.payload import ModelStatus
from surefoot.core.records.people import Collaboration
from surefoot.core.records.position import PositionStatus
from surefoot.core.robot.hold import HoldKind
from surefoot.design.silicon.result import Verdict
from surefoot.evidence.store.holdings import HoldingStatus
from surefoot.guard.gates import tightening
from surefoot.guard.people.fall_modes import MODES
from surefoot.logs.mapping import ceilings
from surefoot.logs.mapping.units import FACTORS
from surefoot.sim.loop.referee import Outcome
from surefoot.sim.loop.strategies import Strategy
from surefoot.sim.scenarios.grounds import true_ground
from surefoot.sim.scenarios.segment import SoilTruth

STATUSES = {
    "A sensor": SensorStatus,
    "The position": PositionStatus,
    "The loaded model": ModelStatus,
    "An encounter with a person": Collaboration,
    "A hold": HoldKind,
    "A trial record": HoldingStatus,
    "A strategy": Strategy,
    "A simulated run": Outcome,
    "A chip": Verdict,
    "The origin of a value": Origin,
    "The activity of greeter or the excavator": Activity,
}


def statuses_page():
    sections = {
        heading: [
            inspect.getdoc(kind) if "__doc__" in vars(kind) and kind.__doc__ else "",
            table(("Value", "Meaning"), [(f"`{each}`", notes_of(kind)[each.name]) for each in kind]),
        ]
        for heading, kind in STATUSES.items()
    }
    return page("Statuses and kinds", "Times and distances are the defaults.", sections)


def _body_regions():
    rows = [
        (
            each.name,
            f"{each.pinned_n:g}",
            f"{each.transient_n:g}" if each.transient_n else "None allowed",
            f"{each.stiffness_n_per_m / 1e3:g}",
            f"{each.mass_kg:g}",
        )
        for each in REGIONS.values()
    ]
    return table(("Region", "Pinned, N", "Transient, N", "Stiffness, N/mm", "Mass, kg"), rows)


def _fall_modes():
    rows = [
        (
            f"`{each.mode}`",
            f"{math.degrees(each.nearest_rad):.0f}° to {math.degrees(each.farthest_rad):.0f}°",
            f"{each.reach:+.0%}",
            f"{each.energy:.0%}",
            f"{each.head:.0%}",
        )
        for each in MODES
    ]
    columns = (
        "Mode",
        "Open to a fall this far from the heading",
        "Lands farther than a crouch, in topple reaches",
        "Energy that reaches the pads",
        "Falls that strike the head over 10% faster than limp",
    )
    return table(columns, rows)


def _pad_bands():
    fall = Policy().people.fall
    rows = [(each.ground, names(each.conditions), each.factor, names(each.hazards)) for each in fall.bands]
    rows.append((f"An edge over {fall.curb_m * 1000:g} mm", "", fall.curb_factor, "`curb`"))
    return table(("Landing ground", "Conditions", "Band, against concrete", "Hazard"), rows)


def _simulated_grounds():
    rows = []
    for ground in GroundClass:
        for condition in (each for each in Condition if each is not Condition.UNKNOWN):
            own = true_ground(ground, condition, SoilTruth())
            stiffness = "Does not yield" if own.stiffness == math.inf else f"{own.stiffness / 1e3:g}"
            rest = (own.exponent, own.friction, own.canopy * 1000, own.creep * 1000, own.suction, own.rim)
            rows.append(
                (f"{condition} {ground}", stiffness, *(f"{each:.3g}" if each else "" for each in rest))
            )
    columns = (
        "Ground",
        "k, kN/m",
        "n",
        "Friction",
        "Canopy, mm",
        "Creep, mm/s",
        "Suction, N",
        "Rim, of the depth",
    )
    return table(columns, rows)


def _ceilings():
    rows = [
        ("A file", f"{ceilings.FILE_BYTES >> 40} TiB"),
        ("A row of text", f"{ceilings.ROW_BYTES >> 20} MiB"),
        ("Columns, or fields in a message", f"{ceilings.FIELDS:,}"),
        ("Nesting of types, JSON or groups", f"{ceilings.NESTING} levels"),
        ("A chunk or message, decompressed", f"{ceilings.BLOCK_BYTES >> 20} MiB"),
        ("A compressed file, unpacked", f"{ceilings.UNPACKED_BYTES >> 30} GiB"),
        ("Unpacked over packed size, for a large file", f"{ceilings.UNPACKED_RATIO:,}"),
        ("xlsx, or MATLAB before 7.3, unpacked", f"{ceilings.LOADED_BYTES >> 20} MiB"),
        ("Values that `weigh` holds at once", f"{ceilings.WHOLE_VALUES:,}"),
    ]
    return table(("What", "At most"), rows)


def constants_page():
    unsigned = {
        "Raise": tightening.TIGHTER_WHEN_HIGHER,
        "Lower": tightening.TIGHTER_WHEN_LOWER,
        "Change": tightening.FREE,
    }
    units = [(kind.name.replace("_", " ").capitalize(), names(factors)) for kind, factors in FACTORS.items()]
    sections = {
        "Units in a log": [table(("Quantity", "Units"), units)],
        "Limits on a log": [_ceilings()],
        "Keys that need no signature": [
            table(("You may", "Keys"), [(verb, names(sorted(keys))) for verb, keys in unsigned.items()])
        ],
        "Body regions": [
            "These come from secondary sources, and not from ISO/TS 15066 itself.",
            _body_regions(),
        ],
        "Fall modes": ["These come from simulated falls of `porter`.", _fall_modes()],
        "Pad bands": ["These are assumed. Any other ground counts as concrete.", _pad_bands()],
        "Simulated grounds": ["These are assumed.", _simulated_grounds()],
    }
    return page("Constants", "", sections)
