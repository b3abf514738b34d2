"""Runs the feet's estimators over a log's foot columns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from surefoot.analysis.survey.calibration import Calibration, Reference
from surefoot.analysis.survey.table_rows import TableRows
from surefoot.core.kinds import SIDES
from surefoot.core.policy.feet import FeetPolicy
from surefoot.core.records.feet import Grip, GroundPatch, PatchClass, Step, TractionBound
from surefoot.core.records.health import SensorHealth
from surefoot.core.units import Vec2
from surefoot.guard.feet.foot import Foot
from surefoot.guard.feet.slip.slip_observer import UNTRIED, TriedGround
from surefoot.guard.feet.slip.traction_estimator import TractionBoundEstimator
from surefoot.logs.mapping.columns import ACCELERATION, FEET, GYRO, prefixed
from surefoot.logs.mapping.log import Log

NO_ZONE = (None, None)


@dataclass(frozen=True, slots=True)
class SurveyFindings:
    steps: tuple[Step, ...]
    traction: tuple[TractionBound, ...]
    weight_n: float
    sensor_faults: tuple[SensorHealth, ...] = ()
    """What the guard's monitor found, in a log of the body."""


class StepCollector:
    def __init__(self, policy: FeetPolicy) -> None:
        self.steps: list[Step] = []
        self.traction = TractionBoundEstimator(policy.traction)

    def touched_down(self, foot: Foot) -> tuple[int, TriedGround]:
        return 0, UNTRIED

    def bore(self, foot: Foot, patch: GroundPatch) -> None:
        """The step will hold the patch."""

    def slipped(self, foot: Foot, mu: float) -> None:
        self.traction.slipped(NO_ZONE, mu)

    def stepped(self, foot: Foot, step: Step) -> None:
        self.traction.held(NO_ZONE, foot.slip.mu_held)
        self.steps.append(step)


def with_gap(policy: FeetPolicy, period_s: float) -> FeetPolicy:
    """The policy for a log so slow that its every sample would follow a gap."""
    contact = policy.contact.model_copy(update={"max_gap_s": max(policy.contact.max_gap_s, 3.5 * period_s)})
    return policy.model_copy(update={"contact": contact})


def survey_table(
    log: Log,
    feet: Sequence[Calibration],
    policy: FeetPolicy,
    weight_n: float,
    gravity_mps2: float,
    sole_m: Vec2 | None,
) -> SurveyFindings:
    collector, steps = StepCollector(policy), list[Step]()
    for found in feet:
        own = with_gap(policy, found.period_s)
        foot = Foot(SIDES[FEET.index(found.prefix)], own, sole_m, weight_n, collector)
        foot.origin_ns = found.start_ns
        for rows in TableRows(found, own, weight_n, gravity_mps2).read(log):
            foot.feed(rows)
        foot.finish()
        steps += [_explained(step, found) for step in collector.steps]
        collector.steps.clear()
    steps = numbered(steps)
    end_ns = max((step.slip.t_ns for step in steps), default=0)
    return SurveyFindings(tuple(steps), (collector.traction.bound(NO_ZONE, end_ns),), weight_n)


def _without_standing(steps: Sequence[Step]) -> list[Step]:
    """A foot that is down when the log begins made no step. It is kept if it is all there is, or has news."""
    kept = list(steps)
    for side in SIDES:
        own = [step for step in steps if step.foot is side]
        if (
            len(own) > 1
            and not own[0].landed
            and own[0].slip.verdict is not Grip.SLIP
            and not set(own[0].sinkage.tags) - {"UNKNOWN"}
        ):
            kept = [step for step in kept if step is not own[0]]
    return kept


def in_order(steps: Sequence[Step]) -> list[Step]:
    """Of touchdown. Where the log's clock jumps back, the order starts again."""
    steps = _without_standing(steps)
    keys, last, epochs = [], dict.fromkeys(SIDES, -math.inf), dict.fromkeys(SIDES, 0)
    for step in steps:
        epochs[step.foot] += step.t_start_s < last[step.foot]
        last[step.foot] = step.t_start_s
        keys.append((epochs[step.foot], step.t_start_s, step.foot))
    return [steps[index] for index in sorted(range(len(steps)), key=keys.__getitem__)]


def numbered(steps: Sequence[Step]) -> list[Step]:
    """In order, and counted from zero."""
    return [
        replace(
            step,
            touchdown_id=number,
            patch=replace(step.patch, touchdown_id=number),
            sinkage=replace(step.sinkage, touchdown_id=number),
            slip=replace(step.slip, touchdown_id=number),
        )
        for number, step in enumerate(in_order(steps))
    ]


def _explained(step: Step, found: Calibration) -> Step:
    """With the names of the columns that a verdict lacks, and no position where only a slide is known."""

    def lacking(*names: str) -> str:
        return ", ".join(prefixed(found.prefix, (name for name in names if name not in found.usable)))

    relative = "the sole's motion is given relative to the base: " if found.relative else ""
    if found.height is Reference.NONE and step.patch.class_ is PatchClass.UNKNOWN:
        reason = f"{relative}needs {lacking('z')} or {lacking('vz')}"
        step = replace(
            step, patch=replace(step.patch, reason=reason), sinkage=replace(step.sinkage, reason=reason)
        )
    if found.planar is Reference.NONE and step.slip.verdict is Grip.UNKNOWN:
        choices = (lacking("x", "y"), lacking("vx", "vy"), lacking(*ACCELERATION, *GYRO))
        reason = f"{relative}needs {'; or '.join(choices)}"
        step = replace(step, slip=replace(step.slip, reason=reason))
    elif not step.slip.reason and (shear := lacking("fx", "fy")):
        step = replace(step, slip=replace(step.slip, reason=f"friction needs {shear}"))
    if found.planar is Reference.IMU:
        step = replace(step, position_m=(math.nan, math.nan, step.position_m[2]))
    return step
