"""Whether one record counts for the robot of today."""

import math

from surefoot.core.evidence.admitted import AnyTrial, Attestation, FrictionTrial
from surefoot.core.evidence.key import Key, TrialKind
from surefoot.core.quantity import Origin
from surefoot.core.robot import Robot
from surefoot.core.site import Site
from surefoot.guard.gates.record import attested_text, key_for
from surefoot.guard.gates.scope import kind_of
from surefoot.guard.gates.signing import verifies

TAIL = 0.05
CONFIDENCE = 0.95
FALLS = (TrialKind.FALL, TrialKind.LOADED_FALL)
NO_PADS = (
    "rests on pads, and the robot's description has none: "
    "set 'fall_pads' if it wears them, or give its zones 'fall_protection'"
)


def trials_to_bound(tail: float = TAIL, confidence: float = CONFIDENCE) -> int:
    """The least n for which the lowest of n values is under that percentile: 1 − (1 − p)ⁿ ≥ confidence."""
    return math.ceil(math.log(1.0 - confidence) / math.log(1.0 - tail))


def void(trial: AnyTrial, made_with: Key, present: Key, robot: Robot, site: Site) -> str:
    """Why the record does not count, to follow the words "the record". Empty if it does."""
    key = key_for(trial, made_with)
    if differences := key.with_sensors_of(robot, kind_of(trial)).differences(present):
        return f"was made with {' and '.join(differences)}"
    if not robot.simulated and trial.origin is not Origin.MEASURED:
        return f"is {trial.origin}, and only measured evidence admits a real robot"
    if not robot.simulated and key.controller is not None and not robot.controller.digest:
        return "rests on a controller with no identity: give controller.files in the robot's description"
    if not (robot.simulated or robot.fall_pads) and kind_of(trial) in FALLS:
        return NO_PADS
    tried = trial.origin in (Origin.MEASURED, Origin.SIMULATED)
    if isinstance(trial, FrictionTrial) and tried and trial.trials < trials_to_bound():
        return f"has {trial.trials} slip trials of the {trials_to_bound()} that it needs"
    if isinstance(trial, Attestation):
        text = attested_text(key, trial.name, trial.statement)
        keys = [system.key for system in site.attestations if system.name == trial.name]
        if not any(verifies(public, text, trial.signature) for public in keys):
            return "is not signed by the key that the site names for it"
    return ""
