"""What one foot's columns can support, and how good they are."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import Enum
from itertools import compress

import numpy as np

from surefoot.analysis.survey.channel_faults import clip_levels, wrong_gravity
from surefoot.analysis.survey.excerpt import excerpt
from surefoot.analysis.survey.force_levels import borne_weight
from surefoot.analysis.survey.pose_noise import PoseNoise, pose_noise, white_noise
from surefoot.analysis.survey.relative_motion import rides_with_base
from surefoot.core.errors import InputError
from surefoot.core.units import NS_PER_S, Array
from surefoot.logs.checks.force_zero import ForceZero, bears_load, force_zero
from surefoot.logs.mapping.columns import (
    ACCELERATION,
    FEET,
    FORCE,
    GYRO,
    POSITION,
    QUATERNION,
    VELOCITY,
    WRENCH,
    prefixed,
)
from surefoot.logs.mapping.log import Log
from surefoot.logs.mapping.problems import Severity
from surefoot.logs.mapping.samples import MappedSamples, joined

LEAST_ROWS = 10
STANDING_S = 3.0
FOOT_COLUMNS = WRENCH + POSITION + VELOCITY + QUATERNION + ACCELERATION + GYRO
_TOGETHER = (("fx", "fy"), ("tx", "ty"), ("z",), POSITION, VELOCITY, ACCELERATION)
"""Each of these is a dead channel if nothing in it ever changes."""


class Reference(Enum):
    """Where the sole's motion along an axis comes from, best first."""

    POSE = "pose"
    VELOCITY = "velocity"
    IMU = "imu"
    NONE = "none"


@dataclass(slots=True)
class Calibration:
    prefix: str
    usable: set[str]
    """Without the prefix."""
    start_ns: int
    period_s: float
    zero: ForceZero
    weight_n: float
    """As the forces show it."""
    planar_noise: PoseNoise = field(default_factory=PoseNoise)
    height_noise: PoseNoise = field(default_factory=PoseNoise)
    velocity_noise_mps: float = 0.0
    relative: bool = False
    clipped: dict[str, tuple[float, float]] = field(default_factory=dict)
    """By column, the readings at which it saturates."""

    @property
    def zero_n(self) -> float:
        return self.zero.normal_n

    @property
    def planar(self) -> Reference:
        choices = {
            Reference.POSE: POSITION[:2],
            Reference.VELOCITY: VELOCITY[:2],
            Reference.IMU: ACCELERATION + GYRO,
        }
        return next(
            (kind for kind, names in choices.items() if self.usable.issuperset(names)), Reference.NONE
        )

    @property
    def height(self) -> Reference:
        if "z" in self.usable:
            return Reference.POSE
        return Reference.VELOCITY if "vz" in self.usable else Reference.NONE


@np.errstate(all="ignore")
def calibrate(log: Log, prefix: str, gravity_mps2: float) -> Calibration | None:
    """Reads the foot's columns once. None if it never bears load. Faults go to the log's problems."""
    force = prefix + "fz"
    other_prefix = FEET[1 - FEET.index(prefix)]
    other = other_prefix + "fz"
    beside_names = prefixed(other_prefix, ("fz", *POSITION, *VELOCITY, *GYRO))
    taken = excerpt(log.chunks([*prefixed(prefix, FOOT_COLUMNS), *beside_names], force), force)
    if taken.rows < LEAST_ROWS:
        raise InputError(
            f"has only {taken.rows} samples of {force}", "Give a log with at least one whole step.", log.path
        )

    def note(kind: str, message: str) -> None:
        log.found.add(kind, Severity.NOTE, force, message)

    rows = joined(taken.blocks)
    own = rows[force]
    known = np.isfinite(own)
    if force not in taken.varying or not known.any():
        note("constant_channel", f"{force} never changes, so it is taken to be absent.")
        return None
    zero = force_zero(rows, prefix)
    if zero.flipped:
        remedy = "It must be what the ground exerts on the sole. Declare the sign in a --map."
        raise InputError("the normal force is negative in stance", remedy, log.path, f"column {force}")
    zero_n = zero.normal_n
    if not bears_load(own[known] - zero_n):
        note("no_load", f"{force} never rises above its noise.")
        return None
    beside = rows[other][known] - force_zero(rows, other_prefix).normal_n if other in taken.varying else None
    weight_n = borne_weight(own[known] - zero_n, beside)
    if offsets := zero.described(prefix, weight_n):
        subject = f"{prefix[:-1]} foot"
        log.found.add("force_offset", Severity.NOTE, subject, f"{subject}: {offsets}")
    usable, dead = {name for name in FOOT_COLUMNS if log.has(prefix + name)}, set[str]()
    for names in _TOGETHER:
        if taken.varying.isdisjoint(prefixed(prefix, names)):
            dead |= usable.intersection(names)
    if dead:
        note(
            "constant_channel",
            f"These never change, and are taken to be absent: {', '.join(prefixed(prefix, sorted(dead)))}.",
        )
    periods = np.concatenate([np.diff(block.t_ns) for block in taken.blocks])
    period_s = float(np.median(periods[periods > 0])) / NS_PER_S if (periods > 0).any() else 1.0
    found = Calibration(prefix, usable - dead, taken.start_ns, period_s, zero, weight_n)
    _measure_noise(found, taken.blocks)
    for fault in _sensor_faults(found, taken.blocks, gravity_mps2):
        note(*fault)
    if found.relative:
        found.usable -= {*POSITION, *VELOCITY}
        message = "moves through every stance and gets nowhere, as if it were given relative to the base"
        note(
            "relative_motion",
            f"The {prefix[:-1]} sole {message}. That cannot judge the foot, and is not used.",
        )
    return found


