"""Which topic holds each part of a run. The writer and the reader both work from this."""

import dataclasses
import re
from dataclasses import dataclass
from typing import Any

from surefoot.core.frame import Frame
from surefoot.core.limits import Limits
from surefoot.logs.run.codec import Codec
from surefoot.logs.run.derived import getter, hints_of, optional_of, part_codec
from surefoot.logs.run.standard import STANDARDS, Standard

TICK, LIMITS, STATE, STATE_BASE, TRANSFORMS = "/tick", "/limits", "/state", "/state/base", "/tf"
FINDINGS, TRUTH, TRUTH_BASE, TRUTH_JOINTS = "/findings/", "/truth/", "/truth/base", "/truth/joints"
EXTRA, IRREGULAR = "/extra", "/irregular"
"""Follow a sample's topic: the fields that its standard message lacks, and samples that do not fit it."""

_CUSTOMARY = {"joints": "/joint_states"}


@dataclass(frozen=True, slots=True)
class FrameStream:
    """A field of `Frame` that holds a record."""

    field: str
    record: Any
    topic: str
    standard: Standard | None
    extra_fields: tuple[str, ...]

    def extra_codec(self) -> Codec:
        hints = hints_of(self.record)
        return part_codec(f"{self.record.__name__}Extra", {name: hints[name] for name in self.extra_fields})


def _stream(field: str, record: Any) -> FrameStream:
    standard = STANDARDS.get(record)
    extra = [name for name in hints_of(record) if standard and name not in ("t_ns", *standard.holds)]
    return FrameStream(field, record, _CUSTOMARY.get(field, f"/{field}"), standard, tuple(extra))


STREAMS = {
    field: _stream(field, optional_of(hint))
    for field, hint in hints_of(Frame).items()
    if dataclasses.is_dataclass(optional_of(hint))
}
TICK_FIELDS = {field: hint for field, hint in hints_of(Frame).items() if field not in STREAMS}
TICK_CODEC = part_codec("Tick", {**TICK_FIELDS, "limits_t_ns": int, "limits_valid_until_ns": int})
SUBSTANCE = [name for name in hints_of(Limits) if name not in ("t_ns", "valid_until_ns")]
"""The fields of `Limits` besides its stamps."""
substance_of = getter(SUBSTANCE)


def finding_topic(record: type) -> str:
    return FINDINGS + re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", record.__name__).strip("_").lower()


def truth_topic(name: str) -> str:
    """ROS 2 allows only letters, digits and underscores in a name."""
    return TRUTH + re.sub(r"[^A-Za-z0-9_]|^(?=\d)", "_", name)
