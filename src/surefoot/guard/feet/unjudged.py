"""A step without the verdicts that a failed sensor or a faulty log cannot support."""

import math
from dataclasses import replace
from typing import Any

from surefoot.core.records.feet import Grip, GroundPatch, PatchClass, SinkageTrack, SlipVerdict, Step


def unjudged(step: Step, reason: str) -> Step:
    """It keeps its foot and its times."""
    same: dict[str, Any] = {"foot": step.foot, "touchdown_id": step.touchdown_id, "reason": reason}
    same |= {"t_start_ns": step.slip.t_start_ns, "t_ns": step.slip.t_ns}
    return replace(
        step,
        peak_load_n=math.nan,
        patch=GroundPatch(**same, class_=PatchClass.UNKNOWN),
        sinkage=SinkageTrack(**same),
        slip=SlipVerdict(**same, verdict=Grip.UNKNOWN),
        cop_authority_m=(math.nan, math.nan),
        curve=(),
    )
