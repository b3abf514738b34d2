"""ROS message definitions: from the bag, else from a folder of .msg files, else the standard ones."""

import re
from collections import ChainMap
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from surefoot.core.errors import InputError
from surefoot.core.files.description import BUILTIN
from surefoot.logs.formats.packets import Topic

Types = Mapping[str, Any]
"""By type name, as rosbags gives them: the constants, then the fields."""

_SCHEMA_BYTES = 2**18


class UndecodableError(Exception):
    """Why one topic's messages cannot be read. The other topics still can."""


def full_name(name: str) -> str:
    return name if name.count("/") != 1 else name.replace("/", "/msg/")


def types_for(topic: Topic, own: Types) -> Types:
    embedded = (
        _parsed(topic.schema, topic.schema_encoding, full_name(topic.type)) if topic.schema.strip() else {}
    )
    return ChainMap(dict(embedded), dict(own), _Standard())


@lru_cache(maxsize=256)
def _parsed(schema: bytes, language: str, name: str) -> Types:
    from rosbags.typesys import get_types_from_idl, get_types_from_msg

    text = schema.decode(errors="replace")
    if len(schema) > _SCHEMA_BYTES:
        raise UndecodableError(f"the definition of {name} is over the limit of {_SCHEMA_BYTES >> 10} KiB")
    try:
        if "idl" not in language:
            # Comments are most of a definition, and the parser is slow.
            return dict(get_types_from_msg(re.sub(r"(?m)^\s*#.*\n?", "", text), name))
        parts = re.split(r"(?m)^=+\nIDL: .*\n", text)
        return {
            key: value for part in parts if part.strip() for key, value in get_types_from_idl(part).items()
        }
    except Exception:  # The parser raises whatever it trips on.
        raise UndecodableError(f"the definition of {name} cannot be parsed") from None


def folder_types(folder: Path) -> Types:
    """Each .msg file under the folder, as PACKAGE/msg/NAME.msg or PACKAGE/NAME.msg."""
    types: dict[str, Any] = {}
    for file in sorted(folder.resolve().rglob("*.msg")):
        package = file.parent.parent.name if file.parent.name == "msg" else file.parent.name
        try:
            text = file.read_bytes().removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"")
            types |= _parsed(text, "ros2msg", f"{re.sub(r'[^0-9A-Za-z]', '_', package)}/msg/{file.stem}")
        except (UndecodableError, OSError) as error:
            raise InputError(str(error), "Correct the file, or take it out of the folder.", file) from None
    if not types:
        raise InputError(
            "holds no .msg files", "Give 'messages' the folder of your message packages.", folder
        )
    return types


def resolved(name: str, types: Types, own: Types) -> str:
    """A folder need not be called after its package: a type's last name is enough if it is the only one."""
    alike = [key for key in own if key.rpartition("/")[2] == name.rpartition("/")[2]]
    return alike[0] if len(alike) == 1 and name not in types else name


class _Standard(dict[str, Any]):
    """Loaded only when a bag leaves a definition out."""

    def __missing__(self, name: str) -> Any:
        return _standard()[name]

    def __contains__(self, name: object) -> bool:
        return name in _standard()


@cache
def _standard() -> Types:
    from rosbags.typesys import Stores, get_typestore

    return {**get_typestore(Stores.LATEST).fielddefs, **folder_types(BUILTIN / "messages")}
