"""A frame's samples, put together again from the messages that hold them."""

import struct
from collections.abc import Callable
from functools import cache
from typing import Any

from surefoot.core.errors import InputError
from surefoot.logs.run import topics
from surefoot.logs.run.derived import hints_of, part_codec
from surefoot.logs.run.scan import LogEntry, LogScanner
from surefoot.logs.run.standard import stamp_of

SAMPLE_TOPICS = {
    stream.topic + ending: stream
    for stream in topics.STREAMS.values()
    for ending in ("", topics.EXTRA, topics.IRREGULAR)
}


def samples_of(scan: LogScanner, entries: list[LogEntry]) -> dict[str, Any]:
    """One tick's samples, by their fields of `Frame`."""
    samples: dict[str, Any] = {}
    parts: dict[str, dict[str, Any]] = {}
    for entry in entries:
        topic, _, _, data = entry
        stream = SAMPLE_TOPICS[topic]
        if stream.standard is None or topic != stream.topic:
            given = scan.decode(entry, _reviver(topic))
            parts.setdefault(stream.field, {}).update(given)
            continue
        try:
            if stream.extra_fields:
                values = zip(stream.standard.holds, stream.standard.decode(data), strict=True)
                parts.setdefault(stream.field, {}).update(values, t_ns=stamp_of(data))
            else:
                samples[stream.field] = stream.record(stamp_of(data), *stream.standard.decode(data))
        except (ValueError, struct.error):
            cause = f"a message is not a {stream.standard.type}"
            place = f"topic {entry.topic}"
            raise InputError(cause, "Give the file as Surefoot wrote it.", scan.path, place) from None
    for field, given in parts.items():
        samples[field] = topics.STREAMS[field].record(**given)
    return samples


@cache
def _reviver(topic: str) -> Callable[[Any], dict[str, Any]]:
    """Gives those fields of a sample that a derived message holds."""
    stream = SAMPLE_TOPICS[topic]
    if topic == stream.topic + topics.EXTRA:
        return stream.extra_codec().revive
    return part_codec(stream.record.__name__, hints_of(stream.record)).revive
