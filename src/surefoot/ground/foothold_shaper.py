"""Where a sole may land, and how high it must swing, on the ground that has been seen and felt."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from surefoot.core.policy.terrain import TerrainPolicy
from surefoot.core.records.feet import GroundPatch, SinkageBand
from surefoot.core.records.terrain import Foothold
from surefoot.core.units import Vec2
from surefoot.ground.height_map import HeightMap
from surefoot.ground.planes import BEHIND_M, Plane, find_planes

SIGMAS = 3.0
APRON_M = 0.5
"""The robot hides the ground that it starts on. A plane this near, and level with a sole, covers it."""
APRON_LEVEL_M = 0.06
SLOPE_BASE_M = 0.5
"""A shorter plane says nothing about the slope."""
MOST_REGIONS = 6


@dataclass(frozen=True, slots=True)
class Feature:
    """An edge or a slope that the camera has measured."""

    ahead_m: Vec2
    """Where it starts and ends, from the base."""
    ends_m: tuple[Vec2, Vec2]
    """A line across the way where it starts, in the world."""
    step_m: float = 0.0
    slope_deg: float = 0.0


@dataclass(frozen=True, slots=True)
class Ground:
    """What is known of the way ahead."""

    footholds: tuple[Foothold, ...]
    features: tuple[Feature, ...]
    clear_m: float
    """How far ahead of the base the footholds run with no gap longer than a step."""


@dataclass(frozen=True, slots=True)
class Stance:
    """Where the robot is."""

    base_m: Vec2
    heading_rad: float
    camera_m: Vec2
    soles_m: Sequence[Sequence[float]]


class DeformableFootholdShaper:
    def __init__(
        self, policy: TerrainPolicy, sole_m: Vec2, longest_step_m: float, sigma_foot_m: float
    ) -> None:
        self._policy, self._sole_m, self._longest_m = policy, sole_m, longest_step_m
        self._edge_m = SIGMAS * sigma_foot_m + policy.map.cell_m / 2

    def refusal(self, patch: GroundPatch, band: SinkageBand | None) -> str:
        """Why ground like this patch is no foothold, whatever its stiffness. Empty if it is one."""
        limits = self._policy.footholds
        if patch.sinkage_m + patch.sigma_sinkage > limits.max_sinkage_m:
            return f"A foot sank {patch.sinkage_m * 1000:.0f} mm, which is too deep to step out of."
        stance_s = 1 / self._policy.speed.cadence_hz
        if band and (band.rate_m_per_s - band.sigma_rate) * stance_s > limits.max_yield_m:
            return f"The ground yields {band.rate_m_per_s * 1000:.0f} mm/s, which is too fast to stand on."
        return ""

    def swing_clearance(self, sinkage_m: float, snow: bool) -> float:
        """The swing's apex over the lift-off height. `sinkage_m` includes any canopy."""
        limits = self._policy.footholds
        return limits.clearance_margin_m + max(0.0, sinkage_m) * (1 + limits.rim_share * snow)

    def shape(
        self,
        heights: HeightMap,
        stance: Stance,
        r_max_m: float,
        soft_edge_m: float,
        canopy_at: Callable[[float, float], float],
    ) -> Ground:
        """A sole may land across an edge lower than `soft_edge_m`; it keeps wholly off a higher one."""
        x, y = stance.base_m
        axis, planes = find_planes(heights, x, y, stance.heading_rad, self._policy.footholds.flatness_m)
        cos, sin = math.cos(axis), math.sin(axis)

        def world(along: float, across: float) -> Vec2:
            return (x + along * cos - across * sin, y + along * sin + across * cos)

        def local(point: Sequence[float]) -> Vec2:
            return ((point[0] - x) * cos + (point[1] - y) * sin, (point[1] - y) * cos - (point[0] - x) * sin)

        planes = planes[:MOST_REGIONS]
        if planes and -BEHIND_M < planes[0].along_m[0] < APRON_M:
            first = planes[0]
            if any(abs(first.height_at(*local(sole)) - sole[2]) < APRON_LEVEL_M for sole in stance.soles_m):
                planes[0] = replace(first, along_m=(-BEHIND_M, first.along_m[1]))

        # The sole's half extents in the axis' frame, with room for the error of the edge and of the foot.
        turn_cos, turn_sin = (abs(f(axis - stance.heading_rad)) for f in (math.cos, math.sin))
        length, width = self._sole_m
        keep_along = (length * turn_cos + width * turn_sin) / 2 + self._edge_m
        keep_across = (length * turn_sin + width * turn_cos) / 2 + self._edge_m
        spans = [[plane.along_m[0] + keep_along, plane.along_m[1] - keep_along] for plane in planes]
        features = []
        for index, (near, far) in enumerate(pairwise(planes)):
            seam = (near.along_m[1] + far.along_m[0]) / 2
            step = abs(far.height_at(seam) - near.height_at(seam))
            if step <= soft_edge_m and far.along_m[0] - near.along_m[1] <= length:
                spans[index][1] = spans[index + 1][0] = seam
            features.append(
                Feature((seam, seam), (world(seam, far.across_m[0]), world(seam, far.across_m[1])), step)
            )

        camera = local(stance.camera_m)
        footholds, clear = [], 0.0
        for plane, (start, end) in zip(planes, spans, strict=True):
            if plane.along_m[1] - plane.along_m[0] >= SLOPE_BASE_M:
                line = (
                    world(plane.along_m[0], plane.across_m[0]),
                    world(plane.along_m[0], plane.across_m[1]),
                )
                features.append(
                    Feature(plane.along_m, line, 0.0, math.degrees(math.atan(math.hypot(*plane.gradient))))
                )
            sides = (plane.across_m[0] + keep_across, plane.across_m[1] - keep_across)
            box = _in_range((start, end), sides, camera, r_max_m, (keep_along, keep_across))
            if box is None:
                continue
            (start, end), (right, left) = box
            if start <= clear + self._longest_m:
                clear = max(clear, end)
            corners = (world(start, right), world(end, right), world(end, left), world(start, left))
            felt = (
                heights.cell(sole[0], sole[1]) for sole in stance.soles_m if start <= local(sole)[0] <= end
            )
            classes = [cell.patch.class_.value for cell in felt if cell and cell.patch]
            middle = (right + left) / 2
            canopy = min(canopy_at(*world(along, middle)) for along in (start, end))
            footholds.append(
                Foothold(
                    polygon=corners,
                    height_m=plane.height_at((start + end) / 2, middle) - canopy,
                    gradient=_turned(plane, cos, sin),
                    sigma_height_m=plane.sigma_m,
                    stiffness_class=classes[0] if classes else "UNKNOWN",
                )
            )
        return Ground(tuple(footholds), tuple(features), clear)


def _in_range(
    along: Vec2, across: Vec2, camera: Vec2, r_max_m: float, sole: Vec2
) -> tuple[Vec2, Vec2] | None:
    """The part of a rectangle in which the whole sole stays within range of the camera."""
    half = min(0.55 * r_max_m, max(abs(side - camera[1]) for side in across) + sole[1])
    right, left = max(across[0], camera[1] - half + sole[1]), min(across[1], camera[1] + half - sole[1])
    reach = math.sqrt(r_max_m**2 - half**2) - sole[0]
    start, end = max(along[0], camera[0] - reach), min(along[1], camera[0] + reach)
    return ((start, end), (right, left)) if start < end and right < left else None


def _turned(plane: Plane, cos: float, sin: float) -> Vec2:
    along, across = plane.gradient
    return (along * cos - across * sin, along * sin + across * cos)
