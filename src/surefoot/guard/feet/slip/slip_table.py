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

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.records.feet import Grip
from surefoot.core.units import Array
from surefoot.guard.feet import sole_rows as column
from surefoot.guard.feet.slip.slip_signals import follow_force, follow_motion, follow_twist, travel
from surefoot.guard.feet.sole_rows import EPSILON_S, Memory

GRIPS = tuple(Grip)
PENDING, STICK, CREEP, UNKNOWN, SLIP = range(-1, 4)
"""Indices into `GRIPS`, from best to worst. PENDING is a test that is true and has not yet been held."""
CAUSES = ("none", "no_reference", "invalid", "disputed", "blind", "cop_drift", "unconfirmed")
NONE, NO_REFERENCE, INVALID, DISPUTED, BLIND, COP_DRIFT, UNCONFIRMED = range(len(CAUSES))

TRAIL_ROWS = 256
TRAIL_STEP_S = 0.004
FILTER_S = 0.008
"""The time constant with which force and motion are filtered."""
LIFTED_M = 0.03
"""A loaded sole that has risen this far is not where the force says it is."""
RUNNING_HOLDS = 3
"""A speed just beyond its band must last this many times `hold_s` to be a slip."""
SHOT_BANDS = 3
"""A speed this many times its band is a slip at once, without waiting for `hold_s`."""
PLAIN_BANDS = 3
"""A slide of this many creep bands, beyond the reference's error, is judged without waiting for `hold_s`."""
LIGHT_SLIDE_M = 0.012
"""A slide this long under too little load to judge friction by is CREEP."""
NO_SHEAR = 0.02
"""A shear under this share of the load points any way by noise alone, so it is no evidence for a marginal slide."""
OPPOSED = 0.5
"""The least cosine between a marginal slide and the way that the sole pushes the ground."""


@lean_kernel
def _since(began_s: float, t: float, holds: bool) -> float:
    """When a test last became true; inf while it is false."""
    return min(began_s, t) if holds else math.inf


@lean_kernel
def _decide(state: Memory, row: Array) -> tuple[int, int]:
    """The verdict on one loaded sample, and its cause. See `slip_memory` for the state's fields."""
    m = state[0]
    t = row[column.T]
    # A test has been held for long enough if it became true no later than this.
    held_since_s = t - m["hold_s"] + EPSILON_S
    slide = math.hypot(m["fx"], m["fy"])
    speed = math.hypot(m["vx"], m["vy"])
    total = math.hypot(m["total_x"] + m["fx"], m["total_y"] + m["fy"])
    if total >= m["farthest_m"]:
        m["farthest_m"] = total
        m["farthest_sigma"] = m["sigma_m"] + m["total_sigma"]
    m["fastest_mps"] = max(m["fastest_mps"], speed)
    noise_m = m["radius"] * m["sigma_m"]
    # What is left of the slide once the reference's error has been allowed for.
    proven_m = slide - noise_m
    # A slow slide spans several references. Judge their sum where it proves more than the present one.
    earlier_m = m["radius"] * m["total_sigma"]
    judged_m = slide
    earlier = 0.0
    if total - earlier_m > slide:
        earlier = 1.0
        judged_m = total
        noise_m += earlier_m
        proven_m = total - noise_m
    beyond_band = proven_m > 0 and judged_m > m["band_m"]
    fast = speed > max(m["band_mps"], m["radius"] * m["sigma_v"]) and math.isfinite(row[column.VX])
    precise = m["sigmas"] * m["sigma_v"] <= m["blind_mps"]
    precise &= m["sigmas"] * m["sigma_m"] <= max(m["blind_m"], m["blind_mps"] * (t - m["window_s"]))
    moving = slide > m["moving_m"] or speed > m["band_mps"] or abs(m["twist"]) > 2 / 3 * m["twist_rad"]
    slid_lightly = math.hypot(m["light_x"] + m["fx"], m["light_y"] + m["fy"]) > LIGHT_SLIDE_M

    m["disputed_s"] = _since(m["disputed_s"], t, row[column.DISPUTED] != 0 or m["dz"] - m["oz"] > LIFTED_M)
    m["beyond_s"] = _since(m["beyond_s"], t, beyond_band)
    m["fast_s"] = _since(m["fast_s"], t, fast)
    m["moving_s"] = _since(m["moving_s"], t, moving or slid_lightly)
    m["blind_s"] = _since(m["blind_s"], t, not precise)
    m["drifting_s"] = _since(m["drifting_s"], t, math.hypot(m["drift_x"], m["drift_y"]) > m["drift_limit_m"])

    if not (m["sigma_m"] >= 0 and m["sigma_v"] >= 0):
        return UNKNOWN, INVALID
    if m["disputed_s"] <= t:
        return (UNKNOWN if m["disputed_s"] <= held_since_s else PENDING), DISPUTED
    # A learned gait may pivot on a loaded foot at every step. Only a twist that met little friction is a slip.
    if abs(m["spin"]) > m["twist_rad"] and precise:
        return SLIP, NONE
    # A run is measured from where the foot was last slow, or the reference's drift would count toward it.
    if not fast:
        m["slow_x"] = m["fx"]
        m["slow_y"] = m["fy"]
    run_m = min(slide, math.hypot(m["fx"] - m["slow_x"], m["fy"] - m["slow_y"]))
    # A sole that rocks or wobbles is fast, and goes nowhere. A gearbox that crosses its play goes a little way.
    shot_far = run_m > m["sudden"] * m["band_m"]
    ran_long = t - m["fast_s"] + EPSILON_S >= RUNNING_HOLDS * m["hold_s"]
    sustained = ran_long and shot_far and run_m > m["band_m"]
    # Once a light foot breaks loose, the leg throws it clear in less time than the hold.
    shooting = fast and min(speed, m["gain_mps"]) > SHOT_BANDS * m["band_mps"] and shot_far
    # The ground's shear opposes a real slide.
    if shooting and m["vx"] * m["pull_x"] + m["vy"] * m["pull_y"] <= 0:
        return SLIP, NONE
    if m["beyond_s"] <= held_since_s or sustained or proven_m > PLAIN_BANDS * m["band_m"]:
        # An error in the reference has no reason to line up with friction. A real slide must.
        push_x = m["push_x"] + earlier * m["total_push_x"]
        push_y = m["push_y"] + earlier * m["total_push_y"]
        push = math.hypot(push_x, push_y)
        along = (m["fx"] + earlier * m["total_x"]) * push_x + (m["fy"] + earlier * m["total_y"]) * push_y
        # A log that does not give the shear's direction leaves every sum at zero, and the slide is then believed.
        has_shear = push >= NO_SHEAR * (m["pressed"] + earlier * m["total_pressed"])
        opposed = has_shear and along >= OPPOSED * judged_m * push
        # No friction drives a sole onward, so a short slide that way is an error, as of a sole that rolls off.
        if has_shear and along < -OPPOSED * judged_m * push and proven_m <= PLAIN_BANDS * m["band_m"]:
            return UNKNOWN, UNCONFIRMED
        # So a slide that does line up needs less margin over the noise.
        margin_m = min(noise_m, m["band_m"] / 2) if opposed else noise_m
        return (SLIP, NONE) if proven_m > margin_m or (sustained and opposed) else (UNKNOWN, UNCONFIRMED)
    if m["blind_s"] <= held_since_s:
        return UNKNOWN, BLIND
    if m["drifting_s"] <= held_since_s:
        return UNKNOWN, COP_DRIFT
    if m["moving_s"] <= held_since_s:
        return CREEP, NONE
    return (STICK if min(m["moving_s"], m["blind_s"], m["beyond_s"]) > t else PENDING), NONE


