"""A learned policy as it is published: an ONNX network, and a YAML file of what it observes and drives."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, ValidationInfo, field_validator, model_validator

from surefoot.core.files.description import Description, NonNegative, Positive, Section
from surefoot.core.files.digest import SHORT, digest, file_digest
from surefoot.core.files.text import read_bytes
from surefoot.core.files.values import NOT_SIGNED, signed

MOST_NETWORK_BYTES = 512 * 2**20
SUFFIXES = (".yaml", ".yml")

Term = Literal[
    "gyro",
    "gravity",
    "accelerometer",
    "roll_pitch_yaw",
    "base_velocity",
    "command",
    "walking",
    "joint_offsets",
    "joint_angles",
    "joint_velocities",
    "last_action",
    "phase_sin",
    "phase_cos",
    "arm_targets",
    "constant",
]


def _listed(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


def _named(given: Any) -> Any:
    """A list or a number is kept under the empty name, so that one type holds all three spellings."""
    if isinstance(given, dict):
        return {pattern: _listed(value) for pattern, value in given.items()}
    return {"": _listed(given)}


Numbers = Annotated[tuple[float, ...], BeforeValidator(_listed), Field(min_length=1)]
"""One number for all, or one for each."""
PerJoint = Annotated[dict[str, Numbers], BeforeValidator(_named)]
"""One number, a list in the order of `joints`, or numbers by joint name, where `*` matches any text."""


class Observation(Section):
    """One term of the network's input: (its entries at `pick`, clipped) × `scale`."""

    term: Term
    """What is observed."""
    scale: Numbers = (1.0,)
    """One factor for the term, or one for each of its numbers."""
    pick: tuple[Annotated[int, Field(ge=0)], ...] = ()
    """Which of its entries, counted from 0, in the order wanted. By default all."""
    clip: Positive | None = None
    """The term is kept within plus and minus this."""
    value: Numbers | None = None
    """Of a `constant`."""
    history: int | None = Field(None, ge=1, le=1000)
    """In place of `history.frames`, where the history is laid out by term."""
    input: str | None = None
    """The network's input that it goes to, where there are several."""

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, given: Any) -> Any:
        return {"term": given} if isinstance(given, str) else given

    @model_validator(mode="after")
    def _constant_has_a_value(self) -> Self:
        if (self.term == "constant") != (self.value is not None):
            raise ValueError("a constant, and no other term, has a 'value'. Correct the one or the other.")
        return self


class History(Section):
    frames: int = Field(1, ge=1, le=1000)
    """How many observations, the present one included."""
    by: Literal["frame", "term"] = "frame"
    """`frame` repeats all the terms for each instant. `term` gives each term's past before the next term."""
    newest_first: bool = False
    """The present observation comes first."""
    start: Literal["zeros", "first"] = "zeros"
    """What stands for the frames before the first."""


class Phase(Section):
    """The gait's clock. Each figure but the period is in turns."""

    period_s: Positive
    """Of one turn of the clock."""
    offsets: Numbers = (0.0,)
    """In turns."""
    standing: Numbers | Literal["zeros"] | None = None
    """While it is told to stand, the phases are these, and then start again. `zeros` blanks their sines and cosines."""


class Action(Section):
    """A joint's target is its rest angle + `scale` × the network's output, which is clipped first."""

    scale: PerJoint
    """A joint's target is its rest angle plus this times the output."""
    clip: Positive | None = None
    """The output is first kept within plus and minus this."""
    joints: tuple[str, ...] = ()
    """Those that the outputs drive, in order, if not all of `joints`. The rest are held at their rest angles."""
    output: str | None = None
    """By default the network's first output that is no state."""


class Arms(Section):
    """The joints that can be given targets."""

    joints: tuple[str, ...] = Field(min_length=1)
    """The joints that take targets, in the network's order."""
    targets: Literal["added", "observed", "held"]
    """`added`: a target takes the rest angle's place under the output. `observed`: the network reaches it by itself.
    `held`: the network knows of no targets, and the output for a joint that has one is dropped."""


class LearnedPolicy(Description):
    network: Annotated[Path, NOT_SIGNED]
    """The ONNX file, relative to this one."""
    rate_hz: float = Field(50.0, gt=0, le=500)
    """How often the network runs."""
    joints: tuple[str, ...] = ()
    """In the network's order. A name with `*` stands for its matches in the model's order, and the default is all."""
    rest_rad: PerJoint
    """One number, a list in the order of `joints`, or numbers by joint name. `kp` and `kd` have the same form."""
    kp: PerJoint
    """Each joint's stiffness, in N·m/rad."""
    kd: PerJoint
    """Each joint's damping, in N·m·s/rad."""
    action: Action
    """How the network's output becomes joint targets."""
    observations: tuple[Observation, ...] = Field(min_length=1)
    """The network's terms, in order."""
    history: History = History()
    """How many past observations the network takes."""
    phase: Phase | None = None
    """The gait's clock."""
    arms: Arms | None = None
    """For a policy that takes targets for its arms."""
    stands_below: NonNegative = 0.01
    """It is told to stand while the command's speed and yaw rate are both under this."""
    state: dict[str, str] = Field(default_factory=dict)
    """Of a recurrent network: the output that feeds each input. Names like h_in and h_out pair themselves."""

    @field_validator("network")
    @classmethod
    def _beside_this_file(cls, network: Path, info: ValidationInfo) -> Path:
        return Path(info.context["folder"] / network).resolve() if info.context else network

    @model_validator(mode="after")
    def _terms_have_their_sections(self) -> Self:
        terms = {each.term for each in self.observations}
        if terms & {"phase_sin", "phase_cos"} and self.phase is None:
            raise ValueError("a phase is observed, and has no period. Add 'phase: {period_s: ...}'.")
        if "arm_targets" in terms and self.arms is None:
            raise ValueError("arm targets are observed, and no joint takes one. Add 'arms'.")
        if self.history.by == "frame" and any(each.history for each in self.observations):
            raise ValueError("a term has a history of its own. Add 'history: {by: term}'.")
        return self

    def network_bytes(self) -> bytes:
        return read_bytes(self.network, MOST_NETWORK_BYTES, "Give the policy's ONNX file as 'network'.")

    def weight_files(self) -> list[Path]:
        """The files in which the network keeps its weights apart, as PyTorch's exporter does by default."""
        # In protobuf, the key "location" and then a length-prefixed name.
        entries = re.finditer(rb"\x0a\x08location\x12([\x01-\x7f])([^\0]{1,127})", self.network_bytes())
        names = {entry[2][: entry[1][0]].decode(errors="replace") for entry in entries}
        return [self.network.parent / name for name in sorted(names)]

    def identity(self) -> str:
        """A hash of the values here and of the network's bytes. Comments and layout play no part."""
        files = [self.network, *self.weight_files()]
        return digest([signed(self), *map(file_digest, files)])[:SHORT]
