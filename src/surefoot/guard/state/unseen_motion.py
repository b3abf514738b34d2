"""How far the robot may have gone while nothing watched it: in a gap of the IMU, or across a restart."""

import math
from dataclasses import replace

import numpy as np

from surefoot.core.frame import ImuSample, JointSample
from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.numerics.vectors import rotate, sub, take
from surefoot.core.records.state import BodyState
from surefoot.core.robot import ControllerTraits
from surefoot.core.units import NS_PER_S, Array, Vec2
from surefoot.guard.physics.model.body import Body
from surefoot.guard.physics.model.stance import SOLES
from surefoot.guard.state.kalman import ATTITUDE, VELOCITY

REACH_SIGMAS = 2.0
"""The farthest that the robot can have gone counts as this many σ, which leaves 3σ a margin."""
YAW_ACCELERATION_RADPS2 = 2.0
STANDING_MPS = 0.05
MISSED_SHARE = 0.3
JERK_MPS3 = 30.0
SWAY_RADPS2 = 3.0
"""How fast a walking base's acceleration and rate of turn swing between two samples."""
SAME_STANCE_RAD = 0.05
"""While no joint of the legs has turned by this much, a standing robot has not stepped."""


def speed_mps(state: BodyState) -> float:
    return math.hypot(state.com_velocity_mps.item(0), state.com_velocity_mps.item(1))


def reach(traits: ControllerTraits, from_mps: float, from_radps: float, duration_s: float) -> Vec2:
    """The most distance and turn in this time, speeding up from these rates to the controller's fastest."""
    return (
        _travel(from_mps, traits.acceleration_mps2, traits.forward_mps, duration_s),
        _travel(from_radps, YAW_ACCELERATION_RADPS2, traits.yaw_radps, duration_s),
    )


def _travel(speed: float, acceleration: float, fastest: float, duration_s: float) -> float:
    """∫ min(v_max, v + a·t) dt"""
    fastest = max(fastest, speed)
    speeding_s = min((fastest - speed) / acceleration, duration_s)
    return speed * speeding_s + acceleration * speeding_s**2 / 2 + fastest * (duration_s - speeding_s)


def bridged_turn_rad(last: BodyState, imu: ImuSample, gap_s: float) -> float:
    """σ of the heading across a short gap, which the filter bridges with the one sample after it.

    The rate of turn may have been anything between none and the sum of those on either side.
    """
    rates_radps = abs(last.angular_velocity_radps.item(2)) + math.hypot(*imu.gyro_radps.tolist())
    return rates_radps * gap_s / REACH_SIGMAS


def bridge(
    covariances: Array,
    world_from_imu: Array,
    before: ImuSample,
    after: ImuSample,
    step_s: float,
    missed_s: float,
) -> tuple[Array, Array]:
    """The mean specific force and turn rate over a step in which samples were lost, or skipped by a slow loop.

    Every filter's covariance is widened by what they may have held.
    """
    means = np.empty((2, 3))
    sensed = (before.accel_mps2, after.accel_mps2, before.gyro_radps, after.gyro_radps)
    _bridge(covariances, world_from_imu, *sensed, step_s, missed_s, means)
    return means[0], means[1]


@lean_kernel
def _bridge(
    covariances: Array,
    world_from_imu: Array,
    accel_before: Array,
    accel: Array,
    gyro_before: Array,
    gyro: Array,
    step_s: float,
    missed_s: float,
    means: Array,
) -> None:
    """Over a missed time T, the mean of a signal is taken midway between its ends a and b, with

        σ² = (MISSED_SHARE·|b − a|)² + (rate·T)²    along each of the world's axes,

    where the rate is how fast it may swing unseen. Its integral then has a σ of T times that.
    """
    earlier_share = 0.5 * missed_s / step_s
    for axis in range(3):
        means[0, axis] = accel[axis] + earlier_share * (accel_before[axis] - accel[axis])
        means[1, axis] = gyro[axis] + earlier_share * (gyro_before[axis] - gyro[axis])
    changes = rotate(world_from_imu, sub(take(accel, 0), take(accel_before, 0)))
    turn_changes = rotate(world_from_imu, sub(take(gyro, 0), take(gyro_before, 0)))
    for index in range(len(covariances)):
        for axis in range(3):
            change = MISSED_SHARE * changes[axis]
            turn_change = MISSED_SHARE * turn_changes[axis]
            velocity = VELOCITY + axis
            attitude = ATTITUDE + axis
            covariances[index, velocity, velocity] += missed_s**2 * (change**2 + (JERK_MPS3 * missed_s) ** 2)
            covariances[index, attitude, attitude] += missed_s**2 * (
                turn_change**2 + (SWAY_RADPS2 * missed_s) ** 2
            )


class ImuGap:
    """One gap, from the last state before it."""

    def __init__(self, body: Body, last: BodyState) -> None:
        self._traits = body.robot.controller
        self._legs = [joint for sole in SOLES for joint in body.chain(sole)]
        standing = all(last.contact) and speed_mps(last) < STANDING_MPS
        self._stance = last.q[self._legs] if standing else None
        self._speed_mps = speed_mps(last)
        self._yaw_radps = abs(last.angular_velocity_radps.item(2))
        self._seen_ns = last.t_ns
        self._counted = (0.0, 0.0)

    def widen(self, t_ns: int, joints: JointSample, least_s: float) -> Vec2:
        """The σ of place and of heading to add since the last call. The gap counts as `least_s` or longer."""
        if self._stance is not None:
            if np.abs(joints.q[self._legs] - self._stance).max() < SAME_STANCE_RAD:
                self._seen_ns = max(self._seen_ns, joints.t_ns)
                return (0.0, 0.0)
            self._stance = None
        unseen_s = max((t_ns - self._seen_ns) / NS_PER_S, least_s)
        distance_m, turn_rad = reach(self._traits, self._speed_mps, self._yaw_radps, unseen_s)
        counted_m, counted_rad = self._counted
        # No heading is more than half a turn out.
        self._counted = (max(distance_m, counted_m), max(min(turn_rad, math.pi), counted_rad))
        return (
            (self._counted[0] - counted_m) / REACH_SIGMAS,
            (self._counted[1] - counted_rad) / REACH_SIGMAS,
        )


def invalidated(last: BodyState) -> BodyState:
    """The last pose, marked as not valid and with nothing known of the soles."""
    nan = (math.nan, math.nan, math.nan)
    left, right = (
        replace(sole, force_n=nan, moment_nm=nan, position_m=nan, velocity_mps=nan) for sole in last.soles
    )
    return replace(last, valid=False, soles=(left, right))
