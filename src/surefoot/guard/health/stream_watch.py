"""Follows one stream: which of its samples later stages may have, and whether it has failed."""

import math
from collections import deque
from typing import Any

from surefoot.core.health.holds import FILLER_SAMPLES, FILLER_WINDOW_S, NOISE_ROWS
from surefoot.core.health.streams import GAIT_STREAMS, least_rate_hz, patience_s, too_slow
from surefoot.core.policy import Policy
from surefoot.core.records.health import SensorHealth, SensorStatus
from surefoot.core.robot.sensors import Sensor
from surefoot.core.units import NS_PER_S, Array, to_ns
from surefoot.guard.health.axes import AxisWatch
from surefoot.guard.health.kind import Flaw, Kind
from surefoot.guard.health.pace import BURSTY, PaceWatch
from surefoot.guard.health.repeats import Repeat, RepeatJudge

LOOK_NS = to_ns(0.05)
"""A sound stream is looked at closely this often. In between, a sample need only differ from the one before."""
HISTORY = 2 * NOISE_ROWS
"""Enough to hold every sample of a 1 kHz stream between two looks."""
FAST_HZ = 100.0
"""A slower stream fails by its first filler, since each of its samples stands for a long time."""
NEVER_NS = -(2**62)

SILENT: Flaw = (SensorStatus.SILENT, "has gone silent")
LATE: Flaw = (SensorStatus.SILENT, "has stamps that are far from the guard's time, or that do not advance")
FROZEN: Flaw = (SensorStatus.FROZEN, "repeats one reading under fresh stamps")
FILLER: Flaw = (SensorStatus.FILLER, "sends zeros in place of readings")


