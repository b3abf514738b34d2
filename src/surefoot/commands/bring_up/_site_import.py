"""`site import` drafts a site from a Nav2 map, and `site draw` makes the picture of any site."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Literal

from surefoot.analysis.site_draft.geojson_zones import read_zones
from surefoot.analysis.site_draft.layers import SpeedFilter, site_map
from surefoot.analysis.site_draft.nav2_map import UNKNOWN, load_grid
from surefoot.analysis.site_draft.start import start_on
from surefoot.commands.bring_up._site_draft import (
    check_positive,
    only_zone,
    refuse_to_replace,
    site_settings,
    write_draft,
)
from surefoot.commands.bring_up._subject import Name, Warn, safe_name
from surefoot.core.errors import InputError, suggest
from surefoot.core.evidence.bring_up_results import SiteImport, SitePicture
from surefoot.core.files.description import validate
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.core.files.values import stated
from surefoot.core.kinds import FallProtection, GroundClass
from surefoot.core.map_geometry import shape_of
from surefoot.core.site import Site, load_site
from surefoot.core.units import Vec3
from surefoot.report.site_picture import draw_site

SpeedType = Literal["percent", "absolute"]
PERCENT_BASE = 100.0
PERCENT_MULTIPLIER = -1.0
"""These two are what Nav2's bring-up sets: the darker a cell, the slower."""
FULL_SPEED_MPS = 1.0


def site_import(
    map: Name,
    *,
    keepout: Name | None = None,
    speed: Name | None = None,
    zones: Name | None = None,
    name: str | None = None,
    start: Vec3 | None = None,
    speed_type: SpeedType = "percent",
    speed_base: float | None = None,
    speed_multiplier: float | None = None,
    full_speed: float | None = None,
    ground: GroundClass = GroundClass.PAVED,
    indoor: bool = False,
    closed_to_people: bool = False,
    trained_staff_only: bool = False,
    fall_protection: FallProtection | None = None,
    keys: Sequence[Name] = (),
    inspectors: Sequence[Name] = (),
    stopping_budget: float = 0.8,
    stopping_time: float = 1.5,
    gravity: float | None = None,
    out: Name = DEFAULT_OUT,
    force: bool = False,
    warn: Warn = lambda _: None,
) -> SiteImport:
    """Write `out`/NAME.yaml and `out`/NAME-site.png. `map`, `keepout` and `speed` are Nav2's YAML files.

    `ground` and the three arguments after it hold for each zone that does not say otherwise.
    """
    name = Path(map).stem if name is None else name
    document = site_settings(name, gravity, stopping_budget, stopping_time)
    speed_filter = _speed_filter(speed_type, speed_base, speed_multiplier, full_speed)
    target = Path(out) / f"{safe_name(name)}.yaml"
    picture = _picture_in(out, name)
    if any(target.resolve() == Path(given).resolve() for given in (map, keepout, speed, zones) if given):
        raise InputError("the draft would replace this input", "Give another --out or --name.", target)
    refuse_to_replace(target, force)
    refuse_to_replace(picture, force)

    warnings: list[str] = []
    grid = load_grid(Path(map))
    keep_out_mask = None if keepout is None else load_grid(Path(keepout))
    speed_mask = None if speed is None else load_grid(Path(speed))
    mapped = site_map(grid, keep_out_mask, speed_mask, speed_filter, warnings.append)
    if mapped.speed_limits and speed_type == "percent" and full_speed is None:
        warnings.append(
            f"100% in the speed mask is taken as {FULL_SPEED_MPS:g} m/s. Give yours as --full-speed."
        )
    known = grid.rectangle(grid.values != UNKNOWN)
    zone = only_zone(
        known.exterior.coords[:-1], ground, indoor, closed_to_people, trained_staff_only, fall_protection
    )
    listed = [zone]
    if zones is not None:
        defaults = {
            key: zone[key]
            for key in ("ground", "indoor", "closed_to_people", "trained_staff_only", "fall_protection")
        }
        listed = [stated(each) for each in read_zones(Path(zones), defaults, known, warnings.append)]
    site = validate(Site, {**document, "zones": listed, "map": mapped}, str(map))
    start = start_on(site, start)

    document |= {"start": list(start), "zones": listed, "map": stated(mapped)}
    draft = write_draft(target, document, keys, inspectors)
    for warning in warnings:
        warn(warning)
    return SiteImport(
        **asdict(draft),
        picture=draw_site(load_site(target), picture),
        zones=tuple(each.name for each in site.zones),
        start=start,
        walls_m2=shape_of(mapped.walls).area,
        keep_out_m2=shape_of(mapped.forbidden).area - shape_of(mapped.walls).area,
        speed_limits_mps=tuple(sorted({limit.speed_mps for limit in mapped.speed_limits})),
        warnings=tuple(warnings),
    )


def site_draw(site: Name, *, out: Name = DEFAULT_OUT) -> SitePicture:
    """Write `out`/NAME-site.png: the zones, the map and the start, as the description now has them."""
    described = load_site(site)
    return SitePicture(picture=draw_site(described, _picture_in(out, described.name)))


def _picture_in(out: Name, name: str) -> Path:
    """Not NAME.png, which the map's own picture may be."""
    return Path(out) / f"{safe_name(name)}-site.png"


def _speed_filter(
    kind: SpeedType, base: float | None, multiplier: float | None, full_speed_mps: float | None
) -> SpeedFilter:
    if kind not in ("percent", "absolute"):
        raise InputError(
            f"{kind!r} is not known", suggest(kind, ("percent", "absolute")), place="--speed-type"
        )
    if not math.isfinite((base or 0.0) + (multiplier or 0.0)):
        raise InputError("is not a number", "Give Nav2's value.", place="--speed-base or --speed-multiplier")
    if kind == "absolute":
        if base is None or multiplier is None:
            remedy = "Give --speed-base and --speed-multiplier, as in Nav2's costmap_filter_info_server."
            raise InputError("a mask in m/s has no usual scale", remedy, place="--speed-type")
        return SpeedFilter(base, multiplier, None)
    full_speed_mps = FULL_SPEED_MPS if full_speed_mps is None else full_speed_mps
    check_positive({"--full-speed": full_speed_mps})
    return SpeedFilter(
        base=PERCENT_BASE if base is None else base,
        multiplier=PERCENT_MULTIPLIER if multiplier is None else multiplier,
        full_speed_mps=full_speed_mps,
    )
