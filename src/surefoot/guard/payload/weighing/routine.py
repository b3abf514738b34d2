"""Follows the arms through a weighing, and says when there is enough to judge.

The order is `tare` with empty hands, `grasp` as they close, then `hold` with the load held clear, and `judge` until a
verdict comes. The guard commands no joint: it finds the tare and the still poses in whatever the controller does.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from surefoot.core.policy.payload import IdentifyPolicy
from surefoot.core.records.payload import IdentityVerdict, PayloadIdentity, WeighingSource
from surefoot.core.units import SIGMAS, Array, Vec3, to_ns
from surefoot.guard.payload.motion.shifting_load_detector import PERIOD_S
from surefoot.guard.payload.weighing.arm_model import ArmModel
from surefoot.guard.payload.weighing.inertia_identifier import PayloadInertiaIdentifier, Weighing
from surefoot.guard.payload.weighing.intervals import Interval
from surefoot.guard.payload.weighing.judgement import Judgement
from surefoot.guard.payload.weighing.poses import is_still, tilt_groups
from surefoot.guard.payload.weighing.scales import Scales

TARE_INTERVALS = 20
"""The tare is taken from at most this many of the latest intervals."""
UNLOADED_N = 1.0
"""Hands that bear less than this, beyond 3σ, are empty."""
RETURN_TO_FIRST = "Return to the first pose, to show that the load stayed put."
LAST_POSE_S = 0.1
"""The last pose is judged this long after it first counts as still. The earlier ones last until the arms move on."""


class WeighingRoutine:
    """Collects each source's intervals during one grasp, and hands them to the identifier."""

    def __init__(self, arms: ArmModel, policy: IdentifyPolicy, bbox_m: Vec3 | None) -> None:
        self._arms = arms
        self._policy = policy
        self._bbox = bbox_m
        self.identifier = PayloadInertiaIdentifier(policy, arms.body.gravity_mps2, bbox_m)
        self.scales = [Scales(arms, source, policy) for source in arms.sources]
        self.grasp_id = self.failures = 0
        self.tare_age_ms = math.nan
        self.tilted = False
        """This load has failed its tilts, so holding it level cannot pass it."""
        self.weighing: Weighing | None = None
        """The better source's evidence for the last verdict."""
        self.begin()

    def begin(self) -> None:
        """Forget every interval, and keep the tare."""
        for scales in self.scales:
            scales.blocks = []
        self.judgement: Judgement | None = None
        self._poses: list[Array] = []
        self._still_intervals = self._intervals = 0
        self._fault = "The hands never held still."

    def again(self) -> None:
        """Start weighing an identified load again, on the same tare."""
        self.failures = 0
        self.tilted = False
        self.begin()

    @property
    def given_up(self) -> bool:
        return self.failures >= self._policy.attempts

    def is_unloaded(self, interval: Interval) -> bool:
        """Whether the best source that works finds no weight in the hands."""
        for scales in self.scales if interval.motion else ():
            if reading := self._arms.readings(scales.source, interval):
                weight_n, sigma_n = scales.weight_n(reading)
                return abs(weight_n) < SIGMAS * sigma_n + UNLOADED_N
        return not self.scales

    def snapshot(self, t_s: float) -> dict[str, Any]:
        counts = {"grasp_id": self.grasp_id, "failures": self.failures, "tilted": self.tilted}
        age_ms = None if math.isnan(self.tare_age_ms) else self.tare_age_ms
        return {**counts, "tare_age_ms": age_ms, "tares": [scales.snapshot(t_s) for scales in self.scales]}

    def restore(self, saved: dict[str, Any]) -> None:
        self.grasp_id = int(saved["grasp_id"])
        self.failures = int(saved["failures"])
        self.tilted = bool(saved["tilted"])
        self.tare_age_ms = math.nan if saved["tare_age_ms"] is None else float(saved["tare_age_ms"])
        for scales, tare in zip(self.scales, saved["tares"], strict=True):
            scales.restore(tare)

    def resume(self, t_s: float) -> None:
        """Give a restored routine the new clock."""
        for scales in self.scales:
            scales.resume(t_s)

    def tare(self, interval: Interval) -> None:
        """Take an interval in which the hands are empty."""
        self._record(interval)
        for scales in self.scales:
            del scales.blocks[:-TARE_INTERVALS]

    def grasp(self, t_s: float) -> PayloadIdentity | None:
        """The hands start to close. Gives UNKNOWN at once if no weighing can follow."""
        self.grasp_id += 1
        self.failures = 0
        self.tilted = False
        tared = [scales.take_tare() for scales in self.scales]
        self.tare_age_ms = (
            1e3 * (t_s - min(s.tare.t_s for s in self.scales)) if tared and all(tared) else math.nan
        )
        self.begin()
        if 0 <= self.tare_age_ms <= 1e3 * self._policy.tare_max_age_s:
            return None
        self.failures = self._policy.attempts
        if not self.scales:
            return self._unknown("This robot has neither wrist sensors nor joint torques to weigh with.", t_s)
        what = (
            "no still tare" if math.isnan(self.tare_age_ms) else f"a tare {self.tare_age_ms / 1e3:.1f} s old"
        )
        return self._unknown(f"The hands closed with {what}. Set the load down and tare just before.", t_s)

    def hold(self, interval: Interval) -> PayloadIdentity | None:
        """Take an interval with the load held clear. Starts a `judgement` when one is due, or fails for time."""
        policy = self._policy
        blocks = self.scales[0].blocks
        self._intervals += 1
        complete = self._record(interval)
        still = complete and is_still(blocks[-1], self._arms.body.gravity_mps2, policy)[0]
        self._still_intervals = self._still_intervals + 1 if still else 0
        if self._still_intervals == _intervals_in(policy.still_s):
            self._poses.append(blocks[-1].down[0])
            self._fault = ""
        if self._still_intervals in (
            _intervals_in(policy.still_s + LAST_POSE_S),
            _intervals_in(policy.level_hold_s),
        ):
            # Group 0 is the first pose. A load that may not be tilted is judged from one long level hold.
            groups = tilt_groups(np.array(self._poses), policy.distinct_pose_deg)
            held_long = self._still_intervals == _intervals_in(policy.level_hold_s)
            back_at_first = groups.max() + 1 >= policy.static_poses and groups[-1] == 0
            if back_at_first or (held_long and groups.max() == 0 and not self.tilted):
                self.tilted |= bool(back_at_first)
                self.judgement = Judgement(self.scales, self.identifier, advice=None)
                return None
            if held_long and groups.max() > 0:
                advice = RETURN_TO_FIRST if groups.max() + 1 >= policy.static_poses else ""
                self.judgement = Judgement(self.scales, self.identifier, advice)
                return None
        if self._intervals < _intervals_in(policy.timeout_s):
            return None
        fault = self._fault or "The poses were not finished in time."
        return self._conclude(self._unknown(fault, interval.end_s))

    def _record(self, interval: Interval) -> bool:
        """Keep the interval if every source gave it, and return whether they did. Otherwise note the fault."""
        parts = [self._arms.readings(scales.source, interval) for scales in self.scales if interval.motion]
        if not (parts and all(parts)):
            self._fault = (
                "A wrist sensor is saturated." if interval.saturated else "A sensor is silent or invalid."
            )
            return False
        for scales, part in zip(self.scales, parts, strict=True):
            scales.blocks += [part] if part else []
        return True

    def judge(self) -> PayloadIdentity | None:
        """Take the next step of `judgement`. With the poses unfinished, only a load that already misfits fails."""
        judgement = self.judgement
        if not (judgement and (identity := judgement.advance())):
            return None
        self.judgement = None
        self.weighing = judgement.weighings[0]
        identity = replace(identity, grasp_id=self.grasp_id, tare_age_ms=self.tare_age_ms)
        if judgement.advice is None:
            return self._conclude(identity)
        if identity.verdict is IdentityVerdict.INCONSISTENT:
            self.tilted = True
            return self._conclude(identity)
        return replace(identity, verdict=IdentityVerdict.UNKNOWN, reason=judgement.advice or identity.reason)

    def _conclude(self, identity: PayloadIdentity) -> PayloadIdentity:
        """Count a verdict other than IDENTIFIED as a failed attempt, and start the next one."""
        if identity.verdict is not IdentityVerdict.IDENTIFIED:
            self.failures += 1
            self.begin()
        return identity

    def _unknown(self, reason: str, t_s: float) -> PayloadIdentity:
        sources = self._arms.sources or (WeighingSource.WRIST_FT,)
        return PayloadIdentity(
            verdict=IdentityVerdict.UNKNOWN,
            reason=reason,
            source=sources[0] if len(sources) == 1 else WeighingSource.BOTH,
            grasp_id=self.grasp_id,
            tare_age_ms=self.tare_age_ms,
            bbox_m=self._bbox,
            t_start_ns=to_ns(t_s - self._intervals * PERIOD_S),
            t_end_ns=to_ns(t_s),
        )


def _intervals_in(seconds: float) -> int:
    """How many intervals it takes to cover this time."""
    return math.ceil(seconds / PERIOD_S - 1e-6)
