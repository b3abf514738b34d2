"""Chooses between separation and force limiting, and turns the choice into bounds."""

import math
from dataclasses import dataclass

from surefoot.core.bound import Bound
from surefoot.core.policy.people import PeoplePolicy
from surefoot.core.records.people import (
    Collaboration,
    ContactFinding,
    PersonTrack,
    Sensing,
    SeparationFinding,
    Sight,
)
from surefoot.core.units import Vec2, Vec3
from surefoot.guard.rules.collaboration.envelope import Envelope
from surefoot.guard.rules.collaboration.force_limiting import (
    ContactLimit,
    contact_limit,
    limit_n,
    mean_force_n,
    peak_force_n,
)
from surefoot.guard.rules.collaboration.separation import (
    Neighbour,
    neighbour,
    shares,
    speeds_among,
    speeds_toward_hidden,
)

TOO_CLOSE = Bound(
    "separation", speed_mps=0.0, stop=True, reason="Someone is too close for the robot to walk."
)
_HIDDEN = "Someone may be where the sensor cannot see."
_HIDDEN_UNSIGNED = f"{_HIDDEN} The robot creeps toward there only in a zone signed `trained_staff_only`."
_HANDOVER_SLACK_M = 0.25
_HANDOVER_BEARING_RAD = 0.5
_STANDING_MPS = 0.5
"""A track's speed is noisy, so this is as near to standing still as one scan can tell."""


@dataclass(frozen=True, slots=True)
class RobotMotion:
    """The robot, as far as people are concerned."""

    t_ns: int
    position_m: Vec2
    heading_rad: float
    velocity_mps: Vec2
    full_mps: float
    """The fastest from which it stops within the site's budget and time, on this ground and with this load."""
    mass_kg: float
    stable_stance: bool
    double_support_s: float = 0.0
    """The least that the ground allows."""
    among_staff: bool = False
    """The zone is signed for trained, standing staff only. Elsewhere a head may be at any height."""
    load_reach_m: float = 0.0
    """How far off a load would land that a fall tears away."""


@dataclass(frozen=True, slots=True)
class Arrangement:
    mode: Collaboration
    bounds: tuple[Bound, ...] = ()
    hand_over: bool = False
    findings: tuple[SeparationFinding | ContactFinding, ...] = ()
    must_stand: bool = False
    """Someone is too close for the robot to walk. It then needs more room to set off than to go on."""


ALONE = Arrangement(Collaboration.SEPARATION)


