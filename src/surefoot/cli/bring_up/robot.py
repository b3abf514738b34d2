from pathlib import Path
from typing import Annotated

from cyclopts import App, Parameter

from surefoot import commands
from surefoot.cli._output import Json, Out, finish, run
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.report import summaries

robot = App(name="robot", help="Describe your robot, calibrate it, and measure its controller's gait.")


@robot.command
def init(
    model: Annotated[Path, Parameter(help="A URDF or MJCF file. Its meshes may be missing.")],
    /,
    *,
    out: Out = DEFAULT_OUT,
    force: Annotated[bool, Parameter(help="Replace a description that is already there.")] = False,
    height: Annotated[float | None, Parameter(help="From the soles to the crown, in m.")] = None,
    json: Json = False,
) -> int:
    """Describe your robot from its URDF or MJCF."""
    from surefoot.commands.bring_up._robot_init import RobotDraft, robot_init
    from surefoot.report.blocks import Fact, Table
    from surefoot.report.summaries.terminal import show_facts, show_line, show_table, warn

    def summarise(draft: RobotDraft) -> None:
        show_line(f"{draft.name}: {draft.mass_kg:.1f} kg, {len(draft.joints)} joints")
        parts = {"Feet": draft.feet, "Hands": draft.hands or ("none found",), "IMU": (draft.imu,)}
        facts = [Fact(label, ", ".join(links)) for label, links in parts.items()]
        facts.append(Fact("Height", f"{'' if draft.height_is_known else 'at most '}{draft.height_m:g} m"))
        show_facts([*facts, Fact("Description", str(draft.description))])
        show_table(Table(("Key", "Guessed from"), list(draft.review.items()), "To review"))

    draft = robot_init(model, out, force, height)
    if not draft.height_is_known:
        warn(
            f"How tall is the robot? Its model cannot tell, so people are kept {draft.height_m:g} m clear of a "
            f"fall. Measure it, and write `height_m` in {draft.description} or give --height."
        )
    return finish(draft, json, summarise)


@robot.command
def gait(
    *logs: Annotated[Path, Parameter(help="Walks on a floor that grips, at several speeds.")],
    robot: Annotated[str, Parameter(help="The robot's description.")],
    map: Annotated[str | None, Parameter(help="The map of the logs.")] = None,
    update: Annotated[bool, Parameter(help="Write the gait into the description.")] = False,
    json: Json = False,
) -> int:
    """Measure how your controller walks, so that limits it cannot take become speed caps."""
    return run(
        commands.robot_gait,
        locals(),
        lambda found: summaries.pace_summary.show_gait(found.strides, found.paces, found.updated),
    )


@robot.command
def calibrate(
    log: Annotated[Path, Parameter(help="A walk on a hard floor, with empty hands.")],
    /,
    *,
    robot: Annotated[str, Parameter(help="The robot's description.")],
    map: Annotated[str | None, Parameter(help="The map of the log.")] = None,
    update: Annotated[bool, Parameter(help="Write the result into the description.")] = False,
    json: Json = False,
) -> int:
    """Fit the robot's weight, and its leg drives' friction, damping and inertia."""
    return run(
        commands.robot_calibrate,
        locals(),
        lambda found: summaries.pace_summary.show_calibration(
            found.weighed_kg, found.model_kg, found.joints, found.unfitted, found.updated
        ),
    )
