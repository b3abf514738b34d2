"""Policy for what the feet measure. Loads are shares of the robot's weight."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from surefoot.core.files.description import NonNegative, Positive, Section, Share


class ContactPolicy(Section):
    """When a foot is on the ground."""

    on_share: Share = 0.08
    """A stance begins above this share of the weight."""
    off_share: Share = 0.04
    """A stance ends under this share of the weight."""
    swing_share_per_mps: NonNegative = 0.0
    """Both shares grow by this for each m/s of the sole's speed, since a fast leg can pass for a loaded one."""
    loaded_share: Share = 0.25
    """Slip and friction are judged only above this load."""
    release_s: Positive = 0.03
    """How long the load must stay off before the stance is over."""
    max_gap_s: Positive = 0.025
    """A longer silence in a stance makes it UNKNOWN."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if not self.off_share < self.on_share <= self.loaded_share:
            raise ValueError("the loads are out of order. Keep off_share < on_share <= loaded_share.")
        return self


class CompliancePolicy(Section):
    """How the ground's stiffness is measured at each touchdown."""

    fit: tuple[Literal["stiffness", "damping"], ...] = ("stiffness", "damping")
    """The terms of F = k·s + c·ṡ that are fitted."""
    firm_if_sinkage_below_k_sigma: Positive = 3.0
    """Ground is FIRM if the foot sinks by less than this many σ."""
    kin_sigma_m: Positive = 0.003
    """The least σ with which sinkage is judged, whatever its source."""
    layered_detection: Literal["two_stage_force_profile", "off"] = "two_stage_force_profile"
    """Whether a soft stage that ends in a knee is read as a canopy."""
    from_label: Literal["forbidden"] = "forbidden"
    """A label never sets a stiffness."""
    fit_share: Share = 0.35
    """A touchdown that never bears this much is UNKNOWN."""
    noise_share: Share = 0.001
    """The least noise that a force is taken to have, in finding first contact."""
    zero_share: NonNegative = 0.0
    """How wrong a force's zero may be until a swing has shown it."""
    flex_m_per_n: NonNegative = 0.0
    """The give of leg and sole, as measured on a hard floor. It is taken off the sinkage."""

    @model_validator(mode="after")
    def _fits_stiffness(self) -> Self:
        if "stiffness" not in self.fit:
            raise ValueError("stiffness is always fitted. Add 'stiffness' to 'fit'.")
        return self


class SinkagePolicy(Section):
    """When the ground counts as yielding or as holding on to the foot, and what follows."""

    yielding_rate_m_per_s: Positive = 0.005
    """Ground under a loaded foot that sinks faster than this is YIELDING."""
    adhesive_extraction_n: Positive = 40.0
    """Ground that pulls on a lifting foot harder than this is ADHESIVE."""
    adhesive_steps: Annotated[int, Field(ge=1, le=100)] = 1
    """How many of the latest steps must be ADHESIVE before lift-off is limited."""
    expected_band_source: Literal["this_walk_measured_history"] = "this_walk_measured_history"
    """Only this walk's steps say how far the next may sink."""
    first_step_on_new_class: Literal["treated_as_mismatch"] = "treated_as_mismatch"
    """The first soft step on a ground class is a mismatch."""
    history_steps: Annotated[int, Field(ge=1, le=100)] = 8
    """How many of the latest steps on a ground class make its band."""
    liftoff_mps: Positive = 0.15
    """The fastest lift-off from ADHESIVE ground."""
    peeling_speed_mps: Positive = 0.4
    """The fastest walk while lift-off is limited. Lifting slowly out of mud uses most of the swing time."""
    peel_torque_share: Share = 0.25
    """The share of the knee's and hip's derated torque that suction may take."""


class SlipPolicy(Section):
    """When a loaded foot counts as slipping, and how the robot reacts."""

    v_k_sigma: Positive = 3.0
    """How many σ of the sole's motion are allowed for as error."""
    creep_band_source: Literal["trials_per_ground_class", "default"] = "trials_per_ground_class"
    """Whether a friction record's own creep band replaces `creep_band_m`."""
    creep_band_m: Positive = 0.005
    """A foot that slides farther is SLIP."""
    creep_band_rad: Positive = 0.15
    """A foot that twists farther against little friction is SLIP."""
    creep_band_mps: Positive = 0.08
    """A foot that keeps moving faster is SLIP."""
    pivot_mu: Positive = 0.25
    """A sole that twists against this much friction, and against all that is admitted, pivots and does not slip."""
    moving_m: Positive = 0.003
    """The slide beyond which a foot is no longer STICK. It is fixed, so that no σ can make STICK easier."""
    moving_by_joints_m: Positive = 0.006
    """What replaces `moving_m` where the motion comes from the joints and the base's IMU."""
    sudden_bands: Positive = 0.5
    """How far a foot that shoots away must have gone, in creep bands, to be SLIP without any holding."""
    shear_error: Annotated[float, Field(ge=0, lt=1)] = 0.0
    """The σ of a sideways force, as a share. A slip's ceiling is the friction at its onset, less that share."""
    unknown_is: Literal["SLIP"] = "SLIP"
    """An UNKNOWN foot gets a slip's reaction."""
    on_slip: tuple[Literal["capture_step", "lower_mu_now", "shorten_next_step"], ...] = (
        "capture_step",
        "lower_mu_now",
        "shorten_next_step",
    )
    """The parts of that reaction. Only the shorter step may be left out."""
    scuff_s: NonNegative = 0.04
    """A slide in this first part of a stance is the landing's scuff, and is not judged."""
    hold_s: NonNegative = 0.02
    """How long a test must stay true before it gives a verdict."""
    blind_speed_mps: Positive = 0.05
    """A foot whose speed is known no better than this, at `v_k_sigma`, is UNKNOWN."""
    blind_displacement_m: Positive = 0.012
    """A foot whose displacement is known no better is UNKNOWN. A long stance gets `blind_speed_mps` times its age."""
    cop_drift_m: Positive = 0.04
    """A centre of pressure this far from its command, with no other sign of a slip, is UNKNOWN."""
    reaction_s: Positive = 0.8
    """How long the reaction to a SLIP or an UNKNOWN lasts."""
    reaction_share: Share = 0.7
    """The share of the speed and step length at the slip that the reaction leaves."""

    @model_validator(mode="after")
    def _keeps_the_reaction(self) -> Self:
        if missing := {"capture_step", "lower_mu_now"} - set(self.on_slip):
            raise ValueError(
                f"that part of the reaction cannot be left out. Add '{min(missing)}' to 'on_slip'."
            )
        return self


