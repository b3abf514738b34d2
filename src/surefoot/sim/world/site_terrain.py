"""The true ground of a site: its own polygons, given heights and soils.

A site signs only the steepest slope and the highest step of each zone. Unless the scenario's truth says otherwise,
each zone begins at the height of the zone from which it is entered, and rises from there by just what it signs.
Zones are entered in the order in which the route's straight lines cross them, and then outward from the start.
"""

import cmath
import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely

from surefoot.core.kinds import GroundClass
from surefoot.core.map_geometry import shape_of
from surefoot.core.site import Site, Zone
from surefoot.core.units import Polygon, Vec2
from surefoot.sim.scenarios.grounds import overridden, true_ground
from surefoot.sim.scenarios.segment import SoilTruth, Steps
from surefoot.sim.scenarios.site_truth import SiteTruth, ZoneTruth
from surefoot.sim.world.terrain import Piece, Plane, Terrain, TrueArea, pieces_within

SEAM_M = 0.005
"""Each zone's ground reaches this far past its border, so that zones drawn to meet leave no crack."""
LEAST_STEP_M = 0.02
"""A smaller difference in height between two zones is not worth a warning."""
_USUAL = ZoneTruth()


def site_terrain(site: Site, route_m: Sequence[Vec2], truth: SiteTruth) -> Terrain:
    """Ground outside every zone is level with the start, and of the same soil."""
    shapes = _shapes(site)
    laid: dict[int, list[Piece]] = {}
    for index, parent, entry_m in _entries(shapes, site.start[:2], route_m):
        zone = site.zones[index]
        given = truth.zones.get(zone.name, _USUAL)
        if not laid:
            laid[index] = [Piece(tuple(shapes[index].exterior.coords[:-1]), _area(zone, given))]
            continue
        entry_height_m = 0.0 if parent is None else _height_beside(laid[parent], entry_m)
        laid[index] = _shaped(zone, given, shapes[index], entry_m, entry_height_m)
    pieces = [next(iter(laid.values()))[0]]
    for index, zone in enumerate(site.zones):
        pieces += laid[index]
        for subzone in zone.subzones:
            given = truth.zones.get(f"{zone.name}/{subzone.name}", _USUAL)
            pieces += _covered(laid[index], subzone.polygon, given, given.label)
    for patch in truth.patches:
        covering = _covered(pieces[1:], patch.polygon, patch, None)
        pieces += [replace(each, cleared_s=patch.cleared_s or math.inf) for each in covering]
    return Terrain(pieces, shape_of(site.map.walls) if site.map else None, site.start)


def unsigned_steps(site: Site, terrain: Terrain) -> Iterator[tuple[str, str, float]]:
    """Each pair of zones that meet all along in a higher step than either signs, with its least height."""
    if terrain.level:
        return
    shapes = _shapes(site)
    for one, other in shapely.STRtree(shapes).query(shapes, "intersects").T.tolist():
        if one >= other or (border := _border(shapes[other], shapes[one])).length < 10 * SEAM_M:
            continue
        steps_m = []
        for point in shapely.line_interpolate_point(border, (0.05, 0.5, 0.95), normalized=True):
            across = 4 * SEAM_M * _inward(shapes[other], (point.x, point.y))
            sides = (complex(point.x, point.y) + sign * across for sign in (1, -1))
            steps_m.append(float(np.ptp([terrain.height_at(side.real, side.imag) for side in sides])))
        if min(steps_m) > max(site.zones[one].step_m, site.zones[other].step_m) + LEAST_STEP_M:
            yield site.zones[one].name, site.zones[other].name, min(steps_m)


def _shapes(site: Site) -> list[shapely.Polygon]:
    grown = (shapely.Polygon(zone.polygon).buffer(SEAM_M, join_style="mitre") for zone in site.zones)
    # A valid outline gives one part. Of a crossed one, the largest is taken.
    largest = (max(shapely.get_parts(shape), key=shapely.area, default=shape) for shape in grown)
    return [shapely.orient_polygons(shape) for shape in largest]


