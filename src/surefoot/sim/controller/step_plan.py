"""Where the next steps should go, and where the capture point must be for them.

Points on the ground are complex numbers, x + iy. With ω² = g/z, the capture point ξ runs from the centre of
pressure p as ξ̇ = ω(ξ − p). If p moves steadily to the new foot during a double support of T_d, then e, the
capture point less the stance foot at touchdown, goes from one step Δ to the next as

    e′ = E·(e − α·Δ),    E = exp(ω·T),    α = (1 − exp(−ω·T_d)) / (ω·T_d)
"""

import cmath
import math
from collections.abc import Sequence
from dataclasses import dataclass

from surefoot.core.records.terrain import Foothold
from surefoot.sim.controller.rhythm import Rhythm

EDGE_GAP_M = 0.05
STAIR_M = 0.04
UNDERFOOT_M = 0.1
INSET_M = 0.012
"""A planned step keeps this far inside its region, to leave room for correction."""


@dataclass(frozen=True, slots=True)
class StepPlan:
    point: complex
    """Where the swing foot lands if nothing disturbs the gait."""
    owed: complex
    """How far that falls short of the commanded progress, for lack of a foothold."""
    yaw_rad: float
    region: Foothold | None
    later: complex
    """The next step's e over E: what this step leaves for those after it."""
    alpha: float
    rest: float
    """The share of Δ at which e should lie to come to rest between the feet."""
    crossing_m: float
    """The longest of the planned strides that cross a stair's edge. Zero if none does."""
    stance_m: float | None
    """The height of the foothold under the stance foot, if there is one."""


def nearest_in(region: Foothold, point: complex, inset_m: float = 0.0) -> complex:
    """The point itself if it is inside the convex region, else a point of its edge."""
    corners = [complex(x, y) for x, y in region.polygon]
    for _ in range(2):
        start, moved = corners[-1], False
        for end in corners:
            if end != start:
                inward = 1j * (end - start) / abs(end - start)
                outside = inset_m - ((point - start) * inward.conjugate()).real
                if outside > 1e-9:
                    point, moved = point + outside * inward, True
            start = end
        if not moved:
            break
    return nearest_in(region, point) if inset_m and moved else point


def height_in(region: Foothold, point: complex) -> float:
    away = point - sum(complex(x, y) for x, y in region.polygon) / len(region.polygon)
    return region.height_m + region.gradient[0] * away.real + region.gradient[1] * away.imag


def place(regions: Sequence[Foothold] | None, point: complex) -> tuple[complex, Foothold | None]:
    """The nearest point at which a sole may land."""
    options = [(nearest_in(region, point, INSET_M), region) for region in regions or ()]
    return min(options, key=lambda option: abs(option[0] - point), default=(point, None))


def _apart(region: Foothold, other: Foothold, near: complex) -> bool:
    """Whether an edge lies between two regions. Those that abut differ only by a crease or a canopy."""
    point = nearest_in(region, near)
    return abs(point - nearest_in(other, point)) > EDGE_GAP_M


def _is_stair(region: Foothold | None, other: Foothold | None, near: complex, point: complex) -> bool:
    if not (region and other) or region is other or not _apart(region, other, near):
        return False
    return abs(height_in(region, point) - height_in(other, point)) > STAIR_M


def plan_steps(
    stance: complex,
    stance_yaw_rad: float,
    swing_side: float,
    owed: complex,
    velocities: Sequence[complex],
    turn_rad: float,
    rhythm: Rhythm,
    omega: float,
    regions: Sequence[Foothold] | None,
    bound_for: complex | None = None,
) -> StepPlan:
    """`swing_side` is 1 for the left foot and −1 for the right. `velocities` has one for each coming step.

    A foot in the air keeps to the tread that it is `bound_for`: its path would not clear the edge of another.
    """
    growth = math.exp(omega * rhythm.step_s)
    alpha = (1.0 - math.exp(-omega * rhythm.double_s)) / (omega * rhythm.double_s)
    side, yaw = swing_side, stance_yaw_rad
    facing = cmath.rect(1.0, yaw)
    middle = stance + owed + 0.5j * side * rhythm.width_m * facing
    under, last_region = place(regions, stance)
    stance_m = height_in(last_region, stance) if last_region and abs(under - stance) < UNDERFOOT_M else None
    last = stance + 1j * side * rhythm.inward_m * facing
    steps, strides, crossing_m = [], [], 0.0
    for velocity in velocities:
        middle += velocity * rhythm.step_s * cmath.rect(1.0, yaw + turn_rad / 2)
        yaw += turn_rad
        facing = cmath.rect(1.0, yaw)
        wanted = middle + 0.5j * side * rhythm.width_m * facing
        point, region = place(regions, wanted)
        if bound_for is not None:
            near, tread = place(regions, bound_for)
            if region and tread and tread is not region and _apart(tread, region, near):
                point, region = place([tread], wanted)
            bound_for = None
        if _is_stair(region, last_region, last, point):
            crossing_m = max(crossing_m, abs(((point - last) / facing).real), EDGE_GAP_M)
        pressed = point - 1j * side * rhythm.inward_m * facing
        steps.append((point, wanted - point, yaw, region))
        strides.append(pressed - last)
        last, last_region, side = pressed, region, -side
    # Beyond the plan, the gait repeats itself.
    sway = 1j * side * (rhythm.width_m - 2.0 * rhythm.inward_m) * growth / (growth + 1.0)
    offset = alpha * facing * (velocities[-1] * rhythm.step_s * growth / (growth - 1.0) + sway)
    for stride in reversed(strides[1:]):
        offset = alpha * stride + offset / growth
    return StepPlan(*steps[0], offset / growth, alpha, alpha * growth / (growth + 1.0), crossing_m, stance_m)
