"""What the carry estimator tells the rules, and what they tell it back."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from surefoot.core.bound import Bound
from surefoot.core.evidence.admitted import WalkTrial
from surefoot.core.records.carry import ArmSwing, GraspHold, LoadedBounds
from surefoot.guard.carry.carried import Carried
from surefoot.guard.carry.carry_heat import HeatView
from surefoot.guard.carry.grasp_trouble import GraspView


@dataclass(frozen=True, slots=True)
class Underfoot:
    """What the ground allows before the load is counted."""

    trial: WalkTrial | None
    mu: float
    braking_mps2: float
    latency_s: float
    slope_rad: float = 0.0
    stiffness_n_per_m: float | None = None


class Burden(NamedTuple):
    """Everything that the loaded bounds depend on, beyond the descriptions."""

    loads: tuple[Carried, ...]
    """The load as measured, then as the manifest makes it look, if that differs."""
    ground: Underfoot
    torque_share: float
    arm_swing: ArmSwing


class CarryStatus(NamedTuple):
    heat: HeatView
    grasp: GraspView
    torque_share: float
    """The torque scale times the legs' thermal derate."""
    hold: GraspHold | None = None
    hands_busy: bool = False
    """The hands hold a load, or are taking or leaving one."""
    collided: bool = False
    burden: Burden | None = None
    """None until a load is weighed."""
    overdrawn_joint: str = ""
    """A joint at which the carry needs more torque than the drives are allowed."""
    delicate_near_people: bool = False
    spare_mps2: float = math.inf
    """The level acceleration at which a borne load would leave its hold."""


class LoadedLimits(NamedTuple):
    record: LoadedBounds
    bounds: tuple[Bound, ...]
