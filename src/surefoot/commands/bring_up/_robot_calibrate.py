"""`robot calibrate`: what a description leaves out, from a first log on a hard floor."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from surefoot.analysis.robot_draft.guess import resolve_robot
from surefoot.analysis.survey.body_source import body_frames, body_setup
from surefoot.analysis.survey.drive_survey import survey_drives
from surefoot.commands.bring_up._robot_logs import editable_description, editing, one_line, site_of_sound
from surefoot.core.errors import InputError, RefusedError
from surefoot.core.files.description import NameOrPath
from surefoot.core.kinds import Exit
from surefoot.core.policy import Policy
from surefoot.guard.state.leg_model import DriveFit
from surefoot.logs.mapping.log import open_log

MOST_MASS_ERROR = 0.2
"""A robot that is this share off its model's mass holds a load, or its torques are in other units."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Calibration:
    version: int = 1
    robot: str
    weighed_kg: float
    model_kg: float
    joints: tuple[DriveFit, ...]
    unfitted: tuple[str, ...]
    """Leg joints that did not swing enough. They keep what the description says."""
    updated: Path | None

    @property
    def exit_code(self) -> Exit:
        return Exit.GOOD if self.joints else Exit.NOT_ENOUGH_EVIDENCE


def robot_calibrate(
    log: NameOrPath,
    *,
    robot: NameOrPath,
    map: NameOrPath | None = None,
    update: bool = False,
    warn: Callable[[str], None] = lambda _: None,
) -> Calibration:
    """From a walk with empty hands. `update` writes the result into the description."""
    described = resolve_robot(robot, warn)
    target = editable_description(robot) if update else None
    if described.sensors.joint_torque is None:
        remedy = "Describe 'sensors.joint_torque'. Without it, nothing reads the drives' constants."
        raise InputError(f"{described.name} has no joint torques", remedy, place="--robot")
    opened = open_log(log, map)
    if not (opened.run or any(name.startswith("tau_") for name in opened.columns)):
        raise opened.lacks("the joints' torques")
    site = site_of_sound(opened, described)
    by_torques = described.model_copy(update={"sensors": described.sensors.model_copy(update={"feet": None})})
    setup = body_setup(opened, by_torques, site, Policy(), sensed=False)
    survey = survey_drives(setup.body, body_frames(opened, setup))
    model_kg = setup.body.empty_mass_kg
    if abs(survey.mass_kg - model_kg) > MOST_MASS_ERROR * model_kg:
        found = f"The feet bear {survey.mass_kg:.1f} kg, and the model has {model_kg:.1f} kg."
        raise RefusedError(
            f"{found} Record it with empty hands, check the torques' unit, or correct the model."
        )
    joints = tuple(fit for fit in survey.fits if fit.is_sure)
    if target and joints:
        with editing(target) as document:
            document["model"]["weighed_kg"] = round(survey.mass_kg, 2)
            document["calibration"] = [one_line(fit.calibration()) for fit in joints]
    return Calibration(
        robot=described.name,
        weighed_kg=survey.mass_kg,
        model_kg=model_kg,
        joints=joints,
        unfitted=tuple(fit.joint for fit in survey.fits if not fit.is_sure),
        updated=target if joints else None,
    )
