"""What `robot gait` and `robot calibrate` share: logs that may be trusted, and a description to write to."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import BaseModel
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import YAMLError

from surefoot.commands._check import failed_checks
from surefoot.commands._survey import site_of
from surefoot.core.errors import InputError
from surefoot.core.files.description import BUILTIN, NameOrPath, locate
from surefoot.core.files.outputs import write_text
from surefoot.core.robot import Robot
from surefoot.core.site import Site
from surefoot.guard.physics.model.files import SUFFIXES
from surefoot.logs.mapping.frames import has_body
from surefoot.logs.mapping.log import Log


def site_of_sound(log: Log, robot: Robot) -> Site:
    """The site of a log of the whole body that `check` does not fail. What a bad one shows could loosen the limits."""
    if not (log.run or (has_body(log) and log.timed)):
        raise log.lacks("a time, and joint columns with a base IMU")
    site = site_of(log, robot, None)
    if faults := failed_checks(log, robot, None, site.gravity_mps2):
        raise InputError(
            f"cannot be trusted: {faults[0].message.rstrip('.')}", "See `surefoot check`.", log.path
        )
    return site


def editable_description(robot: NameOrPath) -> Path:
    if Path(robot).suffix.lower() in SUFFIXES or (path := locate(robot, "robots")).is_relative_to(BUILTIN):
        remedy = "Give a description of your own as --robot; `surefoot robot init` writes one."
        raise InputError(f"'{robot}' is no description to write to", remedy, place="--robot")
    return path.resolve()


@contextmanager
def editing(path: Path) -> Iterator[Any]:
    """The file's keys, to be changed in place. Its comments and order are kept."""
    editor = YAML()
    text = io.StringIO()
    editor.width = 4096
    editor.preserve_quotes = True
    editor.indent(mapping=2, sequence=4, offset=2)
    try:
        document = editor.load(path.read_text(encoding="utf-8-sig"))
    except (UnicodeError, YAMLError):
        raise InputError("cannot be edited in place", "Save it as UTF-8 YAML.", path) from None
    yield document
    editor.dump(document, text)
    write_text(path, text.getvalue())


def one_line(section: BaseModel) -> CommentedMap:
    row = CommentedMap(section.model_dump())
    row.fa.set_flow_style()
    return row
