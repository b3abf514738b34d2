"""The usual truth for each ground and condition. All values are assumed; a scenario may override any."""

import math
from dataclasses import dataclass, replace

from surefoot.core.kinds import Condition, GroundClass
from surefoot.sim.scenarios.segment import SoilTruth


@dataclass(frozen=True, slots=True)
class Ground:
    """The fields of `SoilTruth`, all filled in. An infinite stiffness is ground that does not yield."""

    ground: GroundClass
    friction: float
    stiffness: float = math.inf
    exponent: float = 1.4
    canopy: float = 0.0
    creep: float = 0.0
    suction: float = 0.0
    rim: float = 0.0
    condition: Condition = Condition.DRY
    temperature: float = 18.0
    moisture: float = 0.05
    ice_visible: bool = False


_DRY = {
    ground.ground: ground
    for ground in (
        Ground(GroundClass.PAVED, friction=0.8),
        Ground(GroundClass.GRAVEL, friction=0.55, stiffness=150e3, exponent=1.6),
        Ground(GroundClass.TURF, friction=0.6, stiffness=200e3, exponent=1.2, canopy=0.04),
        Ground(GroundClass.SAND, friction=0.55, stiffness=20e3),
        Ground(GroundClass.SOIL, friction=0.65, stiffness=120e3, exponent=1.2),
        Ground(GroundClass.SNOW, friction=0.3, stiffness=18e3, exponent=1.8, rim=0.3),
    )
}


def _usual(ground: GroundClass, condition: Condition) -> Ground:
    dry = replace(_DRY[ground], condition=condition)
    if ground is GroundClass.SNOW:
        return replace(dry, temperature=-5.0, ice_visible=True)
    if condition is Condition.FROZEN:
        slick = 0.06 if ground is GroundClass.PAVED else 0.25
        return replace(dry, friction=slick, stiffness=math.inf, temperature=-2.0, moisture=0.6)
    if condition is Condition.FROZEN_POSSIBLE:
        return replace(dry, friction=0.6 * dry.friction, temperature=2.0)
    if condition is not Condition.WET:
        return dry
    wet = replace(dry, friction=0.7 * dry.friction, temperature=12.0, moisture=0.8)
    if ground is GroundClass.SOIL:
        return replace(wet, stiffness=25e3, exponent=1.0, creep=0.025, suction=80.0)
    return wet


def true_ground(ground: GroundClass, condition: Condition, truth: SoilTruth) -> Ground:
    """What is really on ground that is signed so."""
    return overridden(_usual(ground, condition), truth)


def overridden(ground: Ground, truth: SoilTruth) -> Ground:
    """A truth that names a ground or a condition starts again from the usual values for that."""
    if truth.ground or truth.condition:
        ground = _usual(truth.ground or ground.ground, truth.condition or ground.condition)
    return replace(ground, **truth.model_dump(exclude_none=True, include=set(SoilTruth.model_fields)))
