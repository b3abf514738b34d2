"""From each foot's findings to a judged landing, a touchdown check and the height map's contact cells."""

import math

from surefoot.core.kinds import Condition, GroundClass, Mode
from surefoot.core.records.feet import FeetView, GroundPatch, PatchClass
from surefoot.core.records.terrain import Timing
from surefoot.core.units import SIGMAS
from surefoot.guard.gates.walk_trials import Load, pick_walk_trial
from surefoot.guard.setup import Setup
from surefoot.guard.terrain.probing import Landing, Surface
from surefoot.guard.terrain.sight.depth_degrader import WeatherDepthDegrader
from surefoot.guard.terrain.sight.foothold_shaper import DeformableFootholdShaper
from surefoot.guard.terrain.sight.height_map import HeightMap
from surefoot.guard.terrain.surface_condition import SurfaceConditionAttestor
from surefoot.guard.terrain.touchdown import SOFT, check_touchdown
from surefoot.guard.terrain.zones import ZoneAtlas


def stiffness_range(k_n_per_m: float, sigma_k: float) -> tuple[float, float]:
    """At 3σ. It is the sinkage, F/k, whose error is symmetric."""
    spread = SIGMAS * sigma_k / k_n_per_m
    return k_n_per_m / (1 + spread), k_n_per_m / (1 - spread) if spread < 1 else math.inf


def _patch_range(patch: GroundPatch) -> tuple[float, float]:
    """Both ends are inf for FIRM, and NaN where nothing was measured."""
    k = patch.k_n_per_m
    if patch.class_ is PatchClass.FIRM:
        return math.inf, math.inf
    if patch.class_ is PatchClass.UNKNOWN or not k > 0:
        return math.nan, math.nan
    return (k, math.inf) if math.isnan(patch.sigma_k) else stiffness_range(k, patch.sigma_k)


class LandingJudge:
    def __init__(
        self,
        setup: Setup,
        atlas: ZoneAtlas,
        attestor: SurfaceConditionAttestor,
        heights: HeightMap,
        shaper: DeformableFootholdShaper,
        degrader: WeatherDepthDegrader | None,
    ) -> None:
        self._setup = setup
        self._atlas = atlas
        self._attestor = attestor
        self._heights = heights
        self._shaper = shaper
        self._degrader = degrader
        self._sole_m = (setup.robot.soles.length_m, setup.robot.soles.width_m)
        self._sigma_m = setup.robot.sensors.encoders.kinematic_sigma_m
        self._soft: set[GroundClass | None] = set()

    def land(
        self,
        side: int,
        patch: GroundPatch,
        feet: FeetView,
        margin_m: float,
        load: Load,
        findings: list[object],
    ) -> Landing:
        """`margin_m` is how far from the sole's estimated centre any part of it may be."""
        foot = feet.feet[side]
        atlas = self._atlas
        x, y, z = foot.bearing_m
        if not abs(x) + abs(y) + abs(z) + abs(foot.heading_rad) < 1e8:
            return Landing(side, patch.t_start_ns, None)
        distances = atlas.distances(x, y, margin_m)
        areas = sorted(atlas.within(distances, margin_m), key=distances.__getitem__)
        grounds: list[GroundClass | None] = [atlas.areas[index].zone.ground for index in areas]
        # Steps that straddled a border and found it firm must not lead us to expect sinkage.
        history = [
            band for ground in self._soft.intersection(grounds or [None]) if (band := feet.band(ground))
        ]
        seen = self._heights.seen(x, y, foot.heading_rad, self._sole_m)
        check = check_touchdown(
            patch, foot.bearing_m, seen, history, self._sigma_m, self._setup.policy.terrain.probe
        )
        findings.append(check)
        if (
            seen
            and self._degrader
            and patch.class_ is not PatchClass.UNKNOWN
            and not (history and seen.by_footprint)
        ):
            # Measured canopy and sinkage are not depth error.
            sigma = math.hypot(self._sigma_m, patch.sigma_sinkage, seen.unevenness_m)
            self._degrader.touched(patch.t_ns, seen.height_m - z - patch.sinkage_m, sigma, seen.depth_m)

        lower, upper = _patch_range(patch)
        # A foot on a border is judged by the zone that admits what it found.
        area = next(
            (index for index in areas if not self._missing(index, lower, load)), areas[0] if areas else None
        )
        doubt = refusal = ""
        if self._setup.mode is Mode.SERVICE and area is not None and not math.isnan(lower):
            policy = self._setup.policy.feet.compliance
            firm = patch.load_n / (policy.firm_if_sinkage_below_k_sigma * policy.kin_sigma_m)
            # Whatever else this zone lacks is the governor's to report, not a fault of the patch.
            if not self._missing(area, math.inf, load):
                doubt = self._missing(area, lower, load)
                refusal = self._missing(area, math.inf if upper >= firm else upper, load)
            refusal = refusal or self._shaper.refusal(patch, feet.band(atlas.areas[area].zone.ground))
        if not math.isnan(lower):
            self._heights.tread(
                patch, foot.bearing_m, foot.heading_rad, self._sole_m, self._sigma_m, bool(refusal)
            )
        if patch.class_ in SOFT or check.verdict is Timing.LATE:
            self._soft.add(None if area is None else atlas.areas[area].zone.ground)
        zone = None if area is None else atlas.areas[area].zone.name
        holding = atlas.within(distances, 0.0)
        # One step in a thousand on a hard floor reads as just soft. A probe settles that, with no stop.
        marginal = bool(doubt and not refusal) and abs(check.measured_m - check.expected_m) <= check.band_m
        return Landing(
            foot=side,
            touchdown_ns=patch.t_start_ns,
            zone=zone,
            surfaces=tuple(map(self.surface, holding)) or (self.surface(atlas.outside),),
            inside=set(areas) == set(holding),
            load_kg=load.mass_kg,
            stiffness_n_per_m=lower,
            mismatch=check.reason if check.verdict in (Timing.EARLY, Timing.LATE) and not marginal else "",
            doubt=doubt,
            refusal=refusal,
        )

    def surface(self, area: int) -> Surface:
        """An area of the atlas, in its present condition."""
        if area == self._atlas.outside:
            return Surface(None, Condition.UNKNOWN)
        return Surface(self._atlas.areas[area].name, self._attestor.judge(area).condition)

    def _missing(self, area: int, stiffness_n_per_m: float, load: Load) -> str:
        zone = self._atlas.areas[area].zone
        stiffness = None if stiffness_n_per_m == math.inf else stiffness_n_per_m
        for condition in self._attestor.judge(area).plausible:
            going = (zone.slope_deg, zone.step_m, zone.fall_protection is not None)
            trial = pick_walk_trial(self._setup.admitted, zone.ground, condition, stiffness, load, *going)
            if isinstance(trial, str):
                return trial
        return ""
