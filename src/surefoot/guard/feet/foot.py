"""One foot's estimators, run together over its samples.

A stance goes through four stages: touchdown, the loading ramp (which gives a `GroundPatch`), loaded stance (slip,
sinking and tilt), and lift-off. Its `Step` is filed only once the foot is clear, because suction shows after the
load has gone. The findings do not depend on how the samples are cut into batches.
"""

import math
from typing import Protocol

from surefoot.core.kinds import Side
from surefoot.core.policy.feet import FeetPolicy
from surefoot.core.records.feet import GroundPatch, PatchClass, Step
from surefoot.core.units import NS_PER_S, Array, Vec2
from surefoot.guard.feet.authority.cop_authority import narrower, soft_end, stiffness_authority, wider
from surefoot.guard.feet.authority.tilt_gauge import TiltGauge
from surefoot.guard.feet.compliance.compliance_estimator import GroundComplianceEstimator
from surefoot.guard.feet.contact_point import ContactPoint
from surefoot.guard.feet.sinkage_tracker import SinkageTracker
from surefoot.guard.feet.slip.slip_observer import FootSlipObserver, TriedGround
from surefoot.guard.feet.sole_rows import FZ, QW, QZ, T, Touchdown
from surefoot.guard.feet.step_detector import Event, StepDetector

SHORTEST_STANCE_S = 0.05
SHORTEST_TOUCH_S = 0.15
"""The shortest contact that makes a step, with load and without. A briefer one is a knock or a brush of the toe."""


class FootListener(Protocol):
    """Receives a foot's findings as they are made: its touchdown, its patch, each slip, and the finished step."""

    def touched_down(self, foot: "Foot") -> tuple[int, TriedGround]:
        """Returns the touchdown's number, and what trials found of this ground."""

    def bore(self, foot: "Foot", patch: GroundPatch) -> None: ...

    def slipped(self, foot: "Foot", mu: float) -> None: ...

    def stepped(self, foot: "Foot", step: Step) -> None: ...


