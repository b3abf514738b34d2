"""A course laid out along the world's x axis: its true ground, and the zones that stand in for signed ones."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from surefoot.core.site import SubZone, Zone
from surefoot.core.units import Polygon
from surefoot.sim.scenarios.grounds import Ground, true_ground
from surefoot.sim.scenarios.segment import Segment
from surefoot.sim.world.terrain import Piece, Plane, Terrain, TrueArea, pieces_within

APRON_M = 5.0
"""The first and last zones reach this far beyond the course, on level ground."""
HALF_WIDTH_M = 10.0
FAR_M = 1000.0
"""The true ground goes on this far to each side, and beyond each end."""


class Course(Terrain):
    """Only a slick varies across a course, so y may be left out of a question about its ground."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = tuple(segments)
        *self.starts_m, self.length_m = (0.0, *accumulate(segment.length for segment in segments))
        bare = self._bare_pieces()
        super().__init__([*bare, *self._slicks(bare)])

    def index_at(self, x_m: float) -> int:
        """Of the segment there."""
        return max(bisect_right(self.starts_m, x_m) - 1, 0)

    def ground_at(self, x_m: float, y_m: float = 0.0) -> Ground:
        return super().ground_at(x_m, y_m)

    def height_at(self, x_m: float, y_m: float = 0.0) -> float:
        return super().height_at(x_m, y_m)

    def zones(self) -> tuple[Zone, ...]:
        edges = [-APRON_M, *self.starts_m[1:], self.length_m + APRON_M]
        zones = []
        for index, segment in enumerate(self.segments):
            name = f"{index + 1}-{segment.ground.lower()}"
            polygon = _strip(edges[index], edges[index + 1], HALF_WIDTH_M)
            zones.append(
                Zone(
                    name=name,
                    polygon=polygon,
                    ground=segment.ground,
                    condition=segment.condition,
                    slope_deg=abs(segment.slope_deg),
                    step_m=abs(segment.steps.rise) if segment.steps else 0.0,
                    subzones=(SubZone(name=f"{name}-shade", polygon=polygon),) if segment.shaded else (),
                    indoor=segment.indoor,
                    closed_to_people=segment.closed_to_people,
                    trained_staff_only=segment.trained_staff_only,
                    drop_allowed=segment.drop_allowed,
                    fall_protection=segment.fall_protection,
                )
            )
        return tuple(zones)

    def _bare_pieces(self) -> list[Piece]:
        areas = [_area(segment) for segment in self.segments]
        planes = [(Plane((-FAR_M, 0.0)), areas[0])]
        height_m = 0.0
        for start_m, segment, area in zip(self.starts_m, self.segments, areas, strict=True):
            if segment.steps:
                for tread in range(segment.steps.count):
                    height_m += segment.steps.rise
                    riser_m = start_m + tread * segment.length / segment.steps.count
                    planes.append((Plane((riser_m, 0.0), height_m), area))
            else:
                grade = math.tan(math.radians(segment.slope_deg))
                planes.append((Plane((start_m, 0.0), height_m, (grade, 0.0)), area))
                height_m += grade * segment.length
        planes.append((Plane((self.length_m, 0.0), height_m), areas[-1]))
        ends_m = [*(plane.origin_m[0] for plane, _ in planes[1:]), self.length_m + FAR_M]
        return [
            Piece(_strip(plane.origin_m[0], end_m, FAR_M), area, plane)
            for (plane, area), end_m in zip(planes, ends_m, strict=True)
        ]

    def _slicks(self, bare: list[Piece]) -> list[Piece]:
        slicks = []
        for start_m, segment in zip(self.starts_m, self.segments, strict=True):
            for slick in segment.truth.slicks:
                from_m = start_m + slick.at
                outline = _strip(from_m, from_m + slick.length, slick.width / 2, slick.y)
                slicks += [
                    replace(piece, outline=part, slick_friction=slick.friction)
                    for piece, part in pieces_within(bare, outline)
                ]
        return slicks


def _area(segment: Segment) -> TrueArea:
    return TrueArea(
        ground=true_ground(segment.ground, segment.condition, segment.truth),
        label=segment.label or segment.ground,
        indoor=segment.indoor,
        drop_allowed=segment.drop_allowed,
        slope_deg=abs(segment.slope_deg),
        step_m=abs(segment.steps.rise) if segment.steps else 0.0,
    )


def _strip(from_m: float, to_m: float, half_width_m: float, middle_m: float = 0.0) -> Polygon:
    right_m = middle_m - half_width_m
    left_m = middle_m + half_width_m
    return ((from_m, right_m), (to_m, right_m), (to_m, left_m), (from_m, left_m))
