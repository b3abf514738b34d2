"""Subscribes to each wanted topic once someone publishes it, with that publisher's type."""

from dataclasses import dataclass

from surefoot.core.errors import SurefootError
from surefoot.live.dds.participant import SENSOR_DATA, Endpoint, Participant, Quality
from surefoot.live.dds.raw import Subscription
from surefoot.live.inputs.depth_inputs import IMAGE
from surefoot.live.inputs.inlet import MOST_SHAPES, Inlet
from surefoot.live.inputs.intake import Intake
from surefoot.live.inputs.lidar_inputs import CLOUD


@dataclass(frozen=True, slots=True)
class _Tap:
    inlet: Inlet
    type: str
    quality: Quality
    subscription: Subscription


class Subscriptions:
    """`waking` says whether an IMU message ends the participant's wait."""

    def __init__(self, participant: Participant, intake: Intake, velocity_topic: str, waking: bool) -> None:
        self._participant, self._intake, self._waking = participant, intake, waking
        self._velocity_topic = velocity_topic
        self._publishers: dict[int, Endpoint] = {}
        self._listeners: dict[int, str] = {}
        self._taps: dict[tuple[str, str, Quality], _Tap] = {}
        self._asleep: list[_Tap] = []

    @property
    def bypassed(self) -> bool:
        """Someone else publishes where the filtered command goes."""
        return any(each.topic == self._velocity_topic for each in self._publishers.values())

    @property
    def wanted_types(self) -> set[str]:
        """The types of those who subscribe where the filtered command goes."""
        return set(self._listeners.values())

    def poll(self) -> None:
        now_ns = self._intake.timeline.now_ns
        for tap in self._taps.values():
            if messages := tap.subscription.take():
                if tap.inlet.held:
                    messages = [each for each in messages if self._is_for(tap, each[0])]
                tap.inlet.arrive(tap.type, messages, now_ns)
        for inlet in self._intake.inlets.values():
            if inlet.backlog:
                inlet.read(now_ns)

    def discover(self, most: int) -> None:
        for news in self._participant.subscribers(most):
            self._listeners.pop(news.handle, None)
            if news.topic == self._velocity_topic:
                self._listeners[news.handle] = news.type
        for news in self._participant.publishers(most):
            if news.topic in self._intake.inlets or news.topic == self._velocity_topic:
                self._publishers[news.handle] = news
                self._subscribe(news)
            elif not news.topic and news.handle in self._publishers:
                self.poll()
                if (topic := self._publishers.pop(news.handle).topic) in self._intake.inlets:
                    self._intake.forget(topic, news.handle)
            for topic, inlet in self._intake.inlets.items():
                inlet.tally.publishers = sum(each.topic == topic for each in self._publishers.values())
        # Which topic holds the IMU is known only once it has been read.
        for tap in [tap for tap in self._asleep if "imu" in tap.inlet.feeds]:
            self._asleep.remove(tap)
            self._participant.wake_on(tap.subscription)

    def _is_for(self, tap: _Tap, handle: int) -> bool:
        """A reader that asks for less hears a publisher that offers more. Only the matching one counts."""
        known = self._publishers.get(handle)
        return known is None or known.quality == tap.quality

    def _subscribe(self, news: Endpoint) -> None:
        if (inlet := self._intake.inlets.get(news.topic)) is None:
            return
        quality = news.quality if inlet.held else SENSOR_DATA
        if news.type in (CLOUD, IMAGE):
            # One lost fragment would lose the whole message.
            quality = Quality(reliable=news.quality.reliable)
        key = (news.topic, news.type, quality)
        if key in self._taps or sum(tap.inlet is inlet for tap in self._taps.values()) >= MOST_SHAPES:
            return
        try:
            name = self._intake.messages.known(news.type)
            self._taps[key] = _Tap(inlet, name, quality, self._participant.subscribe(*key))
        except SurefootError as error:
            inlet.tally.problem = f"A publisher is ignored: {error}"
        else:
            self._asleep += [self._taps[key]] if self._waking else []
