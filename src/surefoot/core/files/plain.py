"""Records as plain JSON values."""

import dataclasses
import math
from collections.abc import Mapping
from enum import Enum
from functools import cache
from pathlib import PurePath
from typing import Any

import numpy as np
from pydantic import BaseModel


def plain(value: Any) -> Any:
    """Nested dicts, lists, strings and numbers. What is not finite becomes None.

    A trailing underscore is dropped from a field's name (`class_`), and a field declared with
    `metadata={"json": False}` is left out.
    """
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if type(value) is tuple:
        return [*map(plain, value)]
    if isinstance(value, Enum):
        return value.value
    if value is None or isinstance(value, str | int):
        return value
    if dataclasses.is_dataclass(value):
        kind: Any = type(value)
        return {key: plain(getattr(value, name)) for key, name in _keys(kind)}
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, Mapping):
        return {str(plain(key)): plain(item) for key, item in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(plain(item) for item in value)
    if isinstance(value, PurePath):
        return str(value)
    return [plain(item) for item in value]


@cache
def _keys(kind: Any) -> tuple[tuple[str, str], ...]:
    fields = (field for field in dataclasses.fields(kind) if field.metadata.get("json", True))
    return tuple((field.name.removesuffix("_"), field.name) for field in fields)
