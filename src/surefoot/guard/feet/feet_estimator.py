"""Runs each foot's estimators on batches of samples, and reviews what they say of the next step."""

import math
from typing import Any, NamedTuple

from surefoot.core.frame import Frame, Intent
from surefoot.core.kinds import SIDES
from surefoot.core.records.feet import FeetView, FootView, Grip, SinkageTag
from surefoot.core.records.health import HealthView
from surefoot.core.records.state import BodyState, ContactAdvice
from surefoot.core.records.terrain import Footing
from surefoot.core.robot import Robot
from surefoot.core.units import NS_PER_S, Array, Vec2, to_ns
from surefoot.guard.feet.authority.standing_authority import StandingAuthority
from surefoot.guard.feet.feet_findings import FeetFindings
from surefoot.guard.feet.foot import Foot
from surefoot.guard.feet.sole_rows import VZ, Reading, X, rows_of
from surefoot.guard.schedule import Schedule
from surefoot.guard.setup import Setup

BATCH_ROWS = 32
"""A foot's samples are read once there are this many, even before the batch is due."""
HOLDS = ContactAdvice()
SLIDES = ContactAdvice(holds=False)


class FootReview(NamedTuple):
    """For the ground under either foot, and that which either last stood on."""

    cop_authority_m: tuple[Vec2, Vec2]
    liftoff_mps: float
    """The fastest lift that the leg can pull against the ground's suction; inf where there is none."""
    slip_suspected: bool
    """A foot has lately been SLIP or UNKNOWN, or has gone quiet."""


