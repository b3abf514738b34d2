"""The floating-base estimator: frames in, the whole body's state out."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from surefoot.core.frame import Frame, ImuSample, JointSample, OdometrySample
from surefoot.core.records.health import OdometryInnovation
from surefoot.core.records.payload import BodyShare
from surefoot.core.records.state import BodyState, ContactAdvice, SoleObservation
from surefoot.core.robot.sensors import Sensor
from surefoot.core.units import NS_PER_S, Array, Vec3, to_ns
from surefoot.guard.physics.model.body import Body
from surefoot.guard.physics.model.stance import SOLES
from surefoot.guard.state import filter_bank as bank
from surefoot.guard.state import frames, kalman, limbs
from surefoot.guard.state.doubt import AT_THE_START, Doubt
from surefoot.guard.state.drift import Drift
from surefoot.guard.state.first_guess import first_guess, is_jolt, is_still
from surefoot.guard.state.foot_wrenches import SensedWrenches
from surefoot.guard.state.odometry_aid import OdometryAid
from surefoot.guard.state.rolling import follow_roll
from surefoot.guard.state.torque_wrenches import TorqueWrenches
from surefoot.guard.state.unseen_motion import ImuGap, bridge, bridged_turn_rad, invalidated

NO_ADVICE = (ContactAdvice(), ContactAdvice())
_UNSEEN = np.full((2, bank.SOLE_OUTPUT), math.nan)
SETTLING_S = 0.2
RESTART_AFTER_S = 0.25
"""A longer gap in the IMU cannot be bridged, so the filter starts again from where it was."""
MOVING_SETTLING_S = 1.0
DISPUTE_SMOOTHING_S = 0.5
DISPUTE_SHARE = 0.4
"""The feet's forces are disputed when they miss what the IMU feels by this much of the weight."""


