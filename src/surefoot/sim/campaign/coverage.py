"""Sets each estimate of a run, with its σ, beside the simulator's truth.

Estimates of the world are compared as seen from the robot, since their σ leave out the drift of its own pose.
Nothing counts from the moment that the robot starts to fall.
"""

import cmath
import math
from bisect import bisect_left
from collections import defaultdict
from typing import Any

import numpy as np

from surefoot.core.kinds import SIDES
from surefoot.core.records.feet import PatchClass, Step
from surefoot.core.records.payload import IdentityVerdict, PayloadIdentity
from surefoot.core.records.people import SeparationFinding
from surefoot.core.records.terrain import CellSource, HeightCells
from surefoot.core.units import NS_PER_S
from surefoot.guard.physics.model.arms import PALMS
from surefoot.sim.campaign.result import Covered
from surefoot.sim.loop.run import Run
from surefoot.sim.world import soil
from surefoot.sim.world.stances import StanceTruth

SOLES_NS = 10_000_000
BASE_NS = 200_000_000
SAME_PRINT_M = 0.05
"""Soil that the same foot has just packed is no longer as the scenario says."""
SEEN_FROM_M = 2.0
"""Height cells farther off than this were last seen from a pose that has since drifted."""


class Coverage:
    """Call `watch` after every tick."""

    def __init__(self) -> None:
        self._errors: dict[str, list[float]] = defaultdict(list)
        """In σ."""
        self._sinkage: list[tuple[float, ...]] = []
        self._falling = False

    def counted(self) -> tuple[Covered, ...]:
        return tuple(
            Covered(name, len(errors), *(sum(error <= n for error in errors) for n in (1, 2, 3)))
            for name, errors in sorted(self._errors.items())
        )

    def watch(self, run: Run) -> None:
        t_ns = run.world.t_ns
        self._falling = self._falling or run.limits.fall is not None or run.contact.impact_ns is not None
        if self._falling:
            return
        if t_ns % SOLES_NS == 0:
            left_m, right_m = run.world.soles[:, soil.SINKAGE].tolist()
            self._sinkage.append((t_ns, left_m, right_m))
        if t_ns % BASE_NS == 0 and run.limiter.state.valid:
            self._base(run)
        for finding in run.limiter.findings:
            if judge := _JUDGES.get(type(finding)):
                judge(self, run, finding)

    def add(self, estimator: str, estimate: float, truth: float, sigma: float) -> None:
        """An estimator that gives no value or no σ has made no claim."""
        if 0.0 < sigma < math.inf and math.isfinite(estimate):
            self._errors[estimator].append(abs(estimate - truth) / sigma)

    def _add_planar(self, estimator: str, estimate: complex, truth: complex, sigma: float) -> None:
        self.add(estimator, estimate.real, truth.real, sigma)
        self.add(estimator, estimate.imag, truth.imag, sigma)

    def _base(self, run: Run) -> None:
        state, data = run.limiter.state, run.world.data
        place, velocity = complex(*data.qpos[:2]), complex(*data.qvel[:2])
        self._add_planar("base position", complex(*state.position_m[:2]), place, state.sigma_position_m)
        estimate = complex(*state.velocity_mps[:2]) * _turn(run)
        self._add_planar("base velocity", estimate, velocity, state.sigma_velocity_mps)

    def _step(self, run: Run, step: Step) -> None:
        own = [stance for stance in run.stances.all if stance.foot is step.foot]
        span = (step.t_start_s * NS_PER_S, step.t_end_s * NS_PER_S)
        during = [
            i for i, stance in enumerate(own) if stance.t_start_ns < span[1] and stance.t_end_ns > span[0]
        ]
        # A foot that bounced made several stances, and none of them is this step's.
        if len(during) != 1 or not step.landed:
            return
        truth, slip, (index,) = own[during[0]], step.slip, during
        self.add("foot slide", slip.displacement_m, truth.slide_after_landing_m, slip.sigma_displacement)
        fresh = not index or math.dist(own[index - 1].position_m, truth.position_m) > SAME_PRINT_M
        terrain = run.world.terrain
        centre_m = complex(*truth.position_m)
        half_m = cmath.rect(run.world.robot.soles.length_m / 2, step.heading_rad) * _turn(run)
        heel, toe = (terrain.area_at(end.real, end.imag) for end in (centre_m - half_m, centre_m + half_m))
        if fresh and heel is toe:
            self._ground(step, truth)

    def _ground(self, step: Step, truth: StanceTruth) -> None:
        patch, sinkage, ground = step.patch, step.sinkage, truth.ground
        self.add("ground stiffness", patch.k_n_per_m, ground.stiffness, patch.sigma_k)
        if patch.class_ is PatchClass.LAYERED:
            self.add("canopy depth", patch.canopy_m, ground.canopy, patch.sigma_canopy)
        sunk = self._sinkage[min(bisect_left(self._sinkage, (patch.t_ns,)), len(self._sinkage) - 1)]
        depth_m = sunk[1 + SIDES.index(step.foot)] + ground.canopy
        self.add("sinkage", patch.sinkage_m, depth_m, patch.sigma_sinkage)
        self.add("sinkage rate", sinkage.rate_m_per_s, ground.creep, sinkage.sigma_rate)

    def _heights(self, run: Run, cells: HeightCells) -> None:
        state = run.limiter.state
        terrain = run.world.terrain
        x, y, z = run.world.data.qpos[:3]
        offsets = (cells.x_m + 1j * cells.y_m - complex(*state.position_m[:2])) * _turn(run)
        for index in np.flatnonzero((cells.source == CellSource.DEPTH) & (abs(offsets) < SEEN_FROM_M)):
            at_m = (x + offsets[index].real, y + offsets[index].imag)
            truth = terrain.height_at(*at_m) + terrain.ground_at(*at_m).canopy - z
            self.add("height map", cells.height_m[index] - state.position_m[2], truth, cells.sigma_m[index])

    def _load(self, run: Run, identity: PayloadIdentity) -> None:
        load, world = run.load, run.world
        if load is None or identity.verdict is not IdentityVerdict.IDENTIFIED:
            return
        self.add("payload mass", identity.mass_kg, load.actual.total_kg, identity.sigma_mass)
        if load.actual.liquid or load.actual.ballast:
            return
        palms = [world.sites[palm] for palm in PALMS]
        offset = load.com_m - world.data.site_xpos[palms].mean(axis=0)
        truth = (offset @ world.data.site_xmat[palms].reshape(2, 3, 3)).mean(axis=0)
        for axis in zip(identity.com_m, truth, identity.sigma_com, strict=True):
            self.add("payload centre of mass", *axis)

    def _people(self, run: Run, finding: SeparationFinding) -> None:
        history, state = run.crowd.history, run.limiter.state
        for track in finding.tracks if history else ():
            if track.lost or track.t_ns != finding.sample_ns:
                continue
            then = history[min(bisect_left(history, track.t_ns, key=lambda r: r.t_ns), len(history) - 1)]
            early_s = (then.t_ns - track.t_ns) / NS_PER_S
            offset = (complex(*track.position_m) - complex(*state.position_m[:2])) * _turn(run)
            place = offset + complex(*run.world.data.qpos[:2])
            person = min(then.people, key=lambda each: abs(complex(*each.position_m) - place))
            walking = complex(*person.velocity_mps)
            truth = complex(*person.position_m) - walking * early_s
            self._add_planar("person position", place, truth, track.sigma_position_m)
            estimate = complex(*track.velocity_mps) * _turn(run)
            self._add_planar("person velocity", estimate, walking, track.sigma_velocity_mps)


_JUDGES: dict[type, Any] = {
    Step: Coverage._step,
    HeightCells: Coverage._heights,
    PayloadIdentity: Coverage._load,
    SeparationFinding: Coverage._people,
}


def _turn(run: Run) -> complex:
    """From the estimate's world to the true one, which differ by the drift of the heading."""
    rotation = run.world.data.xmat[run.world.base]
    return cmath.rect(1.0, math.atan2(rotation[3], rotation[0]) - run.limiter.state.heading_rad)