class FeetEstimator:
    def __init__(self, setup: Setup, schedule: Schedule) -> None:
        self.view = FeetView()
        self.advice = (HOLDS, HOLDS)
        """How far the base filter may rest on each foot, from the next tick on."""
        self._schedule = schedule
        self._setup = setup
        self._policy = setup.policy.feet
        self._found = FeetFindings(setup)
        self.traction = self._found.traction
        policy = self._policy.for_joints(force_sensed=setup.robot.sensors.feet is not None)
        self._feet = [Foot(side, policy, self._found.sole_m, math.nan, self._found) for side in SIDES]
        self._standing = [StandingAuthority(policy, self._found.sole_m) for _ in SIDES]
        self._unread: tuple[list[Reading], list[Reading]] = ([], [])
        self._stamps = [-(2**63), -(2**63)]
        self._origin_ns: int | None = None
        self._calm_ns = -(2**62)
        self._stale_ns = to_ns(setup.policy.guard.stale_after_s + self._policy.contact.max_gap_s)
        self._sinking = [HOLDS, HOLDS]
        self._peel_n = self._policy.sinkage.peel_torque_share * _leg_pull_n(setup.robot)
        self._slip_suspected = False

    def update(
        self,
        frame: Frame,
        state: BodyState,
        intent: Intent,
        underfoot: tuple[Footing, Footing],
        findings: list[object],
    ) -> FootReview | None:
        t_ns = frame.t_ns
        if state.valid:
            if self._origin_ns is None:
                self._origin_ns = self._feet[0].origin_ns = self._feet[1].origin_ns = t_ns
            for index in (0, 1):
                if (sole := state.soles[index]).t_ns != self._stamps[index]:
                    self._unread[index].append((sole, intent.cop_m[index]))
                    self._stamps[index] = sole.t_ns
        left, right = self._unread
        job = self._schedule.foot_batch
        if not (job.is_due(t_ns) or len(left) == BATCH_ROWS or len(right) == BATCH_ROWS):
            return None
        job.ran_ns = t_ns
        self._schedule.reserve_now()
        self._read_batch(t_ns, state, underfoot)
        review = self._review_if_due(t_ns, frame.torque_scale)
        self._publish(findings)
        return review

    def heed(self, health: HealthView, t_ns: int, state: BodyState, findings: list[object]) -> None:
        """A sensor has failed or recovered. No stance is judged partly with a failed sensor and partly without."""
        found = self._found
        since_ns = health.doubted_since_ns
        if since_ns is None and list(health.feet_blind) == found.blind:
            return
        self._read_batch(t_ns, state, found.underfoot)
        if since_ns is not None:
            found.retract(since_ns)
        for index, foot in enumerate(self._feet):
            reason = health.feet_blind[index]
            if since_ns is not None or bool(reason) != bool(found.blind[index]):
                found.blind[index] = reason or found.blind[index] or health.failed[0].reason
                foot.start_afresh()
                found.revise(index, patch=None, sinkage=None, slip=None)
                foot.patch = None
            found.blind[index] = reason
        self._publish(findings)

    def finish(self, findings: list[object]) -> None:
        """A log has ended: file the stances that are still open."""
        for foot, rows in zip(self._feet, self._batches(), strict=True):
            foot.feed(rows)
            foot.finish()
        findings += self._found.filed
        self._found.filed.clear()

    def end_walk(self) -> None:
        """Forget what the feet found of each ground."""
        self._found.end_walk()
        self.view = self._found.view()

    def snapshot(self) -> dict[str, Any]:
        return self._found.snapshot()

    def restore(self, saved: dict[str, Any]) -> None:
        self._found.restore(saved)
        self.view = self._found.view()

    def _read_batch(self, t_ns: int, state: BodyState, underfoot: tuple[Footing, Footing]) -> None:
        found = self._found
        found.underfoot = underfoot
        found.t_ns = t_ns
        weight_n = state.mass_kg * self._setup.site.gravity_mps2
        batches = self._batches()
        both_loaded = not self._quiet(t_ns)
        for index, foot in enumerate(self._feet):
            if 0 < weight_n < math.inf:
                foot.weight_n = weight_n
            foot.feed(batches[index])
            both_loaded &= self._standing[index].weigh(batches[index], foot.weight_n)
            self._follow(index, foot)
        for standing, foot, rows in zip(self._standing, self._feet, batches, strict=True):
            standing.advance(rows, foot.weight_n, both_loaded)

    def _review_if_due(self, t_ns: int, torque_scale: float) -> FootReview | None:
        found = self._found
        job = self._schedule.stance_review
        slip_suspected = self._suspects_slip(t_ns)
        if not (found.changed or slip_suspected != self._slip_suspected or job.is_due(t_ns)):
            return None
        job.ran_ns = t_ns
        self._slip_suspected = slip_suspected
        for index, foot in enumerate(self._feet):
            self._review_stance(index, foot)
        grounds = {footing.ground_class for footing in found.underfoot}
        grounds.update(ground for ground, _ in found.surfaces)
        peel_n = self._peel_n * min(torque_scale, 1.0) if torque_scale > 0 else 0.0
        lifts = (
            history.liftoff_mps(peel_n) for ground, history in found.histories.items() if ground in grounds
        )
        return FootReview(
            cop_authority_m=(found.views[0].cop_authority_m, found.views[1].cop_authority_m),
            liftoff_mps=min(lifts, default=math.inf),
            slip_suspected=slip_suspected,
        )

    def _publish(self, findings: list[object]) -> None:
        found = self._found
        left, right = self._feet
        self.advice = (
            SLIDES if left.in_stance and left.slip.sliding else self._sinking[0],
            SLIDES if right.in_stance and right.slip.sliding else self._sinking[1],
        )
        if found.changed:
            self.view = found.view()
        findings += found.filed
        found.filed.clear()

    def _batches(self) -> tuple[Array, Array]:
        left, right = self._unread
        self._unread = ([], [])
        batches = (rows_of(left, self._origin_ns or 0), rows_of(right, self._origin_ns or 0))
        for rows, blind in zip(batches, self._found.blind, strict=True):
            if blind:
                rows[:, X : VZ + 1] = math.nan
        return batches

    def _seconds(self, t_ns: int) -> float:
        return (t_ns - (self._origin_ns or 0)) / NS_PER_S

    def _follow(self, index: int, foot: Foot) -> None:
        """Brings the foot's view up to date with what cannot wait for a review."""
        found = self._found
        touchdown = foot.touchdown
        if touchdown is None:
            return
        if found.views[index].touchdown_id != touchdown.id:
            found.views[index] = FootView(cop_authority_m=found.views[index].cop_authority_m)
            found.revise(
                index,
                touchdown_id=touchdown.id,
                touchdown_ns=touchdown.stamp(touchdown.t_s),
                contact_m=foot.compliance.contact_m,
                heading_rad=foot.heading_rad,
            )
        view = found.views[index]
        if view.in_stance != foot.in_stance:
            found.revise(index, in_stance=foot.in_stance)
        if found.blind[index]:
            return
        if view.patch is not foot.patch:
            found.revise(
                index,
                patch=foot.patch,
                contact_m=foot.compliance.contact_m,
                bearing_m=foot.compliance.bearing_m,
            )
        if foot.in_stance and foot.slip.worst is not (view.slip and view.slip.verdict):
            verdict = foot.slip.verdict(self._seconds(self._stamps[index]))
            found.revise(index, slip=verdict)
            if verdict.verdict is not Grip.STICK:
                found.filed.append(verdict)

    def _quiet(self, t_ns: int) -> bool:
        return self._origin_ns is not None and t_ns - min(self._stamps) > self._stale_ns

    def _suspects_slip(self, t_ns: int) -> bool:
        """Whether a foot has lately been SLIP or UNKNOWN, or has gone quiet."""
        if self._quiet(t_ns):
            self._calm_ns = t_ns + to_ns(self._policy.slip.reaction_s)
        for foot in self._feet:
            if (doubted_s := foot.slip.doubted_s) > -math.inf:
                self._calm_ns = max(
                    self._calm_ns, foot.origin_ns + to_ns(doubted_s + self._policy.slip.reaction_s)
                )
        return t_ns < self._calm_ns

    def _review_stance(self, index: int, foot: Foot) -> None:
        found = self._found
        whole = found.authority(foot, index, self._quiet(found.t_ns)) if foot.weight_n > 0 else (0.0, 0.0)
        along, across = self._standing[index].widened(whole)
        authority = (_rounded_down(along), _rounded_down(across))
        if authority != found.views[index].cop_authority_m:
            found.revise(index, cop_authority_m=authority)
        ground = found.surfaces[index][0] if foot.in_stance else found.underfoot[index].ground_class
        band = found.band(ground)
        rate = band.rate_m_per_s if band and SinkageTag.YIELDING in band.tags else 0.0
        if foot.in_stance and foot.patch and not found.blind[index]:
            track = foot.sinkage.track(self._seconds(self._stamps[index]), lifted=False)
            before = found.views[index].sinkage
            if before is None or before.tags != track.tags or before.s0_m != track.s0_m > 0:
                found.revise(index, sinkage=track)
                if track.tags:
                    found.filed.append(track)
            # A stance that has been measured for long enough speaks for itself.
            if band is None or not rate or track.sigma_rate < 2 * band.sigma_rate:
                rate = track.rate_m_per_s if track.tags else 0.0
        self._sinking[index] = ContactAdvice(sink_rate_mps=rate) if rate else HOLDS


def _rounded_down(length_m: float) -> float:
    """To two figures or so, so that the bounds do not change with every review."""
    if not length_m > 0:
        return 0.0
    step_m = 0.002 if length_m > 0.02 else 0.0005 if length_m > 0.005 else 0.0001
    return round(math.floor(length_m / step_m + 1e-9) * step_m, 4)


def _leg_pull_n(robot: Robot) -> float:
    """F = τ/r: the pull at the sole that takes the whole torque τ of the weakest knee or hip.

    The lever r of a bent leg is taken as 0.3 of the height of the centre of mass.
    """

    def lifts(joint: str) -> bool:
        return ("knee" in joint or "hip" in joint) and "yaw" not in joint

    drives = [drive for drive in robot.actuators if any(lifts(joint.lower()) for joint in drive.joints)]
    weakest_nm = min((drive.torque_limit_nm for drive in drives or robot.actuators), default=math.inf)
    return weakest_nm / (0.3 * robot.controller.com_height_m)
