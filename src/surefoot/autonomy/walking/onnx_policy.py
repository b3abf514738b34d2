"""A controller made from an ONNX file and its description."""

import math
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

import numpy as np

from surefoot.autonomy.walking.joint_table import JointTable
from surefoot.autonomy.walking.network import Network
from surefoot.autonomy.walking.observer import InputLayout, Terms
from surefoot.core.control import JointCommand, Sensed
from surefoot.core.errors import suggest
from surefoot.core.files.description import Document
from surefoot.core.robot.learned import LearnedPolicy, Observation
from surefoot.core.units import NS_PER_S, Array, Vec3


class OnnxPolicy:
    """Call `step` at the drives' rate. The network runs at its own, and the last command holds in between.

    `joint_names` is the order of the robot's joint samples, and of the command.
    """

    def __init__(self, description: str | PathLike[str], joint_names: Sequence[str]) -> None:
        document = Document(Path(description))
        self._policy = policy = document.read_as(LearnedPolicy, document.values)
        self._table = table = JointTable(document, joint_names, policy.joints)
        every = range(len(joint_names))
        self._driven = table.indices(policy.action.joints, ("action", "joints")) or table.order
        self._arms = table.indices(policy.arms.joints, ("arms", "joints")) if policy.arms else []
        self.arm_joints = tuple(joint_names[joint] for joint in self._arms)
        """Those that take `Sensed.arm_targets_rad`."""
        self.rest_rad = table.values(policy.rest_rad, ("rest_rad",), every)
        """The pose in which it expects to start."""
        self._kp = table.values(policy.kp, ("kp",), every)
        self._kd = table.values(policy.kd, ("kd",), every)
        self._scale = table.values(policy.action.scale, ("action", "scale"), self._driven)
        for name, gains in (("kp", self._kp), ("kd", self._kd)):
            if gains.min() < 0.0:
                raise table.error(f"a gain of {gains.min():g} is negative", "Correct its sign.", (name,))
        self._terms = Terms(policy, table.order, self.rest_rad)
        self._network = Network(policy)
        self._layouts = self._checked_layouts()
        self._action = np.zeros(len(self._driven))
        self._period_ns = NS_PER_S / policy.rate_hz
        self._due_ns = -math.inf
        self._command = JointCommand()

    def step(self, sensed: Sensed, velocity: Vec3) -> JointCommand:
        late_ns = sensed.t_ns - self._due_ns
        if late_ns >= 0:
            self._due_ns = (self._due_ns if late_ns < self._period_ns else sensed.t_ns) + self._period_ns
            self._command = JointCommand(q=self._targets_rad(sensed, velocity), kp=self._kp, kd=self._kd)
        return self._command

    def _targets_rad(self, sensed: Sensed, velocity: Vec3) -> Array:
        policy = self._policy
        asked = sensed.arm_targets_rad or {}
        posed_rad = self.rest_rad.copy()
        posed = [joint for joint, name in zip(self._arms, self.arm_joints, strict=True) if name in asked]
        posed_rad[posed] = [asked[name] for name in self.arm_joints if name in asked]
        terms = self._terms.now(sensed, velocity, self._action, posed_rad[self._arms])
        self._action = self._network.run({name: each.push(terms) for name, each in self._layouts.items()})
        if policy.action.clip:
            self._action = self._action.clip(-policy.action.clip, policy.action.clip)
        moved_rad = np.zeros(len(posed_rad))
        moved_rad[self._driven] = self._scale[self._driven] * self._action
        if policy.arms and policy.arms.targets == "held":
            moved_rad[posed] = 0.0
        if policy.arms and policy.arms.targets == "observed":
            posed_rad[self._driven] = self.rest_rad[self._driven]
        return posed_rad + moved_rad

    def _checked_layouts(self) -> dict[str, InputLayout]:
        """By input. Every size is checked here, so that a mistake shows before the robot moves."""
        policy = self._policy
        inputs = self._network.observed_inputs
        sized: dict[str, list[tuple[Observation, int]]] = {name: [] for name in inputs}
        for row, observation in enumerate(policy.observations):
            name = observation.input or next(iter(inputs), "")
            if name not in sized:
                where = ("observations", row, "input")
                raise self._table.error(f"the network has no input '{name}'", suggest(name, inputs), where)
            frames = observation.history or policy.history.frames
            sized[name].append((observation, self._width(observation, row) * frames))
        for name, terms in sized.items():
            self._check_input(name, terms)
        zeros = {name: np.zeros(sum(size for _, size in terms)) for name, terms in sized.items()}
        outputs = len(self._network.run(zeros, remember=False))
        if outputs != len(self._driven):
            cause = f"the network gives {outputs} numbers, for {len(self._driven)} joints"
            raise self._table.error(cause, "List those that it drives as 'action.joints'.", ("action",))
        return {name: InputLayout([each for each, _ in sized[name]], policy.history) for name in sized}

    def _check_input(self, name: str, terms: Sequence[tuple[Observation, int]]) -> None:
        if not terms:
            remedy = (
                f"Give a term 'input: {name}', or say which output feeds it: 'state: {{{name}: OUTPUT}}'."
            )
            raise self._table.error(f"nothing feeds the network's input '{name}'", remedy, ("observations",))
        given = sum(size for _, size in terms)
        taken = self._network.width(name) or given
        if given != taken:
            sizes = ", ".join(f"{observation.term} {size}" for observation, size in terms)
            cause = f"the network's input '{name}' takes {taken} numbers, and these come to {given} ({sizes})"
            remedy = "Check the terms, and 'joints'."
            if taken % given == 0:
                remedy = f"If it takes a history, multiply 'history.frames' by {taken // given}."
            raise self._table.error(cause, remedy, ("observations",))

    def _width(self, observation: Observation, row: int) -> int:
        widths = self._terms.widths(len(self._driven), len(self._arms))
        whole = widths[observation.term] if observation.value is None else len(observation.value)
        if max(observation.pick, default=0) >= whole:
            cause = f"{observation.term} has {whole} entries"
            raise self._table.error(cause, f"Pick from 0 to {whole - 1}.", ("observations", row, "pick"))
        width = len(observation.pick) or whole
        if len(observation.scale) not in (1, width):
            cause = f"there are {len(observation.scale)} scales for {width} entries"
            raise self._table.error(cause, f"Give one, or {width}.", ("observations", row, "scale"))
        return width
