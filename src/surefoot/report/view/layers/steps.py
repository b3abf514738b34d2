"""Where the guard lets a foot land, and what each foot has found. Both are the robot's own estimates."""

from typing import Any

import numpy as np

from surefoot.core.records.feet import Grip, Step
from surefoot.core.records.terrain import Foothold
from surefoot.core.units import Array
from surefoot.report.blocks import Tone
from surefoot.report.chart import TONE_COLOURS
from surefoot.report.pages.sections.ground import PATCH_COLOURS
from surefoot.report.view.playback import LogPlayback, Show
from surefoot.report.view.shapes import Lines, level, outline, rgb

FOOTHOLD = (0, 170, 110)
PRINTS: dict[str, str] = {
    **{str(kind): colour for kind, colour in PATCH_COLOURS.items()},
    Grip.SLIP: TONE_COLOURS[Tone.BAD],
}
PRINTS_KEPT = 60
LIFT_M = 0.015
"""Lines are drawn this far above a surface, so that a small error in its height does not bury them."""


def footholds(scene: Any, name: str, playback: LogPlayback) -> Show | None:
    limits = playback.limits("footholds")
    if not any(given for (given,) in limits.values):
        return None
    lines = Lines(scene, f"{name}/regions", FOOTHOLD)

    def show(t_ns: int) -> None:
        (given,) = limits.at(t_ns) or (None,)
        regions = (_region(each, _drift_m(playback, t_ns)) for each in given or ())
        lines.draw([playback.placement.points(t_ns, region) for region in regions])

    return show


def footprints(scene: Any, name: str, playback: LogPlayback) -> Show | None:
    steps, soles = playback.findings(Step), playback.header.robot.soles
    if not steps.values:
        return None
    lines = {kind: Lines(scene, f"{name}/{kind}", rgb(colour)) for kind, colour in PRINTS.items()}
    corners = (np.array([1, -1, -1, 1]) * soles.length_m + 1j * np.array([1, 1, -1, -1]) * soles.width_m) / 2
    drawn = []
    for step in map(playback.placement.step, steps.values):
        x, y, z = step.position_m
        turned = complex(x, y) + corners * np.exp(1j * step.heading_rad)
        # On the undisturbed surface, since the ground is drawn without its footprints.
        height_m = z + np.nan_to_num(step.patch.sinkage_m) + _drift_m(playback, step.patch.t_ns) + LIFT_M
        kind = Grip.SLIP if step.slip.verdict is Grip.SLIP else step.patch.class_
        drawn.append((kind, level(zip(turned.real, turned.imag, strict=True), height_m)))

    def show(t_ns: int) -> None:
        count = steps.count(t_ns)
        recent = drawn[max(count - PRINTS_KEPT, 0) : count]
        for kind, each in lines.items():
            each.draw([shape for own, shape in recent if own == kind])

    return show


def _drift_m(playback: LogPlayback, t_ns: int) -> float:
    """What to add to an estimated height, for it to lie on the true ground."""
    believed = playback.estimates.at(t_ns)
    return round(float(playback.pose(t_ns).position_m[2] - believed.position_m[2]), 2) if believed else 0.0


def _region(foothold: Foothold, drift_m: float) -> Array:
    corners = np.array(foothold.polygon).reshape(-1, 2)
    heights = foothold.height_m + (corners - corners.mean(axis=0)) @ foothold.gradient + drift_m + LIFT_M
    return outline(np.column_stack([corners, heights]))
