"""What the slip decision reads: a sole's slide, speed and twist, the friction in use, and CoP drift."""

import math

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.policy.feet import FeetPolicy
from surefoot.core.units import Array, Vec2
from surefoot.guard.feet import sole_rows as column
from surefoot.guard.feet.contact_point import rotated
from surefoot.guard.feet.sole_rows import EPSILON_S, Memory, memory

LEAP_M = 0.04
LEAP_MPS = 4.0
"""A step of over LEAP_M + LEAP_MPS·Δt between samples is a jump of the reference, since no sole slides so fast."""
STEEPEST_COSINE = 0.8
"""A sole tilted further than this (37°) does not lie along the ground, so its normal is not the ground's."""
EVEN_RADIUS = 0.27
WIDE_RADIUS = 0.42
"""The mean radius of a sole's pressure, as a share of its diagonal: spread evenly, and borne near its corners.

The second gives the lower μ for the same torque, so it is the one that a ceiling is read with.
"""


def planar_sigmas(sigmas: float) -> float:
    """The radius, in σ, that two-axis noise exceeds as rarely as one axis exceeds `sigmas`: 3.44 for 3.

    It solves exp(−r²/2) = erfc(sigmas/√2), which is a χ² test with two degrees of freedom.
    """
    return math.sqrt(-2 * math.log(max(math.erfc(sigmas / math.sqrt(2)), 1e-300)))


def slip_memory(policy: FeetPolicy, sole_m: Vec2 | None) -> Memory:
    """The state of one stance before its first sample. A sole of unknown size is not judged for twisting.

    Beside the policy's thresholds, it holds:

        x, y, z             the last position of the contact point
        dx, dy, dz          its travel since touchdown, under load
        ox, oy, oz          that travel when the present reference began
        fx, fy; vx, vy      the filtered slide since then, and its velocity
        total_*             the slide, its σ and its push, summed over earlier references
        light_*             the slide under too little load to judge friction by
        slow_*              the slide when the sole was last slow
        gain_mps            the speed that the positions alone give
        shear_*, normal     the filtered force, in the sole's frame; mu is their ratio
        pull_*              that shear in the world
        mu_peak, mu_banked  the highest mu under the present reference, and under the one before
        push_*              the sum of −shear × distance slid: the way that a real slide must go
        pressed             the sum of normal × distance slid, so that push over it is the friction that the slide met
        drift_*             the filtered distance of the centre of pressure from its command
        twist, torque       the turn about the sole's normal, and the torque about it; ahead_* is the last heading
        spin                the part of that turn which met less friction than `pivot_mu`
        heard_s, window_s   when the last usable sample came, and when the present reference began
        the clocks          when each test of `slip_table` last became true, or inf while it is false
    """
    slip = policy.slip
    length, width = sole_m or (0.0, 0.0)
    zeros = """start_s t heard_s touching_n loaded_n located cause trail_count origin_count confirmed dx dy
        dz ox oy oz fx fy total_x total_y total_sigma vx vy push_x push_y shear_x shear_y
        normal fastest_mps farthest_m drift_x drift_y light_x light_y twist spin pivot_mu torque gain_mps
        pull_x pull_y slow_x slow_y window_s pressed mu_peak mu_banked total_push_x total_push_y total_pressed"""
    unknowns = """x y z ahead_x ahead_y reference sigma_m farthest_sigma sigma_v mu mu_most mu_held
        scuff_m cop_drift_m"""
    never = "doubted_s slid_s trail_s"
    clocks = "beyond_s fast_s moving_s disputed_s blind_s drifting_s"
    return memory(
        sigmas=slip.v_k_sigma,
        radius=planar_sigmas(slip.v_k_sigma),
        band_m=slip.creep_band_m,
        band_mps=slip.creep_band_mps,
        sudden=slip.sudden_bands,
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
        diagonal_m=math.hypot(length, width),
        grip=-1,
        worst=-1,
        **dict.fromkeys(zeros.split(), 0.0),
        **dict.fromkeys(unknowns.split(), math.nan),
        **dict.fromkeys(never.split(), -math.inf),
        **dict.fromkeys(clocks.split(), math.inf),
    )


