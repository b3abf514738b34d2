"""Where a value came from, so that no report shows an assumption or a simulation as a measurement."""

from enum import StrEnum


class Origin(StrEnum):
    MEASURED = "measured"
    STATED = "stated"
    ASSUMED = "assumed"
    COMPUTED = "computed"
    SIMULATED = "simulated"
