"""What a scenario does to the position fix, and what its operator does. Times are in seconds."""

from pydantic import Field

from surefoot.core.files.description import Section
from surefoot.core.frame import OperatorAction
from surefoot.sim.scenarios.people_script import Place


class Spell(Section):
    at_s: float = Field(ge=0, le=1e6)
    """When it begins."""
    duration_s: float = Field(1e6, gt=0, le=1e6)
    """By default, to the end. Then the fix is right again at once."""

    def elapsed_s(self, t_s: float) -> float | None:
        """None outside the spell."""
        return t_s - self.at_s if 0.0 <= t_s - self.at_s < self.duration_s else None


class Jump(Spell):
    """The fix is wrong by this much, along the site's axes."""

    by: Place = (0.0, 0.0)
    """As x and y, in metres."""
    turn_deg: float = Field(0.0, ge=-180, le=180)
    """The jump of the heading."""


class FixDrift(Spell):
    """The fix goes wrong at this rate, along the site's axes."""

    velocity: Place = (0.0, 0.0)
    """As x and y, in m/s."""
    turn_deg_per_s: float = Field(0.0, ge=-180, le=180)
    """The drift of the heading."""


class LocalisationScript(Section):
    dropouts: tuple[Spell, ...] = ()
    """Times with no fix."""
    jumps: tuple[Jump, ...] = ()
    """Times in which the fix is wrong by a step."""
    drifts: tuple[FixDrift, ...] = ()
    """Times in which the fix moves away steadily."""


class OperatorAct(Section):
    at_s: float = Field(ge=0, le=1e6)
    """When the operator acts."""
    action: OperatorAction
    """What the operator does."""
    note: str = ""
    """It goes into the log."""