class Foot:
    """Cuts one foot's samples into stances, and passes each to the compliance, sinkage, slip and tilt estimators."""

    def __init__(
        self, side: Side, policy: FeetPolicy, sole_m: Vec2 | None, weight_n: float, listener: FootListener
    ) -> None:
        self.side = side
        self.weight_n = weight_n
        self.origin_ns = 0
        self._policy = policy
        self._sole_m = sole_m
        self._listener = listener
        self._contact = ContactPoint(sole_m)
        self._detector = StepDetector(policy.contact)
        self.compliance = GroundComplianceEstimator(policy, sole_m)
        self.sinkage = SinkageTracker(policy)
        self.slip = FootSlipObserver(policy, sole_m)
        self.tilt = TiltGauge(policy)
        self.touchdown: Touchdown | None = None
        self.patch: GroundPatch | None = None
        self.in_stance = False
        self.heading_rad = math.nan
        self._unfiled_end_s: float | None = None
        """When the last stance ended, while its step still waits for the foot to come clear."""

    def feed(self, rows: Array) -> None:
        """Process the next samples (see `sole_rows`). Their centre-of-pressure and roll columns are filled in place."""
        self._contact.fill(rows, self.weight_n)
        while len(rows):
            count, event = self._detector.advance(rows, self.weight_n)
            if count and self.in_stance:
                self._advance_stance(rows[:count])
            elif count:
                self._advance_swing(rows[:count])
            if not event:
                return
            rows = rows[count:]
            if event == Event.LIFTOFF:
                self._lift_off()
            elif event == Event.BREAK:
                self.slip.interrupt()
                self.finish()
            else:
                self._touch_down(rows[0], seen=event == Event.TOUCHDOWN)

    def finish(self) -> None:
        """End the stance and file its step, because the samples have stopped."""
        lifted = not self.in_stance
        if self.in_stance:
            self._lift_off()
        self._file_step(lifted)

    def start_afresh(self) -> None:
        """End the stance. A foot that is still down begins another, as if its samples had only now begun."""
        if self.in_stance:
            self.slip.interrupt()
        self.finish()
        self._detector = StepDetector(self._policy.contact)

    def patch_authority(self) -> Vec2:
        """The CoP authority that follows from the patch's stiffness alone. NaN for a sole of unknown size."""
        if self._sole_m is None:
            return math.nan, math.nan
        policy = self._policy.authority
        k = soft_end(self.patch, policy) if self.patch else math.nan
        return stiffness_authority(k, self._sole_m, self.weight_n, policy)

    def measured_authority(self, firm: bool = False) -> Vec2:
        """The patch's authority, widened by what this stance has shown of tilt against torque."""
        policy = self._policy.authority
        from_stiffness = self.patch_authority()
        if self._sole_m is None or policy.cop_authority_from == "stiffness":
            return from_stiffness
        from_tilt = self.tilt.on_firm() if firm or self.on_firm else self.tilt.on_soft()
        length, width = self._sole_m
        return wider(
            from_stiffness,
            narrower(from_tilt, (policy.edge_share * length / 2, policy.edge_share * width / 2)),
        )

    @property
    def on_firm(self) -> bool:
        """Whether the patch is FIRM, with or without a canopy. Its stiffness is then a lower bound, with no σ."""
        patch = self.patch
        return patch is not None and patch.class_ is not PatchClass.UNKNOWN and math.isnan(patch.sigma_k)

    def _touch_down(self, row: Array, seen: bool) -> None:
        """Start a stance at this row. `seen` is False if the foot was already down when its samples began."""
        self._file_step(lifted=True)
        number, ground = self._listener.touched_down(self)
        self.touchdown = Touchdown(self.side, number, self.origin_ns, float(row[T]), self.weight_n, seen)
        self.in_stance = True
        self.patch = None
        w, x, y, z = row[QW : QZ + 1].tolist()
        # The yaw of the quaternion (w, x, y, z).
        self.heading_rad = math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
        self.compliance.begin(self.touchdown, row)
        self.sinkage.begin(self.touchdown, self.compliance.swing_force)
        self.slip.begin(self.touchdown, ground)
        self.tilt.begin(self.touchdown.t_s, self.weight_n)

    def _advance_stance(self, rows: Array) -> None:
        """The rows are split at each patch, since sinking is measured from full load onward."""
        for mu in self.slip.advance(rows):
            self._listener.slipped(self, mu)
        while True:
            count, patch = self.compliance.advance(rows)
            ramp = rows[:count] if patch else rows
            self.sinkage.stance(ramp)
            self.tilt.advance(ramp)
            if patch is None:
                return
            self._accept_patch(patch, ramp[-1])
            if self.on_firm:
                self.tilt.restart()
            rows = rows[count:]

    def _accept_patch(self, patch: GroundPatch, row: Array | None) -> None:
        """`row` is the sample at full load, or None if the patch was made at lift-off."""
        # A second fit that fails, as when the reference has drifted in a long stance, leaves the first.
        if self.patch is None or patch.class_ is not PatchClass.UNKNOWN:
            self.patch = patch
            self._listener.bore(self, patch)
        if row is None:
            self.sinkage.conclude(self.patch)
        else:
            self.sinkage.bear(self.patch, float(row[T]), float(row[FZ]))

    def _lift_off(self) -> None:
        assert self.touchdown is not None
        self.in_stance = False
        end_s = self._detector.end_s
        loaded = self.compliance.peak_load_n >= self._policy.contact.loaded_share * self.touchdown.weight_n
        if end_s - self.touchdown.t_s >= (SHORTEST_STANCE_S if loaded else SHORTEST_TOUCH_S) or self.patch:
            self._unfiled_end_s = end_s
            if patch := self.compliance.finish():
                self._accept_patch(patch, None)

    def _advance_swing(self, rows: Array) -> None:
        """Watch the rising foot for suction, and file its step once it is clear."""
        self.compliance.swing(rows)
        if self._unfiled_end_s is not None and self.sinkage.lift(rows, self._unfiled_end_s):
            self._file_step(lifted=True)

    def _file_step(self, lifted: bool) -> None:
        """Report the stance that ended, if one is waiting. Unless it `lifted`, its extraction force is unknown."""
        touchdown = self.touchdown
        patch = self.patch
        end_s = self._unfiled_end_s
        self._unfiled_end_s = None
        if end_s is None or touchdown is None or patch is None:
            return
        curve = self.compliance.curve
        step = Step(
            foot=self.side,
            touchdown_id=touchdown.id,
            t_start_s=touchdown.stamp(touchdown.t_s) / NS_PER_S,
            t_end_s=touchdown.stamp(end_s) / NS_PER_S,
            position_m=self.compliance.bearing_m,
            heading_rad=self.heading_rad,
            peak_load_n=self.compliance.peak_load_n,
            patch=patch,
            sinkage=self.sinkage.track(end_s, lifted),
            slip=self.slip.verdict(end_s),
            cop_authority_m=self.measured_authority(),
            landed=touchdown.seen,
            curve=curve.thinned() if curve else (),
        )
        self._listener.stepped(self, step)