class StateEstimator:
    """Leaves `body` posed in the world after each step. `start` is the x, y and heading between the feet."""

    def __init__(
        self,
        body: Body,
        start: Vec3 = (0.0, 0.0, 0.0),
        stale_after_s: float = 0.04,
        doubt: Doubt = AT_THE_START,
    ) -> None:
        self._body = body
        self._start = start
        sensors = body.robot.sensors
        data = body.data
        imu = sensors.imu
        encoders = sensors.encoders

        def stale_ns(sensor: Sensor) -> int:
            return to_ns(stale_after_s + sensor.latency_s + 1.0 / sensor.rate_hz)

        self._imu_stale_ns = stale_ns(imu)
        self._joints_stale_ns = stale_ns(encoders)
        self._feet = (
            SensedWrenches(sensors.feet, stale_ns(sensors.feet)) if sensors.feet else TorqueWrenches(body)
        )
        self._stand_in = TorqueWrenches(body) if sensors.feet and sensors.joint_torque else None
        """It gives the force on a foot whose sensor has failed, so that the robot can still come to a stop."""
        self._is_unaided = sensors.feet is None and sensors.odometry is None
        self._jolts_left = round(SETTLING_S * imu.rate_hz) if self._is_unaided else 0
        """How many more jolts may start the filter again, before its first valid state."""
        self._imu_period_s = 1.0 / imu.rate_hz
        densities = (imu.accel_noise_density, imu.gyro_noise_density, imu.accel_bias_walk, imu.gyro_bias_walk)
        self._noise = np.array([*np.square(densities), body.gravity_mps2])
        wander = (encoders.kinematic_sigma_m, encoders.wander_s, encoders.wander_rad)
        rates = (imu.gyro_noise_density * math.sqrt(imu.rate_hz), encoders.velocity_noise_radps)
        self._errors = np.array([*wander, sensors.odometry.bias_mps if sensors.odometry else 0.0, *rates])
        self._bank = (
            np.zeros((3, kalman.NOMINAL)),
            np.zeros((3, kalman.ERRORS, kalman.ERRORS)),
            np.zeros((2, bank.FOOT_MEMORY)),
        )
        self._nominal = self._bank[0][bank.BASE]
        self._covariance = self._bank[1][bank.BASE]
        self._limbs = limbs.at_rest(body)
        self._joint_shape = (len(body.joint_names),)
        self._quats = np.array([(1.0, 0.0, 0.0, 0.0)] * 2)
        soles = np.array([body.sites[sole] for sole in SOLES], dtype=np.int64)
        motion = (data.site_xpos, data.site_xmat, data.cvel, data.subtree_com[body.base], data.xipos)
        self._posed = (soles, *motion, body.model.body_mass, self._quats)
        frames_of_soles = np.array([soles, body.model.site_bodyid[soles]], dtype=np.int64)
        half_m = (body.robot.soles.length_m / 2, body.robot.soles.width_m / 2)
        rolling = (frames_of_soles, data.site_xmat, data.cvel, self._feet.wrenches, half_m)
        # With odometry the feet are trusted too little for their roll to matter.
        self._rolling = None if sensors.odometry else rolling
        self.drift = Drift(sensors, complex(*start[:2]), doubt)
        self._gap: ImuGap | None = None
        self._coordinates = (data.qpos, data.qvel)
        self._given = np.zeros((2, bank.FOOT_INPUT))
        self._seen = np.full((2, bank.SOLE_OUTPUT), math.nan)
        self._imu_in_base = np.zeros(limbs.IMU_MOTION)
        self._advice: Sequence[ContactAdvice] = ()
        self._imu: ImuSample | None = None
        self._joints: JointSample | None = None
        self._filter_ns: int | None = None
        self._started_ns = 0
        self._began_moving = False
        self._odometry = OdometryAid(self._imu_in_base)
        self._references = [0, 0]
        self._force_mismatch = 0.0
        self._state = self._before_any_sample()

    @property
    def legs(self) -> TorqueWrenches | None:
        """What reads the feet's forces from the joint torques. None for a robot with force sensors."""
        return self._feet if isinstance(self._feet, TorqueWrenches) else None

    def step(
        self, frame: Frame, advice: Sequence[ContactAdvice] = NO_ADVICE, shares: Sequence[BodyShare] = ()
    ) -> BodyState:
        """Samples that are not finite, of the wrong size or out of order are left out, and so go stale."""
        self._body.carry(shares)
        imu = frame.imu
        joints = frame.joints
        t_ns = frame.t_ns
        if joints is not None and self._usable(joints):
            self._joints = joints
        if isinstance(self._feet, SensedWrenches):
            self._feet.update(frame)
            if self._stand_in and (stale := self._feet.stale):
                self._feet.wrenches[stale] = self._stand_in.wrenches[stale]
        if imu is not None and self._joints is not None and self._is_next(imu, t_ns):
            earlier = self._imu or imu
            self._imu = imu
            self._state = self._advance(imu, earlier, self._joints, frame, advice)
        elif frame.odometry is not None and self._filter_ns is not None:
            self._take_odometry(frame.odometry)
        if self._state.valid and not self._fresh(t_ns):
            self._state = invalidated(self._state)
        if not self._state.valid and self._joints is not None and self._imu_is_lost(t_ns):
            self._doubt_the_gap(t_ns, self._joints)
            self._state = replace(self._state, sigma_position_m=self.drift.doubt.sigma_m)
        return self._state

    def _imu_is_lost(self, t_ns: int) -> bool:
        return self._filter_ns is not None and t_ns - self._filter_ns > RESTART_AFTER_S * NS_PER_S

    def _doubt_the_gap(self, t_ns: int, joints: JointSample) -> None:
        """The robot may have walked on since the IMU fell silent."""
        if self._gap is None:
            self._gap = ImuGap(self._body, self._state)
            self.drift.add(scatter_m2=kalman.level_variance(self._covariance, kalman.POSITION))
        sigma_m, sigma_rad = self._gap.widen(t_ns, joints, RESTART_AFTER_S)
        if sigma_m or sigma_rad:
            self.drift.add(bias_m=sigma_m, heading_rad=sigma_rad)

    def _usable(self, joints: JointSample) -> bool:
        return joints.q.shape == self._joint_shape == joints.dq.shape and frames.bounded(joints.q, joints.dq)

    def _is_next(self, imu: ImuSample, t_ns: int) -> bool:
        if self._filter_ns is not None and -RESTART_AFTER_S * NS_PER_S < imu.t_ns - self._filter_ns <= 0:
            return False
        whole = imu.accel_mps2.shape == (3,) == imu.gyro_radps.shape
        return (
            whole and imu.t_ns - t_ns <= self._imu_stale_ns and frames.bounded(imu.accel_mps2, imu.gyro_radps)
        )

    def _fresh(self, t_ns: int) -> bool:
        if self._imu is None or self._joints is None:
            return False
        return (
            abs(t_ns - self._imu.t_ns) <= self._imu_stale_ns
            and abs(t_ns - self._joints.t_ns) <= self._joints_stale_ns
        )

    def _advance(
        self,
        imu: ImuSample,
        earlier: ImuSample,
        joints: JointSample,
        frame: Frame,
        advice: Sequence[ContactAdvice],
    ) -> BodyState:
        body = self._body
        given = self._given
        t_ns = imu.t_ns
        joints_fresh = abs(t_ns - joints.t_ns) <= self._joints_stale_ns
        ahead_s = (t_ns - joints.t_ns) / NS_PER_S if joints_fresh else 0.0
        limbs.soles_from_imu(*self._limbs, joints.q, joints.dq, ahead_s, given, self._imu_in_base)
        step_s = (t_ns - self._filter_ns) / NS_PER_S if self._filter_ns is not None else math.inf
        self._filter_ns = t_ns
        if self._jolts_left and is_jolt(imu, body.gravity_mps2):
            self._jolts_left -= 1
            step_s = math.inf
        if 0.0 < step_s <= RESTART_AFTER_S:
            if step_s * NS_PER_S > self._imu_stale_ns:
                self.drift.add(heading_rad=bridged_turn_rad(self._state, imu, step_s))
                self._odometry.unbroken_since_ns = t_ns
            sensed = (imu.accel_mps2, imu.gyro_radps)
            if (missed_s := step_s - self._imu_period_s) > self._imu_period_s / 2:
                sensed = bridge(
                    self._bank[1], self._nominal[kalman.ROTATION :], earlier, imu, step_s, missed_s
                )
            gained = bank.propagate_all(*self._bank, *sensed, earlier.accel_mps2, step_s, self._noise)
            self._odometry.feel(t_ns, gained, self._state)
        else:
            restart = math.isfinite(step_s)
            if restart:
                self._doubt_the_gap(t_ns, joints)
            self._begin(imu, joints, restart)
            step_s = 0.0
        self._gap = None
        if frame.odometry is not None:
            self._take_odometry(frame.odometry)
        if advice is not self._advice:
            self._advice = tuple(advice)
            given[:, bank.HOLDS : bank.ROLL] = [(foot.holds, foot.sink_rate_mps) for foot in advice]
        weight_n = body.mass_kg * body.gravity_mps2 if joints_fresh else math.nan
        aided = self._odometry.is_fresh(t_ns)
        if not aided:
            # The yield was measured against this filter's own velocity, so feeding it back would run away.
            given[:, bank.SINK_RATE] = 0.0
        walk = bank.ANCHOR_WALK_WITH_ODOMETRY_M_PER_ROOT_S if aided else bank.ANCHOR_WALK_M_PER_ROOT_S
        if self._rolling:
            follow_roll(*self._rolling, weight_n, given)
        feet = (given, self._feet.wrenches, weight_n)
        bank.take_feet(*self._bank, *feet, imu.gyro_radps, step_s, walk, self._errors, self._seen)
        whole = np.empty((frames.WHOLE, 3))
        readings = (imu.accel_mps2, imu.gyro_radps, joints.q, joints.dq)
        frames.place_model(self._nominal, self._imu_in_base, *readings, ahead_s, *self._coordinates, whole)
        body.place()
        frames.read_whole(*self._posed, whole)
        solver = self._feet if isinstance(self._feet, TorqueWrenches) else self._feet.stale and self._stand_in
        if solver:
            has_torque = joints_fresh and joints.tau is not None and joints.tau.shape == joints.q.shape
            torque = joints.tau if has_torque else None
            force = whole[frames.BASE_ROTATION : frames.BASE_VELOCITY] @ whole[frames.BASE_FORCE]
            solver.update(joints.t_ns, torque, force)
        running_s = (t_ns - self._started_ns) / NS_PER_S
        if running_s < MOVING_SETTLING_S + bank.RENEW_S and self._is_unaided:
            self._doubt_the_start(running_s, imu, joints)
        valid = running_s >= SETTLING_S and self._fresh(frame.t_ns)
        self._jolts_left = 0 if valid else self._jolts_left
        state = self._publish(t_ns, valid, whole, joints, step_s)
        if self.drift.is_due(step_s):
            stood_s = float(self._bank[2][:, bank.LOADED_S].min()) if state.valid else 0.0
            self.drift.collect(self._nominal, self._covariance, self._quats, stood_s)
        return state

    def _doubt_the_start(self, running_s: float, imu: ImuSample, joints: JointSample) -> None:
        """With neither force sensors nor odometry, a start in motion leaves a velocity error that reads as sinkage.

        A sole whose reference dates from then is not located.
        """
        if running_s < SETTLING_S and not is_still(imu, joints, self._body.gravity_mps2):
            self._began_moving = True
        if self._began_moving:
            self._seen[running_s - self._seen[:, bank.SOLE_AGE] < MOVING_SETTLING_S, : bank.SOLE_AGE] = (
                math.nan
            )

    def _begin(self, imu: ImuSample, joints: JointSample, restart: bool) -> None:
        last = self._state
        x, y, z = last.sole_positions_m.mean(axis=0) if restart else (*self._start[:2], 0.0)
        heading = last.heading_rad if restart else self._start[2]
        levers = self._given[:, bank.LEVER : bank.LEVER + 3]
        base_from_imu = self._imu_in_base[limbs.IMU_ROTATION :].reshape(3, 3)
        self._nominal[:], self._covariance[:] = first_guess(
            self._body, imu, joints, levers, base_from_imu, (x, y, z), heading
        )
        self._bank[2][:] = 0.0
        if is_still(imu, joints, self._body.gravity_mps2):
            self._bank[2][:, bank.LOADED_S] = bank.STANDING_S
        self._started_ns = imu.t_ns
        self._began_moving = False
        self._odometry.restart(imu.t_ns)

    def innovation(self, sample: OdometrySample) -> OdometryInnovation | None:
        """What a sample would tell the filter, which does not take it in."""
        now = self._odometry.carried_forward(sample, self._state)
        if now is None:
            return None
        x, y, z = now
        vx, vy, vz = self._nominal[kalman.VELOCITY : kalman.VELOCITY + 3].tolist()
        fx, fy, fz = self._odometry.felt_mps
        since_ns = self._odometry.unbroken_since_ns
        return OdometryInnovation((x - vx, y - vy, z - vz), (x - fx, y - fy, z - fz), since_ns)

    def _take_odometry(self, sample: OdometrySample) -> None:
        if (now := self._odometry.carried_forward(sample, self._state)) is not None:
            bank.take_odometry(*self._bank, now, sample.sigma_mps**2)
            self._odometry.taken_ns = sample.t_ns

    def _publish(self, t_ns: int, valid: bool, whole: Array, joints: JointSample, step_s: float) -> BodyState:
        body = self._body
        references = self._references
        resting = self._bank[2].item
        left, right, left_new, right_new, heading_rad, sigma_m, sigma_mps, unfelt_mps2 = frames.summary(
            whole,
            self._feet.wrenches,
            self._seen if valid else _UNSEEN,
            self._quats,
            self._covariance,
            body.mass_kg,
        )
        mismatch = unfelt_mps2 / body.gravity_mps2
        if mismatch == mismatch:
            self._force_mismatch += (
                (mismatch - self._force_mismatch) * step_s / (step_s + DISPUTE_SMOOTHING_S)
            )
        disputed = abs(self._force_mismatch) > DISPUTE_SHARE
        if left_new:
            references[0] = t_ns
        if right_new:
            references[1] = t_ns
        return BodyState(
            t_ns,
            valid,
            whole[frames.BASE_POSITION],
            whole[frames.BASE_ROTATION : frames.BASE_VELOCITY],
            heading_rad,
            whole[frames.BASE_VELOCITY],
            whole[frames.BASE_TURNING],
            whole[frames.BASE_FORCE],
            math.sqrt(sigma_m**2 + self.drift.variance_m2),
            sigma_mps,
            joints.q,
            joints.dq,
            body.mass_kg,
            whole[frames.COM],
            whole[frames.COM_VELOCITY],
            whole[frames.SOLE_POSITIONS :],
            (resting(0, bank.RESTING) > 0.0, resting(1, bank.RESTING) > 0.0),
            (
                SoleObservation(t_ns, *left, references[0], disputed),
                SoleObservation(t_ns, *right, references[1], disputed),
            ),
            legs.sigma_support_n if (legs := self.legs) else 0.0,
        )

    def _before_any_sample(self) -> BodyState:
        """A robot that stands at the start, marked as not valid."""
        whole = np.zeros((frames.WHOLE, 3))
        cos = math.cos(self._start[2])
        sin = math.sin(self._start[2])
        whole[frames.BASE_ROTATION : frames.BASE_VELOCITY] = ((cos, -sin, 0), (sin, cos, 0), (0, 0, 1))
        whole[[frames.BASE_POSITION, frames.COM]] = (
            *self._start[:2],
            self._body.robot.controller.com_height_m,
        )
        whole[frames.SOLE_POSITIONS :] = (*self._start[:2], 0.0)
        rest = np.zeros(self._joint_shape)
        return self._publish(0, False, whole, JointSample(0, rest, rest), 0.0)