class StreamWatch:
    """`health` is replaced when the status changes, and then `changed` is given this watch."""

    # Python reads a slot faster than an entry of a dictionary this large, and `admits` runs seven times a tick.
    __slots__ = ("__dict__", "_alive_ns", "_blank", "_last", "_longest_step_ns", "_quick_until_ns", "history")

    def __init__(
        self,
        name: str,
        sensor: Sensor,
        kind: Kind,
        policy: Policy,
        judges_feet: bool,
        changed: list["StreamWatch"],
    ) -> None:
        self.name = name
        self._kind = kind
        self._judges_feet = judges_feet
        self._is_held_over = name in GAIT_STREAMS and name != "imu"
        """The state estimator goes on with its last sample. Without the IMU it does not advance at all."""
        self.fingerprint = kind.fingerprint
        self._blank = kind.blank
        self._changed = changed
        waits_s = patience_s(name, sensor.rate_hz, policy.guard.stale_after_s)
        self._lifetime_ns = to_ns(sensor.latency_s + waits_s)
        self._latency_ns = to_ns(sensor.latency_s)
        self._recovery_ns = to_ns(policy.guard.recovery_s)
        self._least_hz = least_rate_hz(name, sensor.rate_hz)
        self.history: deque[Any] = deque(maxlen=HISTORY)
        """The latest samples that held a new reading."""
        self._repeats = RepeatJudge(kind, self.history)
        self._axes = AxisWatch(kind, self.history) if kind.vital else None
        gap_s = policy.feet.contact.max_gap_s if name in GAIT_STREAMS else waits_s
        self._pace = PaceWatch(self._least_hz, gap_s, self.history)
        self._longest_step_ns = to_ns(1.0 / self._least_hz)
        self._last: object = None
        self._alive_ns = NEVER_NS
        """The stamp of the latest sample that was believed."""
        self._quick_until_ns = NEVER_NS
        self._looked_ns = NEVER_NS
        self._cause = SILENT
        """What the stream will fail by, if no sample is believed in time."""
        self._was_zero = False
        self._resting_zero: Any = None
        self._standing_flaw: Flaw | None = None
        """What the last close look found."""
        self._fillers: deque[int] = deque(maxlen=FILLER_SAMPLES if sensor.rate_hz >= FAST_HZ else 1)
        self._good_since_ns: int | None = None
        self._good_samples = 0
        self._lapsed_ns = NEVER_NS
        self._excused_until_ns = NEVER_NS
        self._excused_after_ns: int | None = None
        status = SensorStatus.UNHEARD if kind.speaks_unasked else SensorStatus.OK
        reason = self._worded("has not been heard") if kind.speaks_unasked else ""
        self.health = SensorHealth(t_ns=0, sensor=name, status=status, reason=reason)
        self.is_awaited = kind.speaks_unasked
        """Its first sample is not yet overdue."""

    @property
    def latest(self) -> Any:
        """The latest new reading, or None unless the stream is giving good samples."""
        is_good = self.health.status is SensorStatus.OK or self._good_since_ns is not None
        if not is_good:
            return None
        return self._resting_zero or (self.history[-1] if self.history else None)

    def admits(self, sample: Any, mark: object, t_ns: int) -> bool:
        """Whether later stages may have this sample. `mark` is its fingerprint, or any part that changes with it."""
        stamp_ns = sample.t_ns
        is_prompt = 0 < stamp_ns - self._alive_ns <= self._longest_step_ns and stamp_ns < self._quick_until_ns
        if is_prompt and self._last != mark != self._blank:
            self._last = mark
            self._alive_ns = stamp_ns
            self.history.append(sample)
            return True
        return self._examine(sample, mark, t_ns)

    def expire(self, t_ns: int) -> float:
        """Fail the stream if no sample has been believed for too long. Returns when to ask again."""
        if self._alive_ns <= self._lapsed_ns and not self.is_awaited:
            return math.inf
        if t_ns <= (deadline_ns := max(self._alive_ns + self._lifetime_ns, self._excused_until_ns)):
            return deadline_ns + 1
        if self.is_awaited:
            self._publish(t_ns, SensorStatus.UNHEARD, self.health.reason, t_ns)
        else:
            self._lapse(t_ns)
        return math.inf

    def excuse(self, t_ns: int) -> None:
        """The ticks have begun, or have paused. Samples may be queued, so for a while only their stamps are judged."""
        # One excuse serves each silence, or a loop that pauses at every tick would never find one.
        if self._alive_ns != self._excused_after_ns:
            self._excused_after_ns = self._alive_ns
            self._excused_until_ns = t_ns + self._lifetime_ns

    def _lapse(self, t_ns: int) -> None:
        alive_ns = self._lapsed_ns = self._alive_ns
        cause = self._cause
        self._pace.counted_from_ns = alive_ns
        if cause is SILENT and not self._kind.speaks_unasked:
            return
        came_back = self._good_since_ns is not None and self.health.status in _LAPSES
        if cause in (SILENT, FROZEN) and came_back:
            # It has lapsed twice running, with one reading between or with a burst of them.
            rate_hz = NS_PER_S / max(alive_ns - self.health.since_ns, 1)
            cause = (
                (SensorStatus.SLOW, too_slow(rate_hz, self._least_hz)) if self._good_samples == 1 else BURSTY
            )
        self.fail(t_ns, cause, alive_ns + self._latency_ns, tainted=self._is_held_over)

    def restart(self, t_ns: int) -> None:
        """The guard's clock has stepped back. The stream has its usual time to follow, and then fails."""
        self._quick_until_ns = self._looked_ns = self._lapsed_ns = NEVER_NS
        if self.health.status is not SensorStatus.UNHEARD:
            self._alive_ns = t_ns - self._latency_ns - 1
        self._good_since_ns = None
        self._last = None
        self.history.clear()
        self._fillers.clear()
        self._pace.counted_from_ns = NEVER_NS
        self._axes = AxisWatch(self._kind, self.history) if self._kind.vital else None

    def fail(self, t_ns: int, flaw: Flaw, since_ns: int, tainted: bool = False) -> None:
        """Recovery starts again. The first explanation stands for a while, unless it was mere silence.

        `tainted` says that samples of the fault were passed on before it was recognised.
        """
        status, words = flaw
        before = self.health
        self._good_since_ns = None
        self._good_samples = 0
        self._quick_until_ns = NEVER_NS
        is_vague = before.status in (SensorStatus.OK, SensorStatus.UNHEARD, SensorStatus.SILENT)
        is_old = not 0 <= t_ns - before.t_ns < self._recovery_ns
        is_refined = before.status is SensorStatus.FROZEN and status in _LAPSES[2:]
        if status is not before.status and (is_vague or is_old or is_refined):
            self._publish(t_ns, status, self._worded(words), since_ns, tainted and self._judges_feet)

    def _examine(self, sample: Any, mark: object, t_ns: int) -> bool:
        stamp_ns = sample.t_ns
        self._quick_until_ns = NEVER_NS
        follows_on = 0 < stamp_ns - self._alive_ns <= self._lifetime_ns
        has_queued = follows_on and stamp_ns < t_ns <= self._excused_until_ns
        if abs(t_ns - stamp_ns) > self._lifetime_ns and not has_queued:
            return self._withhold(t_ns, LATE)
        if stamp_ns > self._alive_ns > self._lapsed_ns and not follows_on and t_ns <= self._excused_until_ns:
            # Its samples were lost in the pause.
            self._lapse(t_ns)
        if stamp_ns <= self._alive_ns:
            # The latest sample again, or one that has been overtaken. A stream of these runs out of time.
            return False
        kind = self._kind
        history = self.history
        look_is_due = stamp_ns - self._looked_ns >= LOOK_NS
        is_suspect = self._cause is not SILENT or self.health.status is not SensorStatus.OK
        if (look_is_due or is_suspect) and (flaw := kind.flaw(sample)):
            return self._withhold(t_ns, flaw)
        is_repeat = mark == self._last and kind.fingerprint(sample) == kind.fingerprint(history[-1])
        may_be_zero = mark == self._blank or look_is_due or is_repeat or self._was_zero
        is_zero = self._blank is not None and may_be_zero and _is_all_zero(kind.reading(sample))
        was_zero = self._was_zero
        self._was_zero = is_zero
        self._resting_zero = None
        if is_zero:
            return self._take_zero(sample, t_ns, first=not was_zero)
        if is_repeat and not was_zero:
            return self._take_repeat(sample, t_ns)
        self._last = mark
        history.append(sample)
        if look_is_due:
            self._look(sample, t_ns)
        if stamp_ns - self._alive_ns > self._longest_step_ns and (flaw := self._pace.look()):
            self.fail(t_ns, flaw, self._pace.since_ns, tainted=True)
        believed = self._believe(stamp_ns, t_ns)
        if self.health.status is SensorStatus.OK:
            self._quick_until_ns = self._looked_ns + LOOK_NS
        return believed

    def _take_zero(self, sample: Any, t_ns: int, first: bool) -> bool:
        verdict = self._repeats.zero(sample, first)
        rule = self._kind.zero
        if verdict is Repeat.RESTING and rule:
            self._pace.counted_from_ns = sample.t_ns
            self._resting_zero = sample
            return self._believe(sample.t_ns, t_ns) and rule.passes
        if verdict is Repeat.CONVICTED and rule:
            self.fail(t_ns, FILLER, self.history[-1].t_ns if self.history else t_ns, tainted=rule.passes)
        return self._withhold(t_ns, FILLER)

    def _take_repeat(self, sample: Any, t_ns: int) -> bool:
        verdict = self._repeats.repeated(sample.t_ns)
        if verdict is Repeat.RESTING:
            self._pace.counted_from_ns = sample.t_ns
            return self._believe(sample.t_ns, t_ns)
        if verdict is Repeat.CONVICTED:
            self.fail(t_ns, FROZEN, self.history[-1].t_ns, tainted=True)
        self._withhold(t_ns, FROZEN)
        return not self._kind.withholds_repeats and self.health.status is SensorStatus.OK

    def _look(self, sample: Any, t_ns: int) -> None:
        """The checks that are too dear for every sample."""
        self._looked_ns = sample.t_ns
        self._repeats.learn(sample)
        self._standing_flaw = None
        if self._axes and (flaw := self._axes.look(sample)):
            self._standing_flaw = flaw
            self.fail(t_ns, flaw, self._axes.since_ns, tainted=True)

    def _believe(self, stamp_ns: int, t_ns: int) -> bool:
        """Count a good sample toward recovery. False if it must be withheld all the same."""
        self._alive_ns = stamp_ns
        self._cause = SILENT
        status = self.health.status
        if status is SensorStatus.OK:
            return True
        if self._standing_flaw:
            return False
        if self._good_since_ns is None:
            self._good_since_ns = stamp_ns
        self._good_samples += 1
        if status is SensorStatus.UNHEARD or stamp_ns - self._good_since_ns >= self._recovery_ns:
            self._good_since_ns = None
            self._publish(t_ns, SensorStatus.OK, "", stamp_ns)
            return True
        return not self._kind.quarantined

    def _withhold(self, t_ns: int, cause: Flaw) -> bool:
        self._cause = cause
        fillers = self._fillers
        if self.is_awaited:
            return False
        if self._alive_ns <= self._lapsed_ns:
            self.fail(t_ns, cause, t_ns)
        elif cause[0] is SensorStatus.FILLER:
            fillers.append(t_ns)
            if len(fillers) == fillers.maxlen and t_ns - fillers[0] <= FILLER_WINDOW_S * NS_PER_S:
                self.fail(t_ns, cause, self._alive_ns + self._latency_ns, tainted=self._is_held_over)
        return False

    def _publish(
        self, t_ns: int, status: SensorStatus, reason: str, since_ns: int, retracts: bool = False
    ) -> None:
        self.is_awaited = False
        self.health = SensorHealth(
            t_ns=t_ns, sensor=self.name, status=status, reason=reason, since_ns=since_ns, retracts=retracts
        )
        self._changed.append(self)

    def _worded(self, words: str) -> str:
        return f"The sensor '{self.name}' {words}."


_LAPSES = (SensorStatus.SILENT, SensorStatus.FROZEN, SensorStatus.SLOW, SensorStatus.BURSTY)


def _is_all_zero(reading: Array) -> bool:
    """An axis that the sensor lacks is NaN, and does not count."""
    return not any(value and value == value for value in reading.tolist())
