"""The robot and the site that a bring-up command is about."""

import re
from collections.abc import Callable
from os import PathLike

from surefoot.analysis.robot_draft.guess import resolve_robot
from surefoot.core.errors import InputError
from surefoot.core.robot import Robot
from surefoot.core.site import Site, load_site

Name = str | PathLike[str]
Warn = Callable[[str], None]


def robot_at_site(robot: Name, site: Name | None, warn: Warn, simulated: bool = False) -> tuple[Robot, Site]:
    described = resolve_robot(robot, warn)
    if (site := site or described.site) is None:
        raise InputError(f"{described.name} names no site", "Give one with --site.", place="--site")
    return described.model_copy(update={"simulated": described.simulated or simulated}), load_site(site)


def safe_name(name: str) -> str:
    """A description's name as part of a file's."""
    return re.sub(r"[^\w-]+", "-", name).strip("-")[:60] or "unnamed"
