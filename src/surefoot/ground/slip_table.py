"""The slip decision, one sample at a time. In loaded stance, the first match wins:

UNKNOWN  invalid data, a disputed contact, or no independent reference
SLIP     displacement, rate or twist beyond the creep band
UNKNOWN  the motion is known too poorly, or the centre of pressure drifts with no other sign
CREEP    moving, inside the band
STICK    otherwise

σ widens the band and makes the foot blind, but "moving" has fixed thresholds. So a larger σ can turn
SLIP into CREEP or UNKNOWN, and never anything into STICK.
"""

import math

from surefoot.core.compiled import kernel
from surefoot.core.policy.feet import FeetPolicy
from surefoot.core.records.feet import Grip
from surefoot.core.units import Array, Vec2
from surefoot.ground import sole_rows as column
from surefoot.ground.contact_point import rotated
from surefoot.ground.sole_rows import EPSILON_S, Memory, memory

GRIPS = tuple(Grip)
PENDING, STICK, CREEP, UNKNOWN, SLIP = range(-1, 4)
CAUSES = ("none", "no_reference", "invalid", "disputed", "blind", "cop_drift", "unconfirmed")
NONE, NO_REFERENCE, INVALID, DISPUTED, BLIND, COP_DRIFT, UNCONFIRMED = range(len(CAUSES))

TRAIL_ROWS, TRAIL_STEP_S = 256, 0.004
FILTER_S = 0.008
LIFTED_M = 0.03
"""A loaded sole that has risen this far is not where the force says it is."""
LEAP_M, LEAP_MPS = 0.04, 4.0
"""No sole slides this far and fast between two samples. It is the reference that has jumped."""
RUNNING_HOLDS = 3
PLAIN_BANDS = 3
"""A slide this far beyond the reference's error needs no holding."""
LIGHT_SLIDE_M = 0.012
"""A slide this long under too little load to judge friction by is CREEP."""
STEEPEST_COSINE = 0.8
OPPOSED = 0.5
"""The least cosine between a marginal slide and the way that the sole pushes the ground."""


def planar_sigmas(sigmas: float) -> float:
    """The radius, in σ, that two-axis noise exceeds as rarely as one axis exceeds `sigmas`: 3.44 for 3."""
    return math.sqrt(-2 * math.log(max(math.erfc(sigmas / math.sqrt(2)), 1e-300)))


def slip_memory(policy: FeetPolicy, sole_m: Vec2 | None) -> Memory:
    """A sole of unknown size is not judged for twisting."""
    slip, (length, width) = policy.slip, sole_m or (0.0, 0.0)
    zeros = """start_s t heard_s touching_n loaded_n located cause trail_count origin_count confirmed dx dy dz
        ox oy oz fx fy total_x total_y total_sigma vx vy push_x push_y shear_x shear_y normal
        fastest_mps farthest_m drift_x drift_y light_x light_y twist torque window_s"""
    unknowns = "x y z ahead_x ahead_y reference sigma_m farthest_sigma sigma_v mu mu_most mu_held scuff_m cop_drift_m"
    never = "doubted_s slid_s trail_s"
    clocks = "beyond_s fast_s moving_s disputed_s blind_s drifting_s"
    return memory(
        sigmas=slip.v_k_sigma,
        radius=planar_sigmas(slip.v_k_sigma),
        band_m=slip.creep_band_m,
        band_mps=slip.creep_band_mps,
        moving_m=slip.moving_m,
        blind_mps=slip.blind_speed_mps,
        blind_m=slip.blind_displacement_m,
        drift_limit_m=slip.cop_drift_m,
        scuff_s=slip.scuff_s,
        hold_s=slip.hold_s,
        max_gap_s=policy.contact.max_gap_s,
        twist_rad=slip.creep_band_rad,
        flat_x=0.35 * length,
        flat_y=0.35 * width,
        mean_radius_m=0.27 * math.hypot(length, width),
        grip=-1,
        worst=-1,
        **dict.fromkeys(zeros.split(), 0.0),
        **dict.fromkeys(unknowns.split(), math.nan),
        **dict.fromkeys(never.split(), -math.inf),
        **dict.fromkeys(clocks.split(), math.inf),
    )


@kernel
def _most(so_far: float, value: float) -> float:
    return value if value > so_far or math.isnan(so_far) else so_far


