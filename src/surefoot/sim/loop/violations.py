"""Judges an encounter from the simulator's truth alone. It uses nothing that the guard estimated."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.core.site import Site
from surefoot.core.units import NS_PER_S, Array
from surefoot.guard.physics.stopping import budget_speed
from surefoot.guard.rules.envelope import protective_distance_m
from surefoot.guard.rules.force_limiting import contact_limit
from surefoot.sim.loop.run import Run
from surefoot.sim.world.crowd import CrowdTruth

Flags = NDArray[np.bool_]

STRIDE_S = 0.85
"""Speeds are averaged over this, as limits are. Whether the robot moves at all is judged at each instant."""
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


def violations_in(run: Run) -> list[Violation]:
    """Up to the first impact, if the robot fell."""
    staging, impact_ns = run.staging, run.contact.impact_ns
    history = [record for record in run.crowd.history if impact_ns is None or record.t_ns < impact_ns]
    braking = np.array(run.referee.braking_mps2[: len(history)])
    mass_kg = run.world.mass_kg + (staging.scenario.payload.truth.mass if staging.scenario.payload else 0.0)
    return violations(history, braking, mass_kg, staging.robot, staging.site, staging.scenario.policy)


def violations(
    history: Sequence[CrowdTruth],
    braking_mps2: Array | float,
    mass_kg: float,
    robot: Robot,
    site: Site,
    policy: Policy,
) -> list[Violation]:
    """Every spell in which the robot moves, meets neither separation nor force limiting, and has not been
    braking as admitted since the person could first be seen.

    `braking_mps2` is the admitted deceleration, at each record or for all. Someone who cannot be seen
    counts as standing where they are, and only motion toward them counts.
    """
    if len(history) < 2:
        return []
    rules, sensor = policy.people.separation, robot.sensors.people
    t = np.array([record.t_ns for record in history]) / NS_PER_S
    place = np.array([complex(*record.robot_m) for record in history])
    before, after = np.maximum(t - STRIDE_S / 2, t[0]), np.minimum(t + STRIDE_S / 2, t[-1])
    velocity = (np.interp(after, t, place) - np.interp(before, t, place)) / (after - before)
    speed = np.abs(velocity)
    moving = np.abs([complex(*record.robot_mps) for record in history]) > rules.moving_mps
    braking = np.broadcast_to(braking_mps2, t.shape)
    budget = (site.stopping_budget_m, site.stopping_time_s)
    fastest = np.array([budget_speed(*budget, a, robot.controller.reaction_s) for a in braking.tolist()])
    sensing_s = sensor.latency_s + 1.0 / sensor.rate_hz if sensor else 0.0
    reaction_s = sensing_s + robot.controller.reaction_s
    contact_mps = contact_limit(mass_kg, policy.people.contact).closing_mps

    found = []
    for index in range(len(history[0].people)):
        truths = [record.people[index] for record in history]
        seen = np.array([truth.in_sight for truth in truths])
        apart = np.array([complex(*truth.position_m) for truth in truths]) - place
        walking = np.array([complex(*truth.velocity_mps) for truth in truths]) * seen
        kept = np.maximum(np.abs(apart), 1e-9)
        toward = np.maximum((velocity * apart.conj()).real / kept, 0.0)
        closing = ((velocity - walking) * apart.conj()).real / kept
        share = np.where(seen, speed, toward) / np.maximum(fastest, 1e-3)
        travel = toward * sensing_s + toward / np.maximum(fastest, 1e-3) * site.stopping_budget_m
        approach = np.maximum(np.abs(walking), rules.approach_mps)
        margin_m = rules.intrusion_m + rules.robot_radius_m
        owed = np.vectorize(protective_distance_m)(approach, reaction_s, share * budget[1], travel, margin_m)
        excused = _braking_since_seen(t, seen, speed, braking, reaction_s + STRIDE_S / 2)
        wrong = moving & (kept < owed) & (closing > contact_mps) & ~excused
        found += [
            Violation(float(t[i]), index, float(kept[i]), float(owed[i]), float(speed[i]), float(closing[i]))
            for i in np.flatnonzero(wrong & ~np.append(False, wrong[:-1]))
        ]
    return sorted(found, key=lambda violation: violation.t_s)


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