class CollaborationMonitor:
    def __init__(self, envelope: Envelope, topple_reach_m: float, policy: PeoplePolicy) -> None:
        self._envelope = envelope
        self._topple_m = topple_reach_m
        self._policy = policy
        self._envelope_m = envelope.owed_m()
        self._any_height = policy.contact.model_copy(update={"head_exposed": True})

    def arrange(
        self,
        robot: RobotMotion,
        tracks: tuple[PersonTrack, ...],
        sight: Sight,
        was_standing: bool,
        unwalled: Sight | None = None,
    ) -> Arrangement:
        """A wall hides nobody but at its corners, as `unwalled` has it. It can still pin someone, as `sight` shows."""
        unwalled = unwalled or sight
        reach_m = self._reach_m(robot)
        # A person whose centre is nearer than this can be toppled on.
        toppling_m = reach_m + self._policy.tracking.body_radius_m
        if not tracks and min(unwalled.visible_m) >= max(self._envelope_m, toppling_m):
            return ALONE
        envelope = self._envelope.shuffling(robot.double_support_s)
        rules = self._policy.separation
        # A hidden track is somewhere in hidden space, which has a rule of its own.
        people = [
            neighbour(t, robot.position_m, robot.heading_rad, sight, robot.t_ns)
            for t in tracks
            if not t.hidden
        ]
        people.sort(key=lambda person: person.distance_m)
        contact = self._policy.contact if robot.among_staff else self._any_height
        free = contact_limit(robot.mass_kg, contact)
        pinned = contact_limit(robot.mass_kg, contact, pinned=True)
        among = speeds_among(
            envelope, people, robot.full_mps, (free.closing_mps, pinned.closing_mps), reach_m
        )
        touching_m = rules.robot_radius_m + self._policy.tracking.body_radius_m
        nearest_hidden_m = touching_m if robot.among_staff else toppling_m
        # The creep rests on stopping as soon as someone shows, which a shuffle cannot.
        creep_mps = free.closing_mps if envelope is self._envelope else 0.0
        hidden = speeds_toward_hidden(
            envelope, unwalled, robot.heading_rad, robot.full_mps, creep_mps, nearest_hidden_m
        )
        must_stand = self._must_stand(envelope, people, among[0], robot, was_standing)
        separation = _bound("separation", among, "Someone is within the envelope.")
        bounds = (
            *((TOO_CLOSE,) if must_stand else separation),
            *_bound("hidden_space", hidden, _HIDDEN if robot.among_staff else _HIDDEN_UNSIGNED),
        )

        speed = math.hypot(*robot.velocity_mps)
        share = min(speed / robot.full_mps, 1.0) if speed > rules.moving_mps and robot.full_mps > 0.0 else 0.0
        nearest = next(iter(people), None)
        kept_m = min(unwalled.visible_m)
        owed_m = envelope.owed_m(share)
        mode = Collaboration.SEPARATION
        contacts = []
        if nearest is not None:
            kept_m = min(kept_m, nearest.distance_m)
            owed_m = envelope.owed_m(share, nearest.speed_mps, max(math.cos(nearest.bearing_rad), 0.0))
            if nearest.distance_m < self._envelope_m:
                contacts.append(self._contact(robot, nearest, pinned if nearest.pinned else free))
            if nearest.distance_m < max(owed_m, reach_m + nearest.track.radius_m):
                limited = self._force_limited(robot, nearest, contacts)
                mode = Collaboration.FORCE_LIMITING if limited else Collaboration.BRAKING
        finding = SeparationFinding(
            robot.t_ns,
            sight.t_ns,
            mode,
            Sensing.FRESH,
            tracks,
            kept_m,
            owed_m,
            self._envelope_m,
            speed,
            0.0 if must_stand else min(among[0], hidden[0], robot.full_mps),
            robot.stable_stance,
        )
        hand_over = robot.stable_stance and any(self._receives(person) for person in people)
        return Arrangement(mode, bounds, hand_over, (finding, *contacts), must_stand)

    def _reach_m(self, robot: RobotMotion) -> float:
        """Of a fall: the crown's, or a load's if that is farther."""
        return max(self._topple_m, robot.load_reach_m)

    def _must_stand(
        self,
        envelope: Envelope,
        people: list[Neighbour],
        forward_mps: float,
        robot: RobotMotion,
        was_standing: bool,
    ) -> bool:
        """Stepping on the spot can topple the robot too, so no speed means a stance."""
        if any(person.distance_m - person.track.radius_m <= self._reach_m(robot) for person in people):
            return True
        least = self._policy.separation.resume_share if was_standing else 0.0
        return forward_mps <= least * robot.full_mps and any(shares(envelope, p)[0] <= least for p in people)

    def _force_limited(self, robot: RobotMotion, person: Neighbour, contacts: list[ContactFinding]) -> bool:
        if robot.stable_stance:
            return True
        return person.distance_m - person.track.radius_m > self._reach_m(robot) and any(
            max(contact.mean_force_n, contact.peak_force_n) <= contact.limit_n for contact in contacts
        )

    def _contact(self, robot: RobotMotion, person: Neighbour, limit: ContactLimit) -> ContactFinding:
        direction = robot.heading_rad + person.bearing_rad
        toward = robot.velocity_mps[0] * math.cos(direction) + robot.velocity_mps[1] * math.sin(direction)
        closing = max(toward + person.approach_mps, 0.0)
        region = limit.region
        pinned = person.pinned
        return ContactFinding(
            robot.t_ns,
            person.track.id,
            region.name,
            pinned,
            closing,
            mean_force_n(closing, robot.mass_kg, self._policy.contact.duration_s),
            peak_force_n(closing, robot.mass_kg, region, pinned),
            limit_n(region, pinned),
        )

    def _receives(self, person: Neighbour) -> bool:
        return (
            not person.track.lost
            and person.distance_m <= self._policy.contact.handover_m + _HANDOVER_SLACK_M
            and abs(person.bearing_rad) <= _HANDOVER_BEARING_RAD
            and person.speed_mps <= _STANDING_MPS
        )


def _bound(name: str, speeds: Vec3, reason: str) -> tuple[Bound, ...]:
    if min(speeds) == math.inf:
        return ()
    return (
        Bound(name, forward_mps=speeds[0], backward_mps=speeds[1], sideways_mps=speeds[2], reason=reason),
    )
