"""Machines that see, decide and move on their own, and the sensor channel that serves them."""

from typing import TYPE_CHECKING

from surefoot.core.lazy import lazy_names

if TYPE_CHECKING:
    from surefoot.autonomy.machines.handover import Handover, Slew
    from surefoot.autonomy.perception.channel import Asset, Engine, Picture
    from surefoot.core.robot.camera import Camera
else:
    __getattr__ = lazy_names(
        __name__, {"perception.channel": "Asset Camera Engine Picture", "machines.handover": "Handover Slew"}
    )

__all__ = ["Asset", "Camera", "Engine", "Handover", "Picture", "Slew"]
