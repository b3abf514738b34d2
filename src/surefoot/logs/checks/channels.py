"""Faults that show in one column alone: stuck, clipped, not finite, empty, or too large for its unit."""

from collections.abc import Collection, Mapping

import numpy as np

from surefoot.core.robot.actuator import DERATE_FROM_C
from surefoot.core.units import Array
from surefoot.logs.checks.findings import Expected, Findings
from surefoot.logs.mapping.columns import FEET, VECTORS, WRISTS, kind_of
from surefoot.logs.mapping.units import FACTORS, Kind

_SENSED = (Kind.FORCE, Kind.MOMENT, Kind.ACCELERATION, Kind.ANGULAR_RATE, Kind.JOINT_EFFORT)
_NOT_READINGS = ("odometry_var_", "odometry_w")
"""A driver may leave these empty, or mark itself lost in them."""
_ENOUGH_ROWS = 8
_BEYOND_BELIEF = {
    Kind.JOINT: (10.0, "rad", "deg"),
    Kind.JOINT_RATE: (100.0, "rad/s", "deg/s"),
    Kind.ANGULAR_RATE: (40.0, "rad/s", "deg/s"),
    Kind.SPEED: (30.0, "m/s", "mm/s"),
    Kind.FORCE: (5e4, "N", "mN"),
    Kind.MOMENT: (5e3, "N·m", "Nmm"),
}
_RANGE_MARGIN_RAD = 0.35
_ACCELEROMETER_RANGES_G = (2, 4, 8, 16)


class ColumnTally:
    """A column's history in a few numbers."""

    def __init__(self) -> None:
        self.rows = self.count = self.infinite = self.changes = self.reversals = 0
        self.highest: dict[float, int] = {}
        self.lowest: dict[float, int] = {}
        """The two outermost values on each side, with how often each came."""
        self.travel = 0.0
        """The sum of the sizes of its changes."""
        self._last: float | None = None

    def add(self, values: Array) -> None:
        self.rows += len(values)
        finite = np.isfinite(values)
        if not finite.all():
            self.infinite += int(np.isinf(values).sum())
            values = values[finite]
        if not len(values):
            return
        self.count += len(values)
        self.highest, self.lowest = _outermost(self.highest, values), _outermost(self.lowest, -values)
        steps = np.diff(values, prepend=values[0] if self._last is None else self._last)
        moves = np.flatnonzero(steps)
        self.changes += len(moves)
        # A computed signal turns back in its last digits, which is rounding and no sensor's noise.
        felt = steps[np.abs(steps) > 1e-9 * max(map(abs, self.span))]
        self.reversals += int(np.count_nonzero(np.diff(felt > 0)))
        self.travel += float(np.abs(steps).sum())
        self._last = float(values[-1])

    @property
    def is_constant(self) -> bool:
        return self.count >= _ENOUGH_ROWS and self.changes == 0

    @property
    def is_noisy(self) -> bool:
        """A real sensor turns back every few samples. A computed signal may rest, or have a flat top."""
        return self.changes >= _ENOUGH_ROWS and self.reversals > 0.15 * self.changes

    @property
    def span(self) -> tuple[float, float]:
        return -max(self.lowest, default=0.0), max(self.highest, default=0.0)


def _outermost(known: Mapping[float, int], values: Array) -> dict[float, int]:
    counts, top = dict(known), values.max()
    for value in {float(top), float(values.max(where=values < top, initial=-np.inf))} - {-np.inf}:
        counts[value] = counts.get(value, 0) + int((values == value).sum())
    return dict(sorted(counts.items(), reverse=True)[:2])


