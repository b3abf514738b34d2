"""What a scenario says of the things that stand in for a robot's surface sensor."""

from surefoot.core.files.description import NonNegative, Section


class StandInScript(Section):
    inspection: str | None = None
    """A file that `surefoot site inspect` wrote. The guard is given it at the start."""
    inspection_age_s: NonNegative = 0.0
    """How old the inspection is at the start, whatever today's date."""
    sensors_quiet_at: NonNegative | None = None
    """Seconds. From then on, the site's fixed sensors send nothing."""
