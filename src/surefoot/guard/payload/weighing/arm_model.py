"""The empty robot's arms, moved as measured: what they explain, and how they would feel a load.

The model floats level at the origin without gravity, and accelerates as the IMU says. So weighing
needs no estimate of the base, and takes gravity from the accelerometer.
"""

import mujoco
import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.records.payload import WeighingSource
from surefoot.core.robot import Robot
from surefoot.core.robot.hold import HOLD_SITES
from surefoot.core.units import Array
from surefoot.guard.payload.motion.shifting_load_detector import PERIOD_S
from surefoot.guard.payload.weighing import arm_motion
from surefoot.guard.payload.weighing.intervals import Interval, Motion
from surefoot.guard.payload.weighing.readings import Readings
from surefoot.guard.payload.weighing.rigid_wrench import sensor_from_grasp
from surefoot.guard.payload.weighing.sources import TORQUE_GAIN_ERROR, weighing_sources, wrist_sites
from surefoot.guard.payload.weighing.wrists import wrist_maps, wrist_wander
from surefoot.guard.physics.model.arms import PALMS
from surefoot.guard.physics.model.body import BASE_COORDINATES, BASE_DOFS, Body

REACH_M = 0.3
"""A hand that moves at v counts as turning at v over this, in the test for stillness."""


