"""An admitted set as the YAML that the guard reads: one record to a line."""

import json

from surefoot.core.evidence.admitted import GROUPS, AdmittedSet
from surefoot.core.files.values import stated


def admitted_text(admitted: AdmittedSet, heading: str) -> str:
    """JSON is YAML, and its strings can hold anything."""
    lines = [f"# {line}" for line in heading.splitlines()] + ["version: 1"]
    for name, value in stated(admitted).items():
        if name in GROUPS:
            lines += [f"{name}:", *(f"  - {_flow(record)}" for record in value)]
        else:
            lines.append(f"{name}: {_flow(value)}")
    return "\n".join(lines) + "\n"


def _flow(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_flow(item)}" for key, item in value.items()) + "}"
    if isinstance(value, str) and value.isprintable():
        return json.dumps(value, ensure_ascii=False)
    return json.dumps(value)
