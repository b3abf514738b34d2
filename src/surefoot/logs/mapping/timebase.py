"""Chooses each stream's clock where the map does not."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.units import NS_PER_S
from surefoot.logs.formats.bag import Bag
from surefoot.logs.mapping.map_file import Time
from surefoot.logs.mapping.problems import Problems, Severity
from surefoot.logs.mapping.recipes import field_named, required_field, to_si
from surefoot.logs.mapping.recognition import LOW_STATE
from surefoot.logs.mapping.source import RECEIVED, STAMP, Channel, Source
from surefoot.logs.mapping.stream import Clock
from surefoot.logs.mapping.units import Kind, factor

APART_S = 0.5
"""A header this far from the recorder's time is on another clock: no transport takes so long."""

_NANOSECOND = 1 / NS_PER_S
_FRACTIONS = dict.fromkeys(("nanosec", "nsec", "nsecs", "nanos", "nanoseconds"), _NANOSECOND) | {"usec": 1e-6}
_EXPORTED_STAMP = "field.header.stamp"


def declared_clock(time: Time, source: Source, channel: Channel) -> Clock | None:
    if time.rate_hz:
        return Clock(None, 1 / time.rate_hz, time.offset_s)
    usual = usual_clock(source, channel, time.unit)
    if time.fields is None:
        if usual is None:
            raise InputError(f"{channel.name} has no time that Surefoot knows", "Give 'from' or 'rate_hz'.")
        return replace(usual, offset_s=usual.offset_s + time.offset_s)
    if isinstance(time.fields, tuple):
        field, fraction = (required_field(channel, name) for name in time.fields)
        unit = time.unit or channel.units.get(fraction, "ns")
        return Clock(field, 1.0, time.offset_s, fraction, to_si(unit, channel, fraction, Kind.TIME))
    field = required_field(channel, time.fields)
    is_stamp = field == RECEIVED or (
        bool(channel.type) and field.endswith("stamp") and _holds_stamps(source, channel, field)
    )
    if time.unit is None and (is_stamp or field.lower() in ("t_ns", _EXPORTED_STAMP)):
        return Clock(field, _NANOSECOND, time.offset_s)
    return Clock(field, to_si(time.unit, channel, field, Kind.TIME), time.offset_s)


def usual_clock(source: Source, channel: Channel, unit: str | None = None) -> Clock | None:
    """`t_ns` or `t`; an export's own time; a bag's header stamp if it runs, else when the message arrived."""
    for name in ("t_ns", "t", "__time"):
        if field := field_named(channel, name):
            return Clock(field, to_si(unit or ("ns" if name == "t_ns" else None), channel, field, Kind.TIME))
    if channel.fields[:1] == ("time",) and any(field.startswith("field.") for field in channel.fields):
        return Clock("time", _NANOSECOND)
    if STAMP not in channel.fields and (split := _split_stamp(channel)):
        return split
    if (field := field_named(channel, "time")) and factor(channel.units.get(field, "?"), Kind.TIME):
        return Clock(field, to_si(unit, channel, field, Kind.TIME))
    if not (isinstance(source, Bag) and channel.fields):
        return None
    field, tick_s = ("tick", 1e-3) if channel.type == LOW_STATE else (STAMP, _NANOSECOND)
    if field not in channel.fields and _holds_stamps(source, channel, "timestamp"):
        field = "timestamp"
    if field in channel.fields:
        first = source.first(channel.name, [field])
        own_s, received_s = first[field] * tick_s, first[RECEIVED] / NS_PER_S
        runs = len(own_s) > 0 and (np.ptp(own_s) > 0 or (len(own_s) == 1 and own_s[0] != 0))
        if runs and field != "tick":
            return Clock(field, tick_s)
        # Unitree's tick counts milliseconds from power-on. The quickest delivery ties it to the recorder.
        if runs and np.ptp(received_s - own_s) < max(0.2 * np.ptp(own_s), 0.02):
            return Clock(field, tick_s, float((received_s - own_s).min()))
    return Clock(RECEIVED, _NANOSECOND)


def _split_stamp(channel: Channel) -> Clock | None:
    """Seconds and their fraction under one name, as exports of a ROS or a POSIX stamp have them."""
    for field in channel.fields:
        if found := re.fullmatch(r"(|.*(?:stamp|time|tv|^t)[./_])sec(?:s|onds)?", field, re.IGNORECASE):
            for ending, unit_s in _FRACTIONS.items():
                if fraction := field_named(channel, found[1] + ending):
                    return Clock(field, fraction=fraction, fraction_s=unit_s)
    return None


def _holds_stamps(source: Source, channel: Channel, field: str) -> bool:
    """Decoded stamps are the only 64-bit integers that go by such a name."""
    if not isinstance(source, Bag) or field not in channel.fields:
        return False
    return bool(source.first(channel.name, [field])[field].dtype == np.int64)


def on_one_clock(
    chosen: Mapping[str, tuple[Source, Channel, Clock | None]], problems: Problems
) -> dict[str, Clock | None]:
    """Header stamps are kept if all streams agree. If not, stray ones give way to the recorder's time."""
    lags_s = {}
    for name, (source, channel, clock) in chosen.items():
        if isinstance(source, Bag) and clock and clock.field:
            first = source.first(channel.name, [clock.field])
            lags = first[RECEIVED] / NS_PER_S - first[clock.field] * clock.tick_s - clock.offset_s
            lags_s[name] = float(np.median(lags)) if len(lags) and np.isfinite(lags).all() else 0.0
            if clock.field == RECEIVED and STAMP in channel.fields:
                message = f"{name}: its header stamps do not advance, so the time of recording is used."
                problems.add("no_stamps", Severity.NOTE, name, message)
    clocks = {name: clock for name, (_, _, clock) in chosen.items()}
    if lags_s and max(lags_s.values()) - min(lags_s.values()) > APART_S:
        for name, lag_s in lags_s.items():
            if abs(lag_s) > APART_S / 2:
                clocks[name] = Clock(RECEIVED, _NANOSECOND)
                message = (
                    f"{name}: its stamps are {lag_s:+.3f} s from the recorder's, unlike other "
                    "streams', so the time of recording is used. To keep its stamps, map "
                    f"'time: {{from: {STAMP}, offset_s: {lag_s:.3f}}}'."
                )
                problems.add("clock_offset", Severity.NOTE, name, message)
    return clocks
