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
from surefoot.logs.formats.ros_types import Types, UndecodableError, full_name
from surefoot.logs.formats.ros_wire import RosDecoder
from surefoot.logs.mapping import ceilings
from surefoot.logs.mapping.problems import Problems, Severity
from surefoot.logs.mapping.source import RECEIVED, Batch, Channel


class Bag:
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

    def count(self, channel: str) -> int:
        return sum(file.counts.get(key, 0) for file, _, keys in self._homes[channel] for key in keys)

    def read(self, channel: str, fields: Sequence[str], clock: str | None = None) -> Iterator[Batch]:
        lost = 0
        for file, topic, keys in self._homes[channel]:
            for packets in gathered(file.packets(keys)):
                batch = self._decoded(topic, packets, fields)
                if missing := len(packets) - len(batch[RECEIVED]):
                    lost += missing
                    message = f"{channel}: {lost} messages do not fit their type, and were left out."
                    self._problems.add("damaged", Severity.INCOMPLETE, channel, message)
                yield batch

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
