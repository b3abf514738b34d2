"""The feet's forces and poses against the robot's weight and against the ground."""

from dataclasses import replace

import numpy as np

from surefoot.core.units import Array
from surefoot.logs.checks.digest import WINDOW_NS, Digest, digest, seconds
from surefoot.logs.checks.findings import Expected, Findings
from surefoot.logs.checks.force_zero import ForceZero, force_zero, zero_drift
from surefoot.logs.checks.inertial import IMU_ACCELERATION
from surefoot.logs.checks.lag import check_lag, uncorrelated
from surefoot.logs.checks.orientation import is_rotation, other_readings
from surefoot.logs.mapping.columns import FEET, FORCE, GYRO, POSITION, VELOCITY, WRENCH, prefixed
from surefoot.logs.mapping.log import Log
from surefoot.logs.mapping.rotations import orientation_columns, world_from_part
from surefoot.logs.mapping.samples import MappedSamples
from surefoot.logs.mapping.units import FACTORS, Kind

_LIGHTEST_N = 5.0
_START_WINDOWS = 4_000_000_000 // WINDOW_NS
_FORCE_UNITS = {unit: FACTORS[Kind.FORCE][unit] for unit in ("kgf", "lbf", "kN")}


def check_feet(log: Log, live: frozenset[str], expected: Expected, found: Findings) -> None:
    """`live` are the columns that ever change."""
    feet = [prefix for prefix in FEET if f"{prefix}fz" in live]
    turns = {prefix: orientation_columns(prefix, log.columns) for prefix in feet}
    vertical = [f"{prefix}fz" for prefix in feet]
    own = WRENCH + POSITION + VELOCITY + GYRO
    names = [name for prefix in feet for name in (*prefixed(prefix, own), *turns[prefix])]
    if not (feet and log.timed) or not (
        seen := digest(log, [*vertical, *names, *IMU_ACCELERATION], vertical)
    ):
        return
    sound = []
    for prefix in feet:
        zero = force_zero(seen.excerpt, prefix)
        seen = _without(zero, seen, prefix)
        sound.append(_check_foot(log, seen, prefix, turns[prefix], zero, found))
    if not all(sound):
        return
    totals = seen.means.stack(vertical).sum(axis=1)
    if len(feet) == 2:
        start = totals[np.isfinite(totals)][:_START_WINDOWS]
        if len(start) and expected.mass_kg:
            # A run of Surefoot's may begin with a load in its hands.
            check_weight(float(start.mean()), 0.05, "feet", expected, found, firm=log.run is None)
        if log.has(*IMU_ACCELERATION):
            excerpt = seen.excerpt
            signals = (
                excerpt.stack(vertical).sum(axis=1),
                np.linalg.norm(excerpt.stack(IMU_ACCELERATION), axis=1),
            )
            check_lag(
                log, (vertical[0], IMU_ACCELERATION[0]), seconds(excerpt), signals, uncorrelated, 0.03, found
            )
    elif expected.mass_kg:
        found.ran("weight against the model")
        peak_n = float(np.nanpercentile(totals, 95))
        if not 0.35 < peak_n / (expected.mass_kg * expected.gravity_mps2) < 3:
            check_weight(peak_n, 0.05, vertical[0], expected, found)


def check_weight(
    carried_n: float, tolerance: float, subject: str, expected: Expected, found: Findings, firm: bool = True
) -> None:
    assert expected.mass_kg
    found.ran("weight against the model")
    ratio = carried_n / (expected.mass_kg * expected.gravity_mps2)
    if abs(ratio - 1) <= tolerance:
        return
    remedy = (
        "Correct the model's mass or --gravity; if the robot starts with a load, give the total as --mass."
    )
    kind = "weight"
    for unit, newtons in _FORCE_UNITS.items():
        if abs(ratio * newtons - 1) < 0.15:
            kind, remedy = "units", f"If the force is in {unit}, map it with 'unit: {unit}'."
    if abs(ratio + 1) < 0.5:
        kind, remedy = "sign", "Map them with 'scale: -1'."
    message = f"the ground carries {carried_n / expected.gravity_mps2:.1f} kg, but the robot should weigh"
    (found.fail if firm else found.note)(kind, subject, f"{message} {expected.mass_kg:.1f} kg. {remedy}")


def _without(zero: ForceZero, seen: Digest, prefix: str) -> Digest:
    kinds = ("means", "lowest", "highest", "middles", "excerpt")
    return replace(seen, **{kind: zero.removed(getattr(seen, kind), prefix) for kind in kinds})