@lean_kernel
def _record_verdict(state: Memory, trail: Array, t: float, grip: int, cause: int) -> bool:
    """Keeps the worst verdict, and a trail from which to find an onset. True for a newly confirmed slip."""
    m = state[0]
    # After a confirmed slip, a renewed reference starts with an empty trail. The same slide must not be confirmed
    # again from it, with the little friction of a foot at rest, so the foot has to leave the band once more.
    proven_m = math.hypot(m["fx"], m["fy"]) - m["radius"] * m["sigma_m"]
    new_slide = m["worst"] != SLIP or proven_m > m["band_m"] or abs(m["spin"]) > m["twist_rad"]
    if grip != PENDING:
        m["grip"] = grip
    if grip > m["worst"]:
        m["worst"] = grip
        m["cause"] = cause
    if grip == STICK:
        m["mu_held"] = m["mu_most"]
    confirmed = grip == SLIP and new_slide and not m["confirmed"]
    if grip == SLIP and (confirmed or math.hypot(m["vx"], m["vy"]) > m["blind_mps"]):
        m["slid_s"] = m["doubted_s"] = t
    if grip == UNKNOWN:
        m["doubted_s"] = t
    if confirmed or t - m["trail_s"] + EPSILON_S >= TRAIL_STEP_S:
        at = int(m["trail_count"]) % TRAIL_ROWS
        trail[at, 0] = t
        trail[at, 1] = m["fx"]
        trail[at, 2] = m["fy"]
        trail[at, 3] = m["mu"]
        m["trail_count"] += 1
        m["trail_s"] = t
    if confirmed:
        m["confirmed"] = 1.0
    return confirmed


@lean_kernel
def judge(state: Memory, trail: Array, rows: Array) -> int:
    """Judges rows until a slip is confirmed, and returns how many that took; -1 if none was."""
    m = state[0]
    for index in range(len(rows)):
        row = rows[index]
        t = row[column.T]
        force = row[column.FZ]
        dt = t - m["t"]
        m["t"] = t
        blend = dt / (dt + FILTER_S)
        # A foot may land moving. That scuff is measured, and not judged.
        if t - m["start_s"] + EPSILON_S < m["scuff_s"]:
            if travel(state, row, True):
                m["scuff_m"] = math.hypot(m["dx"], m["dy"])
            m["heard_s"] = t
            continue
        loaded = force >= m["loaded_n"]
        silent = t - m["heard_s"] > m["max_gap_s"] + EPSILON_S
        placed = math.isfinite(force) and travel(state, row, loaded)
        if placed or force < m["loaded_n"]:
            m["heard_s"] = t
        if loaded and math.isfinite(force):
            follow_force(state, row, blend)
            follow_twist(state, row, blend)
        if silent or not loaded:
            m["ahead_x"] = math.nan
        if placed and loaded:
            follow_motion(state, row, dt, blend)
        if silent or (loaded and not m["located"] and t - m["start_s"] > m["scuff_s"] + m["max_gap_s"]):
            grip = UNKNOWN
            cause = INVALID if math.isfinite(m["x"]) else NO_REFERENCE
        elif placed and loaded:
            grip, cause = _decide(state, row)
        else:
            if force < m["loaded_n"]:
                # `moving_s` runs on: a foot that is moving on both sides of a bounce has not stuck.
                m["beyond_s"] = m["fast_s"] = math.inf
                m["disputed_s"] = m["blind_s"] = m["drifting_s"] = math.inf
                light_m = math.hypot(m["light_x"] + m["fx"], m["light_y"] + m["fy"])
                if placed and m["located"] and light_m > LIGHT_SLIDE_M:
                    m["worst"] = max(m["worst"], CREEP)
            continue
        if _record_verdict(state, trail, t, grip, cause):
            return index + 1
    return -1
