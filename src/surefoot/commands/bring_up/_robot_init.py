"""`robot init`: a robot description from a URDF or MJCF."""

import os
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from surefoot.analysis.robot_draft.guess import guess_robot
from surefoot.core.errors import InputError
from surefoot.core.files.outputs import DEFAULT_OUT, write_text
from surefoot.core.files.yaml_text import commented_yaml
from surefoot.core.kinds import Exit


@dataclass(frozen=True, slots=True, kw_only=True)
class RobotDraft:
    version: int = 1
    description: Path
    name: str
    mass_kg: float
    height_m: float
    height_is_known: bool
    """False if the model cannot tell. `height_m` is then an upper bound, until someone measures the robot."""
    joints: tuple[str, ...]
    feet: tuple[str, str]
    hands: tuple[str, str] | None
    imu: str
    review: dict[str, str]
    """What each guess rests on, by its key in the description."""

    @property
    def exit_code(self) -> Exit:
        return Exit.GOOD


def robot_init(
    model: str | PathLike[str],
    out: str | PathLike[str] = DEFAULT_OUT,
    force: bool = False,
    height: float | None = None,
) -> RobotDraft:
    """Write `out`/NAME.yaml. A description there that differs is replaced only with `force`. `height` is in m."""
    if height is not None and not 0.1 < height < 5:
        raise InputError(f"{height} is not a robot's height", "Give it in metres.", place="--height")
    guess = guess_robot(Path(model), height)
    robot = guess.robot
    target = Path(out) / f"{robot.name}.yaml"
    document = {"version": 1, **robot.model_dump(mode="json", exclude_defaults=True)}
    document["model"]["file"] = _relative(Path(model).resolve(), target.parent.resolve())
    document["sensors"]["joint_torque"] = {"source": "current"}
    heading = f"Guessed from {Path(model).name} ({guess.mass_kg:.1f} kg). Check each entry marked REVIEW."
    text = commented_yaml(document, heading, {key: f"REVIEW: {why}" for key, why in guess.review.items()})
    if target.is_file() and not force and target.read_bytes() != text.encode():
        remedy = "Give --force to replace it, or another --out."
        raise InputError("already exists, and may hold your edits", remedy, target)
    return RobotDraft(
        description=write_text(target, text),
        name=robot.name,
        mass_kg=guess.mass_kg,
        height_m=document["height_m"],
        height_is_known=guess.height_is_known,
        joints=guess.joints,
        feet=(robot.soles.left.body, robot.soles.right.body),
        hands=(robot.hands.left.body, robot.hands.right.body) if robot.hands else None,
        imu=robot.sensors.imu.mount.body,
        review=guess.review,
    )


def _relative(file: Path, folder: Path) -> str:
    """So that a project can move with its model. Files that share only the root stay absolute."""
    shared = len(file.parts) > 1 and file.parts[:2] == folder.parts[:2]
    return Path(os.path.relpath(file, folder) if shared else file).as_posix()
