"""The map: a YAML file that says what a log's fields mean."""

from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from surefoot.core.files.description import Description, Positive, Section, load, locate
from surefoot.core.units import Quat, Vec3

Part = Literal["wrist", "left_wrist", "right_wrist", "left_foot", "right_foot", "base"]

PREFIXES: dict[Part, str] = {
    "wrist": "",
    "left_wrist": "left_wrist_",
    "right_wrist": "right_wrist_",
    "left_foot": "left_",
    "right_foot": "right_",
    "base": "imu_",
}


def _shorthand(value: Any) -> Any:
    """`fz: wrench.force.z` stands for `fz: {from: wrench.force.z}`."""
    return value if isinstance(value, dict | Section) else {"from": value}


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


class Time(Section):
    fields: str | tuple[str, str] | None = Field(None, alias="from")
    """One field, or whole seconds and their fraction. The `unit` is then the fraction's."""
    unit: str | None = None
    """Of the time's field."""
    rate_hz: Annotated[Positive, Field(ge=1e-6, le=1e9)] | None = None
    """For rows that carry no time."""
    offset_s: Annotated[float, Field(ge=-4e9, le=4e9)] = 0.0
    """Added to every time."""

    @model_validator(mode="after")
    def _one_clock(self) -> Self:
        if self.rate_hz and (self.fields or self.unit):
            raise ValueError("a stream has one clock. Give either 'rate_hz', or 'from' and its 'unit'.")
        return self


class MapEntry(Section):
    """One column, one vector of columns, or one value of every joint."""

    fields: Annotated[tuple[str, ...], BeforeValidator(_listed)] = Field(alias="from", min_length=1)
    """A field, a list of fields, or the name that a vector's fields share. A leading `-` turns the sign. For `q`,
    `dq` and `tau`, `*` stands for the joint's index or name.
    """
    unit: str | None = None
    """One of the units that the reference of constants lists."""
    scale: float = 1.0
    """A factor, which is applied after the unit."""
    offset: float = 0.0
    """In SI units, added last."""
    order: Literal["wxyz", "xyzw", "rpy", "rows", "columns"] | None = None
    """`wxyz` or `xyzw`, unless the fields are named; `rpy` for roll, pitch and yaw; `rows` or `columns` for a
    matrix.
    """
    inverse: bool = False
    """The log's orientation is sensor from world."""
    frame: Literal["own", "world"] = "own"
    """A force, moment or inertial vector along the world's axes is turned into the part's own."""

    @field_validator("scale")
    @classmethod
    def _not_zero(cls, scale: float) -> float:
        if scale == 0:
            raise ValueError("a scale of 0 would erase the signal. Leave the column out instead.")
        return scale


class SensorPlacement(Section):
    """Of the sensor, in the frame that the native columns use."""

    position_m: Vec3 = (0.0, 0.0, 0.0)
    """In the part's frame."""
    quat: Quat = (1.0, 0.0, 0.0, 0.0)
    """Part from sensor, as w, x, y, z."""

    @field_validator("quat")
    @classmethod
    def _unit_length(cls, quat: Quat) -> Quat:
        if not abs(sum(part * part for part in quat) - 1.0) < 0.02:
            raise ValueError("this is not a unit quaternion. Give w, x, y and z, whose squares add up to 1.")
        return quat


class PoseFrames(Section):
    """As ROS names them: the site's frame, and the one that the localisation system tracks."""

    parent: str = "map"
    """The site's frame in tf."""
    child: str = "base_link"
    """The base's frame in tf."""

    @field_validator("parent", "child")
    @classmethod
    def _without_slash(cls, frame: str) -> str:
        return frame.lstrip("/")


class StreamMap(Section):
    file: str | None = None
    """Beside the log or the map, or inside a folder. A leading `*` stands for the start of the log's name."""
    topic: str | None = None
    """The topic, sheet or group, where there is more than one."""
    part: Part | None = None
    """Columns may then leave out their prefix."""
    time: Annotated[Time, BeforeValidator(_shorthand)] | None = None
    """This stream's clock, in place of the map's."""
    sensor: SensorPlacement | None = None
    """Where the sensor sits in the part's frame. Wrenches and odometry are turned and moved, and IMU vectors turned."""
    joints: tuple[str | None, ...] = ()
    """The joints' names in the order of an array. `null` skips a place."""
    columns: dict[str, Annotated[MapEntry, BeforeValidator(_shorthand)]] = Field(default_factory=dict)
    """By native column or vector. Without it, the stream is read by its names or its standard type."""
    pose: PoseFrames | None = None
    """The stream is the position fix. `sensor` then places the child frame in the base's."""

    @model_validator(mode="after")
    def _pose_stands_alone(self) -> Self:
        if self.pose and (self.columns or self.part not in (None, "base")):
            raise ValueError("'pose' gives the base's pose and nothing else. Put the rest in another stream.")
        return self


def _on_topic(value: Any) -> Any:
    """`people: /tracks` stands for `people: {topic: /tracks}`."""
    return {"topic": value} if isinstance(value, str) else value


class Input(Section):
    """A topic that gives a field of `Frame` for which a log has no columns."""

    topic: str
    """The topic's name, which may also stand alone for the whole section."""
    fields: dict[str, Annotated[MapEntry, BeforeValidator(_shorthand)]] = Field(default_factory=dict)
    """Where each field of the record is, written as a column is."""


class SampleInput(Input):
    time: Annotated[Time, BeforeValidator(_shorthand)] | None = None
    """Its clock, written as a stream's is."""


class WindingInput(SampleInput):
    joints: tuple[str | None, ...] = ()
    """In the order of the array. By default, those of a stream on the same topic."""


