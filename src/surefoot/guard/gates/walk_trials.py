"""Which walking trial, if any, covers a ground and a load."""

import math
from dataclasses import dataclass

from surefoot.core.evidence.admitted import AdmittedSet, WalkTrial
from surefoot.core.kinds import Condition, GroundClass, PayloadClass
from surefoot.core.records.payload import PayloadView
from surefoot.core.units import SIGMAS


@dataclass(frozen=True, slots=True)
class Load:
    """The default is the empty robot."""

    payload_class: PayloadClass | None = None
    mass_kg: float = 0.0
    offset_m: float = 0.0
    """Of the payload's centre of mass from the pelvis, horizontally."""


EMPTY = Load()


def heaviest_load(payload: PayloadView, payload_class: PayloadClass | None) -> Load:
    """At the heavy end of its 3σ, rounded up. Until a load is weighed, the payload's rules hold the robot still."""
    if not payload.held or payload.loaded_model is None or payload_class is None:
        return Load(None, payload.mass_kg) if payload.mass_kg else EMPTY
    mass_kg = payload.mass_kg + SIGMAS * payload.sigma_mass
    return Load(payload_class, round(mass_kg + 0.005, 2), round(math.hypot(*payload.offset_m[:2]), 2))


def pick_walk_trial(
    admitted: AdmittedSet,
    ground: GroundClass | None,
    condition: Condition,
    stiffness_n_per_m: float | None = None,
    load: Load = EMPTY,
    slope_deg: float = 0.0,
    step_m: float = 0.0,
    protected: bool = False,
) -> WalkTrial | str:
    """The fastest trial that covers all of it, or a sentence that says what none covers.

    A stiffness of None is FIRM ground. Trials are never combined, and NaN is covered by none.
    `protected` says that the zone has a tether or keeps people out.
    """
    if ground is None:
        return "No signed zone covers this ground."
    where = f"{condition} {ground}"

    def refusal(what: str) -> str:
        """The gates' reason for taking a trial out goes before the lack of one."""
        return admitted.refusal(ground, condition, load.payload_class) or f"No walking trial admits {what}."

    found = [trial for trial in admitted.walks if trial.ground is ground and condition in trial.conditions]
    found = [trial for trial in found if protected or trial not in admitted.protected_only]
    if not found:
        return refusal(where)
    found = [trial for trial in found if _carries(trial, load)]
    if not found:
        carried = (
            f"a {load.payload_class or 'classless'} load of {load.mass_kg:.1f} kg at {load.offset_m:.2f} m"
        )
        return refusal(f"{'the empty robot' if load == EMPTY else carried} on {where}")
    if stiffness_n_per_m is not None:
        found = [trial for trial in found if _bears(trial, stiffness_n_per_m)]
        if not found:
            return refusal(f"{where} as soft as {stiffness_n_per_m / 1000:.1f} kN/m")
    found = [trial for trial in found if slope_deg <= trial.slope_deg + 1e-6]
    if not found:
        return refusal(f"a slope of {slope_deg:.1f}° on {where}")
    found = [trial for trial in found if step_m <= trial.step_m + 1e-6]
    if not found:
        return refusal(f"a step of {step_m * 1000:.0f} mm on {where}")
    return max(found, key=lambda trial: (trial.speed_mps, trial.braking_mps2))


def _bears(trial: WalkTrial, stiffness_n_per_m: float) -> bool:
    return trial.min_stiffness_n_per_m is not None and trial.min_stiffness_n_per_m <= stiffness_n_per_m


def _carries(trial: WalkTrial, load: Load) -> bool:
    if trial.payload_class is not load.payload_class:
        return False
    if load.payload_class is None:
        return load.mass_kg == 0
    return (
        trial.mass_band_kg[0] <= load.mass_kg <= trial.mass_band_kg[1]
        and trial.offset_band_m[0] <= load.offset_m <= trial.offset_band_m[1]
    )
