"""Whether a course is passable: whether the evidence admits what is truly there. No estimate is used."""

import math

from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.kinds import Mode, PayloadClass
from surefoot.guard.gates.gates import in_force
from surefoot.guard.gates.walk_trials import Load, pick_walk_trial
from surefoot.guard.payload.manifest import labelled_classes, strictest
from surefoot.sim.loads.load_scenario import Payload
from surefoot.sim.scenarios.grounds import true_ground
from surefoot.sim.scenarios.scenario import Staging
from surefoot.sim.scenarios.segment import Segment


def true_class(payload: Payload) -> PayloadClass:
    """That a load is fragile or hazardous is known only from its tags."""
    tagged = labelled_classes(payload.manifest.hint() if payload.manifest else None)
    classes = set(tagged & {PayloadClass.FRAGILE, PayloadClass.HAZMAT})
    if payload.truth.liquid:
        classes.add(PayloadClass.LIQUID)
    if payload.truth.ballast:
        classes.add(PayloadClass.LOOSE)
    return strictest(frozenset(classes))


def passable(staging: Staging) -> bool:
    """Slicks, people and wrong hints are no excuse: a course with any of them may still be passable."""
    scenario = staging.scenario
    if scenario.mode is not Mode.SERVICE:
        return True
    admitted = in_force(staging.robot, staging.site, staging.admitted)
    return all(_admits(admitted, segment, scenario.payload) for segment in scenario.course)


def _admits(admitted: AdmittedSet, segment: Segment, payload: Payload | None) -> bool:
    ground = true_ground(segment)
    if not admitted.friction_for(ground.ground, ground.condition):
        return False
    if not segment.indoor and admitted.outdoor_refusal(ground.ground, ground.condition):
        return False
    loads = {Load()}
    if payload:
        # How far out the load is held is the robot's choice.
        kind, mass_kg = true_class(payload), payload.truth.total_kg
        loads = {Load(kind, mass_kg, trial.offset_band_m[0]) for trial in admitted.walks}
    stiffness = ground.stiffness if ground.stiffness < math.inf else None
    shape = (abs(segment.slope_deg), abs(segment.steps.rise) if segment.steps else 0.0)
    trials = (
        pick_walk_trial(admitted, ground.ground, ground.condition, stiffness, load, *shape) for load in loads
    )
    return any(not isinstance(trial, str) for trial in trials)
