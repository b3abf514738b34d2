"""Findings about the ground ahead."""

import math
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum
from typing import Protocol

from surefoot.core.evidence.admitted import WalkTrial
from surefoot.core.kinds import Condition, GroundClass, Side
from surefoot.core.numerics.quick import quick
from surefoot.core.records.position import SitePosition
from surefoot.core.site import Zone
from surefoot.core.units import Array, Polygon, Vec2


@quick
@dataclass(frozen=True, slots=True)
class Foothold:
    """A convex region of the world in which a sole's centre may land."""

    polygon: Polygon
    height_m: float
    """The height of the surface expected to bear the foot, at the mean of the polygon's corners."""
    gradient: Vec2
    """The rise of that surface for each metre along the world's x and y."""
    sigma_height_m: float
    stiffness_class: str = "UNKNOWN"
    """What a foot last measured in this region. UNKNOWN where none has stood in it."""


@dataclass(frozen=True, slots=True)
class Footing:
    """Which evidence applies at a point, by the signed zones and the robot's sensors. No hint is in it."""

    zone_id: str | None = None
    ground_class: GroundClass | None = None
    """None outside every zone."""
    condition: Condition = Condition.UNKNOWN
    subzone_id: str | None = None


class Surroundings(Protocol):
    """Answers questions about the ground at a point of the world."""

    def edge_m(self, x: float, y: float, radius_m: float) -> float:
        """The highest curb or stair edge within the radius, seen or declared by a zone. Zero if none."""

    def footing(self, x: float, y: float) -> Footing: ...


class Unmapped:
    """The surroundings before anything is known."""

    def edge_m(self, x: float, y: float, radius_m: float) -> float:
        return 0.0

    def footing(self, x: float, y: float) -> Footing:
        return Footing()


@quick
@dataclass(frozen=True, slots=True)
class TerrainView:
    """What is known of the ground here and ahead, for the other stages."""

    zone: Zone | None = None
    here: Footing = Footing()
    """The footing under the base."""
    underfoot: tuple[Footing, Footing] = (Footing(), Footing())
    """Under each foot; for a foot in swing, under where it is now."""
    mu_admitted: float = 0.0
    braking_mps2: float = 0.0
    speed_mps: float = 0.0
    """The least of the governor's bounds."""
    latency_s: float = 0.0
    """From a cause to the start of braking, on this ground."""
    slope_rad: float = 0.0
    """The steeper of what the zone declares and what was measured. It is always taken as downhill."""
    step_m: float = 0.0
    """The highest curb or stair here or just ahead."""
    stiffness_n_per_m: float | None = None
    """The lower end of what the feet measure here. None on FIRM ground."""
    trial: WalkTrial | None = None
    """The record that admits this ground and load."""
    r_max_m: float = math.inf
    footholds: tuple[Foothold, ...] | None = None
    capture_regions: tuple[Polygon, ...] = ()
    surroundings: Surroundings = field(default=Unmapped(), compare=False, metadata={"json": False})
    position: SitePosition = field(default=SitePosition(), compare=False, metadata={"json": False})
    """What placed the robot among the zones for this view."""


class Agreement(StrEnum):
    """Whether the measured condition of a zone is the one that the site attested."""

    AGREES = "AGREES"
    DISAGREES = "DISAGREES"


@dataclass(frozen=True, slots=True)
class SurfaceCondition:
    """Filed when the condition of a zone or sub-zone, or the evidence for it, changes."""

    t_ns: int
    zone_id: str
    subzone_id: str | None
    map_version: int
    ground_class: GroundClass
    condition: Condition
    """With the forecast, which can only make it worse."""
    sensed: Condition
    """The condition from the robot's own sensors alone."""
    evidence: tuple[str, ...]
    verdict: Agreement
    """With the condition that the site last attested."""
    disagreements: int
    attestation_issue: bool
    """The zone has disagreed so often that the site must attest it again."""
    sample_ns: int | None


SEVERITY = {Condition.DRY: 0, Condition.WET: 1, Condition.FROZEN_POSSIBLE: 2, Condition.FROZEN: 3}
"""The conditions that a sensor can find, from best to worst."""


