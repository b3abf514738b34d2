"""A DDS participant that speaks ROS 2's names and quality of service, and moves CDR bytes unread."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

from surefoot.core.errors import InputError, SurefootError
from surefoot.live.dds.network import Network, datagram_sockets, tie_to_loopback

try:
    from cyclonedds.builtin import (
        BuiltinDataReader,
        BuiltinTopicDcpsPublication,
        BuiltinTopicDcpsSubscription,
    )
    from cyclonedds.core import DDSException, InstanceState, ReadCondition, SampleState, ViewState, WaitSet
    from cyclonedds.domain import Domain, DomainParticipant
    from cyclonedds.pub import DataWriter
    from cyclonedds.qos import Policy, Qos
    from cyclonedds.sub import DataReader

    from surefoot.live.dds.raw import RawPublisher, Subscription, named_topic
except ImportError as error:
    _REMEDY = "Install it with `pip install 'surefoot[live]'`; on aarch64, see docs/live.md."
    raise InputError(f"live needs Cyclone DDS ({error})", _REMEDY) from None

DEPTH = 64
"""How many messages of a topic may wait. A newer one pushes the oldest out."""


class TopicError(SurefootError):
    """DDS refused a topic."""


@dataclass(frozen=True, slots=True)
class Quality:
    reliable: bool = False
    latched: bool = False
    """Transient-local durability: a late subscriber still gets the last message."""

    def qos(self, depth: int) -> Any:
        return Qos(
            # With no blocking time, a slow subscriber cannot hold a writer up.
            Policy.Reliability.Reliable(0) if self.reliable else Policy.Reliability.BestEffort,
            Policy.Durability.TransientLocal if self.latched else Policy.Durability.Volatile,
            Policy.History.KeepLast(depth),
        )


SENSOR_DATA = Quality()
RELIABLE = Quality(reliable=True)
LATCHED = Quality(reliable=True, latched=True)


@dataclass(frozen=True, slots=True)
class Endpoint:
    """Someone else's publisher or subscriber. One that has gone has only its `handle`."""

    handle: int
    topic: str = ""
    type: str = ""
    quality: Quality = SENSOR_DATA


def dds_type_name(ros_type: str) -> str:
    package, kind, name = ros_type.split("/")
    return f"{package}::{kind}::dds_::{name}_"


def ros_type_name(dds_type: str) -> str:
    found = re.fullmatch(r"(\w+)::(\w+)::dds_::(\w+)_", dds_type)
    return "/".join(found.groups()) if found else dds_type


class Participant:
    def __init__(self, network: Network, warn: Callable[[str], None] = lambda _: None) -> None:
        spared = {inode for inode, _ in datagram_sockets()} if network.is_local else set()
        try:
            self._domain: Any = Domain(network.domain, network.cyclone_xml())
            if network.is_local and not tie_to_loopback(spared):
                warn("DDS sends only on 127.0.0.1, but this system lets it listen on every interface.")
            self._participant: Any = DomainParticipant(network.domain)
        except DDSException:
            remedy = "Its own message is above. Check the interface, and that the domain has ports free."
            raise InputError(f"Cyclone DDS did not start on {network}", remedy) from None
        self._publishers: Any = BuiltinDataReader(self._participant, BuiltinTopicDcpsPublication)
        self._subscribers: Any = BuiltinDataReader(self._participant, BuiltinTopicDcpsSubscription)
        self._waitset: Any = WaitSet(self._participant)
        self._guid = self._participant.guid
        self._topics: dict[tuple[str, str], Any] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        # The binding deletes an entity only in its finaliser. The domain takes all the others with it.
        self._domain.__del__()

    def publisher(
        self, topic: str, ros_type: str, quality: Quality = RELIABLE, depth: int = 1
    ) -> RawPublisher:
        writer: Any = DataWriter(self._participant, self._topic(topic, ros_type), quality.qos(depth))
        return RawPublisher(writer)

    def subscribe(self, topic: str, ros_type: str, quality: Quality = SENSOR_DATA) -> Subscription:
        reader: Any = DataReader(self._participant, self._topic(topic, ros_type), quality.qos(DEPTH))
        return Subscription(reader, DEPTH)

    def wake_on(self, subscription: Subscription) -> None:
        anything = SampleState.Any | ViewState.Any | InstanceState.Any
        self._waitset.attach(ReadCondition(subscription.reader, anything))

    def wait(self, timeout_ns: int) -> bool:
        """Whether a message came on a subscription given to `wake_on`."""
        return bool(self._waitset.wait(max(timeout_ns, 0)))

    def publishers(self, most: int) -> list[Endpoint]:
        """Those that have come or gone since the last call."""
        return self._endpoints(self._publishers, most)

    def subscribers(self, most: int) -> list[Endpoint]:
        """Those that have come or gone since the last call."""
        return self._endpoints(self._subscribers, most)

    def _endpoints(self, graph: Any, most: int) -> list[Endpoint]:
        news = []
        for each in graph.take(most):
            info = each.sample_info
            if info.instance_state != InstanceState.Alive:
                news.append(Endpoint(info.instance_handle))
            elif each.participant_key != self._guid and (each.topic_name or "").startswith("rt/"):
                quality = Quality(
                    each.qos[Policy.Reliability] != Policy.Reliability.BestEffort,
                    each.qos[Policy.Durability] not in (None, Policy.Durability.Volatile),
                )
                kind = ros_type_name(each.type_name)
                news.append(Endpoint(info.instance_handle, each.topic_name[2:], kind, quality))
        return news

    def _topic(self, topic: str, ros_type: str) -> Any:
        if (topic, ros_type) not in self._topics:
            try:
                self._topics[topic, ros_type] = named_topic(
                    self._participant, f"rt{topic}", dds_type_name(ros_type)
                )
            except DDSException as error:
                raise TopicError(f"DDS refuses {topic} as {ros_type}: {error}") from None
        return self._topics[topic, ros_type]
