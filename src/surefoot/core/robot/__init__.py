"""A robot: its model, soles, hands, drives, sensors and controller."""

from fnmatch import fnmatchcase
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self, get_args

from pydantic import ValidationInfo, field_validator, model_validator

from surefoot.core.files.description import BUILTIN, Description, NonNegative, Positive, Section, load, locate
from surefoot.core.files.digest import SHORT, digest, file_digest
from surefoot.core.robot.actuator import Actuator
from surefoot.core.robot.design import Design
from surefoot.core.robot.energy import Battery, Dock, Electronics
from surefoot.core.robot.gait import MeasuredGait, Pace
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
    ankle_height_m: Positive
    shank_m: Positive
    thigh_m: Positive
    hip_width_m: Positive
    trunk_m: Positive
    """From the hips to the shoulders."""
    shoulder_width_m: Positive
    head_m: Positive
    """From the shoulders to the crown."""
    upper_arm_m: Positive
    forearm_m: Positive
    neck: bool = False
    """The head is a link of its own, on the joints `neck_yaw` and `neck_pitch`."""


class Model(Section):
    humanoid: Proportions | None = None
    file: Path | None = None
    """A URDF or MJCF file, relative to the description."""

    @field_validator("file")
    @classmethod
    def _beside_description(cls, file: Path | None, info: ValidationInfo) -> Path | None:
        return (info.context["folder"] / file).resolve() if file and info.context else file

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.humanoid is None) == (self.file is None):
            raise ValueError("a model has exactly one source. Give either 'humanoid' or 'file'.")
        return self


class Soles(Section):
    """Each mount is at the centre of the sole's underside, with x forward and z up."""

    left: Mount
    right: Mount
    length_m: Positive
    width_m: Positive
    material: str = "unstated"
    coupled_ankles: bool = False


class Hands(Section):
    """Each mount is at the centre of the palm."""

    left: Mount
    right: Mount
    palm_radius_m: Positive = 0.06
    grip_limit_n: Positive = 250.0
    friction: Positive = 0.7
    """Between the palm and a load, until a slip shows less."""


class ControllerTraits(Section):
    """What the guard must know of the walking controller."""

    name: str = "unstated"
    files: tuple[Path, ...] = ()
    """Its weights and gains, relative to the description. They are hashed into `digest` when it is read."""
    digest: str = ""
    """A hash of its weights and gains. Walking, stopping and fall evidence holds only for this one."""
    accepts: tuple[Accepted, ...] = ("velocity",)
    """Any other limit becomes a speed cap, or a refusal."""
    reaction_s: NonNegative = 0.05
    com_height_m: Positive
    cadence_hz: Vec2 = (1.0, 2.6)
    forward_mps: Positive = 1.0
    backward_mps: Positive = 0.3
    sideways_mps: Positive = 0.2
    yaw_radps: Positive = 0.6
    acceleration_mps2: Positive = 2.0
    mu: Positive = 0.6
    """The most friction that it ever asks for."""
    liftoff_mps: Positive = 1.5
    step_length_m: Positive = 0.5
    step_width_m: Positive = 0.4
    reach_m: Positive = 0.6
    """The longest step that it can take to catch itself."""
    min_step_s: Positive = 0.22
    crouch_m: NonNegative = 0.0
    """How much lower the reference controller carries the body at speed, for knees that would lock."""
    quick_steps: bool = False
    """The reference controller meets a hard shove with steps as quick as that, on level ground."""
    gait: MeasuredGait | None = None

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
        if not (info.context and isinstance(given, dict) and isinstance(given.get("files"), list)):
            return given
        files = [(info.context["folder"] / str(file)).resolve() for file in given["files"]]
        hashes = [file_digest(file) for file in files]
        return {**given, "files": files, "digest": digest(hashes)[:SHORT]} if files else given


class Robot(Description):
    name: str
    model: Model
    base: str
    """The link that floats."""
    head: Mount | None = None
    soles: Soles
    hands: Hands | None = None
    actuators: tuple[Actuator, ...] = ()
    sensors: Sensors
    controller: ControllerTraits
    electronics: Electronics | None = None
    battery: Battery | None = None
    dock: Dock | None = None
    design: Design = Design()
    site: str | None = None
    """The site to use where none is given."""
    simulated: bool = False
    """True of a built-in robot and of any robot in the simulator. Only then does simulated evidence count."""
    described_suite: str | None = None
    """Set where `sensors` are cut down to those in a log: the key of the whole suite, which its evidence has."""

    @field_validator("simulated")
    @classmethod
    def _never_from_a_file(cls, simulated: bool, info: ValidationInfo) -> bool:
        if simulated and info.context:
            raise ValueError("a file cannot declare a robot simulated. Remove this; the simulator sets it.")
        return simulated

    @field_validator("described_suite")
    @classmethod
    def _only_for_a_log(cls, suite: str | None, info: ValidationInfo) -> str | None:
        if suite and info.context:
            raise ValueError("a file cannot name another suite's evidence. Remove this; audit sets it.")
        return suite

    def actuator(self, joint: str) -> Actuator | None:
        """The first drive that names the joint."""
        matching = (a for a in self.actuators if any(fnmatchcase(joint, name) for name in a.joints))
        return next(matching, None)


def load_robot(name: str | PathLike[str], beside: Path | None = None) -> Robot:
    """A built-in robot by name, or a YAML file."""
    path = locate(name, "robots", beside)
    return load(Robot, path).model_copy(update={"simulated": path.is_relative_to(BUILTIN)})
