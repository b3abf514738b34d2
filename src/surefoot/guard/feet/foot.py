"""One foot's estimators, fed with its rows. What they find does not depend on how the rows are cut up."""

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
from surefoot.guard.feet.slip.slip_observer import FootSlipObserver
from surefoot.guard.feet.sole_rows import FZ, QW, QZ, T, Touchdown
from surefoot.guard.feet.step_detector import Event, StepDetector

SHORTEST_STANCE_S, SHORTEST_TOUCH_S = 0.05, 0.15
"""With load and without. Anything briefer is a knock, or the toe brushing the ground, and makes no step."""


class FootListener(Protocol):
    """Is told of each finding as the rows bring it."""

    def touched_down(self, foot: "Foot") -> tuple[int, float | None]:
        """Returns the touchdown's number, and the creep band that trials give this ground."""

    def bore(self, foot: "Foot", patch: GroundPatch) -> None: ...

    def slipped(self, foot: "Foot", mu: float) -> None: ...

    def stepped(self, foot: "Foot", step: Step) -> None: ...


class Foot:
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
        self._end_s: float | None = None
        """Of a stance whose step is not yet filed."""

    def feed(self, rows: Array) -> None:
        """Takes the next rows, and writes their derived columns."""
        self._contact.fill(rows, self.weight_n)
        while len(rows):
            count, event = self._detector.advance(rows, self.weight_n)
            if count:
                (self._stance if self.in_stance else self._swing)(rows[:count])
            if not event:
                return
            rows = rows[count:]
            if event == Event.LIFTOFF:
                self._lift()
            elif event == Event.BREAK:
                self.slip.interrupt()
                self.finish()
            else:
                self._begin(rows[0], seen=event == Event.TOUCHDOWN)

    def finish(self) -> None:
        """There are no more rows of this stance."""
        lifted = not self.in_stance
        if self.in_stance:
            self._lift()
        self._file(lifted)

    def patch_authority(self) -> Vec2:
        """What the patch's stiffness alone gives. NaN for a sole of unknown size."""
        if self._sole_m is None:
            return math.nan, math.nan
        policy = self._policy.authority
        k = soft_end(self.patch, policy) if self.patch else math.nan
        return stiffness_authority(k, self._sole_m, self.weight_n, policy)

    def measured_authority(self, firm: bool = False) -> Vec2:
        """The patch's authority, widened by what this stance has shown of tilt against torque."""
        policy = self._policy.authority
        found = self.patch_authority()
        if self._sole_m is None or policy.cop_authority_from == "stiffness":
            return found
        shown = self.tilt.on_firm() if firm or self.on_firm else self.tilt.on_soft()
        length, width = self._sole_m
        return wider(found, narrower(shown, (policy.edge_share * length / 2, policy.edge_share * width / 2)))

    @property
    def on_firm(self) -> bool:
        """FIRM, with or without a canopy."""
        patch = self.patch
        return patch is not None and patch.class_ is not PatchClass.UNKNOWN and math.isnan(patch.sigma_k)

    def _begin(self, row: Array, seen: bool) -> None:
        self._file(lifted=True)
        number, band_m = self._listener.touched_down(self)
        self.touchdown = Touchdown(self.side, number, self.origin_ns, float(row[T]), self.weight_n, seen)
        self.in_stance = True
        self.patch = None
        w, x, y, z = row[QW : QZ + 1].tolist()
        self.heading_rad = math.atan2(2 * (w * z + x * y), 1 - 2 * (y * y + z * z))
        self.compliance.begin(self.touchdown, row)
        self.sinkage.begin(self.touchdown, self.compliance.swing_force)
        self.slip.begin(self.touchdown, band_m)
        self.tilt.begin(self.touchdown.t_s, self.weight_n)

    def _stance(self, rows: Array) -> None:
        for mu in self.slip.advance(rows):
            self._listener.slipped(self, mu)
        while True:
            count, patch = self.compliance.advance(rows)
            ramp = rows[:count] if patch else rows
            self.sinkage.stance(ramp)
            self.tilt.advance(ramp)
            if patch is None:
                return
            self._bear(patch, ramp[-1])
            if self.on_firm:
                self.tilt.restart()
            rows = rows[count:]

    def _bear(self, patch: GroundPatch, row: Array | None) -> None:
        # A second fit that fails, as when the reference has drifted in a long stance, leaves the first.
        if self.patch is None or patch.class_ is not PatchClass.UNKNOWN:
            self.patch = patch
            self._listener.bore(self, patch)
        if row is None:
            self.sinkage.conclude(self.patch)
        else:
            self.sinkage.bear(self.patch, float(row[T]), float(row[FZ]))

    def _lift(self) -> None:
        assert self.touchdown is not None
        self.in_stance = False
        end_s = self._detector.end_s
        loaded = self.compliance.peak_load_n >= self._policy.contact.loaded_share * self.touchdown.weight_n
        if end_s - self.touchdown.t_s >= (SHORTEST_STANCE_S if loaded else SHORTEST_TOUCH_S) or self.patch:
            self._end_s = end_s
            if patch := self.compliance.finish():
                self._bear(patch, None)

    def _swing(self, rows: Array) -> None:
        self.compliance.swing(rows)
        if self._end_s is not None and self.sinkage.lift(rows, self._end_s):
            self._file(lifted=True)

    def _file(self, lifted: bool) -> None:
        touchdown = self.touchdown
        patch = self.patch
        end_s = self._end_s
        self._end_s = None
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
