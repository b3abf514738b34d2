"""Where a value came from, so that no report shows an assumption or a simulation as a measurement."""

from enum import StrEnum


class Origin(StrEnum):
    MEASURED = "measured"
    """From a trial on a real robot."""
    STATED = "stated"
    """Written in the description, or given with `--set`."""
    ASSUMED = "assumed"
    """A default, or a key that `design.assumed` lists."""
    COMPUTED = "computed"
    """From a formula over other entries."""
    SIMULATED = "simulated"
    """From the simulated gait, contacts, photons or sound."""