@lean_kernel
def _most(so_far: float, value: float) -> float:
    """The larger of the two, where a NaN `so_far` means that there has been no value yet."""
    return value if value > so_far or math.isnan(so_far) else so_far


@lean_kernel
def follow_force(state: Memory, row: Array, blend: float) -> None:
    """Update the friction in use, μ = |shear|/normal, and the distance of the centre of pressure from its command.

    `blend` is the gain of a first-order filter for this sample, Δt/(Δt + τ).
    """
    m = state[0]
    if math.isfinite(row[column.FX] + row[column.FY]):
        m["shear_x"] += blend * (row[column.FX] - m["shear_x"])
        m["shear_y"] += blend * (row[column.FY] - m["shear_y"])
        m["normal"] += blend * (row[column.FZ] - m["normal"])
        m["mu"] = math.hypot(m["shear_x"], m["shear_y"]) / m["normal"]
        # Until the filter has filled, the ratio is that of one light sample.
        if m["normal"] >= m["loaded_n"]:
            m["mu_most"] = _most(m["mu_most"], m["mu"])
            m["mu_peak"] = max(m["mu_peak"], m["mu"])
    off_x = row[column.COP_X] - row[column.ASKED_X]
    off_y = row[column.COP_Y] - row[column.ASKED_Y]
    known = math.isfinite(off_x + off_y)
    m["drift_x"] += blend / 4 * ((off_x if known else 0.0) - m["drift_x"])
    m["drift_y"] += blend / 4 * ((off_y if known else 0.0) - m["drift_y"])
    if known:
        m["cop_drift_m"] = _most(m["cop_drift_m"], math.hypot(m["drift_x"], m["drift_y"]))


@lean_kernel
def _twisting_mu(state: Memory, radius_share: float) -> float:
    """The limit surface is near an ellipsoid: (F/μN)² + (τ/μNρ)² = 1, with ρ the mean radius of the pressure."""
    m = state[0]
    return math.hypot(m["mu"], m["torque"] / (m["normal"] * radius_share * m["diagonal_m"]))


@lean_kernel
def follow_twist(state: Memory, row: Array, blend: float) -> None:
    """How far the sole has turned about its normal while it lay flat, and the torque about its CoP."""
    m = state[0]
    x = row[column.COP_X]
    y = row[column.COP_Y]
    ahead_x, ahead_y, _ = rotated(
        row[column.QW], row[column.QX], row[column.QY], row[column.QZ], 1.0, 0.0, 0.0
    )
    turned = math.atan2(
        m["ahead_x"] * ahead_y - m["ahead_y"] * ahead_x, m["ahead_x"] * ahead_x + m["ahead_y"] * ahead_y
    )
    torque = row[column.TZ] - x * row[column.FY] + y * row[column.FX]
    m["ahead_x"] = ahead_x
    m["ahead_y"] = ahead_y
    # On an edge or a corner the sole pivots, and nothing slides.
    if abs(x) < m["flat_x"] and abs(y) < m["flat_y"] and math.isfinite(turned + torque):
        m["twist"] += turned
        m["torque"] += blend * (torque - m["torque"])
        spin = m["spin"] + (0.0 if _twisting_mu(state, EVEN_RADIUS) >= m["pivot_mu"] else turned)
        # A sole that swings easily back from a pivot has gone nowhere.
        m["spin"] = min(max(spin, min(m["twist"], 0.0)), max(m["twist"], 0.0))
    if abs(m["twist"]) > m["twist_rad"] / 3:
        m["mu"] = _twisting_mu(state, WIDE_RADIUS)


@lean_kernel
def travel(state: Memory, row: Array, loaded: bool) -> bool:
    """Adds the sole's motion since the last sample. False if the sample has no position."""
    m = state[0]
    x = row[column.X] + row[column.ROLL_X]
    y = row[column.Y] + row[column.ROLL_Y]
    z = row[column.Z] + row[column.ROLL_Z]
    if not math.isfinite(x + y):
        return False
    since_s = row[column.T] - m["heard_s"]
    if math.isfinite(m["x"]) and since_s <= m["max_gap_s"] + EPSILON_S:
        if math.hypot(x - m["x"], y - m["y"]) > LEAP_M + LEAP_MPS * since_s:
            return False
        if loaded:
            m["dx"] = m["dx"] + x - m["x"]
            m["dy"] = m["dy"] + y - m["y"]
            m["dz"] += z - m["z"] if math.isfinite(z - m["z"]) else 0.0
        elif row[column.FZ] > m["touching_n"]:
            m["light_x"] = m["light_x"] + x - m["x"]
            m["light_y"] = m["light_y"] + y - m["y"]
    m["x"] = x
    m["y"] = y
    m["z"] = z
    return True


