"""Capture: where and how soon the robot must step to stop (Koolen et al., 2012)."""

import math

from surefoot.core.units import SIGMAS, Polygon, Vec2


def pendulum_frequency(gravity_mps2: float, com_height_m: float) -> float:
    """ω = √(g/z), in rad/s, of a linear inverted pendulum whose centre of mass is at height z."""
    return math.sqrt(gravity_mps2 / com_height_m)


def capture_speed(omega_radps: float, reach_m: float, sigma_m: float, latency_s: float) -> float:
    """The fastest walk whose capture point is still in reach once the robot has reacted.

        v = ω·(x_far − 3σ)·e^(−ω·t_d)

    x_far is `reach_m`, the longest step plus the centre-of-pressure authority. σ is the capture point's, and t_d
    the latency.
    """
    speed = omega_radps * (reach_m - SIGMAS * sigma_m) * math.exp(-omega_radps * latency_s)
    return speed if speed > 0 else 0.0


def capture_regions(
    capture_point_m: Vec2,
    stance_m: Vec2,
    *,
    omega_radps: float,
    authority_m: float,
    reach_m: float,
    step_s: float,
    latency_s: float,
    sigma_m: float,
    steps: int,
) -> tuple[Polygon, ...]:
    """Where a step stops the robot in one step, in two, and so on. An empty polygon is a region of none.

    The capture point runs away from the stance foot along a line, held back only by the ankle. A foot that
    lands within d_n of it leaves n more steps to take, with d_0 the authority and
    d_n = (reach − d_0 + d_(n−1))·e^(−ω·step) + d_0.
    """
    dx = capture_point_m[0] - stance_m[0]
    dy = capture_point_m[1] - stance_m[1]
    distance_m = math.hypot(dx, dy)
    if not math.isfinite(distance_m + sigma_m + authority_m):
        return ((),) * steps
    ux, uy = (dx / distance_m, dy / distance_m) if distance_m else (1.0, 0.0)
    growth = math.exp(omega_radps * (latency_s + step_s))
    # Where the capture point will be when the first step can land, with the ankle pushing back all it may.
    at_landing_m = (
        authority_m + (distance_m - authority_m) * growth if distance_m > authority_m else distance_m
    )
    regions = []
    slack_m = authority_m
    for _ in range(steps):
        corners = _swept_disc(at_landing_m, slack_m - SIGMAS * sigma_m, reach_m)
        regions.append(
            tuple((stance_m[0] + a * ux - b * uy, stance_m[1] + a * uy + b * ux) for a, b in corners)
        )
        slack_m = (reach_m - authority_m + slack_m) * math.exp(-omega_radps * step_s) + authority_m
    return tuple(regions)


def _swept_disc(start: float, radius: float, reach: float) -> Polygon:
    """A polygon inside both a disc swept outward along x from `start`, and the disc of reach."""
    if not (radius > 0 and start - radius < reach):
        return ()
    if start + reach <= radius:
        return ((reach, 0.0), (0.0, reach), (-reach, 0.0), (0.0, -reach))
    if start**2 + radius**2 < reach**2:
        side: Polygon = ((math.sqrt(reach**2 - radius**2), radius), (start, radius))
    else:
        # The two circles cross at this x.
        x = (reach**2 - radius**2 + start**2) / (2 * start)
        side = ((x, math.sqrt(max(0.0, reach**2 - x**2))),)
    return ((reach, 0.0), *side, (start - radius, 0.0), *((x, -y) for x, y in reversed(side)))
