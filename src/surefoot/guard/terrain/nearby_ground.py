"""What the terrain estimator tells the ground's rules, and what they tell it back."""

from typing import NamedTuple

from surefoot.core.evidence.admitted import WalkTrial
from surefoot.core.records.terrain import Caution
from surefoot.core.site import Zone
from surefoot.guard.terrain.place import Place
from surefoot.guard.terrain.sight.foothold_shaper import Ground
from surefoot.guard.terrain.surface_condition import Judged


class AreaView(NamedTuple):
    """A zone, a sub-zone, or the ground that no zone covers."""

    name: str
    zone: Zone | None
    sensed: Judged
    forecast: Judged
    """The condition with the forecast, which can only make it worse."""
    stiffness_n_per_m: float | None
    """The lower end of what the feet measured there. None if it is FIRM, or has yet to be measured."""
    mu_ceiling: float
    """The least friction at any slip whose ceiling holds there; else inf."""
    felt: bool
    """A foot has lately measured it, in this condition and with this load, so entering it needs no probe."""
    surface_seen: bool
    """The robot's surface sensor has read it, or the robot has none to wait for."""


class NearbyGround(NamedTuple):
    place: Place
    areas: dict[int, AreaView]
    """Each that `place` has underfoot or ahead."""
    zones: list[Zone]
    """All that are near enough to explain a step or a slope that the camera finds."""
    zones_in_view: list[Zone]
    """All that are near enough for a surface classifier to be looking at."""
    seen: Ground | None
    """None for a robot without a depth camera."""
    soft_edge_m: float
    """The highest edge that may be only the edge of a canopy."""
    r_max_m: float
    sigma_capture_m: float
    sinkages_m: list[float]
    """Of each foot's latest landing."""
    refusal: str
    """Why the ground under a foot is not admitted, by what that foot measured."""
    caution: Caution
    caution_reason: str


class GroundTerms(NamedTuple):
    """What the rules allow on the ground underfoot, without hints. Each is that of the worst such ground."""

    mu: float
    braking_mps2: float
    speed_mps: float
    binding: str
    latency_s: float
    slope_deg: float
    step_m: float
    stiffness_n_per_m: float | None
    trial: WalkTrial | None
    refusal: str
    r_max_m: float
    clearance_m: float
