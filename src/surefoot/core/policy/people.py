"""Policy for people and falls. The contact-force limits are not here: nothing may raise them."""

from typing import Annotated

from pydantic import Field, ValidationInfo, field_validator

from surefoot.core.files.description import Fraction, NonNegative, Positive, Section
from surefoot.core.kinds import THAWED, Condition, GroundClass
from surefoot.core.records.people import WALKING_MPS

LEAST_INTRUSION_M = 0.6
"""About an arm's length."""


class TrackingPolicy(Section):
    acceleration_density: Positive = 0.8
    """How freely a person changes velocity, in m/s²/√Hz."""
    body_radius_m: Positive = 0.25
    lost_after_s: Positive = 0.25
    standing_after_s: Positive = 2.0
    false_clear: Annotated[float, Field(gt=0, le=0.01)] = 1e-6
    """The chance that is accepted of missing someone in every scan that clears their track."""


class SeparationPolicy(Section):
    approach_mps: Annotated[float, Field(ge=WALKING_MPS)] = WALKING_MPS
    intrusion_m: Positive = 0.85
    """How far a person reaches from their centre."""
    robot_radius_m: Positive = 0.25
    finish_step_s: NonNegative = 0.4
    """A biped cannot start to brake in mid-step."""
    settling_s: NonNegative = 0.6
    """The least that a stop takes from any speed, for the sway to die down."""
    moving_mps: Positive = 0.05
    resume_share: Fraction = 0.08
    """A robot that has stopped for someone sets off once it may have this share of its speed."""

    @field_validator("intrusion_m")
    @classmethod
    def _an_arm_at_least(cls, intrusion_m: float, info: ValidationInfo) -> float:
        # Only a file is refused. A run log must open whatever it ran under.
        if intrusion_m < LEAST_INTRUSION_M and info.context:
            raise ValueError(f"a person reaches farther than that. Give {LEAST_INTRUSION_M} m or more.")
        return intrusion_m


class ContactPolicy(Section):
    head_exposed: bool = False
    """No transient contact with a head is allowed. A zone that is not `trained_staff_only` implies this."""
    duration_s: Annotated[float, Field(gt=0, le=0.05)] = 0.05
    """Of a collision, for the mean force."""
    stance_dwell_s: Positive = 0.3
    handover_m: Positive = 0.65


class PadBand(Section):
    """How the pads fare on one ground, against concrete."""

    ground: GroundClass
    conditions: tuple[Condition, ...]
    factor: Positive
    hazards: tuple[str, ...] = ()


class FallPolicy(Section):
    confirm_s: NonNegative = 0.01
    collapse_share: Annotated[float, Field(gt=0, lt=1)] = 0.18
    """Of its walking height, what a collapsing robot will have lost within one pendulum time."""
    sinking_share: Positive = 0.15
    """How fast it is going down by then, over √(g·z)."""
    tipped_deg: Annotated[float, Field(gt=0, le=90)] = 55.0
    """How far from upright the base of a robot is that has pitched over."""
    pad_energy_j: Positive = 400.0
    """What the pads take on concrete. This and the bands are assumed: replace them from drop tests."""
    curb_factor: Annotated[float, Field(gt=0, le=1)] = 0.5
    curb_m: Positive = 0.04
    bands: tuple[PadBand, ...] = (
        PadBand(ground=GroundClass.GRAVEL, conditions=tuple(Condition), factor=0.8, hazards=("abrasion",)),
        PadBand(ground=GroundClass.TURF, conditions=THAWED, factor=1.4),
        PadBand(ground=GroundClass.SAND, conditions=THAWED, factor=1.8),
        PadBand(ground=GroundClass.SOIL, conditions=(Condition.DRY,), factor=1.2),
        PadBand(ground=GroundClass.SOIL, conditions=(Condition.WET,), factor=1.6, hazards=("ingress",)),
    )
    """Ground that is not listed counts as concrete."""


class PeoplePolicy(Section):
    tracking: TrackingPolicy = TrackingPolicy()
    separation: SeparationPolicy = SeparationPolicy()
    contact: ContactPolicy = ContactPolicy()
    fall: FallPolicy = FallPolicy()
