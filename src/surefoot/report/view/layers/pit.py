"""The excavator and its pit."""

from typing import Any

import mujoco
import numpy as np

from surefoot.autonomy.machines.dig_cycle import BOOM_FOOT_M, BUCKET_M3, BUCKET_WIDTH_M, LINKS_M
from surefoot.autonomy.machines.excavator import HALF_SIZE_M
from surefoot.report.view.layers.autonomy import draw_props, shown_colour
from surefoot.report.view.pit_playback import PitPlayback
from surefoot.report.view.playback import Show
from surefoot.report.view.shapes import Figure, quaternion

PAINT = (235, 170, 30)


def pit(scene: Any, name: str, playback: PitPlayback) -> Show:
    scenery = playback.script.scenery
    draw_props(scene, name, [*scenery.solids(), playback.script.mound])
    scene.add_box(
        f"{name}/floor", shown_colour(scenery.floor), (400.0, 400.0, 0.02), position=(0.0, 0.0, -0.01)
    )
    scene.add_grid(f"{name}/grid", 200.0, 200.0, position=(0.0, 0.0, 0.002), fade_distance=30.0)
    return lambda t_ns: None


def excavator(scene: Any, name: str, playback: PitPlayback) -> Show:
    figure = Figure(scene, name, _model(), PAINT)
    bucket, colour = figure.links[figure.model.nbody - 1], shown_colour(playback.script.mound.colour)
    spoil = scene.add_icosphere(f"{bucket.name}/spoil", 0.24, colour, position=(0.3, 0.0, -0.1))

    def show(t_ns: int) -> None:
        pose, truth = playback.pose(t_ns), playback.truths.at(t_ns)
        figure.show(np.concatenate([pose.position_m, quaternion(pose.world_from_base), pose.q]))
        spoil.visible = truth is not None and truth.load_m3 > 0.2 * BUCKET_M3

    return show


def _model() -> Any:
    spec, (half_x, half_y) = mujoco.MjSpec(), HALF_SIZE_M

    def box(body: Any, half_m: tuple[float, ...], centre_m: tuple[float, ...]) -> None:
        body.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, size=half_m, pos=centre_m)

    link = spec.worldbody.add_body()
    link.add_freejoint()
    for side in (-1, 1):
        box(link, (half_x, 0.17, 0.22), (0.0, side * (half_y - 0.17), 0.22))
    link = link.add_body()
    link.add_joint(axis=(0, 0, 1))
    box(link, (0.8, 0.65, 0.25), (-0.2, 0.0, 0.72))
    box(link, (0.4, 0.25, 0.45), (0.1, 0.4, 1.4))
    foot_m = (BOOM_FOOT_M.real, 0.0, BOOM_FOOT_M.imag)
    for length_m, half_width_m in zip(LINKS_M, (0.1, 0.08, BUCKET_WIDTH_M / 2), strict=True):
        link = link.add_body(pos=foot_m)
        link.add_joint(axis=(0, -1, 0))
        box(link, (length_m / 2, half_width_m, 0.1), (length_m / 2, 0.0, 0.0))
        foot_m = (length_m, 0.0, 0.0)
    return spec.compile()
