"""Judges each sensor of a log before anything is drawn from it: frozen, filler, too slow, or flagged.

The tests are those of `core.health`, which the guard applies as samples come. A log is seen whole, so a fault is
withheld from its first sample to its last, and the columns are empty there for every later reader.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from surefoot.core.health import streams as pace
from surefoot.core.health.holds import (
    AXIS_HELD_S,
    FILLER_SAMPLES,
    LOADED_SHARE,
    SUSPECT_CHANCE,
    UNLOADED_SHARE,
    is_frozen,
    may_rest_unloaded,
)
from surefoot.core.policy import GuardPolicy
from surefoot.core.units import NS_PER_S, Array, Vec2
from surefoot.logs.checks.findings import Findings
from surefoot.logs.checks.renewals import Hold, Renewals, Stretch
from surefoot.logs.checks.zero_rows import ZeroMeans, ZeroRows
from surefoot.logs.mapping import odometry
from surefoot.logs.mapping.columns import (
    ACCELERATION,
    FEET,
    GYRO,
    POSITION,
    VELOCITY,
    WRENCH,
    WRISTS,
    prefixed,
)
from surefoot.logs.mapping.frames import has_body
from surefoot.logs.mapping.log import Log
from surefoot.logs.mapping.samples import MappedSamples, Stamps
from surefoot.logs.mapping.stream import Stream, Withheld

STALE_AFTER_S = GuardPolicy().stale_after_s
BRIEF_S = 0.25
"""A sensor that is frozen for less than this in all leaves a gap, and does not fail the log."""
WALKING_RAD = 0.2
"""A robot whose joints span this much has not stood still."""


@dataclass(frozen=True, slots=True)
class LoggedSensor:
    name: str
    """As the guard names it, where it has such a stream."""
    columns: tuple[str, ...]
    zero: ZeroMeans
    vital: tuple[str, ...] = ()
    """The columns that must each live by themselves."""


def logged_sensors(stream: Stream) -> Iterator[LoggedSensor]:
    angles, speeds, torques = (
        tuple(name for name in stream.columns if name.startswith(stem)) for stem in ("q_", "dq_", "tau_")
    )
    imu = prefixed("imu_", ACCELERATION + GYRO)
    possible = [
        LoggedSensor("imu", imu, ZeroMeans.NOISELESS, imu),
        LoggedSensor("joints", angles + speeds, ZeroMeans.NEARBY, angles),
        LoggedSensor(pace.TORQUE, torques, ZeroMeans.NOISELESS, torques),
        LoggedSensor("odometry", odometry.LINEAR, ZeroMeans.NOISELESS, odometry.LINEAR),
        LoggedSensor("odometry pose", odometry.POSE, ZeroMeans.NEVER),
    ]
    for prefix in ("", *WRISTS):
        wrench = prefixed(prefix, WRENCH)
        possible.append(LoggedSensor(prefix.rstrip("_") or "wrist", wrench, ZeroMeans.NOISELESS, wrench))
    for prefix in FEET:
        wrench = prefixed(prefix, WRENCH)
        position = prefixed(prefix, POSITION)
        inertial = prefixed(prefix, ACCELERATION + GYRO)
        possible += [
            LoggedSensor(f"{prefix}foot", wrench, ZeroMeans.UNLOADED, wrench),
            LoggedSensor(f"{prefix}foot position", position, ZeroMeans.NEARBY, position),
            LoggedSensor(f"{prefix}foot velocity", prefixed(prefix, VELOCITY), ZeroMeans.ALWAYS),
            LoggedSensor(f"{prefix}foot imu", inertial, ZeroMeans.NOISELESS, inertial),
        ]
    for each in possible:
        if columns := tuple(name for name in each.columns if name in stream.columns):
            vital = tuple(name for name in each.vital if name in columns and len(columns) > 1)
            yield LoggedSensor(each.name, columns, each.zero, vital)


class Soundness:
    """Show it every chunk of every stream, and then `conclude`."""

    def __init__(self, log: Log) -> None:
        self._log = log
        self._spans: dict[str, Vec2] = {}
        """The least and the most of each odometry and joint column."""
        for stream in log.streams:
            stream.withheld.clear()
        self._watches = {
            stream: [_SensorWatch(log, stream, sensor) for sensor in logged_sensors(stream)]
            for stream in log.streams
        }

    def add(self, stream: Stream, part: MappedSamples) -> None:
        for watch in self._watches[stream]:
            watch.add(part)
        for name, values in part.columns.items():
            if name.startswith(("odometry_", "q_")):
                low, high = self._spans.get(name, (np.nan, np.nan))
                self._spans[name] = (
                    np.fmin.reduce(values, initial=low),
                    np.fmax.reduce(values, initial=high),
                )

    def conclude(self, found: Findings) -> None:
        # Nothing is withheld until all is judged, since one sensor may be another's witness.
        withheld = [
            (stream, each)
            for stream, watches in self._watches.items()
            for watch in watches
            for each in watch.conclude(found)
        ]
        for stream, each in withheld:
            stream.withheld.append(each)
        _check_odometry(self._log, self._spans, found)


class _SensorWatch:
    def __init__(self, log: Log, stream: Stream, sensor: LoggedSensor) -> None:
        self._log = log
        self._sensor = sensor
        self._subject = sensor.name if len(log.streams) == 1 else f"{sensor.name} of {stream.name}"
        self._is_timed = stream.clock is not None
        # Only the state estimator needs a least rate. A foot's own pose is as good at any.
        is_paced = sensor.name in pace.GAIT_STREAMS and has_body(log)
        self._whole = Renewals(len(sensor.columns), STALE_AFTER_S, pace.LEAST_GAIT_HZ if is_paced else 0.0)
        self._axes = {name: Renewals(1, AXIS_HELD_S) for name in sensor.vital}
        self._zeros = ZeroRows(sensor.zero)
        self._last_ns: int | None = None
        self._running_ns = 0

    def add(self, part: MappedSamples) -> None:
        rows = part.stack(self._sensor.columns)
        is_known = np.isfinite(rows)
        present = is_known.any(axis=1)
        if not present.any():
            return
        t_ns = part.t_ns[present]
        running_ns = self._running(part)[present]
        is_known = is_known[present]
        rows = np.where(is_known, rows[present], 0.0)
        is_live = rows.any(axis=1)
        self._zeros.add(
            part.epoch, t_ns, rows, ~is_live & (is_known.sum(axis=1) == is_known.any(axis=0).sum())
        )
        if not self._is_timed:
            return
        self._whole.add(part.epoch, t_ns, running_ns, rows)
        for name, axis in self._axes.items():
            column = self._sensor.columns.index(name)
            if (own := is_known[:, column] & is_live).any():
                axis.add(part.epoch, t_ns[own], running_ns[own], rows[own, column, None])

    def _running(self, part: MappedSamples) -> Stamps:
        """The time without gaps, in which nothing says that a value was held."""
        steps_ns = np.diff(part.t_ns, prepend=part.t_ns[0] if self._last_ns is None else self._last_ns)
        running_ns: Stamps = self._running_ns + np.cumsum(np.where(part.breaks | (steps_ns < 0), 0, steps_ns))
        self._last_ns = int(part.t_ns[-1])
        self._running_ns = int(running_ns[-1])
        return running_ns

    def conclude(self, found: Findings) -> Iterator[Withheld]:
        columns = self._sensor.columns
        zeros, rows = self._zeros.filler()
        if self._is_timed or rows >= FILLER_SAMPLES:
            self._report_zeros(zeros, rows, found)
            yield from _withheld(columns, zeros)
        if not self._is_timed:
            return
        found.ran("frozen, filled and slow sensors")
        self._whole.finish()
        frozen = [hold for hold in self._whole.holds if self._is_frozen(hold)]
        _report_holds(self._subject, "repeats one reading under fresh stamps", frozen, found)
        yield from _withheld(columns, [hold.stretch for hold in frozen])
        for name, axis in self._axes.items():
            axis.finish()
            dead = [hold for hold in axis.holds if _is_dead(name, hold, axis) and not _within(hold, frozen)]
            if dead:
                _report_holds(
                    name, f"is stuck at {dead[0].reading[0]:g} while its other axes move", dead, found
                )
            yield from _withheld((name,), [hold.stretch for hold in dead])
        slow = [each for each in self._whole.slow if each.chance < SUSPECT_CHANCE or not each.is_repeated]
        if slow:
            words = pace.too_slow(slow[0].rate_hz, pace.LEAST_GAIT_HZ)
            repeated = ", and its rows repeat them" if slow[0].is_repeated else ""
            when = _when([each.stretch for each in slow])
            message = f"{words}{repeated}, {when}. No step can be judged by it there. Record it faster."
            found.incomplete("slow", self._subject, message)

    def _report_zeros(self, zeros: Sequence[Stretch], rows: int, found: Findings) -> None:
        if rows:
            report = found.fail if rows >= FILLER_SAMPLES else found.note
            when = f"from t = {zeros[0].start_ns / NS_PER_S:.3f} s" if self._is_timed else "of the table"
            message = f"sends zeros in place of readings in {rows:,} rows {when}, which are left out."
            report("filler", self._subject, f"{message} Check the sensor's driver and cable.")

    def _is_frozen(self, hold: Hold) -> bool:
        name = self._sensor.name
        if not hold.reading.any():
            return False
        if name in pace.FEET and may_rest_unloaded(hold.reading, float(self._whole.largest.max())):
            return False
        strongest = int(self._whole.largest.argmax())
        if name in pace.FEET and abs(hold.reading[strongest]) == self._whole.largest[strongest]:
            return False  # The check for clipping names it.
        if hold.held_s <= pace.patience_s(name, 1.0 / hold.renewal_s, STALE_AFTER_S):
            return False
        repeats = hold.held_s / hold.renewal_s
        return is_frozen(hold.chance, repeats) or is_frozen(hold.chance, repeats, self._stepped_s(hold))

    def _stepped_s(self, hold: Hold) -> float:
        """How long a foot's force says that its height must have changed: it was both in the air and down."""
        height = self._sensor.columns[-1]
        force = height.removesuffix("z") + "fz"
        if not (self._sensor.name.endswith("position") and height.endswith("z") and self._log.has(force)):
            return 0.0
        if hold.held_s < 1.0 or hold is not max(self._whole.holds, key=lambda each: each.held_s):
            return 0.0
        stretch = hold.stretch
        parts = (part for part in self._log.chunks([force]) if part.epoch == stretch.epoch)
        force_n = np.concatenate(
            [part[force][(stretch.start_ns <= part.t_ns) & (part.t_ns <= stretch.end_ns)] for part in parts]
        )
        return _down_again_s(force_n, hold.held_s)


