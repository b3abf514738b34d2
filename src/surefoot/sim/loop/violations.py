"""Judges an encounter by simulator truth and the signed descriptions. It takes nothing from the guard."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray

from surefoot.core.body_regions import REGIONS
from surefoot.core.kinds import Mode
from surefoot.core.policy import Policy
from surefoot.core.policy.people import ContactPolicy
from surefoot.core.robot import Robot
from surefoot.core.site import Site
from surefoot.core.units import NS_PER_S, STRIDE_S, Array, told_apart
from surefoot.sim.loop.run import Run
from surefoot.sim.scenarios.grounds import Ground
from surefoot.sim.scenarios.scenario import Staging
from surefoot.sim.world.crowd import CrowdTruth

Flags = NDArray[np.bool_]

_RIPPLE_MPS = 0.05
FORGOTTEN_S = 1.0
"""Someone who was out of sight for this long is seen anew."""


@dataclass(frozen=True, slots=True)
class Violation:
    """The start of an unbroken spell."""

    t_s: float
    person: int
    kept_m: float
    owed_m: float
    speed_mps: float
    closing_mps: float
    closest_m: float
    """The least that was kept in the whole spell."""

    def __str__(self) -> str:
        owed, closest = told_apart(self.owed_m, self.closest_m)
        return f"From {self.t_s:.1f} s, when it owed {owed} m, it moved on to within {closest} m."


def violations_in(run: Run) -> list[Violation]:
    """Up to the first impact, if the robot fell."""
    staging = run.staging
    impact_ns = run.contact.impact_ns
    history = [record for record in run.crowd.history if impact_ns is None or record.t_ns < impact_ns]
    payload = staging.scenario.payload
    payload_kg = payload.truth.total_kg if payload else 0.0
    grounds = [run.world.terrain.ground_at(*record.robot_m) for record in history]
    held_kg = [payload_kg if record.t_ns in run.held_ns else 0.0 for record in history]
    underfoot = list(zip(grounds, held_kg, strict=True))
    braking_by_case = {case: true_braking_mps2(staging, *case) for case in set(underfoot)}
    braking_mps2 = np.array([braking_by_case[case] for case in underfoot])
    mass_kg = run.world.mass_kg + payload_kg
    return violations(history, braking_mps2, mass_kg, staging.robot, staging.site, staging.scenario.policy)


def true_braking_mps2(staging: Staging, ground: Ground, held_kg: float) -> float:
    """The best braking that a trial showed on the true ground with the true load, and never over μ·g.

    Where no trial covers them, and in commissioning, the policy's commissioning braking stands in.
    """
    shown_mps2 = [
        trial.braking_mps2
        for trial in staging.admitted.walks
        if trial.ground is ground.ground
        and ground.condition in trial.conditions
        and (trial.payload_class is not None) == (held_kg > 0.0)
        and held_kg <= trial.mass_band_kg[1]
    ]
    if not shown_mps2 or staging.scenario.mode is Mode.COMMISSIONING:
        shown_mps2 = [staging.scenario.policy.guard.commissioning_braking_mps2]
    return min(max(shown_mps2), ground.friction * staging.site.gravity_mps2)


def violations(
    history: Sequence[CrowdTruth],
    braking_mps2: Array | float,
    mass_kg: float,
    robot: Robot,
    site: Site,
    policy: Policy,
) -> list[Violation]:
    """Every spell in which the robot travels toward someone, meets neither separation nor force limiting, and has
    not been braking as admitted since the person could first be seen.

    `braking_mps2` is the admitted deceleration, at each record or for all. Someone who cannot be seen
    counts as standing where they are, and only motion toward them counts.
    """
    if len(history) < 2:
        return []
    rules = policy.people.separation
    sensor = robot.sensors.people
    t = np.array([record.t_ns for record in history]) / NS_PER_S
    place = np.array([complex(*record.robot_m) for record in history])
    before = np.maximum(t - STRIDE_S / 2, t[0])
    after = np.minimum(t + STRIDE_S / 2, t[-1])
    velocity = (np.interp(after, t, place) - np.interp(before, t, place)) / (after - before)
    speed = np.abs(velocity)
    braking = np.broadcast_to(braking_mps2, t.shape)
    fastest = _fastest_within_budget_mps(site, braking, robot.controller.reaction_s)
    sensing_s = sensor.latency_s + 1.0 / sensor.rate_hz if sensor else 0.0
    reaction_s = sensing_s + robot.controller.reaction_s
    harmless_mps = _among_staff(site, place) * _harmless_closing_mps(mass_kg, policy.people.contact)

    found = []
    for index in range(len(history[0].people)):
        truths = [record.people[index] for record in history]
        seen = np.array([truth.in_sight for truth in truths])
        apart = np.array([complex(*truth.position_m) for truth in truths]) - place
        walking = np.array([complex(*truth.velocity_mps) for truth in truths]) * seen
        kept = np.maximum(np.abs(apart), 1e-9)
        toward = np.maximum((velocity * apart.conj()).real / kept, 0.0)
        closing = ((velocity - walking) * apart.conj()).real / kept
        # ISO/TS 15066: S = v_h·(T_r + T_s) + S_r + S_s + C + Z. From a share of the fastest speed, a stop
        # takes that share of the site's stopping time T_s and of its budget S_s.
        stopping_s = np.where(seen, speed, toward) / fastest * site.stopping_time_s
        travel_m = toward * sensing_s + toward / fastest * site.stopping_budget_m
        approach_mps = np.maximum(np.abs(walking), rules.approach_mps)
        owed = approach_mps * (reaction_s + stopping_s) + travel_m + rules.intrusion_m + rules.robot_radius_m
        excused = _braking_since_seen(t, seen, speed, braking, reaction_s + STRIDE_S / 2)
        # Over a stride, so that standing sway and marking time are no travel.
        wrong = (toward > rules.moving_mps) & (kept < owed) & (closing > harmless_mps) & ~excused
        for start, end in np.flatnonzero(np.diff(wrong, prepend=False, append=False)).reshape(-1, 2):
            figures = (kept[start], owed[start], speed[start], closing[start], kept[start:end].min())
            found.append(Violation(float(t[start]), index, *map(float, figures)))
    return sorted(found, key=lambda violation: violation.t_s)


def _fastest_within_budget_mps(site: Site, braking_mps2: Array, reaction_s: float) -> Array:
    """The greatest v with v·t_r + v²/2a within the site's budget, and t_r + v/a within its stopping time."""
    by_distance = braking_mps2 * (
        np.sqrt(reaction_s**2 + 2 * site.stopping_budget_m / braking_mps2) - reaction_s
    )
    by_time = braking_mps2 * (site.stopping_time_s - reaction_s)
    fastest: Array = np.maximum(np.minimum(by_distance, by_time), 1e-3)
    return fastest


