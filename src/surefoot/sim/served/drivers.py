"""A simulated robot's sensors on the topics, and in the types, that their usual drivers use."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from surefoot.core.frame import DepthSample, Frame, JointSample, PeopleSample, PoseSample
from surefoot.core.robot.sensors import DepthCamera, Mount
from surefoot.core.units import Array, Vec3, to_ns
from surefoot.guard.physics.lidar_cloud import Points
from surefoot.live.dds.participant import LATCHED, RELIABLE, Participant
from surefoot.live.dds.raw import RawPublisher
from surefoot.live.decoding.encoding import Values, encoded, header, quaternion, stamp, xyz
from surefoot.live.decoding.messages import Messages, own_type
from surefoot.live.inputs.depth_inputs import CAMERA_INFO, IMAGE, info_topic
from surefoot.live.inputs.lidar_inputs import CLOUD
from surefoot.live.inputs.people_inputs import DETECTIONS
from surefoot.live.inputs.placement import BASE_LINK, as_pose
from surefoot.live.wiring import LOW_STATE_TOPIC, RAW_COMMAND
from surefoot.logs.mapping.recognition import LOW_STATE
from surefoot.logs.mapping.transform_chain import IDENTITY, TRANSFORMS, RigidPose
from surefoot.logs.run.derived import codec_for
from surefoot.sim.loop.run import Run
from surefoot.sim.served.low_state import LowStateWriter

CLOUD_TOPIC = "/livox/lidar"
DEPTH_TOPIC = "/camera/depth/image_rect_raw"
PEOPLE_TOPIC = "/people"
LIDAR_FRAME = "livox_frame"
DEPTH_FRAME = "camera_depth_optical_frame"
HEARTBEAT_NS = to_ns(0.05)
_OWN_TYPES = ("surface", "fixed_surface", "beacon")
"""The fields of `Frame` for which ROS has no usual message."""
_FLOAT32 = 7


class Drivers:
    """Stamps are the simulator's time, from `epoch_ns` on."""

    def __init__(self, run: Run, participant: Participant, messages: Messages, epoch_ns: int) -> None:
        robot = run.staging.robot
        self._run = run
        self._participant = participant
        self._store = messages.store
        self._epoch_ns = epoch_ns
        self._publishers: dict[str, RawPublisher] = {}
        self._low_state = LowStateWriter(robot, run.world.joint_names, messages)
        self._joints: JointSample | None = None
        self._windings_c: Array | None = None
        self.state = self._publisher(LOW_STATE_TOPIC, LOW_STATE)
        self.clock = self._publisher("/clock", "rosgraph_msgs/msg/Clock")
        self._publishers["/tf_static"] = participant.publisher("/tf_static", TRANSFORMS[0], LATCHED)
        mounts = {LIDAR_FRAME: robot.sensors.lidar, DEPTH_FRAME: robot.sensors.depth}
        fixed = [self._mounted(frame, sensor.mount) for frame, sensor in mounts.items() if sensor]
        self._send(
            "/tf_static", TRANSFORMS[0], {"transforms": [self._link(0, BASE_LINK, robot.base), *fixed]}
        )

    def publish(self, frame: Frame, world_from_base: Array) -> None:
        """The clock comes last, so that whoever follows it finds this tick's samples waiting."""
        camera = self._run.staging.robot.sensors.depth
        surroundings = self._run.surroundings
        self._joints = frame.joints or self._joints
        self._windings_c = frame.windings.temperature_c if frame.windings else self._windings_c
        if frame.t_ns % HEARTBEAT_NS == 0 or frame.emergency_stop:
            self._send("/emergency_stop", "std_msgs/msg/Bool", {"data": frame.emergency_stop})
        if frame.pose:
            self._send_fix(frame.pose)
        if frame.people:
            self._send_people(frame.people, world_from_base)
        if frame.depth and camera:
            self._send_depth(frame.depth, camera)
        if frame.lidar and surroundings and surroundings.cloud_m is not None:
            self._send_cloud(frame.lidar.t_ns, surroundings.cloud_m)
        for field in _OWN_TYPES:
            if sample := getattr(frame, field):
                record: Any = type(sample)
                data = codec_for(record).encode(replace(sample, t_ns=sample.t_ns + self._epoch_ns))
                self._publisher(f"/{field}", own_type(record)).send(bytes(data))
        if frame.imu and self._joints:
            self.state.send(
                self._low_state.encode(frame.imu, self._joints, world_from_base, self._windings_c)
            )
        self.send_clock(frame.t_ns)

    def send_clock(self, t_ns: int) -> None:
        self._send("/clock", "rosgraph_msgs/msg/Clock", {"clock": stamp(t_ns + self._epoch_ns)})

    def send_wanted(self, velocity: Vec3) -> None:
        """As a planner would."""
        twist = {"linear": xyz(*velocity[:2]), "angular": xyz(0.0, 0.0, velocity[2])}
        self._send(RAW_COMMAND, "geometry_msgs/msg/Twist", twist)

    def _send_fix(self, fix: PoseSample) -> None:
        pose = (*fix.position_m.tolist(), *fix.site_from_base.tolist())
        chain = [self._link(fix.t_ns, "odom", BASE_LINK, pose), self._link(fix.t_ns, "map", "odom")]
        self._send("/tf", TRANSFORMS[0], {"transforms": chain})

    def _send_people(self, scan: PeopleSample, world_from_base: Array) -> None:
        """From the heading frame into the base's, which leans with the robot."""
        heading_rad = math.atan2(world_from_base[1, 0], world_from_base[0, 0])
        cos = math.cos(heading_rad)
        sin = math.sin(heading_rad)
        places_m = scan.positions_m @ np.array([[cos, sin, 0.0], [-sin, cos, 0.0]]) @ world_from_base
        person = {"results": [{"hypothesis": {"class_id": "person", "score": 1.0}}]}
        found = [{**person, "bbox": {"center": {"position": xyz(*at)}}} for at in places_m.tolist()]
        self._send(
            PEOPLE_TOPIC, DETECTIONS, {"header": self._header(scan.t_ns, BASE_LINK), "detections": found}
        )

    def _send_depth(self, sample: DepthSample, camera: DepthCamera) -> None:
        size = {
            "header": self._header(sample.t_ns, DEPTH_FRAME),
            "height": camera.rows,
            "width": camera.columns,
        }
        fx = camera.columns / 2 / math.tan(math.radians(camera.horizontal_fov_deg) / 2)
        fy = camera.rows / 2 / math.tan(math.radians(camera.vertical_fov_deg) / 2)
        lens = (fx, 0, (camera.columns - 1) / 2, 0, fy, (camera.rows - 1) / 2, 0, 0, 1)
        self._send(info_topic(DEPTH_TOPIC), CAMERA_INFO, {**size, "distortion_model": "plumb_bob", "k": lens})
        pixels = np.frombuffer(sample.depth_m.astype("<f4").tobytes(), np.uint8)
        self._send(
            DEPTH_TOPIC, IMAGE, {**size, "encoding": "32FC1", "step": 4 * camera.columns, "data": pixels}
        )

    def _send_cloud(self, t_ns: int, points_m: Points) -> None:
        fields = [
            {"name": axis, "offset": 4 * at, "datatype": _FLOAT32, "count": 1}
            for at, axis in enumerate("xyz")
        ]
        data = np.frombuffer(points_m.T.astype("<f4").tobytes(), np.uint8)
        size = {"height": 1, "width": points_m.shape[1], "point_step": 12, "row_step": len(data)}
        values = {
            "header": self._header(t_ns, LIDAR_FRAME),
            **size,
            "fields": fields,
            "data": data,
            "is_dense": True,
        }
        self._send(CLOUD_TOPIC, CLOUD, values)

    def _mounted(self, frame: str, mount: Mount) -> Values:
        return self._link(0, mount.body, frame, as_pose(mount))

    def _link(self, t_ns: int, parent: str, child: str, pose: RigidPose = IDENTITY) -> Values:
        transform = {"translation": xyz(*pose[:3]), "rotation": quaternion(pose)}
        return {"header": self._header(t_ns, parent), "child_frame_id": child, "transform": transform}

    def _header(self, t_ns: int, frame: str) -> Values:
        return header(t_ns + self._epoch_ns, frame)

    def _send(self, topic: str, ros_type: str, values: dict[str, Any]) -> None:
        self._publisher(topic, ros_type).send(encoded(self._store, ros_type, values))

    def _publisher(self, topic: str, ros_type: str) -> RawPublisher:
        if topic not in self._publishers:
            self._publishers[topic] = self._participant.publisher(topic, ros_type, RELIABLE, depth=8)
        return self._publishers[topic]