def _down_again_s(force_n: Array, span_s: float) -> float:
    """The time in the air between two loaded stances. A foot at rest, or one that is still up, has none."""
    largest = force_n.max(initial=0.0)
    loaded = np.flatnonzero(force_n > LOADED_SHARE * largest)
    # A foot that never bears load has only noise, which crosses any threshold all the time.
    if not len(loaded) or -force_n.min() > LOADED_SHARE * largest:
        return 0.0
    return float(
        np.count_nonzero(force_n[loaded[0] : loaded[-1]] < UNLOADED_SHARE * largest) / len(force_n) * span_s
    )


def _is_dead(name: str, hold: Hold, axis: Renewals) -> bool:
    """A value at the end of the range is clipped instead. A foot in the air, or a drive that is off, may read zero."""
    size = abs(hold.reading.item())
    largest = axis.largest.item()
    is_clipped = size == largest
    may_rest = name.startswith((*FEET, "tau_")) and not name.startswith(WRISTS) and size == 0
    if name in prefixed(FEET[0], WRENCH) + prefixed(FEET[1], WRENCH):
        may_rest |= size < 2 * UNLOADED_SHARE * largest and hold.held_s < 1.0
    return not (is_clipped or may_rest) and is_frozen(hold.chance, hold.held_s / hold.renewal_s)


