"""YAML descriptions: the base model, and a loader whose errors name the line."""

import re
import typing
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from importlib.resources import files
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails
from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from surefoot.core.errors import InputError, suggest
from surefoot.core.files.text import encoding_of, read_bytes

PACKAGE = Path(str(files("surefoot")))
"""The folder of the whole package, wherever the module that asks for it lives."""
BUILTIN = PACKAGE / "builtin"
MAX_BYTES = 4 * 2**20
MAX_NODES = 500_000
"""With aliases expanded, so that a small file cannot stand for a huge one."""
MOST_FAULTS = 30

Location = tuple[int | str, ...]
"""The keys and indices that lead to a value."""

Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]
Fraction = Annotated[float, Field(ge=0, le=1)]
Share = Annotated[float, Field(gt=0, le=1)]

NameOrPath = str | PathLike[str]
"""A file, or the name of a built-in description."""


class Section(BaseModel):
    """Part of a description. Frozen; unknown keys and non-finite numbers are errors."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True, defer_build=True
    )


class Description(Section):
    """A whole file."""

    version: Annotated[Literal[1], BeforeValidator(lambda given: 1 if given == "1" else given)] = 1


S = TypeVar("S", bound=Section)


def builtin_names(folder: str) -> list[str]:
    return sorted(path.stem for path in (BUILTIN / folder).glob("*.yaml"))


def locate(name: str | PathLike[str], folder: str, beside: Path | None = None) -> Path:
    """The built-in file of that name in `folder`, else the path, taken from `beside` if it is relative."""
    names = builtin_names(folder)
    if isinstance(name, str) and name in names:
        return BUILTIN / folder / f"{name}.yaml"
    path = (beside or Path()) / name
    if not path.exists():
        remedy = f"Give the path of a YAML file, or a built-in name. {suggest(str(name), names)}"
        raise InputError(f"no such file, and not one of the built-in {folder}", remedy, path)
    return path


class Document:
    """A YAML file as plain dicts and lists, which can still say where each value stood."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._marked = _parse(path)
        self.values: dict[Any, Any] = _unwrapped(self._marked, path)

    def place(self, location: Location) -> str:
        key = "".join(f"[{part}]" if isinstance(part, int) else f".{part}" for part in location).lstrip(".")
        return ", ".join(filter(None, (f"line {_line(self._marked, location)}", key)))

    def read_as(self, model: type[S], values: Any, source: Callable[[Location], Location] = tuple) -> S:
        """`values` are the file's own, or made from them: then `source` says where each came from."""
        try:
            return model.model_validate(values, context={"folder": self.path.parent})
        except ValidationError as error:
            raise _input_error(model, error, self.path, lambda at: self.place(source(at))) from None


def load(model: type[S], path: Path) -> S:
    document = Document(path)
    return document.read_as(model, document.values)


def validate(model: type[S], values: dict[str, Any], source: str) -> S:
    """Values that are in no file. An error names `source` and the key."""
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise _input_error(model, error, source, lambda at: ".".join(map(str, at))) from None


def _input_error(
    model: type[Section], error: ValidationError, file: str | Path, place: Callable[[Location], str]
) -> InputError:
    """The first fault, with every other one on a line of its own after the remedy."""
    # An unknown key is the likeliest cause of the rest, so it comes first.
    details = sorted(error.errors(), key=lambda item: item["type"] != "extra_forbidden")
    listed = details[:MOST_FAULTS]
    causes = [each for each in listed if _is_cause(each, listed)]
    first, *others = [InputError(*_explain(model, each), None, place(each["loc"])) for each in causes]
    more = [f"\nAlso {other}" for other in others]
    more += [f"\nAnd {len(details) - len(listed)} more."] if len(details) > len(listed) else []
    return InputError(first.cause, first.remedy + "".join(more), file, first.place)


