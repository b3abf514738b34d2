"""Policy for weighing a load, modelling it and watching it."""

from typing import Annotated, Literal

from pydantic import Field

from surefoot.core.files.description import Fraction, Positive, Section
from surefoot.core.records.payload import MotionVerdict


class IdentifyPolicy(Section):
    """How a load is weighed."""

    tare_max_age_s: Positive = 3.0
    """The oldest tare allowed when the hands start to close. Later drift goes into σ."""
    static_poses: Annotated[int, Field(ge=3)] = 3
    """How many distinct tilts are needed before the return to the first. Two cannot see a shift."""
    pose_b_rotation_deg: Annotated[float, Field(ge=10, le=90)] = 40.0
    """The turn that is asked for where an axis is unseen."""
    distinct_pose_deg: Annotated[float, Field(ge=5, le=45)] = 10.0
    """Poses that differ by less than this are one tilt."""
    still_accel_mps2: Positive = 0.05
    """The most acceleration of a still hand, beyond what the accelerometer's own error explains."""
    still_turn_radps: Positive = 0.1
    """Hands that turn more slowly are in a still pose."""
    still_s: Annotated[float, Field(ge=0.15)] = 0.25
    """The shortest pose, and the shortest tare."""
    level_hold_s: Annotated[float, Field(ge=1)] = 1.5
    """A load that is held this long without a tilt is weighed as it is, with its height bounded."""
    timeout_s: Positive = 12.0
    """A weighing that has no verdict after this long has failed."""
    attempts: Annotated[int, Field(ge=1)] = 3
    """Weighings that may fail before the load must be set down."""
    max_sigma_mass_kg: Positive = 1.5
    """A mass that is known less well than this is UNKNOWN."""
    inertia: Literal["excitation_or_bounding", "bounding"] = "excitation_or_bounding"
    """Inertia comes from excitation, or else from the container's bound."""
    sources_disagree: Literal["UNKNOWN"] = "UNKNOWN"
    """Wrists and joint torques that disagree give no mass."""
    manifest: Literal["constraints_only"] = "constraints_only"
    """A manifest changes no number."""


class ModelPolicy(Section):
    """How a weighed load enters the robot's model."""

    publish_only_if: Literal["IDENTIFIED"] = "IDENTIFIED"
    """Only an identified load enters the model."""
    blend_ms: Positive = 300.0
    """The model changes over this long, so that its centre of mass does not jump."""
    remove_only_after_ft_confirms: Literal[True] = True
    """A load leaves the model once its weight is measured to be gone."""
    foot_force_consistency_check: bool = True
    """The feet must bear the model's weight."""
    stale_after_s: Positive = 2.0
    """How long the feet must disagree with the model before it is STALE."""
    unexplained_s: Positive = 1.0
    """Weight that no model explains for this long is a load, and the robot stands."""


class MotionPolicy(Section):
    """How a held load is watched for shifting and sloshing."""

    states: frozenset[MotionVerdict] = Field(frozenset(MotionVerdict), min_length=len(MotionVerdict))
    """The verdicts that are given."""
    liquid_label_forces: Literal["assume_can_slosh"] = "assume_can_slosh"
    """A load that is labelled liquid is taken to slosh."""
    shifted_action: Literal["stop_and_reidentify"] = "stop_and_reidentify"
    """After a shift the robot stops, and weighs again."""
    worst_case_com: Literal["bounding_box_corner"] = "bounding_box_corner"
    """A load that may move is planned for at every corner of its container."""
    step_s: Positive = 0.5
    """How long a step in the load's wrench must last to be a shift."""
    min_shift_m: Positive = 0.01
    """The least movement of the load's centre of mass that counts as a shift."""
    slosh_cycles: Annotated[float, Field(ge=2)] = 3.0
    """How many cycles of a mode must be seen before it counts as slosh."""
    excitation_mps2: Positive = 0.2
    """The root mean square of horizontal acceleration, over a second, that RIGID needs."""
    rigid_tolerance: Fraction = 0.1
    """The share of the load's inertial force that a rigid load's residual may reach."""


class BornePolicy(Section):
    """How a load on a `hold` is noticed."""

    least_change_kg: float = Field(0.35, gt=0, le=0.7)
    """The least weight, coming or going, for which the robot stands and weighs again."""


class PayloadPolicy(Section):
    """A setting with one allowed value states a rule that no policy may switch off."""

    identify: IdentifyPolicy = IdentifyPolicy()
    """How a load is weighed."""
    model: ModelPolicy = ModelPolicy()
    """How a load enters the robot's model."""
    motion: MotionPolicy = MotionPolicy()
    """When a load counts as moving."""
    borne: BornePolicy = BornePolicy()
    """A load on a hold."""