class PeopleInput(SampleInput):
    """Neither a `PoseArray` nor a list of detections says what its sensor saw, so the map must."""

    field_of_view_deg: Annotated[Positive, Field(le=360)] | None = None
    """The angle, centred ahead, in which nobody can be hidden."""
    frame_id: str = "base_link"
    """A frame that stands for the base, if tf does not place it."""
    classes: tuple[str, ...] = ()
    """The detector's `class_id`s for people. Without any, every detection is a person."""


class DepthInput(SampleInput):
    info: str | None = None
    """The topic of its `CameraInfo`. By default, `camera_info` beside the image."""


class ScanInput(SampleInput):
    sigma_m: Positive | None = None
    """Of each range of a flash LiDAR's `LaserScan`, which states none."""


class HeldInput(Input):
    """Its value holds until the next message, or for `timeout_s`."""

    timeout_s: Annotated[Positive, Field(le=1e6)] | None = None
    """A value lapses after this long. By default the command's and the emergency stop's is 0.5 s, and the torque
    scale never lapses. The emergency stop's is 1 s at most, and in shadow mode it has none.
    """


class Output(Section):
    topic: str = "/cmd_vel"
    """The topic that your controller listens to."""
    stamped: bool = False
    """Send `TwistStamped` in place of `Twist`."""
    walker: Literal["unitree"] | None = None
    """The topic takes the requests of that maker's built-in walker, in place of a twist."""


_OnTopic = BeforeValidator(_on_topic)


class LiveMap(Section):
    """Only `live` reads this part."""

    command: Annotated[HeldInput | None, _OnTopic] = None
    """The wanted velocity. Its fields are `forward`, `left` and `yaw`."""
    emergency_stop: Annotated[HeldInput | None, _OnTopic] = None
    """True while it is pressed. Its field is `value`."""
    torque_scale: Annotated[HeldInput | None, _OnTopic] = None
    """The share of their torque that the drives are allowed. Its field is `value`."""
    people: Annotated[PeopleInput | None, _OnTopic] = None
    """The detector of people."""
    lidar: Annotated[ScanInput | None, _OnTopic] = None
    """The LiDAR's scans or clouds."""
    beacon: Annotated[SampleInput | None, _OnTopic] = None
    """Where the dock is seen."""
    depth: Annotated[DepthInput | None, _OnTopic] = None
    """The depth camera's images."""
    surface: Annotated[SampleInput | None, _OnTopic] = None
    """The surface sensor."""
    windings: Annotated[WindingInput | None, _OnTopic] = None
    """The motors' temperatures."""
    left_touch: Annotated[SampleInput | None, _OnTopic] = None
    """The left palm's touch sensor."""
    right_touch: Annotated[SampleInput | None, _OnTopic] = None
    """The right palm's touch sensor."""
    hints: Annotated[Input | None, _OnTopic] = None
    """Labels, forecasts and manifests."""
    intent: Annotated[Input | None, _OnTopic] = None
    """What the controller means to do."""
    fixed_surface: Annotated[Input | None, _OnTopic] = None
    """The site's fixed surface sensors."""
    inspection: Annotated[Input | None, _OnTopic] = None
    """Signed inspections of the ground."""
    remote: Annotated[Input | None, _OnTopic] = None
    """Unitree's `LowState`, whose remote's sticks give the wanted velocity while they are off centre."""
    fixed_joints: tuple[str, ...] = ()
    """Joints of the model that no topic reports, and that stay at zero. `*` stands for any letters."""
    output: Annotated[Output, _OnTopic] = Output()
    """Where the filtered command goes."""
    speed_limit: str = "/speed_limit"
    """Where Nav2's controller listens for its limit."""
    tf: str = "/tf"
    """The topic of tf."""
    namespace: str = "/surefoot"
    """What stands for `/surefoot` in the node's own topics."""


class LogMap(Description):
    messages: Path | None = None
    """A folder of .msg files, relative to the map."""
    time: Annotated[Time, BeforeValidator(_shorthand)] | None = None
    """For each stream that gives none."""
    streams: tuple[StreamMap, ...] = ()
    """Without any, the log is read as it is without a map."""
    live: LiveMap = LiveMap()
    """The topics that only `surefoot live` reads and writes."""

    @field_validator("streams", mode="before")
    @classmethod
    def _maybe_blank(cls, streams: Any) -> Any:
        """A first map may hold nothing but comments."""
        return () if streams is None else streams


def load_map(name: str | PathLike[str] | None) -> tuple[LogMap, Path | None]:
    """A built-in map, a file, or several joined by `+`, of which a later one's `live` keys win.

    With the path that errors are to name: the last one's, whose streams therefore come first.
    """
    if name is None:
        return LogMap(), None
    names = name.split("+") if isinstance(name, str) and not Path(name).exists() else [name]
    paths = [locate(each, "maps") for each in names]
    plans = [load(LogMap, path) for path in paths]
    if len(plans) == 1:
        return plans[0], paths[0]
    streams = [
        stream.model_copy(update={"time": stream.time or plan.time})
        for plan in reversed(plans)
        for stream in plan.streams
    ]
    live = {key: getattr(plan.live, key) for plan in plans for key in plan.live.model_fields_set}
    folders = [
        (path.parent / plan.messages).resolve()
        for plan, path in zip(plans, paths, strict=True)
        if plan.messages
    ]
    joined = {
        "streams": tuple(streams),
        "live": LiveMap(**live),
        "messages": folders[-1] if folders else None,
    }
    return LogMap().model_copy(update=joined), paths[-1]
