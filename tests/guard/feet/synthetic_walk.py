"""Sole rows with planted truth, made from closed forms and sharing no code with the estimators."""

from dataclasses import dataclass, field

import numpy as np

from surefoot.core.kinds import Side
from surefoot.core.policy.feet import FeetPolicy
from surefoot.guard.feet import sole_rows as column
from surefoot.guard.feet.foot import Foot
from surefoot.guard.feet.slip.slip_observer import TriedGround

WEIGHT_N = 608.22
SOLE_M = (0.22, 0.095)
TOUCH_S = 0.3


def _ease(x):
    x = np.clip(x, 0, 1)
    return x * x * (3 - 2 * x)


def stance(
    *,
    k=2e6,
    exponent=1.0,
    damping=0.0,
    plastic=False,
    canopy_m=0.0,
    canopy_n=30.0,
    sink_mps=0.0,
    suction_n=0.0,
    slide_m=0.0,
    slide_s=(0.2, 0.35),
    mu=0.1,
    load_n=WEIGHT_N,
    stance_s=0.5,
    ramp_s=0.1,
    rate_hz=500,
    noise_m=0.0,
    noise_n=1.5,
    sigma_m=0.001,
    sigma_mps=0.008,
    seed=0,
):
    """A swing, then one stance whose load begins at `TOUCH_S`, then a swing. The sole slides along +x."""
    random = np.random.default_rng(seed)
    t = np.arange(round((TOUCH_S + stance_s + 0.3) * rate_hz)) / rate_hz
    since, after = t - TOUCH_S, t - TOUCH_S - stance_s
    force = load_n * _ease(since / ramp_s) * _ease(-after / 0.08)
    borne = np.maximum.accumulate(force) if plastic else force
    depth = WEIGHT_N / k * (borne / WEIGHT_N) ** (1 / exponent) + sink_mps * np.clip(since, 0, stance_s)
    force = force + damping * np.maximum(np.gradient(depth, t), 0)
    z = -depth + 0.4 * np.maximum(-since, 0) + 0.4 * np.maximum(after, 0)
    if canopy_m:
        force += canopy_n * np.clip(1 - z / canopy_m, 0, 1) * (after < 0)
    force -= suction_n * np.sin(np.pi * np.clip(after / 0.06, 0, 1))
    x = slide_m * _ease((since - slide_s[0]) / (slide_s[1] - slide_s[0]))

    rows = column.blank_rows(len(t))
    rows[:, column.T] = t
    rows[:, column.FX : column.TZ + 1] = random.normal(0, noise_n, (len(t), 6)) * [1, 1, 1, 0.03, 0.03, 0.03]
    rows[:, column.FX] -= mu * np.maximum(force, 0)
    rows[:, column.FZ] += force
    place = np.column_stack((x, 0 * t, z))
    rows[:, column.X : column.Z + 1] = place + random.normal(0, noise_m, place.shape)
    rows[:, column.VX : column.VZ + 1] = np.gradient(place, t, axis=0)
    rows[:, column.QW : column.QZ + 1] = (1, 0, 0, 0)
    rows[:, column.SIGMA_X : column.SIGMA_Z + 1] = sigma_m
    rows[:, column.SIGMA_V] = sigma_mps
    return rows


def during(rows, start_s, end_s):
    """Which rows lie between two times after the load began."""
    return (rows[:, column.T] >= TOUCH_S + start_s) & (rows[:, column.T] < TOUCH_S + end_s)


def pitch(rows, angle_rad):
    rows[:, column.QW], rows[:, column.QY] = np.cos(angle_rad / 2), np.sin(angle_rad / 2)


def joined(*stances):
    """One after another, on one clock."""
    rows = np.concatenate(stances)
    rows[:, column.T] = np.arange(len(rows)) * (rows[1, column.T] - rows[0, column.T])
    return rows


@dataclass
class Heard:
    band_m: float | None = None
    steps: list = field(default_factory=list)
    patches: list = field(default_factory=list)
    slips: list = field(default_factory=list)

    def touched_down(self, foot):
        return len(self.steps), TriedGround(self.band_m or 0.0)

    def bore(self, foot, patch):
        self.patches.append(patch)

    def slipped(self, foot, mu):
        self.slips.append(mu)

    def stepped(self, foot, step):
        self.steps.append(step)


def listen(rows, policy=None, *, cut=None, weight_n=WEIGHT_N, band_m=None):
    heard, rows = Heard(band_m), rows.copy()
    foot = Foot(Side.LEFT, FeetPolicy.model_validate(policy or {}), SOLE_M, weight_n, heard)
    for start in range(0, len(rows), cut or len(rows)):
        foot.feed(rows[start : start + (cut or len(rows))])
    foot.finish()
    return heard


def only_step(rows, policy=None, **options):
    (step,) = listen(rows, policy, **options).steps
    return step
