"""A run in which the robot decides for itself: the engine, its camera, its pack and its dock."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from surefoot.autonomy.machines.battery import S_PER_H, Pack
from surefoot.autonomy.machines.gestures import Gestures
from surefoot.autonomy.machines.greeter import Greeter
from surefoot.autonomy.machines.roster import Timetable
from surefoot.autonomy.navigation.figure_eight import FigureEight
from surefoot.autonomy.perception.channel import Engine, Picture
from surefoot.autonomy.records import Activity, Contacts
from surefoot.autonomy.walking.baked import Gaits, builtin_gaits, load_gaits
from surefoot.core.frame import Frame
from surefoot.core.limits import Limits
from surefoot.core.records.state import BodyState
from surefoot.core.robot.camera import Camera
from surefoot.core.units import NS_PER_S, Vec3
from surefoot.guard.physics.model.body import Body
from surefoot.sim.controller.arms.command import upper_joints
from surefoot.sim.controller.controller import Controller
from surefoot.sim.controller.running import Gait
from surefoot.sim.devices.power import PowerModel
from surefoot.sim.missions.dock_ledge import DockLedge
from surefoot.sim.missions.gift import Gift
from surefoot.sim.scenarios.scenario import Staging
from surefoot.sim.sensors.ray_camera import RayCamera
from surefoot.sim.sensors.social_sensors import Ears, Faces
from surefoot.sim.world.crowd import Crowd
from surefoot.sim.world.part import WorldPart
from surefoot.sim.world.surroundings import SimulatedSurroundings
from surefoot.sim.world.world import World

FRAME_NS = 20_000_000
FRAME_S = FRAME_NS / NS_PER_S
DRIVES_FADE_S = 1.0
PARKED_STEP_S = 60.0
REAL_TIME = (
    Activity.DOCK,
    Activity.DOCKED,
    Activity.UNDOCK,
    Activity.FALLEN,
    Activity.EVACUATE,
    Activity.RUN,
)
"""These are never compressed, so the pack's reserve for the walk to the dock is tried as it is."""


@dataclass(frozen=True, slots=True)
class Parked:
    """The hours on the dock after the run, by the charger's own rules and the pack's model alone."""

    t_s: tuple[float, ...]
    charge: tuple[float, ...]
    contacts: tuple[Contacts, ...]