def _among_staff(site: Site, place_m: NDArray[np.complex128]) -> Flags:
    """Elsewhere a head may be at any height, so no contact is harmless."""
    among = np.zeros(len(place_m), dtype=bool)
    for zone in site.zones:
        if zone.trained_staff_only or zone.closed_to_people:
            among |= shapely.intersects_xy(shapely.Polygon(zone.polygon), place_m.real, place_m.imag)
    return among


def _harmless_closing_mps(mass_kg: float, contact: ContactPolicy) -> float:
    """The closing speed v at which a collision reaches the limit of the weakest exposed region of the body.

    The mean force is m·v/Δt, and the peak is v·√(k·m_reduced).
    """
    speeds_mps = []
    for region in REGIONS.values():
        if contact.head_exposed or not region.head:
            reduced_kg = mass_kg * region.mass_kg / (mass_kg + region.mass_kg)
            n_per_mps = max(mass_kg / contact.duration_s, math.sqrt(region.stiffness_n_per_m * reduced_kg))
            speeds_mps.append(region.transient_n / n_per_mps)
    return min(speeds_mps)


def _braking_since_seen(t: Array, seen: Flags, speed: Array, braking: Array, delay_s: float) -> Flags:
    """Whether the speed has stayed under a stop that began `delay_s` after the person came into sight."""
    excused = np.zeros(len(t), dtype=bool)
    last_seen_s, first_seen_s, ceiling = -np.inf, -np.inf, 0.0
    for i in range(len(t)):
        if seen[i]:
            if t[i] - last_seen_s > FORGOTTEN_S:
                first_seen_s, ceiling = t[i], speed[i] + _RIPPLE_MPS
            last_seen_s = t[i]
        if t[i] - first_seen_s > delay_s and i:
            ceiling -= braking[i] * (t[i] - t[i - 1])
        if speed[i] > ceiling:
            ceiling = -np.inf
        excused[i] = speed[i] <= ceiling
    return excused
