"""The excavator and its pit."""

import math
from typing import Any

import numpy as np

from surefoot.autonomy.machines.dig_cycle import BUCKET_M3
from surefoot.report.view.layers.autonomy import draw_props, shown_colour
from surefoot.report.view.pit_playback import PitPlayback
from surefoot.report.view.playback import Show
from surefoot.report.view.shapes import Figure
from surefoot.sim.missions.excavator_body import excavator_model

PAINT = (235, 170, 30)
PERSON_PAINT = (200, 60, 60)


def pit(scene: Any, name: str, playback: PitPlayback) -> Show:
    scenery = playback.script.scenery
    draw_props(scene, name, [*scenery.solids(), playback.script.mound])
    scene.add_box(
        f"{name}/floor", shown_colour(scenery.floor), (400.0, 400.0, 0.02), position=(0.0, 0.0, -0.01)
    )
    scene.add_grid(f"{name}/grid", 200.0, 200.0, position=(0.0, 0.0, 0.002), fade_distance=30.0)
    return lambda t_ns: None


def excavator(scene: Any, name: str, playback: PitPlayback) -> Show:
    figure = Figure(scene, name, excavator_model(), PAINT)
    bucket, colour = figure.links[figure.model.nbody - 1], shown_colour(playback.script.mound.colour)
    spoil = scene.add_icosphere(f"{bucket.name}/spoil", 0.24, colour, position=(0.3, 0.0, -0.1))
    people = [
        scene.add_box(f"{name}-people/{index}", PERSON_PAINT, (0.35, 0.35, 1.7))
        for index in range(len(playback.script.people))
    ]

    def show(t_ns: int) -> None:
        pose, truth = playback.pose(t_ns), playback.truths.at(t_ns)
        heading_rad = math.atan2(pose.world_from_base[1, 0], pose.world_from_base[0, 0])
        figure.show(np.array([*pose.position_m[:2], heading_rad, *pose.q]))
        for person, (x_m, y_m) in zip(people, truth.people_m if truth else (), strict=False):
            person.position = (x_m, y_m, 0.85)
        spoil.visible = truth is not None and truth.load_m3 > 0.2 * BUCKET_M3

    return show
