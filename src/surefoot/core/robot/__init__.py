"""A robot: its model, soles, hands, drives, sensors and controller."""

from fnmatch import fnmatchcase
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import Field, ValidationInfo, field_validator, model_validator

from surefoot.core.files.description import BUILTIN, Description, NonNegative, Positive, Section, load, locate
from surefoot.core.files.digest import SHORT, digest, file_digest, model_digest
from surefoot.core.files.values import NOT_SIGNED
from surefoot.core.robot.actuator import Actuator
from surefoot.core.robot.calibration import JointCalibration
from surefoot.core.robot.design import Design
from surefoot.core.robot.energy import Battery, Dock, Electronics
from surefoot.core.robot.gait import MeasuredGait, Pace
from surefoot.core.robot.hold import Hold
from surefoot.core.robot.learned import LearnedPolicy
from surefoot.core.robot.sensors import Mount, Sensors
from surefoot.core.units import Vec2

Accepted = Literal[
    "velocity", "step", "friction", "cop", "footholds", "cadence", "clearance", "liftoff", "probe", "payload"
]
ACCEPTS: tuple[Accepted, ...] = get_args(Accepted)
"""Every kind of limit that a controller can take."""


class Proportions(Section):
    """The built-in humanoid, whose links take fixed shares of the mass."""

    mass_kg: Positive
    """Of the whole robot, empty."""
    ankle_height_m: Positive
    """From the ground to the ankle."""
    shank_m: Positive
    """From the ankle to the knee."""
    thigh_m: Positive
    """From the knee to the hip."""
    hip_width_m: Positive
    """Between the two hip joints."""
    trunk_m: Positive
    """From the hips to the shoulders."""
    shoulder_width_m: Positive
    """Between the two shoulder joints."""
    head_m: Positive
    """From the shoulders to the crown."""
    upper_arm_m: Positive
    """From the shoulder to the elbow."""
    forearm_m: Positive
    """From the elbow to the wrist."""
    neck: bool = False
    """The head is a link of its own, on the joints `neck_yaw` and `neck_pitch`."""


class Model(Section):
    humanoid: Proportions | None = None
    """The proportions of a built-in humanoid, in place of a file."""
    file: Annotated[Path | None, NOT_SIGNED] = None
    """A URDF or MJCF file, relative to the description. It is hashed into `digest` when that is read."""
    digest: str = ""
    """The hash of the model's file, where that file is not at hand."""
    weighed_kg: Positive | None = None
    """The empty robot on a scale, where that is not the model's mass. Weight beyond it is a load."""

    @model_validator(mode="before")
    @classmethod
    def _hashed(cls, given: Any, info: ValidationInfo) -> Any:
        # A run log's header is JSON. It keeps the hash of its day, and names a file on another computer.
        if info.mode == "json" or not isinstance(given, dict):
            return given
        if not (isinstance(file := given.get("file"), str | Path) and file):
            return given
        file = (info.context["folder"] / file).resolve() if info.context else Path(file)
        return {**given, "file": file, "digest": model_digest(file)}

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.humanoid is None) == (self.file is None):
            raise ValueError("a model has exactly one source. Give either 'humanoid' or 'file'.")
        return self


class Soles(Section):
    """Each mount is at the centre of the sole's underside, with x forward and z up."""

    left: Mount
    """The centre of the left sole's underside."""
    right: Mount
    """The centre of the right sole's underside."""
    length_m: Positive
    """From heel to toe."""
    width_m: Positive
    """From edge to edge."""
    material: str = "unstated"
    """Friction evidence holds for this material alone."""
    coupled_ankles: bool = False
    """Two motors drive each ankle together, as in a parallel linkage. It is only recorded: no model reads it."""


class Hands(Section):
    """Each mount is at the centre of the palm."""

    left: Mount
    """The middle of the left palm."""
    right: Mount
    """The middle of the right palm."""
    palm_radius_m: Positive = 0.06
    """Of the pad that touches a load. It sets the twist that a grip bears."""
    grip_limit_n: Positive = 250.0
    """The hardest that a palm can press."""
    friction: Positive = 0.7
    """Between the palm and a load, until a slip shows less."""


MOST_LEAST_SPEED_MPS = 0.5


