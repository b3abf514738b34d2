"""The depth camera's pinhole geometry."""

import math

import numpy as np

from surefoot.core.robot.sensors import DepthCamera
from surefoot.core.units import Array


def pixel_rays(camera: DepthCamera) -> Array:
    """Rows by columns by 3, in the optical frame. A ray times its pixel's depth is the point that it saw."""

    def tangents(pixels: int, field_deg: float) -> Array:
        return (2 * (np.arange(pixels) + 0.5) / pixels - 1) * math.tan(math.radians(field_deg) / 2)

    rays = np.ones((camera.rows, camera.columns, 3))
    rays[..., 0] = tangents(camera.columns, camera.horizontal_fov_deg)[None, :]
    rays[..., 1] = tangents(camera.rows, camera.vertical_fov_deg)[:, None]
    return rays