def _entries(
    shapes: list[shapely.Polygon], start_m: Vec2, route_m: Sequence[Vec2]
) -> Iterator[tuple[int, int | None, Vec2]]:
    """Each zone in turn, the zone from which it is entered, and the point of entry. The start's comes first."""
    start = shapely.Point(start_m)
    line = shapely.LineString([start_m, *route_m])
    tree = shapely.STRtree(shapes)
    done: set[int] = set()
    # Of overlapping zones the last is on top. A zone that touches none before it begins level with the start.
    for first in sorted(range(len(shapes)), key=lambda index: (shapes[index].distance(start), -index)):
        nearest = shapely.shortest_line(shapes[first], start).coords[0]
        waiting: list[tuple[float, float, int, int, Vec2]] = [(0.0, 0.0, first, -1, nearest)]
        while waiting:
            _, _, index, parent, entry_m = heapq.heappop(waiting)
            if index in done:
                continue
            done.add(index)
            yield index, None if parent < 0 else parent, entry_m
            for other in set(tree.query(shapes[index], "intersects").tolist()) - done:
                border = _border(shapes[other], shapes[index])
                if border.length < 10 * SEAM_M:
                    continue
                crossings = shapely.points(shapely.get_coordinates(border.intersection(line)))
                along_m = shapely.line_locate_point(line, crossings).min(initial=math.inf)
                middle = border.interpolate(0.5, normalized=True)
                entry = line.interpolate(along_m) if len(crossings) else middle
                heapq.heappush(waiting, (along_m, entry.distance(start), other, index, entry.coords[0]))


def _border(shape: shapely.Polygon, neighbour: shapely.Polygon) -> shapely.Geometry:
    """The part of a zone's outline that lies on its neighbour."""
    return shapely.line_merge(shape.exterior.intersection(neighbour))


def _inward(shape: shapely.Polygon, near_m: Vec2) -> complex:
    """The unit vector into a zone, square to the edge nearest to a point. The outline runs anticlockwise."""
    corners_m = shapely.get_coordinates(shape.exterior)
    edges = shapely.linestrings(np.stack([corners_m[:-1], corners_m[1:]], axis=1))
    nearest = int(np.argmin(shapely.distance(edges, shapely.Point(near_m))))
    along = complex(*(corners_m[nearest + 1] - corners_m[nearest]))
    return 1j * along / abs(along)


def _height_beside(pieces: list[Piece], point_m: Vec2) -> float:
    nearest = min(
        reversed(pieces), key=lambda piece: shapely.Polygon(piece.outline).distance(shapely.Point(point_m))
    )
    return float(nearest.plane.heights_m(np.array(point_m)))


def _shaped(
    zone: Zone, given: ZoneTruth, shape: shapely.Polygon, entry_m: Vec2, entry_height_m: float
) -> list[Piece]:
    """A zone as one plane, or as one for each tread."""
    steps = given.steps
    slope_deg = given.slope_deg or 0.0
    if steps is None and given.slope_deg is None:
        if zone.step_m:
            steps = Steps.model_construct(rise=zone.step_m, count=1)
        else:
            slope_deg = zone.slope_deg
    area = replace(_area(zone, given), slope_deg=abs(slope_deg), step_m=abs(steps.rise) if steps else 0.0)
    toward = _inward(shape, entry_m)
    if given.toward_deg is not None:
        toward = cmath.rect(1.0, math.radians(given.toward_deg))
    outline = tuple(shape.exterior.coords[:-1])
    # Each corner as its distance along `toward` from the entry, + i · its distance to the left.
    corners = (np.array(outline) @ (1, 1j) - complex(*entry_m)) / toward
    begins_m = float(corners.real.min())
    grade = math.tan(math.radians(slope_deg))
    height_m = entry_height_m if given.height is None else given.height - grade * begins_m
    whole = Piece(outline, area, Plane(entry_m, height_m, (grade * toward.real, grade * toward.imag)))
    if steps is None:
        return [whole]
    tread_m = float(np.ptp(corners.real)) / steps.count
    reach_m = 2.0 * float(np.abs(corners).max())
    treads = []
    for tread in range(steps.count):
        # Each tread runs on to the far side, and the next is laid over it.
        riser_m = begins_m + tread * tread_m if tread else -reach_m
        window = np.array([riser_m, reach_m, reach_m, riser_m]) + 1j * reach_m * np.array([-1, -1, 1, 1])
        placed = (complex(*entry_m) + toward * window).tolist()
        plane = Plane(entry_m, height_m + (tread + 1) * steps.rise)
        parts = pieces_within([whole], tuple((corner.real, corner.imag) for corner in placed))
        treads += [Piece(part, area, plane) for _, part in parts]
    return treads


def _area(zone: Zone, given: ZoneTruth) -> TrueArea:
    ground = true_ground(zone.ground, zone.condition, given)
    return TrueArea(ground, given.label or zone.ground, zone.indoor, zone.drop_allowed)


def _covered(
    ground: list[Piece], outline: Polygon, given: SoilTruth, label: GroundClass | None
) -> list[Piece]:
    """The same planes inside the outline, with another soil."""
    areas: dict[TrueArea, TrueArea] = {}
    covering = []
    for piece, part in pieces_within(ground, outline):
        under = piece.area
        changed = replace(under, ground=overridden(under.ground, given), label=label or under.label)
        covering.append(Piece(part, areas.setdefault(under, changed), piece.plane))
    return covering