def _sensor_faults(
    found: Calibration, blocks: list[MappedSamples], gravity_mps2: float
) -> Iterator[tuple[str, str]]:
    """Sets aside what cannot be believed, and yields the kind and message of each fault."""
    for name in prefixed(found.prefix, (name for name in FORCE + ACCELERATION if name in found.usable)):
        if np.isfinite(levels := clip_levels(blocks, name)).any():
            found.clipped[name] = levels
    if found.clipped:
        yield (
            "clipped",
            f"Samples at the end of the sensor's range count as missing: {', '.join(found.clipped)}.",
        )
    if found.planar is Reference.IMU:
        names = prefixed(found.prefix, ACCELERATION)
        stance = [b.stack(names)[b[found.prefix + "fz"] - found.zero_n > found.weight_n / 2] for b in blocks]
        if size := wrong_gravity(np.concatenate(stance), gravity_mps2):
            found.usable -= set(ACCELERATION)
            reads = f"{', '.join(names)} come to {size:.2f} in stance, where gravity is {gravity_mps2:g} m/s²"
            yield "units", f"{reads}, and are not used. Declare their unit in a --map."


def _measure_noise(found: Calibration, blocks: list[MappedSamples]) -> None:
    paths: list[Array] = []
    speeds: list[Array] = []
    strides: list[tuple[Array, Array, Array]] = []
    for block in blocks:
        velocity, path = (block.stack(prefixed(found.prefix, names)) for names in (VELOCITY, POSITION))
        for axes, reference in ((slice(0, 2), found.planar), (slice(2, 3), found.height)):
            if reference is not Reference.POSE:
                path[:, axes] = np.nancumsum(velocity[:, axes], axis=0) * found.period_s
        loaded = (block[found.prefix + "fz"] - found.zero_n > 0.3 * found.weight_n) & ~block.breaks
        runs = np.flatnonzero(np.diff(loaded, prepend=False, append=False)).reshape(-1, 2)
        runs = runs[(runs[:, 1] - runs[:, 0]) * found.period_s >= 0.1]
        shear = found.zero.removed(block, found.prefix).stack(prefixed(found.prefix, ("fx", "fy")))
        paths += [path[start:end] for start, end in runs]
        speeds += [velocity[start:end] for start, end in runs]
        for (start, end), after in zip(runs, runs[1:, 0], strict=False):
            if np.isfinite(path[start : after + 1, :2]).all():
                strides.append((path[start:end, :2], shear[start:end], path[after, :2]))
    # A reference is at its best while the robot stands, which says little about it in a step.
    stepping = [len(path) * found.period_s < STANDING_S for path in paths]
    if sum(stepping) >= 2:
        paths, speeds = list(compress(paths, stepping)), list(compress(speeds, stepping))
    x, y, found.height_noise = (
        pose_noise([path[:, axis] for path in paths], found.period_s) for axis in range(3)
    )
    # A slide that changes speed also looks like wander, but seldom along both axes.
    calm, rough = sorted((x.walk_m2_per_s, y.walk_m2_per_s))
    found.planar_noise = PoseNoise(max(x.white_m, y.white_m), min(rough, 3 * calm))
    found.velocity_noise_mps = max(white_noise([speed[:, axis] for speed in speeds]) for axis in range(2))
    if found.planar in (Reference.POSE, Reference.VELOCITY):
        found.relative = rides_with_base(strides, found.period_s)