class ControllerTraits(Section):
    """What the guard must know of the walking controller."""

    name: str = "unstated"
    """Evidence is filed under this name and the controller's hash."""
    files: Annotated[tuple[Path, ...], NOT_SIGNED] = ()
    """Its weights and gains, relative to the description. They are hashed into `digest` when it is read."""
    policy: Annotated[Path | None, NOT_SIGNED] = None
    """The YAML file that describes its ONNX network, if it is one. Both are hashed into `digest` too."""
    digest: str = ""
    """A hash of its weights and gains. Walking, stopping and fall evidence holds only for this one."""
    accepts: tuple[Accepted, ...] = ("velocity",)
    """Any other limit becomes a speed cap, or a refusal."""
    stronger_stop: str = ""
    """The name of what halts a robot that a command of zero does not, such as its maker's `damp`."""
    reaction_s: NonNegative = 0.05
    """From a new limit to the controller's acting on it."""
    com_height_m: Positive
    """Of the centre of mass, as the robot walks."""
    cadence_hz: Vec2 = (1.0, 2.6)
    """The fewest and the most steps that it takes in a second."""
    forward_mps: Positive = 1.0
    """Its top speed forward."""
    least_speed_mps: float = Field(0.0, ge=0, le=MOST_LEAST_SPEED_MPS)
    """For a policy that stands still at a small command: the least at which it walks. It probes at no less."""
    backward_mps: Positive = 0.3
    """Its top speed backward."""
    sideways_mps: Positive = 0.2
    """Its top speed sideways."""
    yaw_radps: Positive = 0.6
    """Its fastest turn."""
    acceleration_mps2: Positive = 2.0
    """The hardest that it speeds up or brakes."""
    mu: Positive = 0.6
    """The most friction that it ever asks for."""
    liftoff_mps: Positive = 1.5
    """The fastest that it lifts a foot."""
    step_length_m: Positive = 0.5
    """Its longest step."""
    step_width_m: Positive = 0.4
    """Its widest step."""
    reach_m: Positive = 0.6
    """The longest step that it can take to catch itself."""
    min_step_s: Positive = 0.22
    """Its quickest step."""
    crouch_m: NonNegative = 0.0
    """How much lower the reference controller carries the body at speed, for knees that would lock."""
    quick_steps: bool = False
    """The reference controller meets a hard shove with steps as quick as that, on level ground."""
    gait: MeasuredGait | None = None
    """What `robot gait` measured of it."""

    @property
    def paces(self) -> tuple[Pace, ...]:
        """Empty unless this very controller was measured."""
        return self.gait.paces if self.gait and self.gait.digest == self.digest else ()

    @field_validator("accepts")
    @classmethod
    def _takes_a_velocity(cls, accepts: tuple[Accepted, ...]) -> tuple[Accepted, ...]:
        if "velocity" not in accepts:
            raise ValueError("the guard cannot limit a controller that takes no velocity. Add 'velocity'.")
        return accepts

    @model_validator(mode="before")
    @classmethod
    def _hashed(cls, given: Any, info: ValidationInfo) -> Any:
        if not (info.context and isinstance(given, dict)):
            return given
        folder = info.context["folder"]
        found: dict[str, Any] = {}
        hashes = []
        if isinstance(given.get("policy"), str):
            found["policy"] = (folder / given["policy"]).resolve()
            if found["policy"].suffix.lower() == ".onnx":
                raise ValueError("'policy' is the network itself. Give the YAML file that describes it.")
            hashes.append(load(LearnedPolicy, found["policy"]).identity())
        if isinstance(given.get("files"), list):
            found["files"] = [(folder / str(file)).resolve() for file in given["files"]]
            hashes += map(file_digest, found["files"])
        return {**given, **found, "digest": digest(hashes)[:SHORT]} if hashes else given


class Robot(Description):
    name: str
    """Evidence is filed under it."""
    model: Model
    """The robot's links and joints."""
    base: str
    """The link that floats."""
    height_m: Positive | None = None
    """From the soles to the crown, which is how far it reaches when it topples. Without it, an upper bound is used."""
    head: Mount | None = None
    """Where its head is."""
    soles: Soles
    """The size, place and material of its soles."""
    hands: Hands | None = None
    """The two palms that pinch a load."""
    hold: Hold | None = None
    """Without it, a load is pinched between the hands."""
    fall_pads: bool = False
    """It wears pads that take a fall. Without them no fall trial counts."""
    actuators: tuple[Actuator, ...] = ()
    """Its drives, each for the joints that it names."""
    sensors: Sensors
    """What the robot senses with."""
    controller: ControllerTraits
    """What its walking controller can do, and which limits it obeys."""
    calibration: tuple[JointCalibration, ...] = ()
    """What `robot calibrate` fitted for each leg joint."""
    electronics: Annotated[Electronics | None, NOT_SIGNED] = None
    """The power that it draws besides its motors'. Only the ledger reads it."""
    battery: Annotated[Battery | None, NOT_SIGNED] = None
    """Its pack."""
    dock: Annotated[Dock | None, NOT_SIGNED] = None
    """What charges the pack."""
    design: Annotated[Design, NOT_SIGNED] = Design()
    """The guard reads none of these four."""
    mode_machine: int | None = None
    """Unitree's number for this build of the robot. `live` reads no `LowState` that gives another."""
    site: Annotated[str | None, NOT_SIGNED] = None
    """The site to use where none is given."""
    simulated: Annotated[bool, NOT_SIGNED] = False
    """True of a built-in robot and of any robot in the simulator. Only then does simulated evidence count."""
    described_sensors: Annotated[Sensors | None, NOT_SIGNED] = None
    """Set where `sensors` are cut down to those in a log: the whole suite, which its evidence was made with."""
    described_suite: Annotated[str | None, NOT_SIGNED] = None
    """The hash of that suite, which is all that a run log of the first release holds of it."""

    @field_validator("simulated")
    @classmethod
    def _never_from_a_file(cls, simulated: bool, info: ValidationInfo) -> bool:
        if simulated and info.context:
            raise ValueError("a file cannot declare a robot simulated. Remove this; the simulator sets it.")
        return simulated

    @field_validator("described_sensors", "described_suite")
    @classmethod
    def _only_for_a_log(cls, suite: object, info: ValidationInfo) -> object:
        if suite and info.context:
            raise ValueError("a file cannot name another suite's evidence. Remove this; audit sets it.")
        return suite

    @model_validator(mode="after")
    def _hold_can_be_felt(self) -> Self:
        if self.hold and not (self.hands and self.sensors.joint_torque):
            raise ValueError(
                "a hold is felt by the arms' torques. Describe 'hands' and 'sensors.joint_torque' too."
            )
        return self

    def actuator(self, joint: str) -> Actuator | None:
        """The first drive that names the joint."""
        matching = (a for a in self.actuators if any(fnmatchcase(joint, name) for name in a.joints))
        return next(matching, None)


def load_robot(name: str | PathLike[str], beside: Path | None = None) -> Robot:
    """A built-in robot by name, or a YAML file."""
    path = locate(name, "robots", beside)
    return load(Robot, path).model_copy(update={"simulated": path.is_relative_to(BUILTIN)})
