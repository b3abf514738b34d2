"""Tells apart the publishers that share a topic, by the frame or the joints that their messages name."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from surefoot.core.units import Integers
from surefoot.logs.formats.packets import SAMPLE_MESSAGES, Packets
from surefoot.logs.formats.ros_types import UndecodableError
from surefoot.logs.formats.ros_wire import RosDecoder

MOST_KEYS = 64
"""A topic whose messages come in more kinds than this names something other than its sensors."""
_MIXER = 1_000_003


@dataclass(slots=True)
class Publisher:
    fields: tuple[str, ...]
    frame: str
    child_frame: str
    sample: Packets
    count: int = 0
    keys: list[int] = field(default_factory=list)

    @property
    def joints(self) -> list[str]:
        return joints_in(self.fields)

    @property
    def label(self) -> str:
        """What a map calls it, after the topic's name."""
        return next(iter(self.joints), "") or self.child_frame or self.frame


def joints_in(fields: Iterable[str]) -> list[str]:
    """The names that index a `JointState`'s arrays."""
    labels = (name.partition("[")[2][:-1] for name in fields if name.endswith("]"))
    return list(dict.fromkeys(label for label in labels if not label.isdigit()))


def keys_of(decoder: RosDecoder, packets: Packets, lists_joints: bool) -> Integers:
    """A number for each message, which is the same for all those of one publisher."""
    names = ["name[0]"] if lists_joints else ["header.frame_id", "child_frame_id"]
    keys = packets.lengths * lists_joints
    for codes in decoder.decode(packets, names)[0].values():
        keys = keys * _MIXER + np.nan_to_num(codes).astype(np.int64)
    return keys


class Census:
    """Show it every message of a topic."""

    def __init__(self, decoder: RosDecoder, lists_joints: bool) -> None:
        self._decoder = decoder
        self._lists_joints = lists_joints
        self._by_key: dict[int, Publisher | None] = {}
        self._by_identity: dict[object, Publisher] = {}

    def add(self, packets: Packets) -> None:
        keys = keys_of(self._decoder, packets, self._lists_joints)
        for key in np.unique(keys)[: MOST_KEYS + 1].tolist():
            own = packets.where(keys == key)
            if key not in self._by_key and len(self._by_key) <= MOST_KEYS:
                self._by_key[key] = self._publisher(key, own.where(slice(SAMPLE_MESSAGES)).compact())
            if publisher := self._by_key.get(key):
                publisher.count += len(own)

    def publishers(self) -> list[Publisher]:
        """The busiest first. None if the topic has only one."""
        found = sorted(self._by_identity.values(), key=lambda each: -each.count)
        if not self._lists_joints:
            # A driver may send a few messages before it knows its frame.
            found = [each for each in found if each.label]
        return found if len(found) > 1 and len(self._by_key) <= MOST_KEYS else []

    def _publisher(self, key: int, sample: Packets) -> Publisher | None:
        """None for messages that are damaged. One list of joints in another order is the same publisher's."""
        try:
            fields, frame, child_frame = self._decoder.describe(sample)
        except UndecodableError:
            return None
        identity = frozenset(fields) if self._lists_joints else (frame.lstrip("/"), child_frame.lstrip("/"))
        publisher = self._by_identity.setdefault(
            identity, Publisher(tuple(fields), frame, child_frame, sample)
        )
        publisher.keys.append(key)
        return publisher
