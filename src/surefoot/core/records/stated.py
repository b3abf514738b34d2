"""The limits for a stated case."""

from dataclasses import dataclass

from surefoot.core.kinds import Condition, Exit, GroundClass
from surefoot.core.quantity import Origin
from surefoot.core.units import Vec2


@dataclass(frozen=True, slots=True, kw_only=True)
class StatedLimits:
    version: int = 1
    speed_mps: float
    binding: str
    bounds: dict[str, float]
    """The forward speed that each bound allows. One that does not apply is left out."""
    reason: str
    admitted: bool
    """Whether the admitted set covers the case. It is never true of a what-if."""
    evidence: tuple[Origin, ...]
    """Where the records behind the limits came from."""
    ground_class: GroundClass
    condition: Condition
    mu_admitted: float
    braking_mps2: float
    stopping_budget_m: float
    stopping_distance_m: float
    step_length_m: float
    step_width_m: float
    double_support_s: float
    swing_clearance_m: float
    stiffness_n_per_m: float | None
    """The ground's stiffness. None on FIRM ground."""
    tilt_stiffness_nm_per_rad: float
    cop_authority_m: Vec2
    """Along the sole and across it, from the stiffness alone."""
    depth_multiplier: float | None
    r_max_m: float | None
    gravity_mps2: float

    @property
    def exit_code(self) -> Exit:
        return Exit.GOOD if self.speed_mps > 0 else Exit.BAD