@kernel
def _follow_force(state: Memory, row: Array, blend: float) -> None:
    """The friction in use, and how far the centre of pressure is from its command."""
    m = state[0]
    if math.isfinite(row[column.FX] + row[column.FY]):
        m["shear_x"] += blend * (row[column.FX] - m["shear_x"])
        m["shear_y"] += blend * (row[column.FY] - m["shear_y"])
        m["normal"] += blend * (row[column.FZ] - m["normal"])
        m["mu"] = math.hypot(m["shear_x"], m["shear_y"]) / m["normal"]
        # Until the filter has filled, the ratio is that of one light sample.
        if m["normal"] >= m["loaded_n"]:
            m["mu_most"] = _most(m["mu_most"], m["mu"])
    off_x, off_y = row[column.COP_X] - row[column.ASKED_X], row[column.COP_Y] - row[column.ASKED_Y]
    known = math.isfinite(off_x + off_y)
    m["drift_x"] += blend / 4 * ((off_x if known else 0.0) - m["drift_x"])
    m["drift_y"] += blend / 4 * ((off_y if known else 0.0) - m["drift_y"])
    if known:
        m["cop_drift_m"] = _most(m["cop_drift_m"], math.hypot(m["drift_x"], m["drift_y"]))


@kernel
def _follow_twist(state: Memory, row: Array, blend: float) -> None:
    """How far the sole has turned about its normal while it lay flat, and the torque about its CoP."""
    m, x, y = state[0], row[column.COP_X], row[column.COP_Y]
    ahead_x, ahead_y, _ = rotated(
        row[column.QW], row[column.QX], row[column.QY], row[column.QZ], 1.0, 0.0, 0.0
    )
    turned = math.atan2(
        m["ahead_x"] * ahead_y - m["ahead_y"] * ahead_x, m["ahead_x"] * ahead_x + m["ahead_y"] * ahead_y
    )
    torque = row[column.TZ] - x * row[column.FY] + y * row[column.FX]
    m["ahead_x"], m["ahead_y"] = ahead_x, ahead_y
    # On an edge or a corner the sole pivots, and nothing slides.
    if abs(x) < m["flat_x"] and abs(y) < m["flat_y"] and math.isfinite(turned + torque):
        m["twist"] += turned
        m["torque"] += blend * (torque - m["torque"])
    if abs(m["twist"]) > m["twist_rad"] / 3:
        # The limit surface is near an ellipsoid: (F/μN)² + (τ/μNρ)² = 1, with ρ the sole's mean radius.
        m["mu"] = math.hypot(m["mu"], m["torque"] / (m["normal"] * m["mean_radius_m"]))


@kernel
def _travel(state: Memory, row: Array, loaded: bool) -> bool:
    """Adds the sole's motion since the last sample. False if the sample has no position."""
    m = state[0]
    x, y = row[column.X] + row[column.ROLL_X], row[column.Y] + row[column.ROLL_Y]
    z = row[column.Z] + row[column.ROLL_Z]
    if not math.isfinite(x + y):
        return False
    since_s = row[column.T] - m["heard_s"]
    if math.isfinite(m["x"]) and since_s <= m["max_gap_s"] + EPSILON_S:
        if math.hypot(x - m["x"], y - m["y"]) > LEAP_M + LEAP_MPS * since_s:
            return False
        if loaded:
            m["dx"], m["dy"] = m["dx"] + x - m["x"], m["dy"] + y - m["y"]
            m["dz"] += z - m["z"] if math.isfinite(z - m["z"]) else 0.0
        elif row[column.FZ] > m["touching_n"]:
            m["light_x"], m["light_y"] = m["light_x"] + x - m["x"], m["light_y"] + y - m["y"]
    m["x"], m["y"], m["z"] = x, y, z
    return True


