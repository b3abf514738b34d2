"""Keeps the table of first defaults, by which descriptions are hashed: `python -m tests.released.defaults`.

It adds each new key, and notes each changed default of the policy. It never changes a first default.
"""

import json
import typing

from pydantic import BaseModel

from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.files import values
from surefoot.core.files.values import CHANGED_TO, FIRST_DEFAULTS_FILE, NOT_SIGNED
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.core.robot.learned import LearnedPolicy
from surefoot.core.site import Site
from surefoot.evidence.store.entries import KINDS

HEADING = """\
# The default that each key had when it was introduced. Hashes and signatures rest on these, so a line that was
# released never changes. `python -m tests.released.defaults` adds new keys. After an arrow stands today's default.
"""


def sections_in(annotation):
    """Each section within a type, the inner ones first."""
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for field in annotation.model_fields.values():
            if NOT_SIGNED not in field.metadata:
                yield from sections_in(field.annotation)
        yield annotation
    else:
        for inner in typing.get_args(annotation):
            yield from sections_in(inner)


def present_defaults(*roots):
    """Today's default of each key that has one, as JSON. A section's own keys are listed apart."""
    for section in dict.fromkeys(each for root in roots for each in sections_in(root)):
        for key, field in section.model_fields.items():
            unsigned_section = NOT_SIGNED in field.metadata and isinstance(field.default, BaseModel)
            if field.is_required() or field.exclude or unsigned_section:
                continue
            default = field.get_default(call_default_factory=True)
            holder = section.model_construct(**{key: default})
            if isinstance(default, BaseModel) and default == type(default).model_construct():
                yield f"{section.__name__}.{key}", "{}"
            else:
                yield f"{section.__name__}.{key}", json.dumps(values.in_full(holder)[key])


def signed_defaults():
    return list(present_defaults(Robot, LearnedPolicy, Site, Policy, AdmittedSet, *KINDS.values()))


def listed_defaults():
    """By key: its first default, then today's if that is another."""
    lines = FIRST_DEFAULTS_FILE.read_text(encoding="utf-8").splitlines()
    pairs = (line.split(" = ", 1) for line in lines if not line.startswith("#"))
    return {name: text.split(CHANGED_TO) for name, text in pairs}


if __name__ == "__main__":
    listed = listed_defaults()
    may_change = dict(present_defaults(Policy))
    for name, default in signed_defaults():
        first = listed.setdefault(name, [default])[0]
        if name in may_change:
            listed[name] = [first] if default == first else [first, default]
    lines = (f"{name} = {CHANGED_TO.join(texts)}\n" for name, texts in sorted(listed.items()))
    FIRST_DEFAULTS_FILE.write_text(HEADING + "".join(lines), encoding="utf-8")
