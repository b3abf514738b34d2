"""A first map for a log: what has one reading is filled in, and the rest is there as comments."""

import json
import re
import textwrap
from collections.abc import Iterator
from typing import Any

import numpy as np

from surefoot.core.errors import InputError
from surefoot.logs.mapping.log import Log
from surefoot.logs.mapping.map_file import StreamMap
from surefoot.logs.mapping.recognition import offers
from surefoot.logs.mapping.source import Channel, Source
from surefoot.logs.mapping.timebase import usual_clock
from surefoot.logs.mapping.units import FACTORS, Kind

_LISTED_FIELDS = 30
_TIME_NAME = re.compile(r"t|t_n?s|t_[mu]s|.*time.*|.*stamp.*", re.IGNORECASE)


def draft_map(log: Log) -> str:
    lines = ["# A first map. Check each stream, then give this file as --map.", "version: 1"]
    lines += [f"messages: {_flow(log.opener.messages.resolve().as_posix())}"] if log.opener.messages else []
    lines.append("streams:")
    (source,) = log.sources
    offered = offers(source)
    for offer in sorted(offered, key=lambda offer: offer.doubt is not None):
        entry = list(_entry(offer.stream, source))
        lines += (
            [*_comment(f"Not read, because {offer.doubt}:"), *(f"  # {x[2:]}" for x in entry)]
            if offer.doubt
            else entry
        )
    for channel in source.channels.values():
        if channel.fields and all(offer.stream.topic != channel.name for offer in offered):
            fields = _folded(channel.fields)
            shown = ", ".join(fields[:_LISTED_FIELDS]) + ", ..." * (len(fields) > _LISTED_FIELDS)
            lines += _comment(f"Nothing says what {channel.name} holds. Its fields: {shown}")
            head = _head(source, channel)
            blank = [*head, "columns:", "  left_fz: {from: FIELD, unit: N, scale: 1}"]
            lines += [f"  # {'- ' if index == 0 else '  '}{line}" for index, line in enumerate(blank)]
    return "\n".join(lines) + "\n"


def _folded(fields: tuple[str, ...]) -> list[str]:
    """An array is listed once, as name[*]."""
    return list(dict.fromkeys(re.sub(r"\[\d+\]", "[*]", field) for field in fields))


def _comment(text: str) -> list[str]:
    return [
        f"  # {line}" for line in textwrap.wrap("".join(c if c.isprintable() else " " for c in text), 104)
    ]


def _flow(value: Any) -> str:
    """Any name that is not plainly a word is quoted."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_flow, value)) + "]"
    is_word = isinstance(value, str) and re.fullmatch(r"[A-Za-z_/][\w./]*", value, re.ASCII)
    return str(value) if is_word and value.lower() not in ("null", "true", "false") else json.dumps(value)


def _entry(stream: StreamMap, source: Source) -> Iterator[str]:
    lines = _head(source, source.channels[stream.topic or ""])
    lines += [f"part: {stream.part}"] if stream.part else []
    if stream.joints:
        lines += ["joints:", *(f"  - {_flow(joint)}" for joint in stream.joints)]
    lines.append("columns:")
    for key, column in stream.columns.items():
        given = column.model_dump(by_alias=True, exclude_defaults=True) | {"from": column.fields[0]}
        lines.append(f"  {_flow(key)}: {_flow(given if len(given) > 1 else given['from'])}")
    return (f"  {'- ' if index == 0 else '  '}{line}" for index, line in enumerate(lines))


def _head(source: Source, channel: Channel) -> list[str]:
    lines = [f"topic: {_flow(channel.name)}"] if channel.type or len(source.channels) > 1 else []
    if not channel.type and (time := _time(source, channel)):
        lines.append(f"time: {_flow(time)}")
    return lines


def _unnamed_stamp(source: Source, channel: Channel) -> list[str] | None:
    """`ros2 topic echo --csv` writes no header, and begins each row with seconds and nanoseconds."""
    pair = ["1", "2"]
    batch = next(source.read(channel.name, pair), None) if list(channel.fields[:2]) == pair else None
    if batch is None or any((batch[name] % 1 != 0).any() for name in pair):
        return None
    return pair if 1e6 < batch["2"].max() < 1e9 else None


def _time(source: Source, channel: Channel) -> dict[str, Any] | None:
    """The field that looks like a clock, with the unit that makes it a recent date or a likely rate."""
    try:
        usual = usual_clock(source, channel)
        if usual and usual.fraction:
            return {"from": [usual.field, usual.fraction], "unit": "ns" if usual.fraction_s < 1e-7 else "us"}
        if not usual and (pair := _unnamed_stamp(source, channel)):
            return {"from": pair}
        field = usual.field if usual else next(filter(_TIME_NAME.fullmatch, channel.fields), None)
        batch = next(source.read(channel.name, [field], field), None) if field else None
    except InputError:
        return None
    if not (field and batch) or field in channel.units or batch[field].dtype.kind not in "iuf":
        return {"from": field} if field else None
    ticks = batch[field][np.isfinite(batch[field])].astype(float)
    units = {unit: FACTORS[Kind.TIME][unit] for unit in ("s", "ms", "us", "ns")}
    if field.lower() == "t_ns" or len(ticks) < 2:
        return {"from": field}
    dated = [unit for unit, tick_s in units.items() if 1e9 < ticks[0] * tick_s < 2.5e9]
    # A few rows are still poses, which may lie seconds apart.
    paced = [
        unit for unit, tick_s in units.items() if len(ticks) < 200 or np.median(np.diff(ticks)) * tick_s < 0.4
    ]
    return {"from": field, "unit": (dated + paced + ["s"])[0]}