def check_columns(
    tallies: Mapping[str, ColumnTally],
    timed: bool,
    explained: Collection[str],
    expected: Expected,
    found: Findings,
) -> None:
    """`explained` are columns of still poses that fit gravity. Poses about one axis leave one constant."""
    constant = []
    for name, tally in tallies.items():
        if name.startswith(_NOT_READINGS):
            continue
        if tally.infinite:
            found.fail(
                "not_finite", name, f"{tally.infinite} values are infinite. Find out why, and empty them."
            )
        missing = tally.rows - tally.count - tally.infinite
        if missing and not tally.count:
            found.note("empty_cells", name, "holds no value, so it counts as absent.")
        elif 0 < missing < 0.3 * tally.rows:
            found.incomplete("empty_cells", name, f"{missing} of {tally.rows} cells are empty or NaN.")
        if tally.count >= _ENOUGH_ROWS:
            found.ran("stuck and clipped channels")
            _check_size(name, tally, expected, found)
        if name in explained and tally.is_constant:
            continue
        if kind_of(name) in _SENSED and tally.is_constant and not _is_stuck(name, tallies, timed, found):
            constant.append(name)
        elif kind_of(name) in _SENSED and tally.is_noisy:
            _check_clipping(name, tally, timed, found)
    if constant:
        message = "the value never changes. A constant channel counts as absent, not as zero."
        found.note("constant", ", ".join(constant), message)


def _is_stuck(name: str, tallies: Mapping[str, ColumnTally], timed: bool, found: Findings) -> bool:
    """Makers fill a channel that they lack with zeros. Anything else beside live channels is a dead gauge."""
    siblings = next((names for names in VECTORS.values() if name in names), ())
    live = any(tallies[other].is_noisy for other in siblings if other in tallies)
    value = tallies[name].span[1]
    optional = name.startswith(FEET) and not name.startswith(WRISTS) and not name.endswith("fz")
    if not (live and (timed or kind_of(name) is Kind.FORCE)) or (optional and value == 0):
        return False
    found.fail(
        "stuck", name, f"is stuck at {value:g} while its other axes move. Check the gauge and its wiring."
    )
    return True


def _check_clipping(name: str, tally: ColumnTally, timed: bool, found: Findings) -> None:
    largest = max(map(abs, tally.span))
    # A logger that is faster than the sensor repeats every value.
    repeats = max(1.0, min(tally.count / tally.changes, 8.0))
    for sign, outermost in ((1, tally.highest), (-1, tally.lowest)):
        (value, count), (_, next_count) = outermost.items()
        # Noise thins out toward its extreme, even in coarse steps. A limit piles samples up on it.
        piled = count >= (4 * repeats if timed else 3) and count > (4 if timed else 2) * next_count
        if value >= largest / 2 and piled:
            message = f"is clipped: {count} samples sit at exactly {sign * value:g}."
            found.fail("clipped", name, f"{message} Use a wider range or a lighter load.")
            return
    for range_g in _ACCELEROMETER_RANGES_G if kind_of(name) is Kind.ACCELERATION else ():
        if all(0.99 < abs(end) / (range_g * FACTORS[Kind.ACCELERATION]["g"]) < 1.001 for end in tally.span):
            found.fail(
                "clipped", name, f"reaches both ends of a ±{range_g} g range. Set the IMU to a wider one."
            )


def _check_size(name: str, tally: ColumnTally, expected: Expected, found: Findings) -> None:
    low, high = tally.span
    kind, largest = kind_of(name), max(-low, high)
    if kind is Kind.TEMPERATURE and high >= DERATE_FROM_C:
        found.note(
            "hot",
            name,
            f"reaches {high:.0f} °C. Drives derate from about {DERATE_FROM_C:.0f} °C. Let it cool.",
        )
    # A spinning LiDAR or a wheel counts up without end, and a limb in degrees goes to and fro.
    is_endless = (
        kind is Kind.JOINT and name not in expected.joint_ranges and tally.travel < 1.5 * (high - low)
    )
    if (
        kind in _BEYOND_BELIEF
        and largest > _BEYOND_BELIEF[kind][0]
        and not (is_endless and high - low > 2 * np.pi)
    ):
        _, unit, likely = _BEYOND_BELIEF[kind]
        found.fail(
            "units",
            name,
            f"reaches {largest:.4g} {unit}. If it is in {likely}, map it with 'unit: {likely}'.",
        )
    elif name in expected.joint_ranges:
        found.ran("joint angles against the model's ranges")
        least, most = expected.joint_ranges[name]
        if low < least - _RANGE_MARGIN_RAD or high > most + _RANGE_MARGIN_RAD:
            message = f"spans {low:.2f} to {high:.2f}, but the model allows {least:.2f} to {most:.2f}."
            found.fail("joint_range", name, f"{message} Check its unit, its sign and the joints' order.")
