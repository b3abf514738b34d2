"""All that a checkpoint may call as it is read. None of it gives a class, or a function outside the guard."""

import types
from collections.abc import Callable, Iterator
from enum import Enum
from functools import cache, lru_cache
from importlib import import_module
from operator import attrgetter
from typing import Any

import numpy as np

GUARD = "surefoot.guard."
OWN = ("surefoot.core.", GUARD)


def _named(module: str, name: str, packages: str | tuple[str, ...]) -> Any:
    found = vars(import_module(module))[name] if f"{module}.".startswith(packages) else None
    if getattr(found, "__module__", None) != module:
        raise ValueError(f"it names {module}.{name}")
    return found


def blank(module: str, name: str) -> object:
    """An instance whose constructor has not run."""
    return object.__new__(_named(module, name, OWN))


def fill(instance: object, attributes: dict[str, Any]) -> None:
    if not f"{type(instance).__module__}.".startswith(OWN):
        raise ValueError(f"it sets attributes of a {type(instance).__name__}")
    for name, value in attributes.items():
        object.__setattr__(instance, name, value)


def named_tuple(module: str, name: str, items: tuple[Any, ...]) -> tuple[Any, ...]:
    made: tuple[Any, ...] = tuple.__new__(_named(module, name, OWN), items)
    return made


def member(module: str, name: str, key: str) -> Enum:
    found: Enum = _named(module, name, OWN).__members__[key]
    return found


def method(instance: object, name: str) -> Callable[..., Any]:
    found = getattr(type(instance), name)
    if not found.__module__.startswith(GUARD) or name.startswith("__"):
        raise ValueError(f"it names the method {name}")
    return types.MethodType(found, instance)


def getter(*names: str) -> Callable[[Any], Any]:
    if not all(name.isidentifier() and not name.startswith("_") for name in names):
        raise ValueError(f"it reads {names}")
    return attrgetter(*names)


def cached(function: Callable[..., Any], size: int | None) -> Callable[..., Any]:
    return lru_cache(size)(function)


@cache
def codes_in(module: str, outer: str) -> list[types.CodeType]:
    """The code of a function or a class of the guard, and of every function that is defined inside it."""

    def within(code: types.CodeType) -> Iterator[types.CodeType]:
        yield code
        for constant in code.co_consts:
            yield from within(constant) if isinstance(constant, types.CodeType) else ()

    found = _named(module, outer, GUARD)
    functions = vars(found).values() if isinstance(found, type) else [found]
    return [
        code for each in functions if isinstance(each, types.FunctionType) for code in within(each.__code__)
    ]


def function(module: str, outer: str, index: int) -> types.FunctionType:
    code = codes_in(module, outer)[index]
    cells = tuple(types.CellType() for _ in code.co_freevars)
    return types.FunctionType(code, vars(import_module(module)), closure=cells)


def enclose(made: types.FunctionType, state: tuple[list[Any], tuple[Any, ...] | None]) -> None:
    contents, made.__defaults__ = state
    for cell, content in zip(made.__closure__ or (), contents, strict=True):
        cell.cell_contents = content


def view(whole: Any, offset: int, shape: tuple[int, ...], strides: tuple[int, ...], dtype: Any) -> Any:
    if np.dtype(dtype).hasobject:
        raise ValueError("it views objects")
    return np.ndarray(shape, dtype, whole, offset, strides)


def record(whole: Any, offset: int, dtype: Any) -> Any:
    """One row of a structured array, which is a view of it."""
    return view(whole, offset, (1,), (dtype.itemsize,), dtype)[0]


def mujoco_field(owner: Any, name: str) -> Any:
    found = getattr(owner, name)
    if not isinstance(found, np.ndarray):
        raise ValueError(f"it names the field {name}")
    return found


def description(index: int) -> Any:
    """The reader puts the log's own descriptions in this one's place."""
    raise ValueError(f"description {index} is known only to the reader of its log")


BUILDERS = (
    blank,
    fill,
    named_tuple,
    member,
    method,
    getter,
    cached,
    function,
    enclose,
    view,
    record,
    mujoco_field,
)
