"""The described depth camera's picture, sampled from a larger `Image`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from surefoot.core.frame import DepthSample
from surefoot.core.robot.sensors import DepthCamera
from surefoot.guard.terrain.sight.camera import pixel_rays
from surefoot.live.decoding.messages import MalformedError
from surefoot.live.inputs.placement import Placement

IMAGE = "sensor_msgs/msg/Image"
CAMERA_INFO = "sensor_msgs/msg/CameraInfo"
ENCODINGS = {"32FC1": ("f4", 1.0), "16UC1": ("u2", 1e-3), "mono16": ("u2", 1e-3)}
"""Each with its NumPy type, and the metres in one of its units."""

Indices = NDArray[np.intp]


def info_topic(image_topic: str) -> str:
    """By ROS's convention it lies beside the image."""
    return f"{image_topic.rpartition('/')[0]}/camera_info"


class DepthReader:
    """With a `CameraInfo`, each described ray is looked up through the lens. Without, the views must be the same."""

    def __init__(self, camera: DepthCamera, placement: Placement) -> None:
        self._camera = camera
        self._placement = placement
        self._lens: tuple[Any, ...] = ()
        self._size = (0, 0)
        self._pixels: tuple[Indices, Indices] | None = None

    def hear_info(self, info: Any) -> None:
        lens = (info.height, info.width, *info.k.tolist(), *info.d.tolist())
        if lens == self._lens:
            return
        fx, _, cx, _, fy, cy, *_ = info.k.tolist()
        if not (fx > 0.0 and fy > 0.0 and np.isfinite(lens).all()):
            raise MalformedError("the camera is not calibrated")
        if info.d.any() and info.distortion_model not in ("plumb_bob", "rational_polynomial"):
            raise MalformedError(f"its distortion is {info.distortion_model[:40]!r}. Give a rectified image")
        k1, k2, p1, p2, k3, k4, k5, k6 = np.append(info.d, np.zeros(8))[:8].tolist()
        x, y, _ = np.moveaxis(pixel_rays(self._camera), 2, 0)
        # The Brown–Conrady model, with r² = x² + y².
        r2 = x * x + y * y
        radial = (1 + r2 * (k1 + r2 * (k2 + r2 * k3))) / (1 + r2 * (k4 + r2 * (k5 + r2 * k6)))
        columns = fx * (x * radial + 2 * p1 * x * y + p2 * (r2 + 2 * x * x)) + cx
        rows = fy * (y * radial + p1 * (r2 + 2 * y * y) + 2 * p2 * x * y) + cy
        self._lens = lens
        self._size = (info.height, info.width)
        self._pixels = (np.rint(rows).astype(np.intp), np.rint(columns).astype(np.intp))

    def read(self, t_ns: int, image: Any) -> DepthSample:
        if image.encoding not in ENCODINGS:
            raise MalformedError(f"its encoding is not one of {', '.join(ENCODINGS)}")
        self._placement.check(image.header.frame_id.lstrip("/"), self._camera.mount)
        code, scale = ENCODINGS[image.encoding]
        kind = np.dtype((">" if image.is_bigendian else "<") + code)
        pixels = np.ndarray(
            (image.height, image.width), kind, image.data, strides=(image.step, kind.itemsize)
        )
        rows, columns = self._wanted(image.height, image.width)
        inside = (rows >= 0) & (rows < image.height) & (columns >= 0) & (columns < image.width)
        depth_m = pixels[rows * inside, columns * inside].astype(np.float32) * np.float32(scale)
        returned = inside & (depth_m > 0) & np.isfinite(depth_m)
        return DepthSample(t_ns, np.where(returned, depth_m, np.float32("nan")))

    def _wanted(self, height: int, width: int) -> tuple[Indices, Indices]:
        camera = self._camera
        if height < camera.rows or width < camera.columns:
            raise MalformedError(f"it is smaller than the described {camera.rows} by {camera.columns} pixels")
        if self._pixels is None:
            rows = (2 * np.arange(camera.rows) + 1) * height // (2 * camera.rows)
            columns = (2 * np.arange(camera.columns) + 1) * width // (2 * camera.columns)
            return rows[:, None], columns[None, :]
        if self._size != (height, width):
            raise MalformedError("it is not of the size that its CameraInfo gives")
        return self._pixels
