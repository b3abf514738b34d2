"""Frozen records that are cheap enough to make on every tick.

A frozen dataclass sets each field by a call that goes round its own `__setattr__`. Here the record is filled
in as an instance of a writable twin, with plain assignments, and is then given its own class. That takes 0.5 µs
for twelve fields against 1.9 µs, and renews `Limits` in 0.5 µs against 5.9 µs. A `msgspec.Struct` is quicker
still, but users rely on the public records being dataclasses (`replace`, `fields`, `asdict`).
"""

from collections.abc import Callable, Mapping
from dataclasses import fields
from inspect import signature
from typing import Any, TypeVar

T = TypeVar("T")


def _defined(kind: Any, header: str, lines: list[str], **given: Any) -> Any:
    writable = {"__slots__": (), "__setattr__": object.__setattr__, "__delattr__": object.__delattr__}
    names = {"_kind": kind, "_twin": type(kind.__name__, (kind,), writable), "_own_init": kind.__init__}
    names.update(_new=object.__new__, _become=vars(object)["__class__"].__set__, **given)
    exec(compile("\n    ".join([f"def made({header}):", *lines]), f"<{kind.__name__}>", "exec"), names)
    return names["made"]


def quick(kind: type[T]) -> type[T]:
    """Put it above `@dataclass(frozen=True, slots=True)`."""
    record: Any = kind
    own = record.__init__
    names = [field.name for field in fields(record)]
    if hasattr(kind, "__post_init__") or any(callable(field.default_factory) for field in fields(record)):
        raise TypeError(f"{kind.__name__} does more than store its fields, so it cannot be quick")
    bare = [p.replace(default=p.empty, annotation=p.empty) for p in signature(own).parameters.values()]
    init = _defined(
        kind,
        str(signature(own).replace(parameters=bare, return_annotation=bare[0].empty))[1:-1],
        [
            f"if type(self) is not _kind: return _own_init(self, {', '.join(f'{n}={n}' for n in names)})",
            "_become(self, _twin)",
            *(f"self.{name} = {name}" for name in names),
            "self.__class__ = _kind",
        ],
    )
    for trait in ("__name__", "__qualname__", "__defaults__", "__kwdefaults__", "__annotations__"):
        setattr(init, trait, getattr(own, trait))
    record.__init__ = init
    return kind


def replacer(kind: type[T], *changed: str) -> Callable[..., T]:
    """A quick `dataclasses.replace`, which takes a record and then the new values of these fields, in order."""
    record: Any = kind
    copies = [f"new.{f.name} = {'' if f.name in changed else 'old.'}{f.name}" for f in fields(record)]
    lines = ["new = _new(_twin)", *copies, "new.__class__ = _kind", "return new"]
    made: Callable[..., T] = _defined(kind, ", ".join(("old", *changed)), lines)
    return made


def converter(kind: type[T], conversions: Mapping[str, Callable[[Any], Any]]) -> Callable[[T], T]:
    """A quick copy of a record, in which each of these fields is converted unless it is None."""
    record: Any = kind
    lines = ["new = _new(_twin)"]
    for name in (field.name for field in fields(record)):
        lines.append(f"value = old.{name}")
        converted = f"None if value is None else _as_{name}(value)" if name in conversions else "value"
        lines.append(f"new.{name} = {converted}")
    lines += ["new.__class__ = _kind", "return new"]
    named = {f"_as_{name}": conversion for name, conversion in conversions.items()}
    made: Callable[[T], T] = _defined(kind, "old", lines, **named)
    return made
