"""Policy for holding, carrying and letting go of a load."""

from typing import Annotated, Literal

from pydantic import Field

from surefoot.core.files.description import Fraction, NonNegative, Positive, Section
from surefoot.core.kinds import PayloadClass

AtLeastOne = Annotated[float, Field(ge=1)]


class GraspPolicy(Section):
    unknown_is: Literal["SLIPPING"] = "SLIPPING"
    """A grasp that cannot be watched is treated as slipping."""
    slipping_action: tuple[
        Literal["raise_grip_within_limit"], Literal["slow"], Literal["stop_if_persists"]
    ] = (
        "raise_grip_within_limit",
        "slow",
        "stop_if_persists",
    )
    """The answer to a slip, in order."""
    release_owner: tuple[Literal["handover_contract"], Literal["payload_release_arbiter"]] = (
        "handover_contract",
        "payload_release_arbiter",
    )
    """What may let a load go. The grasp's observer never does."""
    lost_after_s: Positive = 0.03
    """A load whose weight and touch are gone for this long is LOST."""
    disagree_after_s: Positive = 0.04
    """How long touch and force must disagree about the grip."""
    persists_s: Positive = 1.0
    """A grasp that is not HOLDING for this long is set down."""
    slow_mps: Positive = 0.3
    """The speed while the grasp is SLIPPING."""
    grip_factor: AtLeastOne = 2.0
    """The grip that is asked for, over that at which the recent load would slip."""
    least_grip_factor: AtLeastOne = 1.8
    """A load strains the hands if this many times the grip that it needs is over their limit."""
    strained_mps: Positive = 0.4
    """A load for which the grip limit is less than that factor is carried this slowly, for smaller shocks."""
    least_grip_n: NonNegative = 50.0
    """The lightest grip on any load."""


class BoundsPolicy(Section):
    source: Literal["gantry_ballast_trials_per_mass_band"] = "gantry_ballast_trials_per_mass_band"
    """Loaded limits come from loaded trials."""
    extrapolate_from_empty: Literal["forbidden"] = "forbidden"
    """No formula stands in for a loaded trial."""
    separation_envelope: Literal["unchanged"] = "unchanged"
    """No load changes the distance that is owed to people."""
    stairs_loaded: Literal["requires_own_trials"] = "requires_own_trials"
    """Stairs with a load need a trial of their own."""
    worst_case_mps: Positive = 0.4
    """While the load's centre of mass may be at any corner."""
    assumed_slosh_share: Fraction = 0.25
    """A liquid's sideways force as a share of its weight, until that force is measured."""
    stance_torque_factor: AtLeastOne = 1.5
    """A leg's peak torque in walking, over that of standing on it."""


class HeatPolicy(Section):
    air_c: float = 35.0
    """The warmest air that the robot works in."""
    assumed_start_c: float = 60.0
    """The windings' temperature at the start, where no sensor reads it."""
    reserve_s: Positive = 8.0
    """A load is set down this long before a joint would be derated."""
    shortest_stint_s: Positive = 15.0
    """A rest lasts until the load can be carried this much longer than the reserve."""
    unread_mps: Positive = 0.3
    """While a winding sensor that the robot has is silent."""


class PosturePolicy(Section):
    prefer: frozenset[Literal["close", "low"]] = frozenset({"close", "low"})
    """What a posture aims for."""
    slosh_freq_separation: Annotated[float, Field(ge=0.25, lt=1)] = 0.25
    """The share by which the cadence keeps away from the slosh peak."""
    arm_swing: Literal["replaced_by_torso_yaw", "none"] = "replaced_by_torso_yaw"
    """What stands in for the swing of busy arms."""
    turn_share: Annotated[float, Field(gt=0, le=1)] = 0.7
    """The share of the turn rate that is left, where no torso joint stands in for the arms' swing."""
    hug: frozenset[PayloadClass] = frozenset({PayloadClass.RIGID})
    """The classes that are held against the trunk."""
    compliant: frozenset[PayloadClass] = frozenset({PayloadClass.FRAGILE})
    """The classes that ride on soft arms."""
    compliant_hz: Positive = 3.5
    """The load's natural frequency on compliant arms: above the cadence, and under a heel strike."""
    capture_error_m: Positive = 0.04
    """A cadence must be quick enough for the next step to catch this."""


class ReleasePolicy(Section):
    classes_allowed: frozenset[Literal["RIGID_DROP_TESTED"]] = frozenset({"RIGID_DROP_TESTED"})
    """What may be released."""
    never: frozenset[Literal["LIQUID", "FRAGILE", "HAZMAT", "UNKNOWN"]] = Field(
        frozenset({"LIQUID", "FRAGILE", "HAZMAT", "UNKNOWN"}), min_length=4
    )
    """What is never released."""
    requires: frozenset[Literal["people_clear", "drop_allowed", "fall_improved"]] = Field(
        frozenset({"people_clear", "drop_allowed", "fall_improved"}), min_length=3
    )
    """What every release needs."""
    harmless_tags: frozenset[str] = frozenset({"rigid"})
    """Any other tag on the manifest forbids a release."""
    opening_s: Positive = 0.06
    """From the decision until the hands are clear of the load."""
    struck_share: NonNegative = 0.75
    """The share of its trunk's speed that a falling robot may give the load, in any direction, by striking it."""
    margin_s: NonNegative = 0.3
    """People must stay clear for this long after the load has stopped bouncing."""
    neither_dropped_nor_crushed_m: Positive = 1.0
    """Added to the topple reach: a hazardous load is not carried within it of a person."""


class CollisionPolicy(Section):
    arm_nm: Positive = 12.0
    """A torque on an arm that nothing explains is a collision from this up."""
    trunk_n: Positive = 150.0
    """A force on the trunk that nothing explains is a collision from this up."""
    stop_s: Positive = 1.0
    """How long a collision stops the robot."""


class CarryPolicy(Section):
    """A setting with one allowed value states a rule that no policy may switch off."""

    grasp: GraspPolicy = GraspPolicy()
    """When a grasp is failing, and what follows."""
    bounds: BoundsPolicy = BoundsPolicy()
    """The limits of a loaded robot."""
    heat: HeatPolicy = HeatPolicy()
    """When the drives must rest."""
    posture: PosturePolicy = PosturePolicy()
    """How a load is held."""
    release: ReleasePolicy = ReleasePolicy()
    """When a falling robot may let go."""
    collision: CollisionPolicy = CollisionPolicy()
    """What counts as a push from outside."""
