"""What is drawn, one concern to a module.

A layer is a function of the viser scene, the name of its own node, and the playback. It adds nodes under that
name, and returns what brings them to a given time, in any order. It returns None if the log has nothing for it.
"""

from collections.abc import Callable
from typing import Any

from surefoot.report.view.layers import autonomy, ground, load, people, pit, robot, steps
from surefoot.report.view.pit_playback import PitPlayback
from surefoot.report.view.playback import LogPlayback, Show

Layer = Callable[[Any, str, LogPlayback], Show | None]

LAYERS: dict[str, Layer] = {
    "Ground": ground.ground,
    "Robot": robot.robot,
    "Speed limit": robot.caption,
    "Footholds": steps.footholds,
    "Footprints": steps.footprints,
    "People": people.people,
    "Load": load.load,
    "Scenery": autonomy.scenery,
    "Visor": autonomy.visor,
    "Camera": autonomy.picture,
    "LiDAR fan": autonomy.fan,
}
"""By the title of each one's switch."""

PIT_LAYERS: dict[str, Callable[[Any, str, PitPlayback], Show | None]] = {
    "Pit": pit.pit,
    "Excavator": pit.excavator,
    "Camera": autonomy.picture,
}
