"""The guard's time, and each topic's stamps brought onto it."""

import math
from typing import Any

from surefoot.core.errors import InputError
from surefoot.core.units import NS_PER_S, to_ns
from surefoot.live.decoding.picking import getter
from surefoot.live.inputs.tally import Tally
from surefoot.logs.mapping.map_file import Time
from surefoot.logs.mapping.recipes import required_field, to_si
from surefoot.logs.mapping.recognition import LOW_STATE
from surefoot.logs.mapping.source import RECEIVED, STAMP, Channel
from surefoot.logs.mapping.units import Kind

STEP_NS = to_ns(0.001)
OTHER_CLOCK_NS = to_ns(60)
"""A stamp this far from now is on another clock. A nearer one is believed, so that a slow sensor is late."""
RESTART_NS = to_ns(1)
DRIFT = 5e-4
"""How much slower than this computer's another clock may run."""
LEAP_SAMPLES = 3
"""Another clock has leapt forward once this many stamps in a row say so."""


class Timeline:
    """The guard's time is ROS time, plus a shift that takes up each step of the ROS clock."""

    def __init__(self) -> None:
        self.now_ns = 0
        self.shift_ns = 0
        self.steps = 0
        self._ahead_ns: int | None = None

    def follow_system(self, before_ns: int, system_ns: int, after_ns: int) -> None:
        """The system's time, read between two readings of the steady clock."""
        if self._ahead_ns is None:
            self._ahead_ns = system_ns - before_ns
        self.now_ns = after_ns + self._ahead_ns
        # If the process was paused between the readings, they say nothing of a step.
        if after_ns - before_ns < STEP_NS // 2 and abs(self.now_ns - system_ns - self.shift_ns) > STEP_NS:
            self.shift_ns, self.steps = self.now_ns - system_ns, self.steps + 1

    def follow_simulated(self, clock_ns: int) -> None:
        if clock_ns + self.shift_ns < self.now_ns:
            self.shift_ns, self.steps = self.now_ns - clock_ns, self.steps + 1
        self.now_ns = clock_ns + self.shift_ns


class Stamper:
    """The time of each message of one stream. None for one that is repeated, out of order or from the future."""

    def __init__(
        self,
        time: Time | None,
        channel: Channel,
        message: Any,
        timeline: Timeline,
        tally: Tally,
        slack_ns: int,
    ) -> None:
        self._timeline, self._tally, self._slack_ns = timeline, tally, slack_ns
        field, self._tick_ns = _clock_field(time or Time(), channel)
        self._get = getter(field, message) if field else None
        self._offset_ns = to_ns(time.offset_s) if time else 0
        self._counter = channel.type == LOW_STATE and field == "tick"
        self._last_ns: int | None = None
        self._tie: tuple[int, int] | None = None
        """What turns another clock into the guard's, and when that was last true."""
        self._shared = False
        self._leaps = 0

    def __call__(self, message: Any, latency_ns: int) -> int | None:
        now_ns = self._timeline.now_ns
        own = self._get(message) * self._tick_ns if self._get else 0
        if not own or not math.isfinite(own):
            self._tally.clock = "arrival"
            return min(now_ns - latency_ns + self._offset_ns, now_ns)
        own_ns = int(own)
        if self._last_ns is not None and 0 <= self._last_ns - own_ns < RESTART_NS:
            self._tally.out_of_order += 1
            return None
        t_ns = own_ns + self._offset_ns + self._timeline.shift_ns
        self._shared |= not self._counter and abs(t_ns - now_ns) < OTHER_CLOCK_NS
        if not self._shared:
            t_ns = self._tied(own_ns, now_ns) - latency_ns + self._offset_ns
        self._tally.clock = "shared" if self._shared else "own"
        self._tally.age_s = (now_ns - t_ns) / NS_PER_S
        if t_ns - now_ns > self._slack_ns:
            self._tally.out_of_order += 1
            return None
        self._last_ns = own_ns
        return min(t_ns, now_ns)

    def _tied(self, own_ns: int, now_ns: int) -> int:
        """The quickest delivery so far is taken to have been instant."""
        if self._tie is None or (self._last_ns is not None and own_ns < self._last_ns):
            self._tie = (now_ns - own_ns, now_ns)
        offset_ns = self._tie[0] + round(DRIFT * (now_ns - self._tie[1]))
        self._leaps = self._leaps + 1 if own_ns + offset_ns - now_ns > RESTART_NS // 10 else 0
        if 0 < self._leaps < LEAP_SAMPLES:
            return own_ns + offset_ns
        self._tie = (min(offset_ns, now_ns - own_ns), now_ns)
        return own_ns + self._tie[0]


def _clock_field(time: Time, channel: Channel) -> tuple[str | None, float]:
    """The field that holds the time, if one does, and the nanoseconds in one of its units."""
    if time.rate_hz or time.fields == RECEIVED:
        return None, 1
    if isinstance(time.fields, tuple):
        remedy = "Give 'from' the field that holds both, such as header.stamp."
        raise InputError("live takes a message's time from one field", remedy)
    usual = ("tick",) if channel.type == LOW_STATE else (STAMP, "t_ns", "stamp", "t")
    named = time.fields or next((name for name in usual if name in channel.fields), None)
    if named is None:
        return None, 1
    field = required_field(channel, named)
    if time.unit is None and field.lower().endswith(("stamp", "t_ns")):
        return field, 1
    unit = time.unit or ("ms" if channel.type == LOW_STATE else None)
    return field, round(to_si(unit, channel, field, Kind.TIME) * NS_PER_S)
