"""How each step is carried out on a real robot: its rig, how often, and the table that it fills in."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from math import inf

from surefoot.core.evidence.key import TrialKind
from surefoot.core.kinds import PayloadClass
from surefoot.evidence.trials.rules import ground, loads, mishaps, walks, weather
from surefoot.guard.gates.scope import WALKS, Scope
from surefoot.guard.gates.standing import trials_to_bound

NUMBER = "trial"
"""The column that numbers the rows of a planned table."""
_PLANNED = """ground condition sky payload_class released mass_kg offset_m slope_deg step_m stiffness_n_per_m
    speed_mps braking_mps2 reference_kg fill contents shaded forecast""".split()  # noqa: SIM905


@dataclass(frozen=True, slots=True)
class Procedure:
    count: int
    rig: str


_WALK = (
    "In commissioning mode, walk up to the speed and press the emergency stop. Give each run log under 'log', "
    "or measure the speeds, the stop and the longest slide of a foot yourself. If the robot drifts at a command "
    "of zero, stop it through the velocity filter instead, and fill in 'needs_hold' and 'held_within_m'."
)
_STAIRS = f"On a gantry, on steps of that height, up and down. {_WALK}"
_BALLAST = "Carry ballast of that mass at that offset from the pelvis."
_FALL = (
    "On a gantry with a slack line, shove the robot over forwards, sideways and backwards. Note the time from "
    "the guard's fall plan to the impact, the energy that the pads took, and their rating."
)
_DUMMY = (
    "Pull a dummy toward the walking robot. Note the speed limit and the envelope before and while it is near, "
    "and count the violations of separation."
)
_MOVING = "Give no manifest. Note how long the verdict stayed RIGID once the load moved, or give the 'log'."
PROCEDURES = {
    TrialKind.TREAD: Procedure(2, "Gauge the tread of each sole where it is most worn."),
    TrialKind.PLATE: Procedure(
        ground.PLATE_STEPS,
        "Press a plate the size of the sole with the robot's weight, then step beside it. Give the plate's "
        "stiffness and sinkage, with the walk under 'log' or with what `surefoot survey` found.",
    ),
    TrialKind.SLIP_ONSET: Procedure(
        trials_to_bound(),
        "A sled: a spare sole, weighted as under the robot, pulled level by a force gauge, at a new spot each "
        "time. Give the pull as it starts to slide and the sled's weight, or their ratio as 'mu'. "
        "It needs no robot.",
    ),
    TrialKind.INDUCED_SLIP: Procedure(
        ground.REAL_SLIPS,
        f"On a gantry, step on a greased plate so that the foot slides {ground.REAL_SLIP_M * 1000:g} mm or more. "
        "Measure the slide from outside, and note the guard's verdict and its latency.",
    ),
    TrialKind.DEPTH: Procedure(
        weather.IMAGES,
        "Look at a surveyed flat target in that weather. For each image give the depth error over the indoor "
        "one, and the guard's multiplier.",
    ),
    TrialKind.FROST: Procedure(
        weather.COLD_READINGS + 1,
        "On a frosty morning with a DRY forecast, set a contact thermometer beside the robot's surface sensor. "
        "Note the condition with and without the forecast.",
    ),
    TrialKind.WALK: Procedure(walks.RUNS, _WALK),
    TrialKind.STAIRS: Procedure(walks.RUNS, _STAIRS),
    TrialKind.FALL: Procedure(mishaps.FALLS, _FALL),
    TrialKind.DUMMY: Procedure(mishaps.ENCOUNTERS, _DUMMY),
    TrialKind.REFERENCE_MASS: Procedure(
        loads.WEIGHINGS,
        "Weigh boxes of known mass and centre of mass. Give each 'log', or what `surefoot weigh` found.",
    ),
    TrialKind.GRASP_SLIP: Procedure(
        loads.GRASP_SLIPS,
        "Carry a slick box until it slides in the hands. Measure the slide, and how long HOLDING outlasted it.",
    ),
    TrialKind.SLOSH: Procedure(loads.MOVING_LOADS, f"Carry a closed container of water. {_MOVING}"),
    TrialKind.SHIFT: Procedure(loads.MOVING_LOADS, f"Carry a box with a weight that slides. {_MOVING}"),
    TrialKind.LOAD_LOSS: Procedure(
        loads.LOSSES,
        "While the robot walks, pull a load off its hold by a cord. Film it, and note the time from the load's "
        "last touch to the verdict LOST.",
    ),
    TrialKind.BALLAST_WALK: Procedure(walks.RUNS, f"{_BALLAST} {_WALK}"),
    TrialKind.LOADED_STAIRS: Procedure(walks.RUNS, f"{_BALLAST} {_STAIRS}"),
    TrialKind.LOADED_FALL: Procedure(mishaps.FALLS, f"With ballast of that mass. {_FALL}"),
    TrialKind.DROP: Procedure(
        mishaps.DROPS,
        "Drop the load from the carrying height and measure its rebound. Send it along the ground and measure "
        "its slide. It needs no robot.",
    ),
    TrialKind.LOADED_DUMMY: Procedure(mishaps.ENCOUNTERS, f"With ballast of that mass. {_DUMMY}"),
}


def planned_rows(need: Scope, speed_mps: float, braking_mps2: float) -> list[dict[str, object]]:
    """The cells that are known before the trial, for each repetition."""
    cells: dict[str, object] = {name: value for name, value in asdict(need).items() if name in _PLANNED}
    if need.stiffness_n_per_m == inf:
        del cells["stiffness_n_per_m"]
    if need.kind in WALKS:
        cells |= {"speed_mps": speed_mps, "braking_mps2": braking_mps2}
    count = PROCEDURES[need.kind].count
    match need.kind:
        case TrialKind.REFERENCE_MASS:
            shares = (0.1 + 0.9 * index / (count - 1) for index in range(count))
            return [{"reference_kg": float(f"{share * need.mass_kg:.6g}")} for share in shares]
        case TrialKind.SLOSH:
            return [{"fill": fill} for fill in loads.FILLS]
        case TrialKind.FROST:
            return [{"shaded": index < weather.COLD_READINGS, "forecast": "DRY"} for index in range(count)]
    if need.kind in WALKS and need.payload_class is PayloadClass.UNKNOWN:
        return [cells | {"contents": kind} for kind in walks.CONTENTS]
    return [cells] * count


def is_unfilled(cells: Mapping[str, str]) -> bool:
    """A row of a planned table whose trial has not been made yet."""
    return NUMBER in cells and set(cells) <= {NUMBER, *_PLANNED}
