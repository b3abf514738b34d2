"""An admitted set as the YAML that the guard reads: one record to a line."""

import json
import re

from surefoot.core.evidence.admitted import GROUPS, AdmittedSet
from surefoot.core.files.values import stated


def admitted_text(admitted: AdmittedSet, heading: str) -> str:
    """JSON is YAML, and its strings can hold anything."""
    lines = [f"# {line}" for line in heading.splitlines()] + ["version: 1"]
    for name, value in stated(admitted.model_copy(update={"read_at": None})).items():
        if name in GROUPS:
            lines += [f"{name}:", *(f"  - {_flow(record)}" for record in value)]
        else:
            lines.append(f"{name}: {_flow(value)}")
    return "\n".join(lines) + "\n"


def _flow(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_key(key)}: {_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_flow, value)) + "]"
    if isinstance(value, str) and value.isprintable():
        return json.dumps(value, ensure_ascii=False)
    return json.dumps(value)


def _key(name: str) -> str:
    """Quoted unless YAML reads it back as the same text, since a robot's name may be anything."""
    plain = re.fullmatch(r"[a-z][a-z0-9_.]*", name) and name not in ("true", "false", "null")
    return name if plain else _flow(name)
