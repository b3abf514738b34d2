"""Policy for depth, condition, footholds and speed."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from surefoot.core.files.description import NonNegative, Positive, Section

Signal = Literal["valid_fraction", "contact_residual", "speckle", "lens_contrast"]
Count = Annotated[int, Field(ge=1, le=100)]


class DepthPolicy(Section):
    """How far the depth camera is trusted."""

    multiplier_from: tuple[Signal, ...] = Field(
        ("valid_fraction", "contact_residual", "speckle", "lens_contrast"), min_length=1
    )
    """The signals from which the camera's noise multiplier is taken, as the worst of them."""
    foothold_sigma_m: Positive = 0.008
    """Ground is a foothold only within the range at which its height is measured to this σ."""
    beyond_r_max: Literal["UNKNOWN"] = "UNKNOWN"
    """Ground beyond the trusted range counts as unseen."""
    recovery_s: Positive = 1.0
    """The multiplier rises at once, and falls with this time constant."""
    residual_steps: Count = 5
    """The contact residual is the median of this many steps."""
    residual_lifetime_s: Positive = 20.0
    """The camera is checked against the last `residual_steps` touchdowns that are no older than this."""
    missed_images: Count = 3
    """After this many images are missed, the camera counts as blind."""


class MapPolicy(Section):
    """The height map."""

    cell_m: Annotated[float, Field(ge=0.02, le=0.05)] = 0.025
    """The side of a cell."""
    drift_m_per_root_s: Positive = 0.004
    """How fast a cell's σ grows while it is not seen."""
    lifetime_s: Positive = 60.0
    """A cell that has not been seen for this long is unknown again."""


class ConditionPolicy(Section):
    """How the surface is judged dry, wet or frozen. It worsens at once, and improves only after a dwell."""

    frost_margin_c: NonNegative = 3.0
    """The ground is cold if its temperature less 3σ is at or under this."""
    thaw_above_c: Positive = 5.0
    """Cold clears only by readings above this."""
    thaw_dwell_s: Positive = 600.0
    """Cold ground clears after this long above `thaw_above_c`."""
    wet_moisture: Annotated[float, Field(gt=0, lt=1)] = 0.3
    """A moisture reading from this up is wet."""
    drying_dwell_s: Positive = 300.0
    """Wet clears after this long dry."""
    missed_samples: Count = 5
    """After this many samples are missed, temperature and moisture count as invalid."""
    inspection_lifetime_s: Positive = 14_400.0
    """How long after it was made a signed inspection stands in for a surface sensor."""
    inspection_frost_free_c: Positive = 10.0
    """An inspection rules out frost only from this temperature up, since the ground may cool while it holds."""
    issue_after_disagreements: Count = 3
    """This many disagreements with a zone's attested condition raise an issue."""
    feed_may: Literal["lower_only"] = "lower_only"
    """A forecast can only make a condition worse."""
    shaded_subzones: Literal["required"] = "required"
    """Shade is always judged apart."""
    unknown_runs: Literal["worst_plausible_or_stop"] = "worst_plausible_or_stop"
    """UNKNOWN ground is taken at its worst plausible condition."""

    @model_validator(mode="after")
    def _thaws_above_frost(self) -> Self:
        if self.thaw_above_c < self.frost_margin_c:
            raise ValueError("the ground would thaw while cold. Keep thaw_above_c at or over frost_margin_c.")
        return self


class FootholdPolicy(Section):
    """Where a sole may land, and how high it must swing."""

    swing_clearance: Literal["canopy_plus_sinkage_plus_margin"] = "canopy_plus_sinkage_plus_margin"
    """The swing must clear the canopy and the sinkage together."""
    clearance_margin_m: NonNegative = 0.04
    """How far it must clear them."""
    rim_share: NonNegative = 0.4
    """The height of a footprint's rim in snow, over the footprint's depth."""
    flatness_m: Positive = 0.02
    """How far a region's cells may lie off its plane."""
    max_sinkage_m: Positive = 0.16
    """The deepest hole, canopy included, that the robot can step out of."""
    max_yield_m: Positive = 0.04
    """The most that a foot may go on sinking in one stance."""
    capture_steps: Annotated[int, Field(ge=1, le=4)] = 2
    """How many capture regions are published: for stopping in one step, in two, and so on."""


class ProbePolicy(Section):
    """The slower steps that measure ground on which the robot has not yet stood."""

    stride_share: Annotated[float, Field(ge=0, lt=1)] = 0.7
    """An area that no foot has felt is entered at this share of what its softest admitted ground allows."""
    felt_for_s: Positive = 3600.0
    """An area that a foot has measured needs no probe for this long, in that condition and up to that load."""
    speed_mps: Positive = 0.15
    """The speed of a probe after a mismatch or a doubt, and the least of a probe in stride."""
    step_length_m: Positive = 0.2
    """The longest step of a probe after a mismatch."""
    max_steps: Count = 12
    """After this many probing steps that settle nothing, the robot stops."""
    still_mps: Positive = 0.08
    """After a mismatch the robot must first be slower than this."""
    still_s: Positive = 0.3
    """The robot has stopped once it has stood this long on both feet, slower than `still_mps`."""
    touchdown_band_m: Positive = 0.015
    """The least half-width of the band in which a touchdown is CONSISTENT."""
    sinkage_share: NonNegative = 0.35
    """The band widens by this share of the expected sinkage, which changes with the landing's force."""


class SpeedPolicy(Section):
    """What the speed governor assumes."""

    extra_bounds: tuple[Literal["horizon_stop"], Literal["friction_stop"]] = ("horizon_stop", "friction_stop")
    """These bounds always apply."""
    separation_envelope: Literal["unchanged"] = "unchanged"
    """No ground changes the distance that is owed to people."""
    soft_latency_s: NonNegative = 0.07
    """Added to the controller's reaction where a touchdown's force builds slowly."""
    cadence_hz: Positive = 2.0
    """Turns the longest step that friction allows into a speed."""
    foot_gap_m: NonNegative = 0.025
    """Between the soles, in the narrowest gait."""
    step_down_j_per_kg: Positive = 1.9
    """The energy that one landing may absorb, for each kilogram of the empty robot."""
    approach_share: Annotated[float, Field(gt=0, le=1)] = 0.5
    """Of the admitted braking, what is planned on when slowing for a zone ahead."""
    slope_tolerance_deg: NonNegative = 2.5
    """A measured slope that passes its zone's by more needs a trial of its own."""
    step_tolerance_m: NonNegative = 0.05
    """A measured slope or step counts once it exceeds the zone's by this much."""
    canopy_tolerance_m: NonNegative = 0.10
    """In place of `step_tolerance_m` on turf and snow, whose edge a camera cannot tell from a step."""


class TerrainPolicy(Section):
    """A setting with one valid value states a rule that no file can switch off."""

    depth: DepthPolicy = DepthPolicy()
    """How far the depth camera is trusted."""
    map: MapPolicy = MapPolicy()
    """The height map."""
    condition: ConditionPolicy = ConditionPolicy()
    """When ground is wet or frozen."""
    footholds: FootholdPolicy = FootholdPolicy()
    """Where a sole may land."""
    probe: ProbePolicy = ProbePolicy()
    """The slower step onto ground that is not yet measured."""
    speed: SpeedPolicy = SpeedPolicy()
    """What the speed governor allows for."""
