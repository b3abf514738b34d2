"""ROS 2 messages derived from the type hints of records, so that a new field needs no change here."""

import dataclasses
import json
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import cache
from operator import attrgetter
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np
from pydantic import BaseModel

from surefoot.core.files.plain import plain
from surefoot.logs.run.codec import Codec, array, message, numbers, remembering, scalar, sequence, text

_encode_json = json.JSONEncoder(allow_nan=False, default=plain).encode
_SCALARS: dict[Any, str] = {float: "float64", int: "int64", bool: "bool"}


@cache
def hints_of(record: Any) -> dict[str, Any]:
    hints = get_type_hints(record)
    return {field.name: hints[field.name] for field in dataclasses.fields(record) if field.init}


def optional_of(hint: Any) -> Any:
    """X, for `X | None`. Otherwise None."""
    options = get_args(hint) if get_origin(hint) in (Union, UnionType) else ()
    return next(each for each in options if each is not NoneType) if options[1:] == (NoneType,) else None


def getter(names: Sequence[str]) -> Callable[[Any], tuple[Any, ...]]:
    """As `attrgetter`, but it always gives a tuple."""
    if len(names) > 1:
        return attrgetter(*names)
    return lambda record: tuple([getattr(record, name) for name in names])


def record_codec(record: Any, remember: bool = False) -> Codec:
    """`remember` suits a record whose nested parts are mostly the very objects that the last one had."""
    fields = {name: codec_for(hint) for name, hint in hints_of(record).items()}
    if remember:
        simple = _SCALARS.values()
        fields = {name: each if each.type in simple else remembering(each) for name, each in fields.items()}
    return message(record.__name__.lstrip("_"), fields, getter(list(fields)), lambda given: record(**given))


def part_codec(label: str, hints: Mapping[str, Any]) -> Codec:
    """Some fields of a record: written from a tuple, and revived as a dict."""
    return message(label, {name: codec_for(hint) for name, hint in hints.items()}, iter, dict)


def to_json(value: Any) -> str:
    try:
        return _encode_json(value)
    except (ValueError, TypeError):
        return json.dumps(plain(value))


@cache
def codec_for(hint: Any) -> Codec:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint in _SCALARS:
        return scalar(_SCALARS[hint], hint)
    if hint is str or (origin is Literal and all(isinstance(each, str) for each in arguments)):
        return text(str)
    if inner := optional_of(hint):
        return sequence(
            codec_for(inner), _first, lambda value: () if value is None else (value,), "none or one"
        )
    if np.ndarray in (hint, origin) or getattr(origin, "__name__", "") == "NDArray":
        return array(_dtype(hint))
    if origin is tuple:
        return _tuple(arguments)
    if origin in (list, Sequence):
        return sequence(codec_for(arguments[0]), list if origin is list else tuple)
    if origin in (set, frozenset):
        return sequence(codec_for(arguments[0]), origin, sorted)
    if origin in (dict, Mapping):
        key, value = map(codec_for, arguments)
        entry = message(f"{value.label}By{key.label}", {"key": key, "value": value}, iter, _values)
        return sequence(entry, dict, lambda mapping: mapping.items())
    if dataclasses.is_dataclass(hint):
        return record_codec(hint)
    if isinstance(hint, type) and issubclass(hint, Enum):
        return text({str(member.value): member for member in hint}.__getitem__, _spelt)
    if isinstance(hint, type) and issubclass(hint, BaseModel):
        return text(hint.model_validate_json, hint.model_dump_json, "JSON")
    return text(json.loads, to_json, "JSON")


def _tuple(arguments: tuple[Any, ...]) -> Codec:
    length = None if arguments[-1] is Ellipsis else len(arguments)
    if length is None or len(set(arguments)) == 1:
        if arguments[0] in _SCALARS:
            return numbers(_SCALARS[arguments[0]], length)
        return sequence(codec_for(arguments[0]), tuple)
    items = {f"item{index}": codec_for(hint) for index, hint in enumerate(arguments)}
    return message("And".join(item.label for item in items.values()), items, iter, _values)


def _dtype(hint: Any) -> type[np.generic]:
    """That of an `NDArray[...]` hint, else float64."""
    while arguments := get_args(hint):
        hint = arguments[-1]
    return hint if isinstance(hint, type) and issubclass(hint, np.generic) else np.float64


def _spelt(member: Any) -> str:
    return member if isinstance(member, str) else str(member.value)


def _first(items: Any) -> Any:
    return next(items, None)


def _values(fields: dict[str, Any]) -> tuple[Any, ...]:
    return tuple(fields.values())
