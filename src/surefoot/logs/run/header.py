"""What a run was set up with. With the frames, it is all that a replay needs."""

import json
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from surefoot.core.errors import InputError
from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.files.values import in_full
from surefoot.core.kinds import Mode
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.core.site import Site
from surefoot.core.version import VERSION
from surefoot.logs.run.derived import to_json

FORMAT_VERSION = 1
START, END = "surefoot.run", "surefoot.end"
"""The names of the MCAP metadata records that open a run and that close a whole one."""
LIVE = "live"
"""The `source` in the metadata of a run on live topics."""


def model_text_of(robot: Robot) -> str | None:
    return robot.model.file.read_text(encoding="utf-8", errors="replace") if robot.model.file else None


@dataclass(frozen=True, slots=True, kw_only=True)
class RunHeader:
    robot: Robot
    site: Site
    policy: Policy
    admitted: AdmittedSet
    mode: Mode
    joint_names: tuple[str, ...]
    model_text: str | None = None
    """The URDF or MJCF file, where the robot has one."""
    snapshot: dict[str, Any] | None = None
    """What the guard was restored from, if it was."""
    metadata: Mapping[str, Any] = field(default_factory=dict)
    """Such as the scenario, the seed and the strategy. It is read back as plain JSON."""
    release: str = VERSION

    def __post_init__(self) -> None:
        # Every key is written, so those that the signed policy supplied must hold its values.
        object.__setattr__(self, "policy", self.admitted.policy_with(self.policy))

    @contextmanager
    def loadable_robot(self) -> Iterator[Robot]:
        """The robot, with a model file that exists for as long as the block lasts."""
        robot, file = self.robot, self.robot.model.file
        with tempfile.TemporaryDirectory() as folder:
            if file is not None and self.model_text is not None and not _holds(file, self.model_text):
                copy = Path(folder) / f"model{file.suffix}"
                copy.write_text(self.model_text, encoding="utf-8")
                robot = robot.model_copy(update={"model": robot.model.model_copy(update={"file": copy})})
            yield robot

    def entries(self) -> dict[str, str]:
        descriptions = {
            "robot": self.robot,
            "site": self.site,
            "admitted": self.admitted,
        }
        return {
            "version": str(FORMAT_VERSION),
            "surefoot": self.release,
            "mode": str(self.mode),
            **{name: each.model_dump_json(by_alias=True) for name, each in descriptions.items()},
            "policy": json.dumps(in_full(self.policy), separators=(",", ":")),
            "joint_names": json.dumps(self.joint_names),
            "snapshot": json.dumps(self.snapshot),
            "metadata": to_json(self.metadata),
            **({} if self.model_text is None else {"model": self.model_text}),
        }

    @classmethod
    def from_entries(cls, entries: Mapping[str, str], path: Path) -> Self:
        place, release = f"metadata '{START}'", entries.get("surefoot", "unknown")
        remedy = f"Read it with the release that wrote it, Surefoot {release}."
        if entries.get("version") != str(FORMAT_VERSION):
            raise InputError(f"run log version {entries.get('version')} is not known", remedy, path, place)
        try:
            return cls(
                robot=Robot.model_validate_json(entries["robot"]),
                site=Site.model_validate_json(entries["site"]),
                policy=Policy.model_validate_json(entries["policy"]),
                admitted=AdmittedSet.model_validate_json(entries["admitted"]),
                mode=Mode(entries["mode"]),
                joint_names=tuple(json.loads(entries["joint_names"])),
                model_text=entries.get("model"),
                snapshot=json.loads(entries.get("snapshot", "null")),
                metadata=json.loads(entries["metadata"]),
                release=release,
            )
        except (KeyError, TypeError, ValueError) as error:
            detail = " ".join(line.strip() for line in str(error).splitlines()[:2])
            raise InputError(f"its descriptions cannot be read ({detail})", remedy, path, place) from None


def _holds(file: Path, text: str) -> bool:
    """The original is better than a copy while it is unchanged, since it may include other files."""
    with suppress(OSError, ValueError):
        return (
            file.is_file()
            and file.stat().st_size <= 4 * len(text)
            and file.read_text(encoding="utf-8") == text
        )
    return False