@lean_kernel
def follow_motion(state: Memory, row: Array, dt: float, blend: float) -> None:
    """The filtered slide (fx, fy) since this reference began, its velocity, and the push behind it."""
    m = state[0]
    t = row[column.T]
    # The reference was renewed: bank the slide so far with its σ, and measure from zero again.
    if row[column.REFERENCE] != m["reference"]:
        if m["located"]:
            m["total_x"] += m["fx"]
            m["total_y"] += m["fy"]
            m["total_sigma"] += m["sigma_m"]
            m["total_push_x"] += m["push_x"]
            m["total_push_y"] += m["push_y"]
            m["total_pressed"] += m["pressed"]
            m["mu_banked"] = m["mu_peak"]
            m["mu_peak"] = 0.0
        m["fx"] = m["fy"] = m["push_x"] = m["push_y"] = m["origin_count"] = m["trail_count"] = 0.0
        m["twist"] = m["spin"] = m["slow_x"] = m["slow_y"] = m["pressed"] = 0.0
        m["reference"] = row[column.REFERENCE]
        m["window_s"] = t
        m["confirmed"] = 0.0
        m["located"] = 1.0
    if t - m["window_s"] <= m["hold_s"] / 2 + EPSILON_S:
        # The origin is a mean, or one sample's noise would stay in the whole stance.
        m["origin_count"] += 1
        m["ox"] += (m["dx"] - m["ox"]) / m["origin_count"]
        m["oy"] += (m["dy"] - m["oy"]) / m["origin_count"]
        m["oz"] += (m["dz"] - m["oz"]) / m["origin_count"]
    x = m["dx"] - m["ox"]
    y = m["dy"] - m["oy"]
    z = m["dz"] - m["oz"]
    w = row[column.QW]
    i = row[column.QX]
    j = row[column.QY]
    k = row[column.QZ]
    # On a slope the sole sinks along its normal, which is partly horizontal.
    nx, ny, nz = rotated(w, i, j, k, 0.0, 0.0, 1.0)
    sunk = x * nx + y * ny + z * nz
    if nz > STEEPEST_COSINE and math.hypot(x - sunk * nx, y - sunk * ny) < math.hypot(x, y):
        x = x - sunk * nx
        y = y - sunk * ny
    step_x = blend * (x - m["fx"])
    step_y = blend * (y - m["fy"])
    m["fx"] += step_x
    m["fy"] += step_y
    # A source with no velocity has its positions differenced, under a slower filter.
    if math.isfinite(row[column.VX] + row[column.VY]):
        m["vx"] += blend * (row[column.VX] - m["vx"])
        m["vy"] += blend * (row[column.VY] - m["vy"])
    elif dt > 0:
        m["vx"] += blend / 4 * (step_x / dt - m["vx"])
        m["vy"] += blend / 4 * (step_y / dt - m["vy"])
    shear_x, shear_y, _ = rotated(w, i, j, k, m["shear_x"], m["shear_y"], 0.0)
    if dt > 0:
        m["gain_mps"] += blend * (math.hypot(step_x, step_y) / dt - m["gain_mps"])
    if math.isfinite(shear_x):
        m["pull_x"] = shear_x
        m["pull_y"] = shear_y
        m["push_x"] -= shear_x * math.hypot(step_x, step_y)
        m["push_y"] -= shear_y * math.hypot(step_x, step_y)
        m["pressed"] += m["normal"] * math.hypot(step_x, step_y)
    # The larger σ. Adding zero times their sum makes it NaN if either is, which `max` alone would not.
    sigma_x = row[column.SIGMA_X]
    sigma_y = row[column.SIGMA_Y]
    m["sigma_m"] = max(sigma_x, sigma_y) + 0 * (sigma_x + sigma_y)
    m["sigma_v"] = row[column.SIGMA_V]
