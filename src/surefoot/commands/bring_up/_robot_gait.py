"""`robot gait`: how a controller walks, from its logs."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import YAMLError

from surefoot.analysis.robot_draft.guess import resolve_robot
from surefoot.analysis.survey.body_source import body_frames, body_setup
from surefoot.analysis.survey.gait_survey import Stride, paces_of, strides_in
from surefoot.commands._check import failed_checks
from surefoot.commands._survey import site_of
from surefoot.core.errors import InputError
from surefoot.core.files.description import BUILTIN, NameOrPath, locate
from surefoot.core.files.outputs import write_text
from surefoot.core.kinds import Exit
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.core.robot.gait import Pace
from surefoot.guard.physics.model.files import SUFFIXES
from surefoot.logs.mapping.columns import FEET
from surefoot.logs.mapping.frames import has_body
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
        _write(target, traits.digest, paces)
    updated = target if paces else None
    return Gait(
        controller=traits.name, digest=traits.digest, strides=len(strides), paces=paces, updated=updated
    )


def _strides(path: NameOrPath, map: NameOrPath | None, robot: Robot) -> list[Stride]:
    log = open_log(path, map)
    if log.run and (ran := log.run.robot.controller).digest != robot.controller.digest:
        cause = f"was made with other weights or gains ('{ran.name}@{ran.digest}')"
        raise InputError(cause, "Record the controller that the description names.", log.path)
    if not (log.run or (has_body(log) and log.timed)):
        raise log.lacks("a time, and joint columns with a base IMU")
    site = site_of(log, robot, None)
    # A gait that seems to use less friction than it does would loosen the limits.
    if faults := failed_checks(log, robot, None, site.gravity_mps2):
        raise InputError(
            f"cannot be trusted: {faults[0].message.rstrip('.')}", "See `surefoot check`.", log.path
        )
    sensed = any(log.has(prefix + "fz") for prefix in FEET)
    setup = body_setup(log, robot, site, log.run.policy if log.run else Policy(), sensed)
    return strides_in(setup, body_frames(log, setup))


def editable_description(robot: NameOrPath) -> Path:
    if Path(robot).suffix.lower() in SUFFIXES or (path := locate(robot, "robots")).is_relative_to(BUILTIN):
        remedy = "Give a description of your own as --robot; `surefoot robot init` writes one."
        raise InputError(f"'{robot}' is no description to write to", remedy, place="--update")
    return path.resolve()


def _write(path: Path, digest: str, paces: tuple[Pace, ...]) -> None:
    """Keeps the file's comments and order."""
    editor = YAML()
    text = io.StringIO()
    editor.width = 4096
    editor.preserve_quotes = True
    editor.indent(mapping=2, sequence=4, offset=2)
    try:
        document = editor.load(path.read_text(encoding="utf-8-sig"))
    except (UnicodeError, YAMLError):
        raise InputError("cannot be edited in place", "Save it as UTF-8 YAML.", path) from None
    rows = [CommentedMap(pace.model_dump()) for pace in paces]
    for row in rows:
        row.fa.set_flow_style()
    document["controller"].fa.set_block_style()
    document["controller"]["gait"] = {"digest": digest, "paces": rows}
    editor.dump(document, text)
    write_text(path, text.getvalue())