@kernel
def _follow_motion(state: Memory, row: Array, dt: float, blend: float) -> None:
    """The filtered slide (fx, fy) since this reference began, its velocity, and the push behind it."""
    m, t = state[0], row[column.T]
    if row[column.REFERENCE] != m["reference"]:
        if m["located"]:
            m["total_x"], m["total_y"] = m["total_x"] + m["fx"], m["total_y"] + m["fy"]
            m["total_sigma"] += m["sigma_m"]
        m["fx"] = m["fy"] = m["push_x"] = m["push_y"] = m["origin_count"] = m["trail_count"] = 0.0
        m["twist"] = 0.0
        m["reference"], m["window_s"], m["confirmed"], m["located"] = row[column.REFERENCE], t, 0.0, 1.0
    if t - m["window_s"] <= m["hold_s"] / 2 + EPSILON_S:
        # The origin is a mean, or one sample's noise would stay in the whole stance.
        m["origin_count"] += 1
        m["ox"] += (m["dx"] - m["ox"]) / m["origin_count"]
        m["oy"] += (m["dy"] - m["oy"]) / m["origin_count"]
        m["oz"] += (m["dz"] - m["oz"]) / m["origin_count"]
    x, y, z = m["dx"] - m["ox"], m["dy"] - m["oy"], m["dz"] - m["oz"]
    w, i, j, k = row[column.QW], row[column.QX], row[column.QY], row[column.QZ]
    # On a slope the sole sinks along its normal, which is partly horizontal.
    nx, ny, nz = rotated(w, i, j, k, 0.0, 0.0, 1.0)
    sunk = x * nx + y * ny + z * nz
    if nz > STEEPEST_COSINE and math.hypot(x - sunk * nx, y - sunk * ny) < math.hypot(x, y):
        x, y = x - sunk * nx, y - sunk * ny
    step_x, step_y = blend * (x - m["fx"]), blend * (y - m["fy"])
    m["fx"], m["fy"] = m["fx"] + step_x, m["fy"] + step_y
    if math.isfinite(row[column.VX] + row[column.VY]):
        m["vx"] += blend * (row[column.VX] - m["vx"])
        m["vy"] += blend * (row[column.VY] - m["vy"])
    elif dt > 0:
        m["vx"] += blend / 4 * (step_x / dt - m["vx"])
        m["vy"] += blend / 4 * (step_y / dt - m["vy"])
    shear_x, shear_y, _ = rotated(w, i, j, k, m["shear_x"], m["shear_y"], 0.0)
    if math.isfinite(shear_x):
        m["push_x"] -= shear_x * math.hypot(step_x, step_y)
        m["push_y"] -= shear_y * math.hypot(step_x, step_y)
    m["sigma_m"] = max(row[column.SIGMA_X], row[column.SIGMA_Y]) + 0 * (
        row[column.SIGMA_X] + row[column.SIGMA_Y]
    )
    m["sigma_v"] = row[column.SIGMA_V]


@kernel
def _since(began_s: float, t: float, true: bool) -> float:
    """When a test last became true; inf while it is false."""
    return min(began_s, t) if true else math.inf


@kernel
def _decide(state: Memory, row: Array) -> tuple[int, int]:
    """The verdict and its cause. There is none while a test is true and has not yet been held."""
    m, t = state[0], row[column.T]
    held_s = t - m["hold_s"] + EPSILON_S
    slide, speed = math.hypot(m["fx"], m["fy"]), math.hypot(m["vx"], m["vy"])
    total = math.hypot(m["total_x"] + m["fx"], m["total_y"] + m["fy"])
    if total >= m["farthest_m"]:
        m["farthest_m"], m["farthest_sigma"] = total, m["sigma_m"] + m["total_sigma"]
    m["fastest_mps"] = max(m["fastest_mps"], speed)
    noise_m = m["radius"] * m["sigma_m"]
    # What is left of the slide once the reference's error has been allowed for.
    sure_m = max(slide - noise_m, total - noise_m - m["radius"] * m["total_sigma"])
    far = sure_m > 0 and max(slide, total if m["total_sigma"] else 0.0) > m["band_m"]
    fast = speed > max(m["band_mps"], m["radius"] * m["sigma_v"]) and math.isfinite(row[column.VX])
    sharp = m["sigmas"] * m["sigma_v"] <= m["blind_mps"]
    sharp &= m["sigmas"] * m["sigma_m"] <= max(m["blind_m"], m["blind_mps"] * (t - m["window_s"]))
    moving = slide > m["moving_m"] or speed > m["band_mps"] or abs(m["twist"]) > 2 / 3 * m["twist_rad"]
    light = math.hypot(m["light_x"] + m["fx"], m["light_y"] + m["fy"]) > LIGHT_SLIDE_M

    m["disputed_s"] = _since(m["disputed_s"], t, row[column.DISPUTED] != 0 or m["dz"] - m["oz"] > LIFTED_M)
    m["beyond_s"] = _since(m["beyond_s"], t, far)
    m["fast_s"] = _since(m["fast_s"], t, fast)
    m["moving_s"] = _since(m["moving_s"], t, moving or light)
    m["blind_s"] = _since(m["blind_s"], t, not sharp)
    m["drifting_s"] = _since(m["drifting_s"], t, math.hypot(m["drift_x"], m["drift_y"]) > m["drift_limit_m"])

    if not (m["sigma_m"] >= 0 and m["sigma_v"] >= 0):
        return UNKNOWN, INVALID
    if m["disputed_s"] <= t:
        return (UNKNOWN if m["disputed_s"] <= held_s else PENDING), DISPUTED
    if abs(m["twist"]) > m["twist_rad"] and sharp:
        return SLIP, NONE
    # A sole that rocks is fast for a moment, and goes nowhere.
    running = t - m["fast_s"] + EPSILON_S >= RUNNING_HOLDS * m["hold_s"] and slide > m["band_m"]
    if m["beyond_s"] <= held_s or running or sure_m > PLAIN_BANDS * m["band_m"]:
        # An error in the reference has no reason to line up with friction. A real slide must.
        push = math.hypot(m["push_x"], m["push_y"])
        opposed = m["fx"] * m["push_x"] + m["fy"] * m["push_y"] >= OPPOSED * slide * push
        margin_m = min(noise_m, m["band_m"] / 2) if opposed else noise_m
        return (SLIP, NONE) if sure_m > margin_m or (running and opposed) else (UNKNOWN, UNCONFIRMED)
    if m["blind_s"] <= held_s:
        return UNKNOWN, BLIND
    if m["drifting_s"] <= held_s:
        return UNKNOWN, COP_DRIFT
    if m["moving_s"] <= held_s:
        return CREEP, NONE
    return (STICK if min(m["moving_s"], m["blind_s"], m["beyond_s"]) > t else PENDING), NONE


