"""What a foot's force sensor reads in the air, where it should read nothing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from surefoot.core.units import NS_PER_S, Array, Flags
from surefoot.logs.mapping.columns import FORCE, GYRO, POSITION, VELOCITY, WRENCH, prefixed
from surefoot.logs.mapping.log import Log
from surefoot.logs.mapping.samples import MappedSamples

LEAST_PUSH_N = 5.0
NEAR_SHARE = 0.2
"""A force within this share of its whole range from one end of it is at that end."""
LEAST_STEP_N = 150.0
"""With nothing to show when the foot moves, a smaller range may be a standing robot's sway."""
MOTION_S = 0.05
MOST_LEVELS = 40
STRETCH_NS = 3 * NS_PER_S
"""Long enough to hold a stride."""


@dataclass(frozen=True, slots=True)
class ForceZero:
    wrench: tuple[float, ...] = (0.0,) * len(WRENCH)
    """In the order of `WRENCH`. Zero for an axis that reads its noise, and for a foot that is never seen in the air."""
    flipped: bool = False
    """The normal force falls under load."""

    @property
    def normal_n(self) -> float:
        return self.wrench[WRENCH.index("fz")]

    def removed(self, rows: MappedSamples, prefix: str) -> MappedSamples:
        zeros = dict(zip(prefixed(prefix, WRENCH), self.wrench, strict=True))
        columns = {name: values - zeros.get(name, 0.0) for name, values in rows.columns.items()}
        return MappedSamples(rows.t_ns, columns, rows.breaks, rows.epoch)

    def described(self, prefix: str, weight_n: float) -> str:
        """The forces that are over 1% of the weight, in words. Empty if there are none."""
        forces = zip(prefixed(prefix, WRENCH[:3]), self.wrench, strict=False)
        reads = [f"{name} reads {zero:.1f} N" for name, zero in forces if abs(zero) > 0.01 * weight_n]
        if not reads:
            return ""
        cause = "It was zeroed under load: zero" if self.normal_n < -0.25 * weight_n else "Zero"
        return (
            f"{' and '.join(reads)} in the air, which is taken as its zero. {cause} it with the foot clear."
        )


def force_zero(rows: MappedSamples, prefix: str) -> ForceZero:
    """From rows at their full rate.

    The air is one end of the normal force's range. The foot's own motion says which; without any, it is the low
    end, unless the high end is at zero.
    """
    rows = rows.rows(np.isfinite(rows[f"{prefix}fz"]))
    force_n = rows[f"{prefix}fz"]
    if len(rows) < 10:
        return ForceZero()
    low_n, high_n = np.quantile(force_n, (0.02, 0.995)).tolist()
    span_n = high_n - low_n
    if not bears_load(np.abs(force_n - low_n)):
        return ForceZero(flipped=high_n < -LEAST_PUSH_N)
    moving = _moving(rows, prefix)
    moving_at = (float(np.median(force_n[moving])) - low_n) / span_n if moving.any() else np.nan
    if abs(low_n) < NEAR_SHARE * span_n:
        return _read_in(_at_rest_below(force_n, NEAR_SHARE * high_n, high_n), rows, prefix)
    pulls = -low_n > 3 * max(float(np.quantile(force_n, 0.98)), 0.0)
    if moving_at < 0.5 or not pulls or -high_n > NEAR_SHARE * span_n:
        # Mud's pull lies under the true zero, so a force that also pushes is looked at up to near zero.
        ceiling_n = low_n + NEAR_SHARE * span_n
        ceiling_n = max(ceiling_n, NEAR_SHARE * high_n) if high_n > -low_n > 0 else ceiling_n
        in_air = _at_rest_below(force_n, ceiling_n, span_n)
        could_be_sway = low_n > 0 and not (moving_at < NEAR_SHARE or LEAST_STEP_N < span_n < low_n / 2)
        if moving_at > 0.5 and high_n < 0:
            return ForceZero(flipped=True)
        if in_air.any() and not could_be_sway:
            return _read_in(in_air, rows, prefix)
    return ForceZero(flipped=pulls)


@dataclass(frozen=True, slots=True)
class Drift:
    column: str
    change_n: float
    span_s: float
    load_n: float


