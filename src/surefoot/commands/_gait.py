"""`surefoot gait`: bake a robot's loops, and find what its legs can do, in simulation and with no rig."""

import re
from collections.abc import Callable, Collection, Sequence
from os import PathLike
from pathlib import Path

from surefoot.analysis.robot_draft.guess import resolve_robot
from surefoot.core.errors import InputError, suggest
from surefoot.core.files.outputs import DEFAULT_OUT, replacing, write_text
from surefoot.core.site import load_site
from surefoot.design.gaits.floor import pendulum_s
from surefoot.design.gaits.gltf import glb
from surefoot.design.gaits.lab import Lab
from surefoot.design.gaits.study import GaitStudy, Outcome, Part
from surefoot.guard.physics.model.body import Body
from surefoot.report.pages.gait_page import gait_page
from surefoot.report.pages.page import write_page
from surefoot.sim.controller.running import Gait
from surefoot.sim.loop.controller_import import chosen_controller, driven_by
from surefoot.sim.scenarios.scenario import DEFAULT_SITE

OUTSIDE_PARTS = (Part.SHOVE, Part.WALK)


def gait(
    robot: str | PathLike[str] = "greeter",
    *,
    controller: str | None = None,
    only: Collection[str] = (),
    gravity: float | None = None,
    speed: float | None = None,
    speeds: Sequence[float] = (),
    step_times: Sequence[float] = (),
    starts: int = 5,
    seed: int = 0,
    out: str | PathLike[str] = DEFAULT_OUT,
    progress: Callable[[float, str], None] = lambda share, note: None,
    warn: Callable[[str], None] = lambda _: None,
) -> GaitStudy:
    """`only` names the parts, by default all but the map. `speeds` and `step_times` are the map's axes.

    `controller` is as for `simulate`. It, or the description's policy, is put to `OUTSIDE_PARTS` alone.
    """
    parts = _parts(only, bool(speeds or step_times))
    _check_ranges(
        ("--gravity", [gravity], 0.5, 30.0, "m/s²"),
        ("--speed", [speed], 0.05, 5.0, "m/s"),
        ("--speeds", speeds, 0.05, 5.0, "m/s"),
        ("--step-times", step_times, 0.1, 5.0, "seconds"),
        ("--starts", [starts], 1, 100, "perturbed starts"),
        ("--seed", [seed], 0, 2**31, "as a whole number"),
    )
    described = resolve_robot(robot, warn)
    outside = chosen_controller(described, controller)
    described = driven_by(described, outside, warn)
    if outside:
        parts = _outside_parts(parts, bool(only))
    beside = Path(robot).parent if Path(robot).is_file() else None
    gravity = gravity or load_site(described.site or DEFAULT_SITE, beside).gravity_mps2
    stem = f"{re.sub(r'[^A-Za-z0-9_-]', '_', described.name)[:80]}-g{gravity:g}"
    report = Path(out) / f"{stem}-gaits.html"
    seeds = tuple(range(seed, seed + starts))
    outcomes: list[Outcome] = []
    files: list[Path] = []
    lab = Lab(described, gravity, seeds, lambda note: progress(len(outcomes) / len(parts), note), outside)
    work: dict[Part, Callable[[], Outcome]] = {
        Part.BAKE: lambda: lab.bake(speed),
        Part.SHOVE: lab.shove,
        Part.WALK: lambda: lab.travel(Gait.WALK, speed),
        Part.RUN: lambda: lab.travel(Gait.RUN, speed),
        Part.BOUND: lambda: lab.travel(Gait.BOUND, speed),
        Part.RISE: lab.rise,
        Part.MAP: lambda: lab.map(sorted(set(speeds)), sorted(set(step_times))),
    }
    # Opened first, so that a folder that cannot be written costs no simulation.
    with replacing(report) as draft:
        for part in parts:
            progress(len(outcomes) / len(parts), part)
            outcomes.append(work[part]())
            if part is Part.BAKE and lab.gaits:
                files.append(write_text(report.with_suffix(".json"), f"{lab.gaits.model_dump_json()}\n"))
                files.append(report.with_suffix(".glb"))
                with replacing(files[-1]) as binary:
                    binary.write_bytes(glb(Body(described, gravity), lab.gaits))
        verdicts = {outcome.verdict for outcome in outcomes}
        study = GaitStudy(
            robot=described.name,
            gravity_mps2=gravity,
            pendulum_s=pendulum_s(described, gravity),
            seeds=seeds,
            verdict=next((each for each in ("FAIL", "PASS") if each in verdicts), "INCOMPLETE"),
            parts=tuple(outcomes),
            loops=tuple(lab.loops),
            shoves=tuple(lab.shoves),
            travels=tuple(lab.travels),
            map=tuple(lab.cells),
            rises=tuple(lab.rises),
            files=tuple(files),
            report=report,
            gaits=lab.gaits,
        )
        write_page(gait_page(study), draft)
    return study


def _parts(only: Collection[str], mapped: bool) -> list[Part]:
    for name in only:
        if name not in tuple(Part):
            raise InputError(f"there is no part called '{name}'", suggest(name, Part), place="--only")
    if mapped and Part.MAP not in only:
        raise InputError("only the map has these axes", "Add `--only map`.", place="--speeds, --step-times")
    return [part for part in Part if (part in only if only else part is not Part.MAP)]


def _outside_parts(parts: list[Part], were_named: bool) -> list[Part]:
    if were_named and (other := next((part for part in parts if part not in OUTSIDE_PARTS), None)):
        remedy = f"Choose from {' and '.join(OUTSIDE_PARTS)}."
        raise InputError(f"only the reference controller can be put to '{other}'", remedy, place="--only")
    return [part for part in parts if part in OUTSIDE_PARTS]


def _check_ranges(*options: tuple[str, Sequence[float | None], float, float, str]) -> None:
    for flag, values, least, most, unit in options:
        for value in values:
            if value is not None and not least <= value <= most:
                raise InputError(
                    f"{value} is out of range", f"Give from {least} to {most} {unit}.", place=flag
                )