def _within(hold: Hold, others: Sequence[Hold]) -> bool:
    own = hold.stretch
    stretches = (other.stretch for other in others if other.stretch.epoch == own.epoch)
    return any(each.start_ns <= own.end_ns and own.start_ns <= each.end_ns for each in stretches)


def _report_holds(subject: str, words: str, holds: Sequence[Hold], found: Findings) -> None:
    if holds:
        report = found.fail if sum(hold.held_s for hold in holds) >= BRIEF_S else found.incomplete
        when = _when([hold.stretch for hold in holds])
        report("stuck", subject, f"{words} {when}, which is left out. Check the sensor's driver and cable.")


def _when(stretches: Sequence[Stretch]) -> str:
    total_s = sum(each.end_ns - each.start_ns for each in stretches) / NS_PER_S
    return f"for {total_s:.2f} s from t = {stretches[0].start_ns / NS_PER_S:.3f} s"


def _withheld(columns: tuple[str, ...], stretches: Sequence[Stretch]) -> Iterator[Withheld]:
    for epoch, own in groupby(stretches, lambda each: each.epoch):
        starts_ns, ends_ns = np.array([(each.start_ns, each.end_ns) for each in own], np.int64).T
        yield Withheld(columns, epoch, starts_ns, ends_ns)


def _check_odometry(log: Log, extremes: Mapping[str, Vec2], found: Findings) -> None:
    """A twist that is never filled, and a covariance that marks the source as lost."""

    def spans(names: Sequence[str]) -> Array:
        return np.nan_to_num([extremes[name] for name in names if name in extremes]).reshape(-1, 2)

    is_unfilled = log.has(*odometry.LINEAR) and not spans(odometry.LINEAR).any()
    is_posed = log.has(*odometry.POSE) and bool(np.diff(spans(odometry.POSE)).any())
    walks = bool((np.diff(spans([name for name in extremes if name.startswith("q_")])) > WALKING_RAD).any())
    if is_unfilled and is_posed:
        found.note("filler", "odometry", "never fills its twist, so its velocity is taken from its poses.")
    elif is_unfilled and walks:
        remedy = "Map odometry_position and odometry_quaternion, or leave it out."
        found.fail("filler", "odometry", f"is zero throughout, while the legs move. {remedy}")
    reads_poses = is_posed and (is_unfilled or not log.has(*odometry.LINEAR))
    for variance in spans(odometry.VARIANCES[3:] if reads_poses else odometry.VARIANCES[:3]).ravel().tolist():
        if odometry.marks_lost(variance, of_pose=reads_poses):
            message = f"marks itself as lost, with a covariance of {variance:g}. Those samples are left out."
            found.incomplete("flagged", "odometry", message)
