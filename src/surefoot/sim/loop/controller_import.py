"""Finds the factory that `--controller` names, and says whose evidence a run with it may use."""

import importlib
import runpy
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from surefoot.autonomy.walking.onnx_policy import OnnxPolicy
from surefoot.core.control import ControllerSetup
from surefoot.core.errors import InputError, SurefootError, suggest
from surefoot.core.files.description import PACKAGE, load
from surefoot.core.files.digest import SHORT, digest, file_digest
from surefoot.core.robot import ACCEPTS, Robot
from surefoot.core.robot.learned import SUFFIXES, LearnedPolicy

OPTION = "--controller"
REFERENCE = "reference"

Factory = Callable[[ControllerSetup], Any]


@contextmanager
def their_code(doing: str) -> Iterator[None]:
    """A fault in the user's controller is bad input, and is reported at its own line."""
    try:
        yield
    except SurefootError:
        raise
    except (Exception, SystemExit) as error:
        raise their_fault(error, doing) from error


def their_fault(error: BaseException, doing: str) -> InputError:
    own = (str(PACKAGE), sys.base_prefix, sys.prefix, "<")
    lines = [each for each in traceback.extract_tb(error.__traceback__) if not each.filename.startswith(own)]
    file, place = (lines[-1].filename, f"line {lines[-1].lineno}") if lines else (None, OPTION)
    cause = f"the controller raised {type(error).__name__} {doing}: {error}"
    return InputError(cause, "Correct it; docs/your-controller.md has the interface.", file, place)


def load_factory(name: str) -> Factory:
    """`package.module:factory`, which may be in the working folder, `path/to/file.py:factory` or `policy.yaml`."""
    if _is_policy(name):
        return lambda setup: OnnxPolicy(name, setup.joint_names)
    source, _, attribute = name.rpartition(":")
    if not (source and attribute.isidentifier()):
        remedy = (
            "Give the YAML file that describes an ONNX policy, or write module:factory or file.py:factory."
        )
        raise InputError(f"'{name}' names no factory", remedy, place=OPTION)
    is_file = source.endswith(".py")
    if is_file and not Path(source).is_file():
        raise InputError("no such file", "Check the path.", source, OPTION)
    # As for `python file.py` and `python -m module`, but last, so that it can hide nothing installed.
    if (folder := str(Path(source).resolve().parent if is_file else Path.cwd())) not in sys.path:
        sys.path.append(folder)
    with their_code("on import"):
        importlib.invalidate_caches()
        names = runpy.run_path(source) if is_file else vars(importlib.import_module(source))
    if not callable(factory := names.get(attribute)):
        public = [each for each, value in names.items() if callable(value) and not each.startswith("_")]
        raise InputError(f"{source} has no factory '{attribute}'", suggest(attribute, public), place=OPTION)
    found: Factory = factory
    return found


def chosen_controller(robot: Robot, controller: str | None) -> str | None:
    """The one that was named, else the description's policy. None is the reference controller."""
    policy = robot.controller.policy
    return controller or (str(policy) if policy else None)


def driven_by(robot: Robot, controller: str | None, warn: Callable[[str], None] = lambda _: None) -> Robot:
    """The robot as this controller drives it, so that no controller runs on another's evidence."""
    traits = robot.controller
    changes: dict[str, Any] = {}
    controller = chosen_controller(robot, controller)
    if controller is None:
        if traits.files:
            cause = f"{robot.name} is described with its own controller, '{traits.name}'"
            raise InputError(cause, "Name its factory, as in --controller module:factory.", place=OPTION)
        if "accepts" not in traits.model_fields_set:
            changes = {"accepts": ACCEPTS}
    elif _is_policy(controller):
        policy = Path(controller).resolve()
        if policy != traits.policy:
            identity = digest([load(LearnedPolicy, policy).identity()])[:SHORT]
            changes = {"policy": policy, "files": (), "digest": identity}
            if traits.name == REFERENCE:
                changes |= {"name": policy.stem, "accepts": ("velocity",)}
    elif traits.policy:
        cause = f"{robot.name} is described with the policy {traits.policy.name}"
        raise InputError(cause, "Leave out --controller, or 'controller.policy'.", place=OPTION)
    else:
        load_factory(controller)
        source = source_of(controller)
        if traits.name == REFERENCE:
            identity = file_digest(source)[:SHORT] if source else ""
            changes = {"name": controller, "digest": identity, "accepts": ("velocity",)}
        elif source and traits.files and source not in traits.files:
            warn(f"{source.name} is not in controller.files, so a change to it will not void any evidence.")
    return robot.model_copy(update={"controller": traits.model_copy(update=changes)}) if changes else robot


def _is_policy(controller: str) -> bool:
    return controller.lower().endswith(SUFFIXES)


def source_of(controller: str) -> Path | None:
    if _is_policy(controller):
        return Path(controller).resolve()
    source = controller.rpartition(":")[0]
    file = source if source.endswith(".py") else getattr(sys.modules[source], "__file__", None)
    return Path(file).resolve() if file else None
