"""Where a sole may land, and how high it must swing, on the ground that has been seen and felt."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from surefoot.core.policy.terrain import FootholdPolicy, TerrainPolicy
from surefoot.core.records.feet import GroundPatch, SinkageBand
from surefoot.core.records.terrain import Foothold
from surefoot.core.robot import Robot
from surefoot.core.units import SIGMAS, Vec2, Vec3
from surefoot.guard.terrain.sight.height_map import HeightMap
from surefoot.guard.terrain.sight.planes import Plane, find_planes
from surefoot.guard.terrain.sight.rows import BEHIND_M, GAP_M

APRON_M = 0.5
"""A plane that starts within this of the base may be the ground that the robot stands on."""
APRON_LEVEL_M = (-0.04, 0.10)
"""How far the surface may lie above a sole that stands in it."""
BY_EDGE_M = 0.35
"""Half the width of a region beside a riser, whose direction is known to a degree or two."""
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


@dataclass(frozen=True, slots=True)
class _Axis:
    """The level frame in which planes are given."""

    origin_m: Vec2
    cos: float
    sin: float

    def turned(self, along: float, across: float) -> Vec2:
        return (along * self.cos - across * self.sin, along * self.sin + across * self.cos)

    def world(self, along: float, across: float) -> Vec2:
        x, y = self.turned(along, across)
        return (self.origin_m[0] + x, self.origin_m[1] + y)

    def line(self, along: float, across: Vec2) -> tuple[Vec2, Vec2]:
        return (self.world(along, across[0]), self.world(along, across[1]))

    def local(self, point: Sequence[float]) -> Vec2:
        x = point[0] - self.origin_m[0]
        y = point[1] - self.origin_m[1]
        return (x * self.cos + y * self.sin, y * self.cos - x * self.sin)


def swing_clearance(sinkage_m: float, snow: bool, policy: FootholdPolicy) -> float:
    """The swing's apex over the lift-off height. `sinkage_m` includes any canopy."""
    return policy.clearance_margin_m + max(0.0, sinkage_m) * (1 + policy.rim_share * snow)


