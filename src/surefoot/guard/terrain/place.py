"""Where the robot is among the zones: which it may be standing in, and which it is heading for."""

from collections.abc import Collection
from typing import NamedTuple

from surefoot.core.records.position import SitePosition
from surefoot.core.records.state import BodyState
from surefoot.core.units import SIGMAS
from surefoot.guard.terrain.zones import FORWARD, Distances, ZoneAtlas

LEAD_M = 0.15
"""How far from the base a sole's centre stands or lands, in a slow gait."""
CLEAR_M = 0.05
"""Without it, a walk along an edge would switch between two gaits within a step, and stumble."""
NEARBY_M = 2.5
"""Zones farther away than this limit nothing."""


class Place(NamedTuple):
    """Areas are indices into the atlas."""

    margin_m: float
    """How far from a sole's estimated centre any part of it may be."""
    distances: tuple[Distances, Distances, Distances]
    """To each nearby area, from the base and from each sole."""
    under: list[int]
    ahead: list[tuple[int, int, float]]
    """Area, direction, and the distance left before a foot may land in it."""

    def areas_within(self, reach_m: float) -> list[int]:
        """Of the base, allowing for the margin. The ground that no zone covers is among them."""
        return [area for area, away_m in self.distances[0].items() if away_m < reach_m + self.margin_m]

    def stepping_on(self) -> list[int]:
        """The areas that a foot may be in, or may land in with the next step forward."""
        entering = [area for area, direction, left_m in self.ahead if direction == FORWARD and left_m <= 0]
        return self.under + entering


def locate(atlas: ZoneAtlas, state: BodyState, margin_m: float, was_under: Collection[int] = ()) -> Place:
    """An area that `was_under` a foot stays so until both soles are `CLEAR_M` beyond the margin."""
    x, y, _ = state.position_m.tolist()
    (left_x, left_y, _), (right_x, right_y, _) = state.sole_positions_m.tolist()
    reach_m = NEARBY_M + margin_m
    base = atlas.distances(x, y, reach_m)
    clear_m = margin_m + CLEAR_M
    left = atlas.distances(left_x, left_y, clear_m)
    right = atlas.distances(right_x, right_y, clear_m)
    not_clear = {*atlas.within(left, clear_m), *atlas.within(right, clear_m)}.intersection(was_under)
    under = sorted({*atlas.within(left, margin_m), *atlas.within(right, margin_m), *not_clear})
    if not min(left[atlas.outside], right[atlas.outside]) > margin_m:
        under.append(atlas.outside)
    nearby = [area for area, away_m in base.items() if 0 < away_m < reach_m and area not in under]
    half_widths_m = {area: LEAD_M + SIGMAS * atlas.position.sigma_at(base[area]) for area in nearby}
    ahead = [
        (area, direction, distance_m - margin_m - LEAD_M)
        for area, half_width_m in half_widths_m.items()
        for direction, distance_m in enumerate(atlas.ahead(area, x, y, state.heading_rad, half_width_m))
        if distance_m < reach_m
    ]
    return Place(margin_m, (base, left, right), under, ahead)


def is_located(state: BodyState, position: SitePosition) -> bool:
    """One sum tests every number at once: NaN fails the comparison, as does a runaway estimate."""
    left, right = state.sole_positions_m.tolist()
    place: float = sum(state.position_m.tolist() + left + right) + state.heading_rad
    doubt = abs(state.sigma_position_m) + abs(state.sigma_velocity_mps) + position.sigma_at(1.0)
    return state.valid and abs(place) + doubt < 1e8