def _check_foot(
    log: Log, seen: Digest, prefix: str, turn: tuple[str, ...], zero: ForceZero, found: Findings
) -> bool:
    """`seen` has had the zero taken off."""
    subject, fz = f"{prefix[:-1]} foot", f"{prefix}fz"
    means = seen.means.rows(np.isfinite(seen.means[fz]))
    if not len(means):
        return False
    found.ran(f"{subject}: sign and frame against gravity")
    low, high = np.percentile(means[fz], (2, 98))
    sizes = np.nan_to_num(np.nanpercentile(np.abs(means.stack(prefixed(prefix, FORCE))), 90, axis=0))
    if sizes.argmax() != 2 and sizes.max() > _LIGHTEST_N:
        cause = f"the load is on {prefix}{FORCE[sizes.argmax()]}, but the sole's z must point up."
        found.fail("frame", subject, f"{cause} Give the sensor's rotation under 'sensor' in a map.")
    elif zero.flipped or -low > max(high, 0):
        remedy = (
            "Map its force and moment with 'scale: -1', unless it was zeroed with the robot on that foot."
        )
        found.fail("sign", subject, f"{fz} is negative under load. {remedy}")
    elif high < _LIGHTEST_N:
        found.fail(
            "units", subject, f"{fz} stays under {high:.2g} N. If it is in kN, map it with 'unit: kN'."
        )
    else:
        if offsets := zero.described(prefix, high):
            found.note("force_offset", subject, offsets)
        stance = seen.middles.rows(seen.middles[fz] > 0.5 * high)
        _check_pressure_centre(stance, prefix, subject, found)
        _check_drift(log, prefix, subject, found)
        if log.has(f"{prefix}z"):
            _check_height(log, seen.excerpt, prefix, high, subject, found)
        if turn and len(stance) and is_rotation(seen.middles, turn, subject, found):
            _check_level(stance, turn, subject, found)
        return True
    return False


def _check_pressure_centre(stance: MappedSamples, prefix: str, subject: str, found: Findings) -> None:
    offsets = np.hypot(*stance.stack([f"{prefix}tx", f"{prefix}ty"]).T) / stance[f"{prefix}fz"]
    if np.isfinite(offsets).any() and (offset_m := np.nanmedian(offsets)) > 0.3:
        cause = f"the centre of pressure is {offset_m:.3g} m from the sole's centre."
        found.fail(
            "moment", subject, f"{cause} Give the moment's 'unit', or its origin under 'sensor', in a map."
        )


def _check_drift(log: Log, prefix: str, subject: str, found: Findings) -> None:
    """A foot in the air should read the same throughout, along every axis."""
    if (drift := zero_drift(log, prefix)) is None:
        return
    found.ran("drift")
    if abs(drift.change_n) > max(3.0, 0.01 * drift.load_n):
        message = (
            f"{drift.column} in the air drifts by {drift.change_n:+.0f} N in {drift.span_s:.0f} s. Tare it."
        )
        (found.fail if abs(drift.change_n) > 0.05 * drift.load_n else found.note)("drift", subject, message)


def _check_height(
    log: Log, excerpt: MappedSamples, prefix: str, peak_n: float, subject: str, found: Findings
) -> None:
    fz, z = f"{prefix}fz", f"{prefix}z"
    rows = excerpt.rows(np.isfinite(excerpt[z]))
    loaded = rows[fz] > 0.15 * peak_n
    starts = np.flatnonzero(np.diff(loaded, prepend=~loaded[:1]))
    if len(starts) < 2:
        return
    heights = np.add.reduceat(rows[z], starts) / np.diff(starts, append=len(rows))
    padded = np.pad(heights, 1, mode="reflect")
    lifts = (heights - np.minimum(padded[:-2], padded[2:]))[~loaded[starts]]
    if np.median(lifts) < -0.003:
        found.fail(
            "sign", subject, f"{z} is lower in the air than on the ground. World z is up: map it as -{z}."
        )
    elif np.median(lifts) > 1.5:
        found.fail(
            "units", subject, f"the foot lifts {np.median(lifts):.3g} m. Map its position with 'unit: mm'."
        )
    elif len(starts) > 6:
        signals = loaded.astype(float), (rows[z] < np.percentile(rows[z], 100 * loaded.mean())).astype(float)
        check_lag(log, (fz, z), seconds(rows), signals, uncorrelated, 0.05, found)


def _check_level(stance: MappedSamples, turn: tuple[str, ...], subject: str, found: Findings) -> None:
    def tilt_deg(rotations: Array) -> float:
        return float(np.degrees(np.arccos(np.clip(np.nanmedian(rotations[:, 2, 2]), -1, 1))))

    if (tilt := tilt_deg(world_from_part(stance, turn))) > 35:
        level = ((kind, text) for kind, text, other in other_readings(stance, turn) if tilt_deg(other) < 15)
        kind, remedy = next(level, ("frame", "its orientation must be that of a frame whose z points up."))
        found.fail(kind, subject, f"the loaded sole is {tilt:.0f}° from level: {remedy}")
