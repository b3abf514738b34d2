"""One topic: its messages rationed, decoded and handed to each input that reads it."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

from surefoot.core.errors import InputError
from surefoot.core.units import NS_PER_S
from surefoot.live.decoding.messages import MalformedError, Messages
from surefoot.live.decoding.picking import labels_of
from surefoot.live.inputs.tally import Tally
from surefoot.logs.mapping.source import Channel

Consume = Callable[[Any, int], None]
"""Takes a decoded message and its publisher."""

HEADROOM = 1.05
"""A sensor's clock may run a little faster than this computer's."""
BURST_S = 0.1
"""After a pause of the node, this much of a topic's past is still read."""
FLOOD = 2.5
"""A topic floods at this many times its described rate."""
MOST_SHAPES = 16
"""Of types, and of lists of joints, on one topic."""


@dataclass(frozen=True, slots=True)
class TopicUse:
    """One use of a topic. `bind` sees the first message of each shape, and says what it feeds."""

    bind: Callable[[Channel, Any, "Inlet"], Consume]
    spoilt: Callable[[int], None] | None = None
    """Told whose message could not be read."""


class _Ration:
    """Each publisher has its own, so that one that floods does not crowd out another."""

    def __init__(self, now_ns: int) -> None:
        self.left, self.at_ns = float("inf"), now_ns
        self.waiting: list[tuple[str, bytes]] = []
        self.recent = 0


class Inlet:
    def __init__(self, topic: str, messages: Messages, rate_hz: float) -> None:
        self.tally = Tally(topic)
        self.readings: list[TopicUse] = []
        self.feeds: set[str] = set()
        self.held = False
        """One message may be the only one, so it is read with the quality that its publisher offers."""
        self.rationed = False
        self.backlog = False
        """A message waits for its ration."""
        self._messages, self._rate_hz, self._described = messages, rate_hz, False
        self._rations: dict[int, _Ration] = {}
        self._shapes: dict[Hashable, list[Consume] | str] = {}

    def feed(self, field: str, rate_hz: float) -> None:
        self.feeds.add(field)
        self._rate_hz = max(self._rate_hz, rate_hz) if self._described else rate_hz
        self._described = True

    def arrive(self, ros_type: str, messages: Sequence[tuple[int, bytes]], now_ns: int) -> None:
        self.tally.received += len(messages)
        for publisher, data in messages:
            if publisher not in self._rations:
                self._rations[publisher] = _Ration(now_ns)
            self._rations[publisher].waiting.append((ros_type, data))
            self._rations[publisher].recent += 1
        self.backlog = True

    def read(self, now_ns: int) -> None:
        """The newest of each publisher's messages, as many as its ration allows."""
        self.backlog = False
        for publisher, ration in self._rations.items():
            if not (waiting := ration.waiting):
                continue
            earned = HEADROOM * self._rate_hz * (now_ns - ration.at_ns) / NS_PER_S
            ration.left, ration.at_ns = min(ration.left + earned, max(2.0, self._rate_hz * BURST_S)), now_ns
            count = min(int(ration.left), len(waiting)) if self.rationed else len(waiting)
            self.tally.skipped += len(waiting) - max(count, 1)
            ration.left, ration.waiting = max(ration.left - count, 0.0), [] if count else waiting[-1:]
            self.backlog |= not count
            for ros_type, data in waiting[len(waiting) - count :]:
                self._hand_over(ros_type, data, publisher)

    def forget(self, publisher: int) -> None:
        if ration := self._rations.pop(publisher, None):
            for ros_type, data in ration.waiting:
                self._hand_over(ros_type, data, publisher)

    def review(self, span_s: float) -> float:
        """The rate of the fastest publisher since the last review, if it floods. Otherwise 0."""
        most = max((ration.recent for ration in self._rations.values()), default=0)
        for ration in self._rations.values():
            ration.recent = 0
        if most <= FLOOD * self._rate_hz * span_s + 2:
            return 0.0
        self.tally.flooded_s += span_s
        return most / span_s

    def _hand_over(self, ros_type: str, data: bytes, publisher: int) -> None:
        try:
            message = self._messages.decode(data, ros_type)
            for consume in self._consumers(ros_type, data, message):
                consume(message, publisher)
        except MalformedError as error:
            self._spoil(publisher, str(error))
        except (IndexError, ValueError, TypeError, AttributeError):
            self._spoil(publisher, "its arrays are not of the sizes that it claims, or that the map needs")

    def _spoil(self, publisher: int, why: str) -> None:
        self.tally.malformed += 1
        self.tally.problem = f"A message was left out: {why.rstrip('.')}."
        for reading in self.readings:
            if reading.spoilt:
                reading.spoilt(publisher)

    def _consumers(self, ros_type: str, data: bytes, message: Any) -> list[Consume]:
        """Publishers that share a topic may list different joints, or leave different arrays empty."""
        shape: Hashable = ros_type
        if labels := labels_of(message):
            shape = (
                ros_type,
                *labels,
                *[len(each) for each in vars(message).values() if hasattr(each, "dtype")],
            )
        if shape not in self._shapes:
            if len(self._shapes) >= MOST_SHAPES:
                raise MalformedError(f"the topic has had over {MOST_SHAPES} types or lists of joints")
            channel = self._messages.channel(self.tally.topic, data, ros_type)
            try:
                self._shapes[shape] = [reading.bind(channel, message, self) for reading in self.readings]
                self.tally.type = ros_type
            except InputError as error:
                self._shapes[shape] = str(error)
        found = self._shapes[shape]
        if isinstance(found, str):
            raise MalformedError(found)
        return found
