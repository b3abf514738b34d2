"""`robot gait`: how a controller walks, from its logs."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from surefoot.analysis.robot_draft.guess import resolve_robot
from surefoot.analysis.survey.body_source import body_frames, body_setup
from surefoot.analysis.survey.gait_survey import Stride, paces_of, strides_in
from surefoot.commands.bring_up._robot_logs import editable_description, editing, one_line, site_of_sound
from surefoot.core.errors import InputError
from surefoot.core.files.description import NameOrPath
from surefoot.core.kinds import Exit
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.core.robot.gait import Pace
from surefoot.logs.mapping.columns import FEET
from surefoot.logs.mapping.log import open_log


@dataclass(frozen=True, slots=True, kw_only=True)
class Gait:
    version: int = 1
    controller: str
    digest: str
    strides: int
    paces: tuple[Pace, ...]
    updated: Path | None
    """The description that now holds them."""

    @property
    def exit_code(self) -> Exit:
        return Exit.GOOD if self.paces else Exit.NOT_ENOUGH_EVIDENCE


def robot_gait(
    *logs: NameOrPath,
    robot: NameOrPath,
    map: NameOrPath | None = None,
    update: bool = False,
    warn: Callable[[str], None] = lambda _: None,
) -> Gait:
    """From walks on a floor that grips, at several speeds. `update` writes the result into the description."""
    if not logs:
        raise InputError("there is no log to measure", "Give one or more logs of the robot walking.")
    described = resolve_robot(robot, warn)
    target = editable_description(robot) if update else None
    strides = [stride for log in logs for stride in _strides(log, map, described)]
    paces = paces_of(strides)
    if len(paces) == 1:
        warn(
            f"only the pace of {paces[0].speed_mps:g} m/s was measured, so slowing down can meet no limit on "
            "the gait. Add a log at other speeds, with five strides at each."
        )
    traits = described.controller
    if target and paces:
        with editing(target) as document:
            document["controller"].fa.set_block_style()
            document["controller"]["gait"] = {
                "digest": traits.digest,
                "paces": [one_line(pace) for pace in paces],
            }
    updated = target if paces else None
    return Gait(
        controller=traits.name, digest=traits.digest, strides=len(strides), paces=paces, updated=updated
    )


def _strides(path: NameOrPath, map: NameOrPath | None, robot: Robot) -> list[Stride]:
    log = open_log(path, map)
    if log.run and (ran := log.run.robot.controller).digest != robot.controller.digest:
        cause = f"was made with other weights or gains ('{ran.name}@{ran.digest}')"
        raise InputError(cause, "Record the controller that the description names.", log.path)
    site = site_of_sound(log, robot)
    sensed = any(log.has(prefix + "fz") for prefix in FEET)
    setup = body_setup(log, robot, site, log.run.policy if log.run else Policy(), sensed)
    return strides_in(setup, body_frames(log, setup))
