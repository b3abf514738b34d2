"""The guard's feet stage: runs each foot's estimators, and bounds CoP, lift-off and the step after a slip."""

import math
from typing import Any

from surefoot.core.bound import Bound
from surefoot.core.frame import Frame
from surefoot.core.kinds import SIDES
from surefoot.core.records.feet import FootView, Grip, SinkageTag
from surefoot.core.records.state import ContactAdvice
from surefoot.core.units import NS_PER_S, Array, to_ns
from surefoot.guard.feet.authority.standing_authority import StandingAuthority
from surefoot.guard.feet.feet_findings import FeetFindings
from surefoot.guard.feet.foot import Foot
from surefoot.guard.feet.sole_rows import Reading, rows_of
from surefoot.guard.rules.feet_bounds import FeetBounds
from surefoot.guard.situation import Setup, Situation

BATCH_NS = 20_000_000
"""Samples are gathered for this long before the estimators read them."""
BATCH_ROWS = 32
REVIEW_NS = 60_000_000
"""How often the sinking rate and the authority of a stance are worked out again."""
HOLDS = ContactAdvice()
SLIDES = ContactAdvice(holds=False)


class FeetStage:
    """No hint is read here, so none can loosen these bounds."""

    def __init__(self, setup: Setup) -> None:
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
        self._read_ns = self._reviewed_ns = self._calm_ns = -(2**62)
        self._stale_ns = to_ns(setup.policy.guard.stale_after_s + self._policy.contact.max_gap_s)
        self._sinking = [HOLDS, HOLDS]
        self._bounding = FeetBounds(setup)
        self._reacting = False

    def step(self, frame: Frame, now: Situation) -> tuple[Bound, ...]:
        state = now.state
        t_ns = frame.t_ns
        if state.valid:
            if self._origin_ns is None:
                self._origin_ns = self._feet[0].origin_ns = self._feet[1].origin_ns = t_ns
            for index in (0, 1):
                if (sole := state.soles[index]).t_ns != self._stamps[index]:
                    self._unread[index].append((sole, now.intent.cop_m[index]))
                    self._stamps[index] = sole.t_ns
        left, right = self._unread
        if not 0 <= t_ns - self._read_ns < BATCH_NS or len(left) == BATCH_ROWS or len(right) == BATCH_ROWS:
            self._read_ns = t_ns
            now.turns.take()
            self._read(now, t_ns, frame.torque_scale)
        return self._bounding.bounds

    def finish(self, now: Situation) -> None:
        """A log has ended: file the stances that are still open."""
        for foot, rows in zip(self._feet, self._batches(), strict=True):
            foot.feed(rows)
            foot.finish()
        now.findings += self._found.filed
        self._found.filed.clear()

    def snapshot(self) -> dict[str, Any]:
        return self._found.snapshot()

    def restore(self, saved: dict[str, Any]) -> None:
        self._found.restore(saved)

    def _read(self, now: Situation, t_ns: int, torque_scale: float) -> None:
        found = self._found
        found.underfoot = now.terrain.underfoot
        found.t_ns = t_ns
        weight_n = now.state.mass_kg * self._setup.site.gravity_mps2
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
        reacting = self._react(t_ns)
        if found.changed or reacting != self._reacting or not 0 <= t_ns - self._reviewed_ns < REVIEW_NS:
            self._reviewed_ns = t_ns
            self._reacting = reacting
            for index, foot in enumerate(self._feet):
                self._review(index, foot)
            self._bounding.update(found, now.terrain, torque_scale, reacting)
        left, right = self._feet
        now.advice = (
            SLIDES if left.in_stance and left.slip.sliding else self._sinking[0],
            SLIDES if right.in_stance and right.slip.sliding else self._sinking[1],
        )
        if found.changed:
            now.feet = found.view()
        now.findings += found.filed
        found.filed.clear()

    def _batches(self) -> tuple[Array, Array]:
        (left, right) = self._unread
        self._unread = ([], [])
        return rows_of(left, self._origin_ns or 0), rows_of(right, self._origin_ns or 0)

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

    def _react(self, t_ns: int) -> bool:
        """Whether a foot has lately been SLIP or UNKNOWN, or has gone quiet."""
        if self._quiet(t_ns):
            self._calm_ns = t_ns + to_ns(self._policy.slip.reaction_s)
        for foot in self._feet:
            if (doubted_s := foot.slip.doubted_s) > -math.inf:
                self._calm_ns = max(
                    self._calm_ns, foot.origin_ns + to_ns(doubted_s + self._policy.slip.reaction_s)
                )
        return t_ns < self._calm_ns

    def _review(self, index: int, foot: Foot) -> None:
        found = self._found
        whole = found.authority(foot, index, self._quiet(found.t_ns)) if foot.weight_n > 0 else (0.0, 0.0)
        along, across = self._standing[index].widened(whole)
        authority = (_rounded_down(along), _rounded_down(across))
        if authority != found.views[index].cop_authority_m:
            found.revise(index, cop_authority_m=authority)
        ground = found.surfaces[index][0] if foot.in_stance else found.underfoot[index].ground_class
        band = found.band(ground)
        rate = band.rate_m_per_s if band and SinkageTag.YIELDING in band.tags else 0.0
        if foot.in_stance and foot.patch:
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