class DeformableFootholdShaper:
    """Turns the height map's planes into convex regions for a sole's centre, and lists the edges and slopes."""

    def __init__(self, policy: TerrainPolicy, robot: Robot) -> None:
        self._policy = policy
        self._longest_m = robot.controller.step_length_m
        self._sole_m = (robot.soles.length_m, robot.soles.width_m)
        self._edge_m = SIGMAS * robot.sensors.encoders.kinematic_sigma_m + policy.map.cell_m / 2

    def refusal(self, patch: GroundPatch, band: SinkageBand | None) -> str:
        """Why ground like this patch is no foothold, whatever its stiffness. Empty if it is one."""
        limits = self._policy.footholds
        if patch.sinkage_m + patch.sigma_sinkage > limits.max_sinkage_m:
            return f"A foot sank {patch.sinkage_m * 1000:.0f} mm, which is too deep to step out of."
        stance_s = 1 / self._policy.speed.cadence_hz
        if band and (band.rate_m_per_s - band.sigma_rate) * stance_s > limits.max_yield_m:
            return f"The ground yields {band.rate_m_per_s * 1000:.0f} mm/s, which is too fast to stand on."
        return ""

    def shape(
        self,
        heights: HeightMap,
        stance: Stance,
        r_max_m: float,
        soft_edge_m: float,
        canopy_at: Callable[[float, float], float],
    ) -> Ground:
        """The footholds within `r_max_m` of the camera, each lowered by the canopy expected on it.

        A sole may land across an edge lower than `soft_edge_m`, and keeps wholly off a higher one.
        """
        angle, planes = find_planes(
            heights, *stance.base_m, stance.heading_rad, self._policy.footholds.flatness_m
        )
        axis = _Axis(stance.base_m, math.cos(angle), math.sin(angle))
        soles = [(*axis.local(sole), sole[2]) for sole in stance.soles_m]
        planes = _with_apron(planes[:MOST_REGIONS], soles)
        # The sole's half extents along the axis and across it, with room for the edge's and the foot's error.
        cos = abs(math.cos(angle - stance.heading_rad))
        sin = abs(math.sin(angle - stance.heading_rad))
        length, width = self._sole_m
        margins_m = (
            (length * cos + width * sin) / 2 + self._edge_m,
            (length * sin + width * cos) / 2 + self._edge_m,
        )
        boxes, features = self._shrink_planes(planes, axis, margins_m, soft_edge_m)
        camera = axis.local(stance.camera_m)
        footholds = []
        clear_m = 0.0
        for plane, box in zip(planes, boxes, strict=True):
            if plane.along_m[1] - plane.along_m[0] >= SLOPE_BASE_M:
                slope_deg = math.degrees(math.atan(math.hypot(*plane.gradient)))
                features.append(
                    Feature(plane.along_m, axis.line(plane.along_m[0], plane.across_m), 0.0, slope_deg)
                )
            start, end, right, left = _in_range(box, camera, r_max_m, margins_m)
            if not (start < end and right < left):
                continue
            if start <= clear_m + self._longest_m:
                # Where the axis is turned, the way ahead may leave the box by its side.
                side_m = left if math.sin(stance.heading_rad - angle) > 0 else -right
                clear_m = max(clear_m, min(end, side_m / sin) if sin else end)
            felt = (heights.cell(*axis.world(*sole[:2])) for sole in soles if start <= sole[0] <= end)
            middle = (right + left) / 2
            canopy = min(canopy_at(*axis.world(start, middle)), canopy_at(*axis.world(end, middle)))
            footholds.append(
                Foothold(
                    polygon=(*axis.line(end, (right, left)), *axis.line(start, (left, right))),
                    height_m=plane.height_at((start + end) / 2, middle) - canopy,
                    gradient=axis.turned(*plane.gradient),
                    sigma_height_m=plane.sigma_m,
                    stiffness_class=next((c.patch.class_.value for c in felt if c and c.patch), "UNKNOWN"),
                )
            )
        return Ground(tuple(footholds), tuple(features), clear_m)

    def _shrink_planes(
        self, planes: list[Plane], axis: _Axis, margins_m: Vec2, soft_edge_m: float
    ) -> tuple[list[list[float]], list[Feature]]:
        """Where a sole's centre fits on each plane (start, end, right, left), and the edges between."""
        cell_m = self._policy.map.cell_m
        flatness_m = self._policy.footholds.flatness_m
        boxes = [
            [
                along[0] + margins_m[0],
                along[1] - margins_m[0],
                across[0] + margins_m[1],
                across[1] - margins_m[1],
            ]
            for along, across in ((plane.along_m, plane.across_m) for plane in planes)
        ]
        edges = []
        for (near, near_box), (far, far_box) in pairwise(zip(planes, boxes, strict=True)):
            seam = (near.along_m[1] + far.along_m[0]) / 2
            rise = far.height_at(seam) - near.height_at(seam)
            edges.append(Feature((seam, seam), axis.line(seam, far.across_m), abs(rise)))
            # An edge blurs the rows beside it. Any other gap is something that is not flat.
            blur = GAP_M if abs(rise) > flatness_m else 2 * cell_m
            if abs(rise) <= soft_edge_m and far.along_m[0] - near.along_m[1] <= blur:
                near_box[1] = far_box[0] = seam
            elif abs(rise) > soft_edge_m:
                # Above a drop, the last cell may have been seen at its near end alone.
                near_box[1] -= cell_m / 2 * (rise < 0)
                for box in (near_box, far_box):
                    box[2:] = max(box[2], -BY_EDGE_M), min(box[3], BY_EDGE_M)
        return boxes, edges


def _with_apron(planes: list[Plane], soles: Sequence[Vec3]) -> list[Plane]:
    """The robot hides the ground that it starts on. A near plane that is level with a sole covers it."""
    if planes and planes[0].open_behind and planes[0].along_m[0] < APRON_M:
        first = planes[0]
        if any(APRON_LEVEL_M[0] < first.height_at(x, y) - z < APRON_LEVEL_M[1] for x, y, z in soles):
            return [replace(first, along_m=(-BEHIND_M, first.along_m[1])), *planes[1:]]
    return planes


def _in_range(
    box: list[float], camera: Vec2, r_max_m: float, sole: Vec2
) -> tuple[float, float, float, float]:
    """The part of a box in which the whole sole stays within range of the camera."""
    start, end, right, left = box
    half = min(0.55 * r_max_m, max(abs(right - camera[1]), abs(left - camera[1])) + sole[1])
    along = math.sqrt(r_max_m**2 - half**2) - sole[0]
    across = half - sole[1]
    return (
        max(start, camera[0] - along),
        min(end, camera[0] + along),
        max(right, camera[1] - across),
        min(left, camera[1] + across),
    )
