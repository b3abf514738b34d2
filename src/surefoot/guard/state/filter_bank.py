"""The base filter, and for each foot a copy of it that does not rest on that foot.

A base estimate that is anchored on a foot cannot judge that foot. So at first contact the base filter is
copied, and the copy runs on the IMU and odometry alone. The sole's position in that copy is what slip and
sinkage are judged by, and the copy's covariance gives its σ.
"""

import math

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.numerics.vectors import add, cross, dot, put, rotate, scale, sub, take
from surefoot.core.units import Array, Vec2, Vec3
from surefoot.guard.state import kalman
from surefoot.guard.state.kalman import ANCHORS, GYRO_BIAS, POSITION, ROTATION, VELOCITY

BASE = 0
"""The index of the base filter. Foot i's copy is 1 + i."""

TOUCHING_SHARE = 0.025
BEARING_SHARE = 0.15
"""With `TOUCHING_SHARE`, shares of the robot's weight: first contact, and enough load to rest on."""
SPRINGING_SHARE = 0.35
"""Under this load, ground and canopy lift the sole back up, which would read as the robot sinking."""
LANDING_S = 0.05
"""A foot may still be sliding for this long after it takes load, so its anchor is loose."""
SETTLING_S = 0.18
"""Soil goes on yielding for a while after the load has peaked."""
LIFTED_S = 0.12
"""The copy outlives the contact by this long, to follow the foot out of mud."""
RENEW_S = 1.0
"""A copy drifts without its foot, so in a long stance it is copied afresh this often."""
ANCHOR_WALK_M_PER_ROOT_S = 0.005
"""The random walk of the anchor of a foot that holds. The smaller it is, the more the filter trusts the foot."""
ANCHOR_WALK_WITH_ODOMETRY_M_PER_ROOT_S = 0.015
"""With odometry the feet are trusted less, so that creep under every foot cannot drag the estimate."""
STANDING_WALK_M_PER_ROOT_S = 0.0025
STANDING_S = 0.7
"""Two feet that have both held this long are trusted sideways as far as the kinematics allow."""
LOOSE_WALK_M_PER_ROOT_S = 0.3
STILL_MPS = 0.04
STIRRED_WALK_ROOT_S = 2.0
"""A sole that is seen to move faster than `STILL_MPS` gets a random walk of this times the excess.

A force from joint torques outlasts the lift-off by its filter's delay, and a landing can outlast `LANDING_S`.
"""
SOFTEST_SINKAGE_M = 0.06
"""How far a foot may sink unannounced while it first takes the robot's weight."""
KINEMATIC_NOISE_M = 0.001
JOLT_SHARE = 1 / 12
"""The variance of an error that is uniform over one unit."""

FORKED = 0
FORKED_S = 1
CLEAR_S = 2
RESTING = 3
LOADED_S = 4
PEAK_LOAD = 5
ORIGIN = 6
FIRST_LEVER = 9
FOOT_MEMORY = 12
"""The fields above make one foot's memory.

They are: whether it has a copy, and that copy's age; how long it has been clear of the ground; whether the base
filter rests on it, and for how long; its peak load; and the sole's position and lever when the copy was made.
"""
LEVER = 0
LEVER_RATE = 3
LOAD, HOLDS, SINK_RATE = range(6, 9)
"""A foot's input: its place and rate from the IMU in the IMU's frame, its share of the weight, the advice."""
ROLL = 9
ROLL_WALK = 12
FOOT_INPUT = 13
"""The rest of a foot's input: the world velocity that rolling gives the sole's centre, and its random walk."""
SOLE_POSITION = 0
SOLE_VELOCITY = 3
SOLE_SIGMA = 6
SOLE_SIGMA_VELOCITY = 9
SOLE_AGE = 10
SOLE_OUTPUT = 11
"""The fields above make one sole's observation. SOLE_SIGMA is that of its displacement since the copy was made."""


@lean_kernel
def propagate_all(
    states: Array,
    covariances: Array,
    memories: Array,
    accel: Array,
    gyro: Array,
    earlier_accel: Array,
    step_s: float,
    noise: Array,
) -> Vec3:
    """Advance every live filter by one IMU sample. Returns the base filter's change of velocity."""
    sample = (take(accel, 0), take(gyro, 0))
    # A heel strike begins somewhere between two samples, so the vertical velocity is off by up to Δa·Δt.
    jolt_mps = rotate(states[BASE, ROTATION:], sub(sample[0], take(earlier_accel, 0)))[2] * step_s
    for index in range(3):
        covariances[index, VELOCITY + 2, VELOCITY + 2] += JOLT_SHARE * jolt_mps**2
    for foot in range(2):
        if memories[foot, FORKED]:
            kalman.propagate(states[1 + foot], covariances[1 + foot], *sample, step_s, noise)
    return kalman.propagate(states[BASE], covariances[BASE], *sample, step_s, noise)


