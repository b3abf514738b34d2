"""What a scenario does to the position fix, and what its operator does. Times are in seconds."""

from pydantic import Field

from surefoot.core.files.description import Section
from surefoot.core.frame import OperatorAction
from surefoot.sim.scenarios.people_script import Place


class Spell(Section):
    at_s: float = Field(ge=0, le=1e6)
    duration_s: float = Field(1e6, gt=0, le=1e6)
    """By default, to the end. Then the fix is right again at once."""

    def elapsed_s(self, t_s: float) -> float | None:
        """None outside the spell."""
        return t_s - self.at_s if 0.0 <= t_s - self.at_s < self.duration_s else None


class Jump(Spell):
    """The fix is wrong by this much, along the site's axes."""

    by: Place = (0.0, 0.0)
    turn_deg: float = Field(0.0, ge=-180, le=180)


class FixDrift(Spell):
    """The fix goes wrong at this rate, along the site's axes."""

    velocity: Place = (0.0, 0.0)
    turn_deg_per_s: float = Field(0.0, ge=-180, le=180)


class LocalisationScript(Section):
    dropouts: tuple[Spell, ...] = ()
    jumps: tuple[Jump, ...] = ()
    drifts: tuple[FixDrift, ...] = ()


class OperatorAct(Section):
    at_s: float = Field(ge=0, le=1e6)
    action: OperatorAction
    note: str = ""
