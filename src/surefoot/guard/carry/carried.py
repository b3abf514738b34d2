"""A load as the bounds and the posture see it: one reading of it, rounded toward safety."""

import math
from dataclasses import dataclass

from surefoot.core.kinds import PayloadClass
from surefoot.core.numerics.quick import quick
from surefoot.core.records.payload import LoadMotion, MotionVerdict, PayloadView
from surefoot.core.units import SIGMAS, Vec2, Vec3


@quick
@dataclass(frozen=True, slots=True)
class Carried:
    payload_class: PayloadClass | None
    mass_kg: float
    offset_m: Vec3
    """The place of its centre of mass from the base, in the heading frame."""
    doubt_m: float = 0.0
    """How far the centre of mass may be from there, horizontally: 3σ, or the distance to the worst corner."""
    worst_case: bool = False
    slosh_hz: Vec2 | None = None
    slosh_force_n: float | None = None
    """None for a liquid whose force has not been measured."""
    damping_ratio: float = 0.02


def readings(view: PayloadView) -> tuple[Carried, ...]:
    """The load as measured, then as the manifest makes it look, if that differs."""
    measured = _reading(view, view.measured_class, view.measured_motion)
    hinted = _reading(view, view.payload_class, view.motion)
    return (measured,) if hinted == measured else (measured, hinted)


def _reading(view: PayloadView, payload_class: PayloadClass | None, motion: LoadMotion | None) -> Carried:
    x, y, z = view.offset_m
    worst_case = motion is None or motion.verdict not in (MotionVerdict.RIGID, MotionVerdict.SLOSHING)
    doubt_m = SIGMAS * view.sigma_offset_m
    if worst_case:
        doubt_m = max([doubt_m, *(math.hypot(corner[0] - x, corner[1] - y) for corner in view.corners_m)])
    band = None
    force_n = None
    damping = None
    if motion and motion.slosh_band_hz:
        band = (-_round_up(-motion.slosh_band_hz[0], 0.02), _round_up(motion.slosh_band_hz[1], 0.02))
        force_n = None if motion.slosh_peak_hz is None else _round_up(motion.slosh_force_n, 2.0)
        damping = motion.damping_ratio
    return Carried(
        payload_class,
        _round_up(view.mass_kg + SIGMAS * view.sigma_mass, 0.05),
        (math.copysign(_round_up(abs(x), 0.03), x), _round_up(abs(y), 0.03), _round_up(z, 0.1)),
        _round_up(doubt_m, 0.03),
        worst_case,
        band,
        force_n,
        min(max(round(damping, 2), 0.01), 0.05) if damping and math.isfinite(damping) else 0.02,
    )


def _round_up(value: float, step: float) -> float:
    """Round up to a multiple of `step`, so that noise does not make the bounds be worked out again."""
    return math.ceil(value / step) * step if math.isfinite(value) else math.nan
