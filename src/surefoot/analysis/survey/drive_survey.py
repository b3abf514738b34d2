"""Measures the leg drives and the robot's weight, by running the guard's own state estimator over a walk."""

import math
from collections.abc import Iterable
from typing import NamedTuple

from surefoot.core.frame import Frame
from surefoot.guard.feet.contact_point import rotated
from surefoot.guard.physics.model.body import Body
from surefoot.guard.state.estimator import StateEstimator
from surefoot.guard.state.leg_model import DriveFit


class DriveSurvey(NamedTuple):
    fits: tuple[DriveFit, ...]
    mass_kg: float
    """As the feet read it. NaN if they never did."""


def survey_drives(body: Body, frames: Iterable[Frame]) -> DriveSurvey:
    """m = mean(ΣF_z)/g, since over a whole walk the body gains no vertical speed."""
    estimator = StateEstimator(body)
    total_n = 0.0
    count = 0
    for frame in frames:
        state = estimator.step(frame)
        force_n = sum(rotated(*sole.world_from_sole, *sole.force_n)[2] for sole in state.soles)
        if state.valid and math.isfinite(force_n):
            total_n += force_n
            count += 1
    mass_kg = total_n / count / body.gravity_mps2 if count else math.nan
    return DriveSurvey(estimator.legs.fits() if estimator.legs else (), mass_kg)
