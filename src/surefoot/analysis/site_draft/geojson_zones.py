"""Zones and sub-zones from the polygons of a GeoJSON file, whose coordinates are metres in the map's frame."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import shapely
import shapely.geometry
import shapely.ops

from surefoot.core.errors import InputError, suggest
from surefoot.core.files.description import read_text, validate
from surefoot.core.site import SubZone, Zone

PARENT = "subzone_of"
ZONE_KEYS = tuple(key for key in Zone.model_fields if key not in ("polygon", "subzones"))
SUBZONE_KEYS = ("name", "shaded")
_NAMES_OF_KINDS = ("ground", "condition", "fall_protection")
DEGREES_SPAN = 0.1
"""All the zones of a site span less than this in degrees, and more than this in metres."""
_IN_METRES = "Draw the zones over the map, in metres in its frame, and export them without reprojecting."


@dataclass(frozen=True, slots=True)
class _Feature:
    place: str
    shape: shapely.Geometry
    properties: dict[str, Any]


def read_zones(
    path: Path, defaults: Mapping[str, Any], mapped: shapely.Geometry, warn: Callable[[str], None]
) -> list[Zone]:
    """`defaults` hold for each zone that has no such property. Every zone must reach into `mapped`."""
    features = _features(path)
    left, bottom, right, top = shapely.total_bounds([each.shape for each in features]).tolist()
    if max(right - left, top - bottom) < DEGREES_SPAN:
        raise InputError("its coordinates are longitude and latitude", _IN_METRES, path)
    for feature in features:
        if not feature.shape.intersects(mapped):
            spans = "x from {0:g} to {2:g} and y from {1:g} to {3:g}".format(*mapped.bounds)
            raise InputError(f"lies outside the map, which has {spans}", _IN_METRES, path, feature.place)
    known = (*ZONE_KEYS, *SUBZONE_KEYS, PARENT)
    if ignored := sorted({key for each in features for key in each.properties if key not in known}):
        warn(
            f"{path.name}: these properties are ignored: {', '.join(ignored)}. A zone has {', '.join(known)}."
        )
    parents = [each for each in features if PARENT not in each.properties]
    names = [each.properties["name"] for each in parents]
    subzones: dict[str, list[_Feature]] = {}
    for feature in features:
        if PARENT in feature.properties:
            parent = str(feature.properties[PARENT])
            if parent not in names:
                raise InputError(f"there is no zone '{parent}'", suggest(parent, names), path, feature.place)
            if not feature.shape.intersects(parents[names.index(parent)].shape):
                raise InputError(
                    f"lies outside its zone '{parent}'", "Draw it in that zone.", path, feature.place
                )
            subzones.setdefault(parent, []).append(feature)
    zones = [
        zone
        for feature in parents
        for zone in _zones(path, feature, subzones.get(feature.properties["name"], []), defaults)
    ]
    if len({zone.name for zone in zones}) < len(zones):
        all_names = [zone.name for zone in zones]
        twice = next(name for name in all_names if all_names.count(name) > 1)
        raise InputError(f"two zones are called '{twice}'", "Give each its own 'name'.", path)
    return zones


def _features(path: Path) -> list[_Feature]:
    try:
        document = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"is not valid JSON ({error})", "Export it again as GeoJSON.", path) from None
    listed = document.get("features", [document]) if isinstance(document, dict) else None
    if not (isinstance(listed, list) and listed):
        raise InputError("holds no features", "Give a FeatureCollection with a polygon for each zone.", path)
    return [_feature(path, number, each) for number, each in enumerate(listed, 1)]


def _feature(path: Path, number: int, given: Any) -> _Feature:
    place = f"feature {number}"
    try:
        # A GIS writes null for each attribute that was left blank.
        stated = (given.get("properties") or {}).items()
        properties = {key.strip().lower(): value for key, value in stated if value not in (None, "")}
        properties["name"] = str(properties.get("name", f"zone-{number}"))
        place = f"{place} ({properties['name']})"
        shape = shapely.force_2d(shapely.geometry.shape(given.get("geometry", given)))
    except (AttributeError, KeyError, IndexError, TypeError, ValueError, shapely.errors.ShapelyError):
        remedy = "Give it a Polygon with at least three corners."
        raise InputError("has no geometry that can be read", remedy, path, place) from None
    if shape.is_empty or shape.geom_type not in ("Polygon", "MultiPolygon"):
        cause = "is empty" if shape.is_empty else f"is a {shape.geom_type}"
        raise InputError(cause, "Draw each zone as a polygon, and leave the rest out.", path, place)
    if not shape.is_valid:
        cause = f"the polygon crosses itself or has no area ({shapely.is_valid_reason(shape)})"
        raise InputError(cause, "Move its corners so that its edges do not cross.", path, place)
    return _Feature(place, shape, properties)


def _zones(
    path: Path, feature: _Feature, subzones: list[_Feature], defaults: Mapping[str, Any]
) -> list[Zone]:
    stated = {**defaults, **{key: feature.properties[key] for key in ZONE_KEYS if key in feature.properties}}
    stated |= {key: str(stated[key]).strip().upper() for key in _NAMES_OF_KINDS if stated.get(key)}
    stated.setdefault("condition", "FROZEN" if stated["ground"] == "SNOW" else "DRY")
    conditions = stated.get("conditions", stated["condition"])
    listed = conditions if isinstance(conditions, list) else str(conditions).replace(",", " ").split()
    stated["conditions"] = [str(each).upper() for each in listed]
    zones = []
    for name, piece in _pieces(stated["name"], feature.shape):
        parts = [
            validate(
                SubZone,
                {"name": part_name, "polygon": _corners(part), "shaded": each.properties.get("shaded", True)},
                f"{path}, {each.place}",
            )
            for each in subzones
            for part_name, part in _pieces(each.properties["name"], each.shape.intersection(piece))
        ]
        zone = stated | {"name": name, "polygon": _corners(piece), "subzones": parts}
        zones.append(validate(Zone, zone, f"{path}, {feature.place}"))
    return zones


def _pieces(name: str, shape: shapely.Geometry) -> list[tuple[str, shapely.Polygon]]:
    """A zone is one outline, so a shape is cut through each of its holes. Several pieces are numbered."""
    pieces = []
    waiting = [part for part in shapely.get_parts(shape) if part.area > 0]
    while waiting:
        piece = waiting.pop(0)
        if piece.interiors:
            x_m = shapely.Polygon(piece.interiors[0]).representative_point().x
            cut = shapely.LineString([(x_m, piece.bounds[1] - 1), (x_m, piece.bounds[3] + 1)])
            waiting += shapely.ops.split(piece, cut).geoms
        else:
            pieces.append(piece)
    return [(f"{name}-{number}" if len(pieces) > 1 else name, each) for number, each in enumerate(pieces, 1)]


def _corners(outline: shapely.Polygon) -> list[tuple[float, float]]:
    ring = shapely.orient_polygons(outline).exterior.coords[:-1]
    return [(round(x_m, 4), round(y_m, 4)) for x_m, y_m in ring]