class ArmModel:
    """After `move`, `origin_m` and `axes` are the grasp frame in the base frame."""

    def __init__(self, robot: Robot, gravity_mps2: float) -> None:
        self.body = body = Body(robot, gravity_mps2)
        self._model = body.model
        self._data = body.data
        body.model.opt.gravity[:] = 0.0
        body.data.qpos[:BASE_COORDINATES] = (0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0)
        self._sensors = robot.sensors
        self.sources = weighing_sources(robot)
        wrists = wrist_sites(robot) if WeighingSource.WRIST_FT in self.sources else []
        bearing = HOLD_SITES if robot.hold else PALMS
        self.palms = [name.replace("wrist", "palm") for name in wrists] or list(bearing)
        left, right = (body.chain(site) for site in bearing)
        arms = [joint for joint in left + right if (joint in left) != (joint in right)]
        waist = [joint for joint in left if joint in right]
        self.joints = np.array(waist + arms if robot.hold else arms, int)
        if not len(self.joints):
            cause = "no joint lies between the base and the supports, so none can feel a load"
            raise InputError(cause, "Mount them above the waist, or on the arms.", robot.name, "hold")
        self._dofs = BASE_DOFS + self.joints
        self._palm_sites = [body.sites[palm] for palm in self.palms]
        self._wrist_sites = [body.sites[wrist] for wrist in wrists]
        self._wrist_links = body.model.site_bodyid[self._wrist_sites].tolist()
        self.hand_mass_kg = float(body.model.body_subtreemass[body.model.site_bodyid[self._palm_sites]].sum())
        self.hand_links = [body.model.body(body.model.site_bodyid[site]).name for site in self._palm_sites]
        self._imu = body.sites["imu"]
        self._imu_on_waist = bool(body.chain("imu"))
        self._rotations = body.data.site_xmat.reshape(-1, 3, 3)
        data = body.data
        links = body.model.site_bodyid
        self._angles = data.qpos[BASE_COORDINATES:]
        self._still = np.zeros((6, body.model.nv))
        self._base = (data.site_xpos[self._imu], data.site_xmat[self._imu], data.qvel, data.qacc)
        ends = (self._palm_sites[0], self._palm_sites[-1])
        palms, sensors = (
            np.array([(site, links[site]) for site in sites], dtype=np.int64).reshape(-1, 2)
            for sites in (ends, self._wrist_sites)
        )
        poses = (data.site_xpos, data.site_xmat)
        centre = data.subtree_com[body.base]
        self._palm_inputs = (palms, *poses, data.cvel, data.cacc, centre)
        self._wrist_inputs = (sensors, *poses, data.cfrc_int, centre)
        self._own = np.zeros((len(wrists), 6))
        self.origin_m = np.zeros(3)
        self.axes = np.eye(3)
        self.regressor = np.zeros((6, 10))
        self._turn_radps = 0.0

    def move(self, motion: Motion) -> None:
        """Pose the model as measured, and work out the forces inside the empty arms and the grasp frame's regressor."""
        model = self._model
        data = self._data
        self._angles[:] = motion.q
        mujoco.mj_kinematics(model, data)
        mujoco.mj_comPos(model, data)
        waist = self.body.jacobian("imu") if self._imu_on_waist else self._still
        felt = (motion.specific_force_mps2, motion.gyro_radps, motion.gyro_radps2)
        arm_motion.drive_base(*self._base, waist, *felt, motion.dq, motion.ddq)
        mujoco.mj_comVel(model, data)
        mujoco.mj_rnePostConstraint(model, data)
        self.origin_m, self.axes, self.regressor, turn_radps, speed_mps = arm_motion.grasp_frame(
            *self._palm_inputs
        )
        self._turn_radps = max(turn_radps, speed_mps / REACH_M)

    def unexplained(self, wrenches: Array, bias: Array, parameters: Array) -> Array:
        """What the wrists read beyond their bias, the hands and a rigid load, in the grasp frame."""
        grasp = (self.origin_m, self.axes, self.regressor)
        return arm_motion.unexplained_wrench(*self._wrist_inputs, *grasp, wrenches, bias, parameters)

    def wrist_values(self, wrenches: Array) -> tuple[Array, Array]:
        """The wrenches less the hands' own, and each sensor's map from the grasp frame."""
        data = self._data
        sites = self._wrist_sites
        places = data.site_xpos[sites]
        rotations = self._rotations[sites]
        centre = data.subtree_com[self.body.base]
        for own, link, place, turn in zip(self._own, self._wrist_links, places, rotations, strict=True):
            mujoco.mju_transformSpatial(own, data.cfrc_int[link], 1, place, centre, turn.ravel())
        # MuJoCo gives what the arm exerts on the hand, moment first.
        values = wrenches + self._own[:, (3, 4, 5, 0, 1, 2)]
        return values, sensor_from_grasp((places - self.origin_m) @ self.axes, self.axes.T @ rotations)

    def readings(self, source: WeighingSource, interval: Interval) -> Readings | None:
        """One source's reading of the interval that was last given to `move`. None if the source failed."""
        if source is WeighingSource.WRIST_FT:
            return None if interval.wrenches is None else self._wrists(interval, interval.wrenches)
        return None if interval.torques_nm is None else self._torques(interval, interval.torques_nm)

    def _wrists(self, interval: Interval, wrenches: Array) -> Readings:
        sensor = self._sensors.wrists
        sensors = self._sensors
        assert sensor is not None
        values, from_grasp = self.wrist_values(wrenches)
        sees, squeeze = wrist_maps(from_grasp[None])
        # Each joint's flex moves its own wrist. The accelerometer's bias tilts both, about the grasp.
        twists = np.empty((len(values), 6, len(self.joints) + 3))
        for twist, site, mapped in zip(twists, self._wrist_sites, from_grasp, strict=True):
            flex = self._jacobian(self._data.site_xpos[site], site, self._rotations[site])
            twist[:, :-3] = sensors.encoders.wander_rad * flex
            tilt = np.vstack((mapped[3:, :3], mapped[:3, :3]))
            twist[:, -3:] = sensors.imu.accel_bias_mps2 / self.body.gravity_mps2 * tilt
        wander = wrist_wander(values[None], twists, sensor.gain_error)
        noise = np.tile(np.repeat([sensor.force_noise_n, sensor.moment_noise_nm], 3), len(values))
        rate_hz = min(sensor.rate_hz, interval.wrist_hz)
        return self._readings(interval, values.ravel(), noise**2 / rate_hz, sees, squeeze, wander)

    def _torques(self, interval: Interval, torques_nm: Array) -> Readings:
        """The load's wrench w, from τ + Jᵀ·w = M·q̈ + b on the arms' own joints.

        τ is the measured torque, J the grasp's Jacobian, and M·q̈ + b the torque that the empty arms need.
        """
        model = self._model
        data = self._data
        sensor = self._sensors.joint_torque
        assert sensor is not None
        needed = np.empty(model.nv)
        mujoco.mj_rne(model, data, 1, needed)
        needed += model.dof_armature * data.qacc + model.dof_damping * data.qvel
        values = needed[self._dofs] - torques_nm
        arms = [self._jacobian(self.origin_m, site, self.axes).T[None] for site in self._palm_sites]
        sees = (arms[0] + arms[-1]) / 2
        squeeze = arms[0] - arms[-1]
        wander = np.diag(TORQUE_GAIN_ERROR[sensor.source] * values)[None]
        rate_hz = min(self._sensors.encoders.rate_hz, interval.joints_hz)
        noise = np.full(len(values), sensor.noise_nm**2 / rate_hz)
        return self._readings(interval, values, noise, sees, squeeze, wander)

    def _jacobian(self, point_m: Array, site: int, axes: Array) -> Array:
        """The Jacobian of a point on a site's link, along these axes, with a column for each of the arms' joints."""
        jacobian = np.empty((2, 3, self._model.nv))
        mujoco.mj_jac(self._model, self._data, *jacobian, point_m, self._model.site_bodyid[site])
        return (axes.T @ jacobian[:, :, self._dofs]).reshape(6, -1)

    def _readings(
        self, interval: Interval, values: Array, density: Array, sees: Array, squeeze: Array, wander: Array
    ) -> Readings:
        """`density` is each channel's noise variance times its sample period, so a mean's is that over `PERIOD_S`."""
        span = np.array([[interval.start_s, interval.end_s]])
        noise = np.diag(density / PERIOD_S)[None]
        turn = np.array([self._turn_radps])
        return Readings(span, values[None], noise, sees, squeeze, self.regressor[None], wander, turn)
