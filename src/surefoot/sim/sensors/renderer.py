"""A `render` for the sensor channel, which shows any asset a scenery through its declared camera."""

from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from surefoot.autonomy.perception.channel import Picture
from surefoot.core.errors import InputError
from surefoot.core.files.description import Document
from surefoot.core.robot.camera import Camera
from surefoot.sim.scenarios.scenery import Scenery
from surefoot.sim.sensors.ray_camera import RayCamera
from surefoot.sim.world.scene import Scene


class Renderer:
    """Pass it to `Engine` as `render`. Each asset needs a `position_m` (x, y and height) and a `heading_rad`."""

    def __init__(self, scenery: str | PathLike[str], seed: int = 0) -> None:
        """`scenery` is a YAML file with the keys of a scenario's `scenery`. `seed` draws the pictures' noise."""
        document = Document(Path(scenery))
        self._scene = Scene(document.read_as(Scenery, document.values))
        self._random = np.random.default_rng(seed)
        self._cameras: dict[Camera, RayCamera] = {}

    def __call__(self, asset: Any, camera: Camera, t_ns: int) -> Picture:
        try:
            x_m, y_m, z_m = map(float, asset.position_m)
            turn = Rotation.from_euler("z", float(asset.heading_rad)).as_matrix()
        except (AttributeError, TypeError, ValueError) as error:
            remedy = "Give it `position_m`, as x, y and height, and `heading_rad`."
            raise InputError(f"{type(asset).__name__} has no pose ({error})", remedy) from None
        if camera not in self._cameras:
            self._cameras[camera] = RayCamera(camera, self._scene, self._random)
        return self._cameras[camera].render(t_ns, np.array([x_m, y_m, z_m]), turn)
