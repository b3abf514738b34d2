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
    """Of a person."""
    lost_after_s: Positive = 0.25
    """A track with no detection for this long is lost, and its disc grows."""
    standing_after_s: Positive = 2.0
    """Someone who stays on one spot for this long is standing."""
    false_clear: Annotated[float, Field(gt=0, le=0.01)] = 1e-6
    """The chance that is accepted of missing someone in every scan that clears their track."""


class SeparationPolicy(Section):
    approach_mps: Annotated[float, Field(ge=WALKING_MPS)] = WALKING_MPS
    """The least speed at which anyone is taken to approach."""
    intrusion_m: Positive = 0.85
    """How far a person reaches from their centre."""
    robot_radius_m: Positive = 0.25
    """Of the disc that stands for the robot."""
    finish_step_s: NonNegative = 0.4
    """A biped cannot start to brake in mid-step."""
    settling_s: NonNegative = 0.6
    """The least that a stop takes from any speed, for the sway to die down."""
    moving_mps: Positive = 0.05
    """A slower robot counts as standing."""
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
    """A stance is verified once it has been stable for this long."""
    handover_m: Positive = 0.65
    """The distance at which a load is handed to someone."""


class PadBand(Section):
    """How the pads fare on one ground, against concrete."""

    ground: GroundClass
    """The class that the band is for."""
    conditions: tuple[Condition, ...]
    """The conditions in which it holds."""
    factor: Positive
    """The band, over that on concrete."""
    hazards: tuple[str, ...] = ()
    """What else a landing there risks."""


class FallPolicy(Section):
    confirm_s: NonNegative = 0.01
    """A sign of a fall must last this long."""
    collapse_share: Annotated[float, Field(gt=0, lt=1)] = 0.18
    """Of its walking height, what a collapsing robot will have lost within one pendulum time."""
    sinking_share: Positive = 0.15
    """How fast it is going down by then, over √(g·z)."""
    tipped_deg: Annotated[float, Field(gt=0, le=90)] = 55.0
    """How far from upright the base of a robot is that has pitched over."""
    pad_energy_j: Positive = 400.0
    """What the pads take on concrete. This and the bands are assumed: replace them from drop tests."""
    curb_factor: Annotated[float, Field(gt=0, le=1)] = 0.5
    """The share of the pads' band that is left on an edge."""
    curb_m: Positive = 0.04
    """A higher edge is a curb."""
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
    """How detections become tracks."""
    separation: SeparationPolicy = SeparationPolicy()
    """The distance that is owed."""
    contact: ContactPolicy = ContactPolicy()
    """The force of a collision, and the stance for a handover."""
    fall: FallPolicy = FallPolicy()
    """When a fall has begun, and what the pads take."""
