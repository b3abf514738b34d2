"""A bag as a source: the topics of its files, decoded."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.units import Integers
from surefoot.logs.formats.compression import compression_of, inflated, too_large_a_block
from surefoot.logs.formats.documents import DocumentDecoder
from surefoot.logs.formats.packets import BagFile, Packets, Topic, gathered, packed
from surefoot.logs.formats.publishers import Census, Publisher, keys_of
from surefoot.logs.formats.ros_types import Types, UndecodableError, full_name
from surefoot.logs.formats.ros_wire import RosDecoder
from surefoot.logs.mapping import ceilings
from surefoot.logs.mapping.problems import Problems, Severity
from surefoot.logs.mapping.source import JOINT_STATE, RECEIVED, Batch, Channel

_SHARABLE = (
    JOINT_STATE,
    "geometry_msgs/msg/PoseStamped",
    "geometry_msgs/msg/TwistStamped",
    "geometry_msgs/msg/WrenchStamped",
    "nav_msgs/msg/Odometry",
    "sensor_msgs/msg/Imu",
)


class Bag:
    """Each publisher on a shared topic is a channel of its own too, called `TOPIC [FRAME]` or `TOPIC [JOINT]`."""

    def __init__(self, path: Path, files: Sequence[BagFile], problems: Problems, own_types: Types) -> None:
        self.path, self.files, self._problems, self._own_types = path, tuple(files), problems, own_types
        self._homes: dict[str, list[tuple[BagFile, Topic, list[int]]]] = {}
        for file in files:
            ids: dict[Topic, list[int]] = {}
            for key, topic in file.topics.items():
                ids.setdefault(topic, []).append(key)
            for topic, keys in ids.items():
                self._homes.setdefault(topic.name, []).append((file, topic, keys))
        self._decoders: dict[Topic, RosDecoder | DocumentDecoder] = {}
        self._samples: dict[str, tuple[Topic, Packets]] = {}
        self.channels = {name: self._described(name) for name in self._homes}
        self._publishers: dict[str, Publisher] = {}
        self._separate_publishers()

    def count(self, channel: str) -> int:
        if publisher := self._publishers.get(channel):
            return publisher.count
        return sum(file.counts.get(key, 0) for file, _, keys in self._homes[channel] for key in keys)

    def read(self, channel: str, fields: Sequence[str], clock: str | None = None) -> Iterator[Batch]:
        lost = 0
        for file, topic, keys in self._homes[channel]:
            for packets in gathered(file.packets(keys)):
                if channel in self._publishers and not (packets := self._own(channel, topic, packets)):
                    continue
                batch = self._decoded(topic, packets, fields)
                if missing := len(packets) - len(batch[RECEIVED]):
                    lost += missing
                    message = f"{channel}: {lost} messages do not fit their type, and were left out."
                    self._problems.add("damaged", Severity.INCOMPLETE, channel, message)
                yield batch

    def payloads(self, channel: str) -> Iterator[tuple[int, bytes]]:
        """When each message was received, and its bytes."""
        for file, _, keys in self._homes[channel]:
            for packets in filter(None, file.packets(keys)):
                yield from zip(packets.received_ns.tolist(), self._plain(packets).payloads(), strict=True)

    def first(self, channel: str, fields: Sequence[str]) -> Batch:
        """Of the first few messages, at no cost in reading."""
        return self._decoded(*self._samples[channel], fields)

    def arrivals(self) -> Iterator[tuple[str, Integers]]:
        """When the messages of every topic were received, in one pass."""
        for file in self.files:
            for packets in gathered(file.packets(list(file.topics))):
                names = {file.topics[key].name for key in np.unique(packets.topic_ids).tolist()}
                for name in sorted(names):
                    keys = [key for key, topic in file.topics.items() if topic.name == name]
                    yield name, packets.received_ns[np.isin(packets.topic_ids, keys)]

    def _separate_publishers(self) -> None:
        censuses = {}
        for name, (topic, _) in self._samples.items():
            decoder = self._decoder(topic)
            if self.channels[name].type in _SHARABLE and isinstance(decoder, RosDecoder):
                censuses[name] = Census(decoder, self.channels[name].type == JOINT_STATE)
        for file in self.files:
            names = {key: topic.name for key, topic in file.topics.items() if topic.name in censuses}
            for packets in gathered(file.packets(list(names))) if names else ():
                for key in np.unique(packets.topic_ids).tolist():
                    censuses[names[key]].add(self._plain(packets.where(packets.topic_ids == key)))
        for name, census in censuses.items():
            if publishers := census.publishers():
                self._add_publishers(self.channels[name], publishers)

    def _add_publishers(self, shared: Channel, publishers: Sequence[Publisher]) -> None:
        names: list[str] = []
        for publisher in publishers:
            name = f"{shared.name} [{publisher.label}]"
            name = f"{shared.name} [{publisher.label} {len(names) + 1}]" if name in names else name
            names.append(name)
            self._publishers[name] = publisher
            self._homes[name] = self._homes[shared.name]
            self._samples[name] = (self._samples[shared.name][0], publisher.sample)
            fields = (*publisher.fields, RECEIVED)
            self.channels[name] = replace(
                shared, name=name, fields=fields, frame=publisher.frame, child_frame=publisher.child_frame
            )
        # A publisher that starts late has joints that the topic's first messages lack.
        fields = tuple(dict.fromkeys(field for name in names for field in self.channels[name].fields))
        self.channels[shared.name] = replace(shared, fields=fields, publishers=tuple(names))

    def _own(self, channel: str, topic: Topic, packets: Packets) -> Packets:
        """The messages of this channel's publisher."""
        decoder = self._decoder(topic)
        assert isinstance(decoder, RosDecoder)
        keys = keys_of(decoder, self._plain(packets), self.channels[channel].type == JOINT_STATE)
        return packets.where(np.isin(keys, self._publishers[channel].keys))

    def _decoded(self, topic: Topic, packets: Packets, fields: Sequence[str]) -> Batch:
        own = [name for name in fields if name != RECEIVED]
        if not own:
            return {RECEIVED: packets.received_ns}
        try:
            batch, sound = self._decoder(topic).decode(self._plain(packets), own)
        except UndecodableError as error:
            raise InputError(str(error), "Leave this topic out of the map.", self.path, topic.name) from None
        batch[RECEIVED] = packets.received_ns
        return batch if sound.all() else {name: values[sound] for name, values in batch.items()}

    def _plain(self, packets: Packets) -> Packets:
        """rosbag2 can compress each message by itself."""
        start = int(packets.starts[0])
        if compression_of(packets.data[start : start + 4]) != "zstd":
            return packets
        payloads, total = [], 0
        for payload in packets.payloads():
            payloads.append(inflated(payload, "zstd", self.path))
            total += len(payloads[-1])
            if total > ceilings.BLOCK_BYTES:
                raise too_large_a_block(self.path)
        return packed(payloads, packets.received_ns, packets.topic_ids)

    def _decoder(self, topic: Topic) -> RosDecoder | DocumentDecoder:
        if topic not in self._decoders:
            if topic.encoding not in ("cdr", "ros1", "json", "protobuf"):
                raise UndecodableError(
                    f"its encoding, {topic.encoding!r}, is not cdr, ros1, json or protobuf"
                )
            is_ros = topic.encoding in ("cdr", "ros1")
            self._decoders[topic] = RosDecoder(topic, self._own_types) if is_ros else DocumentDecoder(topic)
        return self._decoders[topic]

    def _fields(self, topic: Topic, sample: Packets) -> tuple[list[str], str, str]:
        """Where the embedded definition does not fit the messages, the known one of that name may."""
        try:
            return self._decoder(topic).describe(sample)
        except UndecodableError as error:
            if topic.encoding != "cdr" or not topic.schema:
                raise
            known = RosDecoder(replace(topic, schema=b""), self._own_types)
            try:
                described = known.describe(sample)
            except UndecodableError:
                raise error from None
        self._decoders[topic] = known
        message = (
            f"{topic.name}: the bag's definition of {topic.type} does not fit, so the known one is used."
        )
        self._problems.add("definition", Severity.NOTE, topic.name, message)
        return described

    def _described(self, name: str) -> Channel:
        homes = self._homes[name]
        filled = [(file, topic, key) for file, topic, keys in homes for key in keys if file.counts.get(key)]
        fields: dict[str, None] = {}
        kind = full_name(homes[0][1].type)
        frame = child_frame = ""
        for file, topic, key in filled:
            if file is not filled[0][0] or not (sample := file.sample(key)):
                continue
            try:
                found, frame, child_frame = self._fields(topic, self._plain(sample))
            except UndecodableError as error:
                return Channel(name, (), kind, unreadable=str(error))
            self._samples.setdefault(name, (topic, sample))
            fields |= dict.fromkeys([*found, RECEIVED])
        return Channel(name, tuple(fields), kind, frame=frame, child_frame=child_frame)
