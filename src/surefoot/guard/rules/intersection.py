"""Many bounds into one set of limits, each with the name of the bound that binds it."""

import math
from collections.abc import Sequence
from itertools import chain, compress
from operator import attrgetter
from typing import Any

from surefoot.core.bound import Bound
from surefoot.core.kinds import Mode
from surefoot.core.units import Polygon, Vec2
from surefoot.guard.rules.admission import evidence_bounds
from surefoot.guard.rules.robot import controller_bound
from surefoot.guard.rules.speed_caps import SpeedCaps
from surefoot.guard.setup import Setup

SPEEDS = ("forward_mps", "backward_mps", "sideways_mps")
CEILINGS = (
    "yaw_radps",
    "acceleration_mps2",
    "step_length_m",
    "step_width_m",
    "mu",
    "liftoff_mps",
    "hold_mps",
)
FLOORS = ("swing_clearance_m", "double_support_s")
REQUESTS = ("stop", "probe", "set_down", "identify_again", "runaway")
SUBJECTS = (
    "runaway",
    "state",
    "localisation",
    "feet",
    "position",
    "ground",
    "map",
    "fall",
    "people",
    "obstacles",
    "payload",
    "weight",
    "carry",
)
"""In the order in which they are named as the cause, where two bounds are equal."""

_SCALARS = (*SPEEDS, *CEILINGS, *FLOORS, *REQUESTS)
_scalars_of = attrgetter(*_SCALARS)


class Intersection:
    """The latest bounds of each subject. They are intersected again only when one has changed."""

    def __init__(self, setup: Setup) -> None:
        self._by_subject: dict[str, tuple[Bound, ...]] = dict.fromkeys(SUBJECTS, ())
        self._evidence = evidence_bounds(setup)
        hold_mps = 0.0 if setup.mode is Mode.SHADOW else setup.policy.guard.hold_mps
        self._robot = controller_bound(setup.robot, hold_mps)
        self._caps = SpeedCaps(setup.robot, setup.policy)
        self._fields: dict[str, Any] | None = None

    def __getitem__(self, subject: str) -> tuple[Bound, ...]:
        return self._by_subject[subject]

    def set(self, subject: str, bounds: tuple[Bound, ...]) -> None:
        if bounds != self._by_subject[subject]:
            self._by_subject[subject] = bounds
            self._fields = None

    def fields(self) -> dict[str, Any]:
        """The fields of `Limits` that bounds decide. It is the same object until a bound changes."""
        if self._fields is None:
            bounds = [*chain.from_iterable(self._by_subject.values()), *self._evidence]
            self._fields = intersect([*bounds, *self._caps.of(bounds), self._robot])
        return self._fields


def intersect(bounds: Sequence[Bound]) -> dict[str, Any]:
    """The fields of `Limits` that bounds decide. Of equal bounds, the first binds."""
    fields: dict[str, Any] = {}
    binding: dict[str, str] = {}
    columns = dict(zip(_SCALARS, zip(*map(_scalars_of, bounds), strict=True), strict=True))
    for request in REQUESTS:
        asking = next(compress(bounds, columns[request]), None)
        fields[request] = asking is not None
        if asking:
            binding[request] = asking.name
    allowed = {name: _ceilings(columns[name]) for name in (*SPEEDS, *CEILINGS)}
    overall = _ceilings([0.0 if bound.stop else bound.speed_mps for bound in bounds])
    for name in SPEEDS:
        allowed[name] = [
            own if own < most else most for own, most in zip(allowed[name], overall, strict=True)
        ]
    for name, values in allowed.items():
        fields[name] = min(values)
        binding[name] = bounds[values.index(fields[name])].name
    for name in FLOORS:
        values = _floors(columns[name])
        fields[name] = max(values)
        binding[name] = bounds[values.index(fields[name])].name
    fields["cadence_hz"], binding["cadence_hz"] = _cadence(bounds)
    for foot, name in enumerate(("cop_left", "cop_right")):
        fields[name], binding[name] = _cop(bounds, foot)
    # A floor that no step can meet, or a band with nothing in it, leaves only standing.
    for name in (*FLOORS, "cadence_hz"):
        impossible = fields[name][0] > fields[name][1] if name == "cadence_hz" else math.isinf(fields[name])
        if impossible and not fields["stop"]:
            fields["stop"] = True
            binding["stop"] = binding[name]
    if fields["stop"]:
        for name in (*SPEEDS, "yaw_radps"):
            fields[name] = 0.0
            binding[name] = binding["stop"]
    speeds: dict[str, float] = {}
    for bound, speed in zip(bounds, allowed["forward_mps"], strict=True):
        if speed < speeds.get(bound.name, math.inf):
            speeds[bound.name] = speed
    reason = next(
        (bound.reason for bound in bounds if bound.name == binding["forward_mps"] and bound.reason), ""
    )
    return {**fields, "binding": binding, "speed_bounds": speeds, "reason": reason}


def _ceilings(values: Sequence[float]) -> list[float]:
    """A ceiling of NaN allows nothing."""
    return [value if value > 0.0 else 0.0 for value in values]


def _floors(values: Sequence[float]) -> list[float]:
    """A floor of NaN cannot be met."""
    return [math.inf if math.isnan(value) else value for value in values]


def _cadence(bounds: Sequence[Bound]) -> tuple[Vec2, str]:
    low = 0.0
    high = math.inf
    name = bounds[0].name
    lows = _floors([bound.cadence_hz[0] for bound in bounds])
    highs = _ceilings([bound.cadence_hz[1] for bound in bounds])
    # From the last, which is the robot's own band, so that the one to narrow or empty it is named.
    for bound, own_low, own_high in zip(bounds[::-1], lows[::-1], highs[::-1], strict=True):
        if low <= high and (own_low > low or own_high < high):
            low = max(low, own_low)
            high = min(high, own_high)
            name = bound.name
    return (low, high), name


def _cop(bounds: Sequence[Bound], foot: int) -> tuple[Polygon, str]:
    lengths = _ceilings([bound.cop_m[foot][0] for bound in bounds])
    margin = max(_floors([bound.cop_margin_m for bound in bounds]))
    x = min(lengths) - margin
    y = min(_ceilings([bound.cop_m[foot][1] for bound in bounds])) - margin
    name = bounds[lengths.index(min(lengths))].name
    if x <= 0.0 and y <= 0.0:
        return (), name
    x = max(x, 0.0)
    y = max(y, 0.0)
    return ((-x, -y), (x, -y), (x, y), (-x, y)), name