def _is_cause(fault: ErrorDetails, faults: Sequence[ErrorDetails]) -> bool:
    """False for a key that is missing because it is misspelt, and for a list that is short of its faulty items."""
    location = fault["loc"]
    if fault["type"] == "missing":
        unknown = [each["loc"] for each in faults if each["type"] == "extra_forbidden"]
        beside = [str(each[-1]) for each in unknown if each[:-1] == location[:-1]]
        return not get_close_matches(str(location[-1]), beside)
    within = (each["loc"] for each in faults if len(each["loc"]) > len(location))
    return fault["type"] != "too_short" or not any(each[: len(location)] == location for each in within)


def read_text(path: Path) -> str:
    raw = read_bytes(path, MAX_BYTES, "Give a YAML description, not a log.")
    return raw.decode("utf-8" if path.is_relative_to(BUILTIN) else encoding_of(raw), errors="replace")


def _unpasted(text: str) -> str:
    """Without the code fences and no-break spaces that come with text copied from a page."""
    return re.sub(r"(?m)^```.*$", "", text.replace("\xa0", " "))


def _parse(path: Path) -> Any:
    try:
        document = YAML().load(_unpasted(read_text(path)))
    except (YAMLError, ValueError, TypeError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"line {mark.line + 1}, column {mark.column + 1}" if mark else None
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        remedy = "Check the brackets, quotes and indentation there; indent with spaces."
        raise InputError(f"is not valid YAML: {problem}", remedy, path, place) from None
    if not isinstance(document, dict):
        cause = "is empty" if document is None else "does not hold keys and values"
        raise InputError(cause, "Write one `key: value` to a line.", path, "line 1")
    return document


def _unwrapped(document: Any, path: Path) -> Any:
    """The document as plain dicts and lists."""
    budget = MAX_NODES

    def visit(node: Any, depth: int) -> Any:
        nonlocal budget
        budget -= 1
        if budget < 0 or depth > 32:
            raise InputError("is nested too deeply or repeats too much", "Write it without aliases.", path)
        if isinstance(node, dict):
            return {key: visit(item, depth + 1) for key, item in node.items()}
        if isinstance(node, list):
            return [visit(item, depth + 1) for item in node]
        return node

    return visit(document, 0)


def _explain(model: type[Section], error: ErrorDetails) -> tuple[str, str]:
    """The cause and the remedy."""
    location = error["loc"]
    kind = error["type"]
    given = error["input"]
    if kind == "extra_forbidden":
        cause = f"unknown key '{location[-1]}'"
        remedy = suggest(str(location[-1]), _keys(model, location))
    elif kind == "missing":
        cause = "a required value is missing"
        remedy = f"Add '{location[-1]}'."
    elif location == ("version",):
        cause = f"version {given!r} is not known"
        remedy = "This release reads version 1; upgrade Surefoot."
    elif kind == "value_error":
        cause, _, remedy = str(error.get("ctx", {})["error"]).partition(". ")
    else:
        wanted = error["msg"].replace("Input should", "It should").split(" or instance of")[0]
        cause = f"{str(given)[:60]!r} does not fit here"
        remedy = f"{wanted}."
    return cause, remedy or "Correct it there."


def _line(node: Any, location: Sequence[int | str]) -> int:
    line = 0
    for part in location:
        try:
            line = node.lc.data[part][0]
            node = node[part]
        except (AttributeError, KeyError, IndexError, TypeError):
            break
    return line + 1


def _keys(annotation: Any, location: Sequence[int | str]) -> list[str]:
    """The keys that are valid where the last part of `location` stands."""
    if not (isinstance(annotation, type) and issubclass(annotation, BaseModel)):
        return [key for inner in typing.get_args(annotation) for key in _keys(inner, location)]
    fields = {field.alias or name: field for name, field in annotation.model_fields.items()}
    for index, part in enumerate(location[:-1]):
        if part in fields:
            return _keys(fields[str(part)].annotation, location[index + 1 :])
    return list(fields)
