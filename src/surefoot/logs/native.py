"""Streams from tables whose columns already have the native names."""

from functools import partial

import numpy as np

from surefoot.core.errors import InputError
from surefoot.logs.columns import kind_of
from surefoot.logs.problems import Problems
from surefoot.logs.source import RECEIVED, Channel, Source
from surefoot.logs.stream import Clock, Recipe, Stream
from surefoot.logs.units import FACTORS, Kind, factor


def native_stream(source: Source, channel: Channel, problems: Problems) -> Stream | None:
    recipes = native_recipes(source, channel)
    if not recipes:
        return None
    return Stream(channel.name, source, channel.name, native_clock(source, channel), recipes, problems)


def native_recipes(source: Source, channel: Channel) -> tuple[Recipe, ...]:
    return tuple(
        Recipe((field.lower(),), (field,), partial(np.multiply, declared(source, channel, field, kind)))
        for field in channel.fields
        if (kind := kind_of(field.lower()))
    )


def native_clock(source: Source, channel: Channel) -> Clock | None:
    by_name = {field.lower(): field for field in channel.fields}
    if field := by_name.get("t_ns"):
        return Clock(field, 1e-9)
    if field := by_name.get("t"):
        return Clock(field, declared(source, channel, field, Kind.TIME))
    return Clock(RECEIVED, 1e-9) if RECEIVED in by_name else None


def declared(source: Source, channel: Channel, field: str, kind: Kind) -> float:
    """What turns the field into SI, by the unit that the file gives it."""
    unit = channel.units.get(field, "")
    scale = factor(unit, kind)
    if scale is None:
        remedy = f"Use one of {', '.join(FACTORS[kind])}, or give the column a unit or a scale in a map."
        raise InputError(f"{unit!r} is not a unit of {kind}", remedy, source.path, f"column '{field}'")
    return scale