@dataclass(frozen=True, slots=True)
class SlipCeiling:
    """Filed when a slip sets or lowers a ceiling on friction, and again after a restart."""

    t_ns: int
    mu: float
    """The friction at which the foot slid, before the safety factor."""
    ground_class: GroundClass | None
    """None for a slip outside every zone, whose ceiling holds on all ground."""
    zone_id: str | None = None
    subzone_id: str | None = None
    found: Condition | None = None
    """What the robot's own sensor had found there before the slip. With None, no other area is excused."""


@dataclass(frozen=True, slots=True)
class WalkEnded:
    """Filed when the operator ends a walk. What the feet learnt on it is forgotten."""

    t_ns: int
    note: str


@dataclass(frozen=True, slots=True)
class DepthDegradation:
    """Filed for each depth image, whose stamp is `sample_ns`."""

    t_ns: int
    sensor_id: str
    valid_fraction: float
    contact_residual_rms_m: float
    speckle_fraction: float
    contrast: float
    multiplier_m: float
    r_max_m: float
    cause: str
    """The signal that sets the multiplier."""
    sample_ns: int


class Timing(StrEnum):
    """Whether a foot met the ground above (EARLY), within, or below (LATE) the band in which it was expected."""

    EARLY = "EARLY"
    CONSISTENT = "CONSISTENT"
    LATE = "LATE"
    UNKNOWN = "UNKNOWN"


@dataclass(frozen=True, slots=True)
class TouchdownCheck:
    """Where a sole came to bear the robot, against where it was expected to."""

    t_ns: int
    foot: Side
    touchdown_ns: int
    position_m: Vec2
    expected_m: float
    measured_m: float
    band_m: float
    verdict: Timing
    reason: str


class Caution(StrEnum):
    """What the ground asks of the robot: to walk on, to stop, or to take one slow step that measures it."""

    WALK = "WALK"
    STOP = "STOP"
    PROBE = "PROBE"
    """The last landings left the ground in doubt, so the step is as slow as it can be."""
    PROBE_IN_STRIDE = "PROBE_IN_STRIDE"
    """Nothing is amiss, but no foot has lately felt this area."""


@dataclass(frozen=True, slots=True)
class CautionChange:
    """Filed when the robot is told to stop for the ground, to probe it, or to walk on."""

    t_ns: int
    caution: Caution
    reason: str


@dataclass(frozen=True, slots=True)
class OutdoorFootholds:
    """Filed for each new set of footholds."""

    t_ns: int
    camera_m: Vec2
    r_max_m: float
    """No foothold is farther than this from the camera, along the ground."""
    cop_authority_m: Vec2
    footholds: tuple[Foothold, ...]
    swing_clearance_m: float
    capture_regions: tuple[Polygon, ...]


class CellSource(IntEnum):
    """Where a cell of the height map got its height."""

    UNSEEN = 0
    DEPTH = 1
    CONTACT = 2
    DYNAMIC = 3
    """The cell's depth flickers, as it does under rain."""


@dataclass(frozen=True, slots=True)
class HeightCells:
    """A sample of the height map around the robot, filed as it moves. A later cell replaces an earlier."""

    t_ns: int
    cell_m: float
    x_m: Array
    y_m: Array
    height_m: Array
    sigma_m: Array
    source: Array
    """For each cell, the value of its `CellSource`."""


@dataclass(frozen=True, slots=True)
class GroundAllowance:
    """Filed when what the governor allows, or the evidence behind it, changes."""

    t_ns: int
    footing: Footing
    mu_admitted: float
    braking_mps2: float
    speed_mps: float
    binding: str
    stopping_budget_m: float
    admitted: bool
    """In shadow and commissioning the robot may move although this is false."""
    reason: str


@dataclass(frozen=True, slots=True)
class AreaOutlook:
    """Whether the guard would let the robot into a zone or a sub-zone now, with the load that it holds."""

    name: str
    refusal: str = ""
    """Why not. Empty if it would."""
    cause: str = ""
    """The evidence for the area's condition."""
