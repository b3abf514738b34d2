"""A navigation camera: what an asset declares to the sensor channel."""

import math
from typing import Literal

import numpy as np
from pydantic import Field

from surefoot.core.files.description import Positive, Section
from surefoot.core.units import Array, Vec3


class Camera(Section):
    """It is fixed to the machine's base, whose x is forward and z is up, and has square pixels."""

    type: Literal["camera"] = "camera"
    """It marks a camera, in an asset's list of sensors."""
    name: str = "navigation"
    """Each `Picture` gives it as its `sensor`."""
    width: int = Field(64, ge=8, le=1024)
    """In pixels."""
    height: int = Field(64, ge=8, le=1024)
    """In pixels."""
    rate_hz: Positive = 5.0
    """How often it asks for a picture."""
    fov_deg: float = Field(70.0, gt=0, lt=170)
    """Across the picture."""
    position_m: Vec3 = (0.0, 0.0, 0.0)
    """In the base's frame."""
    pitch_deg: float = Field(30.0, ge=-90, le=90)
    """How far the camera looks below the horizon."""
    f_number: Positive = 1.4
    """Of the lens. A lower one needs a shorter exposure."""
    longest_exposure_s: Positive = 0.1
    """In less light, the picture grows dark."""
    infrared_cut: bool = True
    """Silicon sees 905 nm. Without this filter a LiDAR's spots are in the picture."""

    @property
    def focal_px(self) -> float:
        return self.width / 2.0 / math.tan(math.radians(self.fov_deg) / 2.0)

    def base_from_optical(self) -> Array:
        """The optical frame has z along the axis, x to the right of the picture and y down it."""
        sin = math.sin(math.radians(self.pitch_deg))
        cos = math.cos(math.radians(self.pitch_deg))
        return np.array([[0.0, -sin, cos], [-1.0, 0.0, 0.0], [0.0, -cos, -sin]])

    def rays(self) -> Array:
        """Rows by columns by a unit vector in the base frame."""
        down, right = np.mgrid[: self.height, : self.width] + 0.5
        optical = np.dstack(
            [right - self.width / 2, down - self.height / 2, np.full(down.shape, self.focal_px)]
        )
        return np.asarray(
            optical / np.linalg.norm(optical, axis=2, keepdims=True) @ self.base_from_optical().T
        )