@kernel
def _note(state: Memory, trail: Array, t: float, grip: int, cause: int) -> bool:
    """Keeps the worst verdict, and a trail from which to find an onset. True for a newly confirmed slip."""
    m = state[0]
    if grip != PENDING:
        m["grip"] = grip
    if grip > m["worst"]:
        m["worst"], m["cause"] = grip, cause
    if grip == STICK:
        m["mu_held"] = m["mu_most"]
    confirmed = grip == SLIP and not m["confirmed"]
    if grip == SLIP and (confirmed or math.hypot(m["vx"], m["vy"]) > m["blind_mps"]):
        m["slid_s"] = m["doubted_s"] = t
    if grip == UNKNOWN:
        m["doubted_s"] = t
    if confirmed or t - m["trail_s"] + EPSILON_S >= TRAIL_STEP_S:
        at = int(m["trail_count"]) % TRAIL_ROWS
        trail[at, 0], trail[at, 1], trail[at, 2], trail[at, 3] = t, m["fx"], m["fy"], m["mu"]
        m["trail_count"], m["trail_s"] = m["trail_count"] + 1, t
    if confirmed:
        m["confirmed"] = 1.0
    return confirmed


@kernel
def judge(state: Memory, trail: Array, rows: Array) -> int:
    """Judges rows until a slip is confirmed, and returns how many that took; -1 if none was."""
    m = state[0]
    for index in range(len(rows)):
        row = rows[index]
        t, force = row[column.T], row[column.FZ]
        dt, m["t"] = t - m["t"], t
        blend = dt / (dt + FILTER_S)
        if t - m["start_s"] + EPSILON_S < m["scuff_s"]:
            if _travel(state, row, True):
                m["scuff_m"] = math.hypot(m["dx"], m["dy"])
            m["heard_s"] = t
            continue
        loaded = force >= m["loaded_n"]
        silent = t - m["heard_s"] > m["max_gap_s"] + EPSILON_S
        placed = math.isfinite(force) and _travel(state, row, loaded)
        if placed or force < m["loaded_n"]:
            m["heard_s"] = t
        if loaded and math.isfinite(force):
            _follow_force(state, row, blend)
            _follow_twist(state, row, blend)
        if silent or not loaded:
            m["ahead_x"] = math.nan
        if placed and loaded:
            _follow_motion(state, row, dt, blend)
        if silent or (loaded and not m["located"] and t - m["start_s"] > m["scuff_s"] + m["max_gap_s"]):
            grip, cause = UNKNOWN, INVALID if math.isfinite(m["x"]) else NO_REFERENCE
        elif placed and loaded:
            grip, cause = _decide(state, row)
        else:
            if force < m["loaded_n"]:
                m["beyond_s"] = m["fast_s"] = m["moving_s"] = math.inf
                m["disputed_s"] = m["blind_s"] = m["drifting_s"] = math.inf
                if (
                    placed
                    and m["located"]
                    and math.hypot(m["light_x"] + m["fx"], m["light_y"] + m["fy"]) > LIGHT_SLIDE_M
                ):
                    m["worst"] = max(m["worst"], CREEP)
            continue
        if _note(state, trail, t, grip, cause):
            return index + 1
    return -1
