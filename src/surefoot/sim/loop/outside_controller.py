"""Runs someone else's controller in the reference controller's place."""

from collections import deque
from collections.abc import Mapping

import numpy as np

from surefoot.core.control import ControllerSetup, JointCommand, Sensed
from surefoot.core.errors import InputError
from surefoot.core.frame import Frame, ImuSample, Intent, JointSample
from surefoot.core.limits import Limits
from surefoot.core.records.position import SitePosition
from surefoot.core.records.state import BodyState
from surefoot.core.robot import Robot
from surefoot.core.units import NS_PER_S, Array, Polygon, Vec3, to_ns
from surefoot.core.velocity_filter import VelocityFilter
from surefoot.core.weighing_routine import WeighingRoutine
from surefoot.guard.physics.model.body import Body
from surefoot.guard.physics.model.stance import SOLES
from surefoot.sim.controller.arms.command import ArmCommand
from surefoot.sim.loop.controller_import import OPTION, load_factory, their_code, their_fault
from surefoot.sim.world.world import TICK_NS, World

AT_REST_MPS, STRIDE_S = 0.08, 0.8
ROUTINE_NS = to_ns(0.01)
_FIELDS = ("q", "dq", "kp", "kd", "tau")
_NONE = np.zeros(0)


class OutsideController:
    """Gives it the sensors and the filtered velocity. Its joint command goes to the drives."""

    arms = ArmCommand(_NONE, _NONE, _NONE, _NONE, np.zeros((2, 6)))

    def __init__(self, name: str, robot: Robot, gravity_mps2: float) -> None:
        body = Body(robot, gravity_mps2)
        joints = body.joint_names
        factory = load_factory(name)
        with their_code("in its factory"):
            self._theirs = factory(
                ControllerSetup(
                    joint_names=joints,
                    files=robot.controller.files,
                    gravity_mps2=gravity_mps2,
                    period_s=TICK_NS / NS_PER_S,
                )
            )
        if not callable(getattr(self._theirs, "step", None)):
            cause = f"the factory returned {type(self._theirs).__name__}, which has no step"
            raise InputError(cause, "Return an object with step(sensed, velocity).", place=OPTION)
        self.routine = WeighingRoutine(robot, joints) if robot.hold and robot.hold.pose_rad else None
        pose_rad = self.routine.pose_rad if self.routine else {}
        self.start_q = _upper_body(body, getattr(self._theirs, "rest_rad", None), pose_rad)
        self.arm_joints: tuple[str, ...] = getattr(self._theirs, "arm_joints", ())
        """The joints for which it takes targets."""
        if untaken := [joint for joint in pose_rad if joint not in self.arm_joints]:
            remedy = "List it under the policy's 'arms', or as the controller's `arm_joints`."
            raise InputError(
                f"the controller takes no target for {untaken[0]}", remedy, robot.name, "hold.pose_rad"
            )
        self.arm_targets_rad: Mapping[str, float] | None = None
        """Passed on to it on each tick."""
        self.filter = VelocityFilter()
        self.position = SitePosition()
        """The guard's latest, by which the filter holds the robot's place."""
        self._imu: ImuSample | None = None
        self._joints: JointSample | None = None
        self._command = np.zeros((len(_FIELDS), len(joints)))
        self._track: deque[Array] = deque(maxlen=to_ns(STRIDE_S) // TICK_NS)
        self._route_m: Polygon | None = None
        self.velocity: Vec3 = (0.0, 0.0, 0.0)
        """The last that it was given."""

    @property
    def standing(self) -> bool:
        """Told to stay, and staying. A learned policy often marks time, so its feet may still move."""
        moved_m = np.linalg.norm((self._track[-1] - self._track[0])[:2]) if self._track else 0.0
        told_to_stay = self.filter.is_holding or not any(self.velocity)
        return told_to_stay and bool(moved_m < AT_REST_MPS * STRIDE_S)

    def intent(self, t_ns: int, route_m: Polygon) -> Intent | None:
        if route_m == self._route_m:
            return None
        self._route_m = route_m
        return Intent(route_m=route_m)

    def step(self, frame: Frame, state: BodyState, limits: Limits, command: Vec3) -> Array:
        """Rows of q, dq, kp, kd and tau. The drives are slack until the first samples have arrived."""
        self._imu, self._joints = frame.imu or self._imu, frame.joints or self._joints
        self._track.append(state.com_m)
        self.velocity = self.filter.step(limits, command, frame.t_ns, self.position.locate(state))
        if self.routine and self._joints and frame.t_ns % ROUTINE_NS == 0:
            self.arm_targets_rad = self.routine.step(limits, self._joints.q)
        if self._imu is None or self._joints is None:
            return self._command
        sensed = Sensed(
            t_ns=frame.t_ns,
            imu=self._imu,
            joints=self._joints,
            world_from_base=state.world_from_base,
            frame=frame,
            limits=limits,
            velocity_mps=state.velocity_mps,
            arm_targets_rad=self.arm_targets_rad,
        )
        try:
            given = self._theirs.step(sensed, self.velocity)
        except Exception as error:
            raise their_fault(error, f"at {frame.t_ns / NS_PER_S:g} s") from error
        self._take(given, frame.t_ns)
        return self._command

    def _take(self, given: object, t_ns: int) -> None:
        def refuse(what: str, remedy: str) -> InputError:
            return InputError(f"at {t_ns / NS_PER_S:g} s the controller gave {what}", remedy, place=OPTION)

        if not isinstance(given, JointCommand):
            raise refuse(type(given).__name__, "Return JointCommand(q=, kp=, kd=) or JointCommand(tau=).")
        for row, name in enumerate(_FIELDS):
            try:
                self._command[row] = getattr(given, name)
            except (TypeError, ValueError):
                remedy = f"Give {self._command.shape[1]} numbers, in the order of joint_names."
                raise refuse(f"a '{name}' that does not fit the joints", remedy) from None
        if not np.isfinite(self._command).all():
            name = _FIELDS[int(np.isfinite(self._command).all(axis=1).argmin())]
            raise refuse(
                f"a '{name}' that is not finite", "No drive can follow that. Correct the controller."
            )


def _upper_body(body: Body, rest_rad: Array | None, pose_rad: Mapping[str, float]) -> Array | None:
    """The angles of the joints that are in neither leg."""
    if rest_rad is None:
        return None
    if np.shape(rest_rad) != (len(body.joint_names),):
        remedy = f"Give {len(body.joint_names)} angles, in the order of joint_names."
        raise InputError("the controller's 'rest_rad' does not fit the joints", remedy, place=OPTION)
    angles_rad = [pose_rad.get(name, rest) for name, rest in zip(body.joint_names, rest_rad, strict=True)]
    return np.delete(angles_rad, [joint for sole in SOLES for joint in body.chain(sole)])


def servo(command: Array, world: World, torque_scale: float) -> Array:
    """The drives' own loop, on their own encoders."""
    q, dq, kp, kd, tau = command
    drives = world.drives
    drives.damp(kd)
    most = torque_scale * drives.limits_nm
    # The rate is the link's: a motor that had no mass would chatter across its play.
    asked = tau + kp * (q - drives.angles_rad) + kd * (dq - world.data.qvel[world.joints])
    torque: Array = np.minimum(np.maximum(asked, -most), most)
    return torque
