"""Stopping: d = v·t_d + v²/2a, with latency t_d and deceleration a.

Every speed here is zero where an input is NaN or leaves no room to brake.
"""

import math


def stopping_distance(speed_mps: float, braking_mps2: float, latency_s: float) -> float:
    """d = v·t_d + v²/2a. It is inf for a moving robot that cannot brake."""
    if speed_mps == 0.0:
        return 0.0
    return speed_mps * latency_s + speed_mps**2 / (2 * braking_mps2) if braking_mps2 > 0 else math.inf


def stopping_speed(distance_m: float, braking_mps2: float, latency_s: float, final_mps: float = 0.0) -> float:
    """The fastest speed from which `final_mps` is reached within the distance.

    v = √((a·t_d)² + 2·a·d + v_final²) − a·t_d, and never under `final_mps`, which needs no braking.
    """
    if not (distance_m > 0 and braking_mps2 > 0 and latency_s >= 0):
        return final_mps
    if math.isinf(braking_mps2):
        return max(final_mps, distance_m / latency_s) if latency_s else math.inf
    latency_mps = braking_mps2 * latency_s
    return max(
        final_mps, math.sqrt(latency_mps**2 + 2 * braking_mps2 * distance_m + final_mps**2) - latency_mps
    )


def budget_speed(budget_m: float, budget_s: float, braking_mps2: float, latency_s: float) -> float:
    """The fastest speed whose stop fits both the site's distance and its time."""
    if not (budget_s > latency_s and braking_mps2 > 0):
        return 0.0
    return min(stopping_speed(budget_m, braking_mps2, latency_s), braking_mps2 * (budget_s - latency_s))


def horizon_speed(r_max_m: float, step_m: float, braking_mps2: float, latency_s: float) -> float:
    """The fastest speed at which the last step of a stop still lands on seen ground: d ≤ r_max − step."""
    return stopping_speed(r_max_m - step_m, braking_mps2, latency_s)
