"""What has come on one topic."""

import math
from dataclasses import dataclass


@dataclass(slots=True)
class Tally:
    topic: str
    type: str = ""
    publishers: int = 0
    received: int = 0
    malformed: int = 0
    """Messages that do not fit their type, or the sample that they should give."""
    not_finite: int = 0
    out_of_order: int = 0
    """Repeated, earlier than the last, or stamped in the future."""
    skipped: int = 0
    """Left unread, since they came faster than the robot's description says."""
    flooded_s: float = 0.0
    clock: str = ""
    """Its stamps are `shared` with this computer, on their `own` clock, or taken at `arrival`."""
    age_s: float = math.nan
    """Of the latest stamp, when it came."""
    problem: str = ""
    """The latest."""
