"""What the guard keeps of its feet's findings over a walk."""

import math
from dataclasses import replace
from typing import Any

from surefoot.core.health.checkpoints import Checkpoints
from surefoot.core.kinds import SIDES, GroundClass
from surefoot.core.records.feet import (
    FeetView,
    FootView,
    Grip,
    GroundPatch,
    PatchClass,
    SinkageBand,
    SinkageTag,
    SlipOnset,
    Step,
)
from surefoot.core.records.terrain import Footing
from surefoot.core.units import Vec2, to_ns
from surefoot.guard.feet.authority.cop_authority import wider
from surefoot.guard.feet.authority.expected_authority import ExpectedAuthority
from surefoot.guard.feet.foot import Foot
from surefoot.guard.feet.ground_history import GroundHistory
from surefoot.guard.feet.slip.slip_observer import UNTRIED, TriedGround
from surefoot.guard.feet.slip.traction_estimator import Surface, TractionBoundEstimator
from surefoot.guard.feet.sole_rows import Touchdown
from surefoot.guard.feet.unjudged import unjudged
from surefoot.guard.physics.cells import cells_under
from surefoot.guard.setup import Setup

STANDING_NS = 1_000_000_000


class FeetFindings:
    """Listens to both feet. Its estimator sets `underfoot` and `t_ns` before it feeds them."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._policy = setup.policy.feet
        self._sinkage_policy = self._policy.for_joints(
            force_sensed=setup.robot.sensors.feet is not None
        ).sinkage
        self.sole_m = (setup.robot.soles.length_m, setup.robot.soles.width_m)
        self.traction = TractionBoundEstimator(self._policy.traction, self._trial_mu)
        self.histories: dict[GroundClass | None, GroundHistory] = {}
        self._bands: dict[GroundClass | None, SinkageBand] = {}
        self._expected: dict[GroundClass | None, ExpectedAuthority] = {}
        self._touchdowns = 0
        self._onsets: list[SlipOnset] = []
        self.surfaces: list[Surface] = [(None, None), (None, None)]
        """Of each foot's present or last stance."""
        self.underfoot = (Footing(), Footing())
        self.t_ns = 0
        self.views = [FootView(), FootView()]
        self.filed: list[object] = []
        self.changed = True
        self.blind = ["", ""]
        """For each foot, the sensor fault for which nothing is learnt from it."""
        self._checkpoints = Checkpoints()
        self._slipped_ns = -math.inf
        self._slipped_stances: list[Touchdown | None] = [None, None]

    def retract(self, since_ns: int) -> None:
        """Take back all that was learnt from samples later than this."""
        if self._checkpoints.rewind(since_ns):
            self.filed += self.traction.bounds(self.t_ns)
        self._onsets.clear()
        self.changed = True

    def touched_down(self, foot: Foot) -> tuple[int, TriedGround]:
        index = SIDES.index(foot.side)
        footing = self.underfoot[index]
        self.surfaces[index] = ground, condition = footing.ground_class, footing.condition
        trial = self._setup.admitted.friction_for(ground, condition) if ground else None
        band = self.band(ground)
        foot.sinkage.expects_yield = band is not None and SinkageTag.YIELDING in band.tags
        self._touchdowns += 1
        if trial is None:
            return self._touchdowns - 1, UNTRIED
        mu_admitted = trial.mu_p05 / self._policy.traction.safety_factor
        return self._touchdowns - 1, TriedGround(trial.creep_band_m or 0.0, mu_admitted)

    def bore(self, foot: Foot, patch: GroundPatch) -> None:
        index = SIDES.index(foot.side)
        if self.blind[index]:
            return
        self._checkpoints.keep(self.t_ns, self.expected(self.surfaces[index][0]))
        x, y, _ = foot.compliance.bearing_m
        cells = cells_under(x, y, foot.heading_rad, *self.sole_m, self._setup.policy.terrain.map.cell_m)
        patch = foot.patch = replace(patch, cell_ids=cells)
        if patch.class_ is not PatchClass.UNKNOWN or (
            foot.in_stance and foot.touchdown and foot.touchdown.seen
        ):
            self.expected(self.surfaces[index][0]).measured(patch, foot.weight_n)
        self.filed.append(patch)

    def slipped(self, foot: Foot, mu: float) -> None:
        index = SIDES.index(foot.side)
        surface = self.surfaces[index]
        if self.blind[index]:
            return
        # A stumble is many slides, and the least of their noisy readings would be far under the ground's friction.
        if 0 <= self.t_ns - self._slipped_ns < to_ns(self._policy.slip.reaction_s):
            mu = math.hypot(mu, foot.slip.sigma_mu)
        self._checkpoints.keep(self.t_ns, self.traction)
        self._checkpoints.keep(self.t_ns, self, "_slipped_stances", "_slipped_ns")
        self._slipped_ns = self.t_ns
        self._slipped_stances[index] = foot.touchdown
        self.traction.slipped(surface, mu)
        self._onsets.append(SlipOnset(index, surface[0], mu))
        self.filed.append(self.traction.bound(surface, self.t_ns))
        self.changed = True

    def stepped(self, foot: Foot, step: Step) -> None:
        index = SIDES.index(foot.side)
        surface = self.surfaces[index]
        ground = surface[0]
        if reason := self.blind[index]:
            # A slip that was confirmed before the sensor failed stands.
            slipped = self._slipped_stances[index] is foot.touchdown
            self.filed.append(
                replace(unjudged(step, reason), slip=step.slip) if slipped else unjudged(step, reason)
            )
            return
        for learner in (self.traction, self._history(ground), self.expected(ground)):
            self._checkpoints.keep(self.t_ns, learner)
        self._checkpoints.keep(self.t_ns, self, "_bands")
        self.traction.held(surface, foot.slip.mu_held)
        self._history(ground).add(step, foot.weight_n, foot.sinkage.lift_mps)
        self._summarise(ground)
        expected = self.expected(ground)
        if step.patch.class_ is not PatchClass.UNKNOWN and foot.on_firm == expected.firm:
            expected.shown(step.cop_authority_m, foot.tilt.overrun(), foot.weight_n)
        self.filed += (step, self.traction.bound(surface, self.t_ns))
        self.revise(index, sinkage=step.sinkage, slip=step.slip)

    def revise(self, index: int, **fields: Any) -> None:
        self.views[index] = replace(self.views[index], **fields)
        self.changed = True

    def view(self) -> FeetView:
        self.changed = False
        onsets = tuple(self._onsets)
        self._onsets.clear()
        return FeetView(
            feet=(self.views[0], self.views[1]),
            ceilings=self.traction.ceilings,
            bands=tuple(self._bands.items()),
            slips=self.traction.slips,
            onsets=onsets,
        )

    def end_walk(self) -> None:
        self._checkpoints.clear()
        self.traction.end_walk()
        self.histories.clear()
        self._bands.clear()
        self.changed = True

    def band(self, ground: GroundClass | None) -> SinkageBand | None:
        return self._bands.get(ground)

    def authority(self, foot: Foot, index: int, quiet: bool) -> Vec2:
        """Of the stance, or in swing of the next. Soil takes time to show that it bears a torque."""
        if not foot.in_stance or self.blind[index]:
            return self.expected(self.underfoot[index].ground_class).authority(foot.weight_n)
        assert foot.touchdown is not None
        if not foot.touchdown.seen:
            # The guard started with this foot down, before the zone under it was known.
            self.surfaces[index] = self.underfoot[index].ground_class, self.underfoot[index].condition
        expected = self.expected(self.surfaces[index][0])
        if not foot.touchdown.seen:
            return wider(expected.authority(foot.weight_n), foot.measured_authority(firm=expected.firm))
        if foot.patch is None:
            expected.doubted |= quiet or foot.slip.worst is Grip.UNKNOWN
            return expected.authority(foot.weight_n)
        if foot.patch.own_print and not expected.firm:
            return expected.authority(foot.weight_n)
        standing = self.t_ns - foot.touchdown.stamp(foot.touchdown.t_s) > STANDING_NS
        own = foot.measured_authority() if foot.on_firm or standing else foot.patch_authority()
        return (
            wider(own, expected.authority(foot.weight_n))
            if foot.on_firm == expected.firm or expected.doubted
            else own
        )

    def expected(self, ground: GroundClass | None) -> ExpectedAuthority:
        if ground not in self._expected:
            trials = [
                trial.min_stiffness_n_per_m for trial in self._setup.admitted.walks if trial.ground is ground
            ]
            softest = (
                min(filter(None, trials), default=None)
                if trials
                else self._policy.authority.untried_k_n_per_m
            )
            self._expected[ground] = ExpectedAuthority(self._policy, self.sole_m, softest)
        return self._expected[ground]

    def snapshot(self) -> dict[str, Any]:
        histories = [
            [ground and ground.value, history.snapshot()] for ground, history in self.histories.items()
        ]
        return {"touchdowns": self._touchdowns, "traction": self.traction.snapshot(), "histories": histories}

    def restore(self, saved: dict[str, Any]) -> None:
        self._touchdowns = max(self._touchdowns, int(saved["touchdowns"]))
        self.changed = True
        self.traction.restore(saved["traction"])
        for name, history in saved["histories"]:
            ground = GroundClass(name) if name else None
            self._history(ground).restore(history)
            self._summarise(ground)

    def _history(self, ground: GroundClass | None) -> GroundHistory:
        if ground not in self.histories:
            self.histories[ground] = GroundHistory(self._sinkage_policy)
        return self.histories[ground]

    def _summarise(self, ground: GroundClass | None) -> None:
        if band := self.histories[ground].band():
            self._bands[ground] = band

    def _trial_mu(self, surface: Surface) -> float:
        ground, condition = surface
        trial = self._setup.admitted.friction_for(ground, condition) if ground and condition else None
        return trial.mu_p05 if trial else math.nan
