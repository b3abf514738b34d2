from pathlib import Path
from typing import Annotated, Literal

from cyclopts import Parameter

from surefoot.cli._output import Json, Out, finish
from surefoot.core.outputs import DEFAULT_OUT


def robot(
    action: Annotated[Literal["init"], Parameter(help="init writes a description to review.")],
    model: Annotated[Path, Parameter(help="A URDF or MJCF file. Its meshes may be missing.")],
    /,
    *,
    out: Out = DEFAULT_OUT,
    force: Annotated[bool, Parameter(help="Replace a description that is already there.")] = False,
    json: Json = False,
) -> int:
    """Describe your robot from its URDF or MJCF."""
    from surefoot.commands.describing import RobotDraft, robot_init
    from surefoot.report.blocks import Fact, Table
    from surefoot.report.terminal import show_facts, show_line, show_table

    def summarise(draft: RobotDraft) -> None:
        show_line(f"{draft.name}: {draft.mass_kg:.1f} kg, {len(draft.joints)} joints")
        parts = {"Feet": draft.feet, "Hands": draft.hands or ("none found",), "IMU": (draft.imu,)}
        facts = [Fact(label, ", ".join(links)) for label, links in parts.items()]
        show_facts([*facts, Fact("Description", str(draft.description))])
        show_table(Table(("Key", "Guessed from"), list(draft.review.items()), "To review"))

    return finish(robot_init(model, out, force), json, summarise)