@lean_kernel
def take_odometry(
    states: Array, covariances: Array, memories: Array, velocity: Vec3, variance: float
) -> None:
    """Correct every live filter by the IMU's present `velocity`, in the world of the base filter."""
    for index in range(3):
        if index == BASE or memories[index - 1, FORKED]:
            state = states[index]
            # The sensor measures in the body, so an error of attitude turns what it reports.
            lever = scale(velocity, -1.0)
            kalman.correct(
                state, covariances[index], sub(velocity, take(state, VELOCITY)), VELOCITY, lever, -1, variance
            )


@lean_kernel
def _sole_velocity(state: Array, given: Array, gyro: Vec3) -> Vec3:
    """Of the point that the sole rolls about: v + R·(ω × p + ṗ), less what rolling gives its centre."""
    relative = add(cross(sub(gyro, take(state, GYRO_BIAS)), take(given, LEVER)), take(given, LEVER_RATE))
    return sub(add(take(state, VELOCITY), rotate(state[ROTATION:], relative)), take(given, ROLL))


@lean_kernel
def _rest(
    state: Array,
    covariance: Array,
    foot: int,
    given: Array,
    memory: Array,
    gyro: Vec3,
    step_s: float,
    walks: Vec2,
) -> None:
    """Let the base filter rest on a loaded foot, as far as that foot can be trusted.

    `walks` are the random walks of its anchor: horizontal, then vertical.
    """
    if given[LOAD] < BEARING_SHARE * (0.5 if memory[RESTING] else 1.0):
        memory[RESTING] = memory[LOADED_S] = 0.0
        return
    lever = rotate(state[ROTATION:], take(given, LEVER))
    anchor = ANCHORS + 3 * foot
    if not memory[RESTING]:
        kalman.plant(state, covariance, foot, lever)
        memory[RESTING] = 1.0
    memory[LOADED_S] += step_s
    if memory[LOADED_S] < LANDING_S or not given[HOLDS]:
        walks = (LOOSE_WALK_M_PER_ROOT_S, LOOSE_WALK_M_PER_ROOT_S)
    elif memory[LOADED_S] < SETTLING_S or given[LOAD] < SPRINGING_SHARE:
        walks = (walks[0], LOOSE_WALK_M_PER_ROOT_S)
    unsure_mps = 2.0 * math.sqrt(kalman.level_variance(covariance, VELOCITY))
    x, y, z = _sole_velocity(state, given, gyro)
    speeds = (math.hypot(x, y), abs(z))
    for axis in range(3):
        stirred_mps = max(speeds[axis // 2] - STILL_MPS - unsure_mps, 0.0)
        stirred = min(STIRRED_WALK_ROOT_S * stirred_mps, LOOSE_WALK_M_PER_ROOT_S)
        wander = walks[axis // 2] ** 2 + given[ROLL_WALK] ** 2 + stirred**2
        covariance[anchor + axis, anchor + axis] += wander * step_s
        state[anchor + axis] += given[ROLL + axis] * step_s
    # Soil yields whenever the load passes its peak so far, and an advised rate may be wrong by its own size.
    peak = max(memory[PEAK_LOAD], given[LOAD])
    yielded = SOFTEST_SINKAGE_M**2 * (peak**2 - memory[PEAK_LOAD] ** 2) + given[SINK_RATE] ** 2 * step_s
    covariance[anchor + 2, anchor + 2] += yielded
    memory[PEAK_LOAD] = peak
    state[anchor + 2] -= given[SINK_RATE] * step_s
    residual = sub(take(state, anchor), add(take(state, POSITION), lever))
    kalman.correct(state, covariance, residual, POSITION, lever, anchor, KINEMATIC_NOISE_M**2)


@lean_kernel
def _foot_position(state: Array, given: Array) -> Vec3:
    return add(take(state, POSITION), rotate(state[ROTATION:], take(given, LEVER)))


@lean_kernel
def _sole(copy: Array, foot: int, given: Array, memory: Array) -> Vec3:
    """The sole's position in a copy: where it was at the fork, plus how far it now is from its anchor.

    Measured so, a correction that moves the sole and the anchor together is no movement.
    """
    return add(take(memory, ORIGIN), sub(_foot_position(copy, given), take(copy, ANCHORS + 3 * foot)))


@lean_kernel
def _fork(states: Array, covariances: Array, foot: int, given: Array, memory: Array, step_s: float) -> None:
    """Start, renew or end a foot's copy."""
    touching = abs(given[LOAD]) > TOUCHING_SHARE
    landed_again = touching and memory[CLEAR_S] > 0.5 * LIFTED_S
    memory[CLEAR_S] = 0.0 if touching else memory[CLEAR_S] + step_s
    memory[FORKED_S] += step_s
    if memory[CLEAR_S] > LIFTED_S:
        memory[FORKED] = memory[PEAK_LOAD] = 0.0
    # A force estimated from torques is not zero in swing, and a canopy is not the ground.
    renew_s = RENEW_S if memory[RESTING] or given[LOAD] > 0.5 * BEARING_SHARE else LANDING_S
    if not touching or (memory[FORKED] and memory[FORKED_S] < renew_s and not landed_again):
        return
    copy = states[1 + foot]
    # A renewed copy carries on from where the old one had the sole.
    renewed = memory[FORKED] and not landed_again
    origin = _sole(copy, foot, given, memory) if renewed else _foot_position(states[BASE], given)
    for i in range(kalman.NOMINAL):
        copy[i] = states[BASE, i]
    for i in range(kalman.ERRORS):
        for j in range(kalman.ERRORS):
            covariances[1 + foot, i, j] = covariances[BASE, i, j]
    kalman.plant(copy, covariances[1 + foot], foot, rotate(copy[ROTATION:], take(given, LEVER)))
    put(memory, ORIGIN, origin)
    put(memory, FIRST_LEVER, take(given, LEVER))
    memory[FORKED] = 1.0
    memory[FORKED_S] = 0.0


@lean_kernel
def _observe(
    state: Array,
    covariance: Array,
    foot: int,
    given: Array,
    memory: Array,
    gyro: Vec3,
    errors: Array,
    out: Array,
) -> None:
    """Write a sole's position, velocity and their σ into `out`.

    `errors` holds the kinematic σ, its time constant, a joint's wander, odometry's bias, and the noise of the
    gyro and of the joints' rates.
    """
    rotation = state[ROTATION:]
    local = take(given, LEVER)
    lever = rotate(rotation, local)
    position = _sole(state, foot, given, memory) if memory[FORKED] else _foot_position(state, given)
    put(out, SOLE_POSITION, position)
    put(out, SOLE_VELOCITY, _sole_velocity(state, given, gyro))
    worst = kalman.level_variance(covariance, VELOCITY)
    out[SOLE_SIGMA_VELOCITY] = math.sqrt(
        worst + errors[3] ** 2 + dot(local, local) * (errors[4] ** 2 + 1.5 * errors[5] ** 2)
    )
    age_s = out[SOLE_AGE] = memory[FORKED_S] * memory[FORKED]
    drift = (0.0, 0.0, 0.0)
    moved = (0.0, 0.0, 0.0)
    if memory[FORKED]:
        drift = kalman.displacement_variance(covariance, foot, lever)
        moved = sub(local, take(memory, FIRST_LEVER))
    # Kinematic error wanders with time, and a fixed error of the joints shows as the leg changes shape.
    wandered = 2.0 * errors[0] ** 2 * (1.0 - math.exp(-age_s / errors[1]))
    kinematic = wandered + 2.0 * errors[2] ** 2 * dot(moved, moved)
    for axis in range(3):
        variance = max(drift[axis], 0.0) + kinematic + (errors[3] * age_s) ** 2 + 2e-4**2
        out[SOLE_SIGMA + axis] = math.sqrt(variance)


@lean_kernel
def take_feet(
    states: Array,
    covariances: Array,
    memories: Array,
    given: Array,
    wrenches: Array,
    weight_n: float,
    gyro: Array,
    step_s: float,
    walk: float,
    errors: Array,
    out: Array,
) -> None:
    """Update the base filter from the feet, and observe each sole through its own copy."""
    for foot in range(2):
        load = wrenches[foot, 2] / weight_n
        given[foot, LOAD] = 0.0 if math.isnan(load) else load
        _fork(states, covariances, foot, given[foot], memories[foot], step_s)
    standing = min(memories[0, LOADED_S], memories[1, LOADED_S]) >= STANDING_S
    walks = (STANDING_WALK_M_PER_ROOT_S if standing else walk, walk)
    for foot in range(2):
        _rest(
            states[BASE], covariances[BASE], foot, given[foot], memories[foot], take(gyro, 0), step_s, walks
        )
    for foot in range(2):
        index = 1 + foot if memories[foot, FORKED] else BASE
        state = states[index]
        covariance = covariances[index]
        _observe(state, covariance, foot, given[foot], memories[foot], take(gyro, 0), errors, out[foot])