class Shift(WorldPart):
    def __init__(
        self, staging: Staging, controller: Controller, crowd: Crowd, surroundings: SimulatedSurroundings
    ) -> None:
        scenario, robot, site = staging.scenario, staging.robot, staging.site
        assert scenario.shift is not None
        self._staging, self.script = staging, scenario.shift
        self._controller, self._crowd, self._surroundings = controller, crowd, surroundings
        body, patrol = Body(robot, site.gravity_mps2), scenario.shift.patrol
        gestures = Gestures([body.joint_names[joint] for joint in upper_joints(body)], controller.start_q)
        script = self.script
        eight = FigureEight(patrol.centre, patrol.length, patrol.width)
        length_s = S_PER_H * (script.shift_h or math.inf)
        timetable = Timetable(S_PER_H * script.next_shift_in_h, script.shifts, length_s, script.starts_docked)
        self.gift = Gift(script.gift_kg) if script.gift_kg else None
        self._shoulder = body.joint_names.index("left_shoulder_pitch") if self.gift else 0
        crowd.load = self.gift
        self.greeter = Greeter(
            robot,
            site,
            scenario.policy,
            eight,
            gestures,
            scenario.speed,
            timetable,
            body.joint_names,
            _baked_loops(robot.name, body),
            has_gift=self.gift is not None,
        )
        self._engine = Engine(1.0 / FRAME_S, self._render if self.script.channel else None)
        self._engine.add(self.greeter)
        self.ledge = DockLedge(scenario.dock) if scenario.dock else None
        self.pack = Pack(robot.battery, self.script.charge) if robot.battery else None
        self._power = PowerModel(robot, body.joint_names) if robot.battery else None
        evacuation = self.script.evacuation
        self._arm_at_s = sorted(evacuation.arm_at_s) if evacuation else []
        self._alarm = evacuation
        self.least_charge = script.charge
        self.drives_share = 1.0
        """Of the drives' torque. It fades to nothing on the ledge."""

    def start(self, world: World) -> None:
        sensors, given = world.robot.sensors, (self._staging.scenario, self._crowd, world)
        self._world, self._torque_limits_nm = world, world.torque_limits_nm.copy()
        self._faces = Faces(sensors.faces, *given) if sensors.faces else None
        self._ears = Ears(sensors.microphones, *given) if sensors.microphones else None
        assert sensors.camera is not None
        self._camera = RayCamera(sensors.camera, self._surroundings.scene, world.random("camera"))

    def step(
        self, frame: Frame, state: BodyState, limits: Limits, findings: Sequence[object]
    ) -> tuple[Vec3, list[object]]:
        """Every control step. Returns the command, and the behaviour's records for the log."""
        greeter = self.greeter
        greeter.feel(frame, state, limits, findings)
        self._controller.may_rise = self.script.gets_up and greeter.recovery.may_rise
        if self.gift and frame.joints and frame.joints.tau is not None:
            greeter.senses.shoulder_nm = frame.joints.tau.item(self._shoulder)
            self.gift.held_out = greeter.activity is Activity.OFFER
            self.gift.gripped = greeter.offering.holds
        if frame.t_ns % FRAME_NS == 0:
            self._sense()
            self._pass_time()
            self._engine.step(frame.t_ns)
            self._operate(frame.t_ns / NS_PER_S)
            joints = greeter.gestures.joints
            self._controller.gesture = (
                None if greeter.gestures.resting else (frame.t_ns, joints.value, joints.rate)
            )
        self._controller.gait = Gait.RUN if greeter.interlock.armed else Gait.WALK
        records, greeter.records = greeter.records, []
        return greeter.command, records

    def parked(self) -> Parked | None:
        """Call it once, at the end. None unless the robot is on its dock."""
        robot, charger, pack = self._staging.robot, self.greeter.charger, self.pack
        if not (charger and charger.live and pack and robot.dock and robot.electronics):
            return None
        assert self.greeter.roster is not None
        t_s = self.greeter.senses.day_s
        rows: list[tuple[float, float, Contacts]] = []
        while t_s <= self.greeter.roster.begun * S_PER_H * self.script.next_shift_in_h or not rows:
            rows.append((t_s, pack.charge, charger.step(t_s, True, pack.charge)))
            if charger.contacts is Contacts.CHARGING:
                pack.recharge(robot.dock, robot.electronics.docked_w, PARKED_STEP_S)
            t_s += PARKED_STEP_S
        return Parked(*zip(*rows, strict=True))

    def _sense(self) -> None:
        world, greeter, senses, robot = self._world, self.greeter, self.greeter.senses, self._staging.robot
        live = greeter.charger is not None and greeter.charger.live
        senses.standing = self._controller.standing or live
        senses.face = (self._faces.sample(world) if self._faces else None) or senses.face
        senses.sound = self._ears.sample(world) if self._ears else None
        senses.mated = self.ledge is not None and self.ledge.offer(world, greeter.wants_ledge)
        if robot.dock and robot.dock.ledge and (live or self.drives_share < 1.0):
            fade = FRAME_S / DRIVES_FADE_S
            self.drives_share = min(max(self.drives_share + (-fade if live else fade), 0.0), 1.0)
            world.torque_limits_nm[:] = self._torque_limits_nm * self.drives_share**3
            if self.drives_share < 1.0 and not live:
                self._controller.restart()

    def _pass_time(self) -> None:
        """Advance the day's clock and the pack by one frame. Between two shifts, a frame on the dock is a minute."""
        world = self._world
        greeter = self.greeter
        robot = self._staging.robot
        roster = greeter.roster
        span_s = FRAME_S * (1.0 if greeter.activity in REAL_TIME else self.script.time_compression)
        if roster and roster.charger.live and not roster.is_last_shift and roster.begun:
            span_s = PARKED_STEP_S
        greeter.senses.day_s += span_s
        if not (self.pack and self._power):
            return
        if not (roster and roster.charger.live):
            self.pack.discharge(self._power.draw_w(world.torque_nm, world.data.qvel[world.joints]), span_s)
        elif roster.charger.contacts is Contacts.CHARGING and robot.dock and robot.electronics:
            self.pack.recharge(robot.dock, robot.electronics.docked_w, span_s)
        greeter.senses.charge = self.pack.charge
        self.least_charge = min(self.least_charge, self.pack.charge)

    def _operate(self, t_s: float) -> None:
        if self._alarm and t_s >= self._alarm.alarm_at_s:
            self.greeter.evacuate(self._alarm.exit)
            self._alarm = None
        while self._arm_at_s and t_s >= self._arm_at_s[0]:
            self._arm_at_s.pop(0)
            self.greeter.arm_running()

    def _render(self, asset: object, camera: Camera, t_ns: int) -> Picture | None:
        if self.script.dark(t_ns / NS_PER_S):
            return None
        data, base = self._world.data, self._world.base
        self._surroundings.place_people()
        pose = (data.xpos[base], data.xmat[base].reshape(3, 3), data.qvel[:3], data.qvel[3:6])
        return self._camera.render(t_ns, *pose, self._surroundings.laser_spots_m())


def _baked_loops(robot_name: str, body: Body) -> Gaits | None:
    """Those that ship for this robot under this gravity. Without them, the fallback sets its own pace."""
    if builtin_gaits(robot_name) is None:
        return None
    gaits = load_gaits(robot_name)
    fits = math.isclose(gaits.gravity_mps2, body.gravity_mps2) and set(gaits.joint_names) <= set(
        body.joint_names
    )
    return gaits if fits else None