def zero_drift(log: Log, prefix: str) -> Drift | None:
    """Of the force axis whose reading in the air changes most. None if the foot steps too little to tell."""
    names = prefixed(prefix, FORCE)
    stretches = []
    for part in log.chunks(names, names[2]):
        cuts = np.flatnonzero(np.diff(part.t_ns // STRETCH_NS) | part.breaks[1:]) + 1
        for rows in np.split(np.column_stack([part.t_ns / NS_PER_S, part.stack(names)]), cuts):
            low_n, high_n = np.quantile(rows[:, 3], (0.02, 0.98))
            in_air = _at_rest_below(
                rows[:, 3], low_n + 2 * NEAR_SHARE * (high_n - low_n), 2 * (high_n - low_n)
            )
            lifts = np.count_nonzero(np.diff(rows[:, 3] < (low_n + high_n) / 2))
            if lifts >= 2 and in_air.mean() > 0.1 and high_n - low_n > 10 * LEAST_PUSH_N:
                level = np.median(rows[in_air], axis=0)
                stretches.append((*level, high_n - level[3]))
    if len(stretches) < 3:
        return None
    table = np.array(stretches)
    # A foot that shares the weight for a while has a low level too, but only half the load above it.
    # In a shuffle most stretches are of that kind, so the whole load is read near the top.
    load_n = float(np.quantile(table[:, 4], 0.9))
    table = table[table[:, 4] > 0.65 * load_n]
    if len(table) >= 12:
        # A shuffling foot may rest lightly for a while, which reads too high. So take the lowest of each few.
        groups = np.array_split(table, min(len(table) // 3, MOST_LEVELS))
        table = np.array([group[group[:, 3].argmin()] for group in groups])
    if len(table) >= 6:
        # A running median, so that one stumble is no drift.
        table = np.median([table[:-2], table[1:-1], table[2:]], axis=0)
    levels_n = np.nan_to_num(table[:, 1:4])
    changes_n = np.ptp(levels_n, axis=0) * np.sign(levels_n.argmax(axis=0) - levels_n.argmin(axis=0))
    axis = int(np.abs(changes_n).argmax())
    return Drift(names[axis], float(changes_n[axis]), float(np.ptp(table[:, 0])), load_n)


def bears_load(force_n: Array) -> bool:
    """Whether the force is ever more than its own noise."""
    # Of Gaussian noise, σ = 1.05 times the median step between two samples.
    noise_n = 1.05 * float(np.median(np.abs(np.diff(force_n))))
    return float(np.quantile(force_n, 0.999)) > max(8 * noise_n, LEAST_PUSH_N)


def _at_rest_below(force_n: Array, ceiling_n: float, span_n: float) -> Flags:
    """The samples of a tight cluster under the ceiling. Mud that pulls, and a load that sways, make none."""
    low = force_n < ceiling_n
    if np.count_nonzero(low) < 5:
        return np.zeros_like(low)
    cluster: Flags = low & (np.abs(force_n - np.median(force_n[low])) < 0.02 * span_n)
    return cluster if np.count_nonzero(cluster) >= 0.4 * np.count_nonzero(low) else np.zeros_like(low)


def _read_in(in_air: Flags, rows: MappedSamples, prefix: str) -> ForceZero:
    zeros = []
    for name, values in zip(WRENCH, rows.stack(prefixed(prefix, WRENCH))[in_air].T, strict=True):
        values = values[np.isfinite(values)]
        zero = float(np.median(values)) if len(values) else 0.0
        # A swinging foot's own mass loads the other axes both ways, which is no offset.
        is_offset = len(values) and (name == "fz" or abs(zero) > 3 * np.median(np.abs(values - zero)))
        zeros.append(zero if is_offset else 0.0)
    return ForceZero(tuple(zeros))


def _moving(rows: MappedSamples, prefix: str) -> Flags:
    """The samples in which the foot moves fastest, if that is plainly a swing. None without a column to say."""
    period_s = float(np.median(np.diff(rows.t_ns))) / NS_PER_S
    width = int(np.clip(MOTION_S / max(period_s, 1e-6), 1, len(rows) // 4))
    sources: Sequence[tuple[tuple[str, ...], float]] = ((POSITION, 0.1), (VELOCITY, 0.1), (GYRO, 0.5))
    for names, least in sources:
        values = rows.stack(prefixed(prefix, names))
        if names is POSITION:
            values = (np.roll(values, -width, axis=0) - np.roll(values, width, axis=0)) / (
                2 * width * period_s
            )
            values[:width] = values[-width:] = 0.0
        speeds = np.linalg.norm(np.nan_to_num(values), axis=1)
        fastest = float(np.quantile(speeds, 0.98))
        if fastest > max(least, 2 * float(np.quantile(speeds, 0.3))):
            swinging: Flags = speeds > 0.6 * fastest
            return swinging
    return np.zeros(len(rows), bool)
