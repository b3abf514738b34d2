"""What Unitree's `LowState` says of the robot that sent it. The G1 and the H1-2 share that type."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from surefoot.core.errors import InputError
from surefoot.core.units import Array
from surefoot.logs.mapping.source import Channel, Source
from surefoot.logs.mapping.stream import Recipe

G1_MAP = "unitree-g1"
H1_2_MAP = "unitree-h1-2"
MOTOR_ANGLES = (
    "mode_pr is not 0, so the ankles' and the waist's places hold their motors' angles, not their joints'",
    "Run the robot in PR mode.",
)
"""The cause and the remedy."""

_SHORT_ARMED = {1, 4, 10}
_LONG_ARMED = {2, 3, 5, 6, 11, 12, 13, 14, 15, 16}
"""The G1's values of `mode_machine` with 23 joints and with 29, from the table in Unitree's g1_description."""
_HIP = ("left_hip_pitch_joint", "left_hip_roll_joint", "left_hip_yaw_joint")
TELLING_MOTORS = (13, 14, 20, 21, 27, 28)
_H1_2_MOTORS = {13, 14, 20, 21}
"""Of `TELLING_MOTORS`, those that an H1-2 has. A G1 has 20, 21, 27 and 28 together, or none of the six."""


def map_for_motors(fitted: Collection[int]) -> str:
    """The built-in map for a robot that has these of `TELLING_MOTORS`. An empty place of the array is all zeros."""
    return H1_2_MAP if set(fitted) == _H1_2_MOTORS else G1_MAP


def map_for_channel(source: Source, channel: Channel) -> str:
    fields = {motor: [f"motor_state[{motor}].{name}" for name in ("q", "vol")] for motor in TELLING_MOTORS}
    first = next(iter(source.read(channel.name, [name for each in fields.values() for name in each])), None)
    if first is None:
        return G1_MAP
    return map_for_motors(
        [motor for motor, names in fields.items() if any(first[each].any() for each in names)]
    )


def check_motor_order(mapped: Sequence[str | None], model_joints: Sequence[str]) -> None:
    """The two robots name their hips' joints alike, but chain and number them in another order."""
    in_map = [joint for joint in mapped if joint in _HIP]
    in_model = [joint for joint in model_joints if joint in _HIP]
    if len(in_map) == len(in_model) == len(_HIP) and in_map != in_model:
        other = G1_MAP if in_model[0] == _HIP[0] else H1_2_MAP
        cause = f"the map's first motor is {in_map[0]}, and the model's leg starts with {in_model[0]}"
        raise InputError(cause, f"Use the map {other}.")


def check_machine(mode_machine: int, stated: int | None, model_joints: Collection[str]) -> None:
    """A model without arms, and a value that Unitree's table lacks, are held only to the `stated` one."""
    if stated is not None and mode_machine != stated:
        cause = f"mode_machine is {mode_machine}, and the description's is {stated}"
        raise InputError(cause, "Use the description of this robot.")
    if "waist_yaw_joint" not in model_joints or "left_elbow_joint" not in model_joints:
        return
    long_armed = "left_wrist_pitch_joint" in model_joints
    if mode_machine in (_SHORT_ARMED if long_armed else _LONG_ARMED):
        theirs, ours = (23, 29) if long_armed else (29, 23)
        cause = (
            f"mode_machine {mode_machine} is a G1 with {theirs} joints, and the model is the one with {ours}"
        )
        raise InputError(cause, "Describe the robot with its own model from Unitree's g1_description.")


def refusing_motor_angles(recipe: Recipe, source: Source, channel: Channel) -> Recipe:
    """The same recipe, which raises at a row whose joints are not in PR mode."""
    if not any(field.startswith("motor_state") for field in recipe.fields):
        return recipe

    def convert(values: Array) -> Array:
        if (values[:, -1] > 0).any():
            raise InputError(*MOTOR_ANGLES, source.path, channel.name)
        return recipe.convert(values[:, :-1])

    return replace(recipe, fields=(*recipe.fields, "mode_pr"), convert=convert)
