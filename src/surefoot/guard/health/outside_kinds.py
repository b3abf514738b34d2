"""The sensors that look at the robot's surroundings."""

import math
from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from surefoot.core.frame import (
    DepthSample,
    LidarSample,
    PeopleSample,
    PoseSample,
    SurfaceSample,
)
from surefoot.core.records.health import SensorStatus
from surefoot.core.units import Array
from surefoot.guard.health.kind import LARGEST, NOT_FINITE, Flaw, Kind, ZeroRule, is_finite, never
from surefoot.guard.health.witness import Witness

RESTLESS_SCANS = 3
"""A scan that changed this many times in a row has noise."""
DEPTH_ROWS_COMPARED = 8


def _is_restless(before: Sequence[Any], has_content: Callable[[Any, Any], bool]) -> bool:
    """Whether each of the last scans showed something that differed from the scan before."""
    last = before[-RESTLESS_SCANS - 1 :]
    return len(last) > RESTLESS_SCANS and all(has_content(*pair) for pair in pairwise(last))


def people_kind(range_m: float, witness: Witness) -> Kind:
    """A scan that finds nobody and nothing may repeat for ever."""

    def flaw(sample: PeopleSample) -> Flaw | None:
        if not 0.0 <= sample.sigma_m <= range_m:
            return SensorStatus.FLAGGED, f"marks itself as lost, with a σ of {sample.sigma_m:.3g} m"
        if not (
            sample.visible_m.ndim == 1 and sample.visible_m.size and np.isfinite(sample.positions_m).all()
        ):
            return NOT_FINITE
        if not (sample.visible_m > 0.0).any():
            return SensorStatus.FILLER, "sees no distance in any direction"
        return None

    def shows_something(earlier: PeopleSample, scan: PeopleSample) -> bool:
        if scan.positions_m.size or earlier.visible_m.shape != scan.visible_m.shape:
            return bool(scan.positions_m.size)
        # A sector that the robot's own body always blocks is no evidence.
        blocked = (scan.visible_m > 0.0) & (scan.visible_m < min(range_m, np.nanmax(scan.visible_m)))
        return bool((blocked & (scan.visible_m != earlier.visible_m)).any())

    def must_change(before: Sequence[PeopleSample]) -> bool:
        return shows_something(before[max(len(before) - 2, 0)], before[-1]) and witness.body_moves()

    return Kind(
        fingerprint=lambda sample: sample.positions_m.tobytes() + sample.visible_m.tobytes(),
        reading=lambda sample: sample.visible_m,
        flaw=flaw,
        must_change=must_change,
        chance=lambda before: 0.0 if _is_restless(before, shows_something) else 1.0,
    )


def lidar_ranges(sample: LidarSample) -> Array:
    return sample.range_m


def depth_rows(sample: DepthSample) -> Any:
    """A few rows tell one image from another, at a small part of the cost of a whole one."""
    image = np.atleast_1d(sample.depth_m)
    return image[:: max(1, len(image) // DEPTH_ROWS_COMPARED)]


def ranges_kind(ranges_of: Callable[[Any], Array], witness: Witness, faces_ground: bool) -> Kind:
    """A LiDAR or a depth camera. A LiDAR in the open has no echo at all, and may repeat that for ever."""

    def has_echo(sample: Any) -> bool:
        return bool(np.isfinite(ranges_of(sample)).any())

    def flaw(sample: Any) -> Flaw | None:
        if faces_ground and not has_echo(sample):
            return SensorStatus.INVALID, "gives no range at all"
        return None if ranges_of(sample).any() else (SensorStatus.FILLER, "sends nothing but zeros")

    return Kind(
        fingerprint=lambda sample: ranges_of(sample).tobytes(),
        reading=lambda sample: ranges_of(sample).ravel(),
        flaw=flaw,
        must_change=lambda before: has_echo(before[-1]) and witness.body_moves(),
        chance=lambda before: 0.0 if _is_restless(before, lambda _, scan: has_echo(scan)) else 1.0,
    )


def surface_kind() -> Kind:
    """One failed reading is NaN, and the surface's own table deals with that."""

    def flaw(sample: SurfaceSample) -> Flaw | None:
        return NOT_FINITE if math.isnan(sample.temperature_c) and math.isnan(sample.moisture) else None

    return Kind(
        fingerprint=lambda sample: (
            sample.temperature_c,
            sample.moisture,
            sample.raining,
            sample.ice_or_snow,
        ),
        reading=lambda sample: np.array((sample.temperature_c, sample.moisture)),
        flaw=flaw,
        must_change=never,
        blank=(0.0, 0.0, False, False),
        zero=ZeroRule(never, math.inf, lambda sample: abs(sample.temperature_c) > 2.0, lambda: False),
        quarantined=True,
    )


def beacon_kind(witness: Witness) -> Kind:
    return Kind(
        fingerprint=lambda sample: (*sample.position_m, sample.heading_rad),
        reading=lambda sample: np.array((*sample.position_m, sample.heading_rad)),
        flaw=lambda sample: (
            None if abs(sum(sample.position_m) + sample.heading_rad) < LARGEST else NOT_FINITE
        ),
        must_change=lambda _: witness.body_moves(),
        quarantined=True,
        speaks_unasked=False,
    )


def pose_kind(worst_sigma_m: float, witness: Witness) -> Kind:
    """A localiser may repeat its pose exactly while the robot stands, however noisy it was before."""

    def flaw(sample: PoseSample) -> Flaw | None:
        if not 0.0 <= sample.sigma_m <= worst_sigma_m:
            return SensorStatus.FLAGGED, f"marks itself as lost, with a σ of {sample.sigma_m:.3g} m"
        return (
            None
            if is_finite(sample.position_m[:2], 2) and is_finite(sample.site_from_base, 4)
            else NOT_FINITE
        )

    return Kind(
        fingerprint=lambda sample: sample.position_m[:2].tobytes() + sample.site_from_base.tobytes(),
        reading=lambda sample: np.concatenate((sample.position_m[:2], sample.site_from_base)),
        flaw=flaw,
        must_change=lambda _: witness.body_travels(),
        chance=lambda _: 1.0,
        blank=bytes(48),
    )
