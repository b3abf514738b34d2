"""The robot, with the centre-of-pressure polygon of each foot, and what limits its speed."""

from typing import Any

import numpy as np

from surefoot.guard.physics.model.stance import SOLES
from surefoot.report.view.playback import LogPlayback, Show
from surefoot.report.view.shapes import Figure, Lines, label, level, place, quaternion, write

SHELL, POLYGON = (70, 100, 145), (255, 60, 150)
POLYGON_ABOVE = 0.22
"""In sole lengths. The polygon is drawn on top of the foot, since the sole itself is never in sight."""
CAPTION_ABOVE = 1.05
"""In heights of the centre of mass, above the base."""


def robot(scene: Any, name: str, playback: LogPlayback) -> Show:
    body = playback.body
    figure = Figure(scene, name, body.model, SHELL)
    polygons = [Lines(scene, f"{name}/{sole}", POLYGON, 3.0) for sole in SOLES]
    limits, above_m = playback.limits("cop_left", "cop_right"), POLYGON_ABOVE * body.robot.soles.length_m

    def show(t_ns: int) -> None:
        figure.show(playback.qpos(t_ns))
        for sole, lines, polygon in zip(SOLES, polygons, limits.at(t_ns) or ((), ()), strict=True):
            site = body.sites[sole]
            lines.draw([level(polygon, above_m)])
            place(lines.handle, figure.data.site_xpos[site], quaternion(figure.data.site_xmat[site]))

    return show


def caption(scene: Any, name: str, playback: LogPlayback) -> Show:
    text = label(scene, f"{name}/text", "bottom-center")
    limits = playback.limits("forward_mps", "binding")
    above_m = CAPTION_ABOVE * playback.header.robot.controller.com_height_m
    note = " (simulated)" if playback.log.simulated else ""

    def show(t_ns: int) -> None:
        speed_mps, binding = limits.at(t_ns) or (0.0, {})
        write(text, f"{speed_mps:.2f} m/s by {binding.get('forward_mps', 'nothing')}{note}")
        place(text, playback.pose(t_ns).position_m + np.array((0.0, 0.0, above_m)))

    return show