class TractionPolicy(Section):
    """How much friction is admitted."""

    mu_source: Literal["slip_trials_p05_per_class_condition_sole"] = (
        "slip_trials_p05_per_class_condition_sole"
    )
    """Admitted friction comes from slip trials alone."""
    safety_factor: Annotated[float, Field(ge=1)] = 1.5
    """The trials' 5th-percentile friction, or that of a slip, is divided by this once."""
    live_lower_bound: Literal["log_only"] = "log_only"
    """Friction that held is logged, and raises nothing."""
    live_slip: Literal["lowers_admitted_now"] = "lowers_admitted_now"
    """A slip lowers the admitted friction at once."""
    raise_only_via: Literal["changeset"] = "changeset"
    """Only a change set raises it."""


class AuthorityPolicy(Section):
    """How far the centre of pressure may move from a sole's centre."""

    foot_tilt_max_rad: Positive = 0.05
    """The most that the ankle's torque may tilt a sole into the ground."""
    cop_authority_from: Literal["measured_tilt_vs_ankle_torque", "stiffness"] = (
        "measured_tilt_vs_ankle_torque"
    )
    """Whether measured tilt may widen the polygon that stiffness gives."""
    k_sigmas: NonNegative = 1.0
    """Stiffness is taken this many σ under its estimate, since softer is the unsafe side."""
    untried_k_n_per_m: Positive = 10_000.0
    """The stiffness expected of ground that has neither a trial nor a step."""
    edge_share: Share = 0.8
    """The most that is ever granted, as a share of the half sole. Nearer the edge the foot rolls on any ground."""


class TorquePolicy(Section):
    """What replaces the settings of the same names where the feet's forces come from joint torques."""

    on_share: Share = 0.15
    """It is higher, since a swinging leg's torques are uncertain."""
    swing_share_per_mps: NonNegative = 0.12
    """It allows for the model's error in a fast swing."""
    noise_share: Share = 0.03
    """The least noise of a force that comes from torques."""
    zero_share: NonNegative = 0.1
    """How wrong that force's zero may be until a swing has shown it."""
    sudden_bands: Positive = 2.0
    """A gearbox that crosses its play as the leg unloads seems to throw the sole by up to 8 mm."""
    shear_error: Annotated[float, Field(ge=0, lt=1)] = 0.12
    """The leg's own friction and inertia leak into a sideways force that comes from torques."""
    adhesive_steps: Annotated[int, Field(ge=1, le=100)] = 2
    """A leg that is jerked clear of a dry floor reads as pulled now and then. Real suction pulls at every step."""


class FeetPolicy(Section):
    """A setting with one valid value states a rule that no file can switch off."""

    contact: ContactPolicy = ContactPolicy()
    """When a foot is on the ground."""
    compliance: CompliancePolicy = CompliancePolicy()
    """How stiffness is measured."""
    sinkage: SinkagePolicy = SinkagePolicy()
    """When the ground yields, or holds the foot."""
    slip: SlipPolicy = SlipPolicy()
    """When a foot slips."""
    traction: TractionPolicy = TractionPolicy()
    """How much friction is admitted."""
    authority: AuthorityPolicy = AuthorityPolicy()
    """How far the centre of pressure may move."""
    by_torques: TorquePolicy = TorquePolicy()
    """What changes for a robot with no force sensors in its feet."""

    def for_joints(self, force_sensed: bool) -> "FeetPolicy":
        """As it applies to feet whose motion comes from the joints and the base's IMU."""
        given = {"moving_m": self.slip.moving_by_joints_m}
        if not force_sensed:
            on_share = min(max(self.by_torques.on_share, self.contact.on_share), self.contact.loaded_share)
            given |= self.by_torques.model_dump() | {"on_share": on_share}
        sections = {}
        for name in ("contact", "compliance", "sinkage", "slip"):
            section = getattr(self, name)
            sections[name] = section.model_copy(
                update={key: given[key] for key, _ in section if key in given}
            )
        return self.model_copy(update=sections)
