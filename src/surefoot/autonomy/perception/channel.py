"""The sensor channel: assets declare cameras, and the engine renders at most one of them in a frame."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from pydantic import ValidationError

from surefoot.core.errors import InputError, suggest
from surefoot.core.robot.camera import Camera as Camera
from surefoot.core.units import NS_PER_S

GAMMA = 2.2
"""A picture's bytes are the light raised to 1/GAMMA."""
_BYTE = np.dtype(np.uint8)


@dataclass(frozen=True, slots=True)
class Picture:
    t_ns: int
    sensor: str
    """The camera's name."""
    rgba: NDArray[np.uint8]
    """Rows from the top, by columns from the left, by red, green, blue and alpha."""
    exposure_s: float = 0.0


class Asset(Protocol):
    @property
    def sensors(self) -> Sequence[Camera | Mapping[str, Any]]: ...

    def see(self, picture: Picture) -> None:
        """Called before the same frame's `update`. It may never be called at all."""

    def update(self, t_ns: int) -> None:
        """Called on every frame."""


Render = Callable[[Any, Camera, int], Picture | None]
"""Takes the asset, its camera and the time. None means that the frame was lost."""


@dataclass(slots=True)
class _Slot:
    asset: Asset
    camera: Camera
    due_ns: float = -math.inf
    served: int = 0


class Engine:
    """Without `render` it has no sensor channel, and its assets are only updated."""

    def __init__(self, frame_rate_hz: float, render: Render | None = None) -> None:
        if not 0.0 < frame_rate_hz < math.inf:
            raise InputError(f"{frame_rate_hz} is not a frame rate", "Give it in Hz, above zero.")
        self._frame_rate_hz, self._render = frame_rate_hz, render
        self._assets: list[Asset] = []
        self._slots: list[_Slot] = []
        self._frames = 0

    def add(self, asset: Asset) -> None:
        """Nothing is added if a declaration is refused."""
        cameras = declared_cameras(asset, self._frame_rate_hz)
        self._assets.append(asset)
        self._slots += [_Slot(asset, camera) for camera in cameras]

    def step(self, t_ns: int) -> None:
        """One frame."""
        self._frames += 1
        if self._render and self._slots:
            self._serve(self._render, t_ns)
        for asset in self._assets:
            asset.update(t_ns)

    def _serve(self, render: Render, t_ns: int) -> None:
        """The camera that has been due for longest goes first, so none starves when more is asked than fits."""
        slot = min(self._slots, key=lambda each: (each.due_ns, each.served))
        if slot.due_ns > t_ns + NS_PER_S / self._frame_rate_hz / 2.0:
            return
        camera, period_ns = slot.camera, NS_PER_S / slot.camera.rate_hz
        # A late camera keeps its rhythm, but saves up no frames to spend in a burst.
        slot.due_ns = (slot.due_ns if t_ns - slot.due_ns < period_ns else t_ns) + period_ns
        slot.served = self._frames
        if (picture := render(slot.asset, camera, t_ns)) is None:
            return
        wanted = (camera.height, camera.width, 4)
        if not isinstance(picture, Picture) or (picture.rgba.shape, picture.rgba.dtype) != (wanted, _BYTE):
            remedy = f"Return a Picture whose 'rgba' is uint8 of shape {wanted}, or None."
            raise InputError(f"the renderer's result does not fit camera '{camera.name}'", remedy)
        slot.asset.see(picture)


def declared_cameras(asset: Asset, frame_rate_hz: float) -> list[Camera]:
    owner, declared = type(asset).__name__, getattr(asset, "sensors", ())
    if isinstance(declared, str) or not isinstance(declared, Sequence):
        raise InputError(
            "this is not a list", "Write sensors = [{'type': 'camera'}].", place=f"{owner}.sensors"
        )
    cameras: list[Camera] = []
    for index, given in enumerate(declared):
        place = f"{owner}.sensors[{index}]"
        camera = given if isinstance(given, Camera) else _camera(given, place)
        if camera.rate_hz > frame_rate_hz:
            cause = f"{camera.rate_hz:g} Hz is impossible, since the engine renders once in a frame"
            raise InputError(cause, f"Ask for {frame_rate_hz:g} Hz or less.", place=f"{place}.rate_hz")
        if any(other.name == camera.name for other in cameras):
            raise InputError(f"two cameras are called '{camera.name}'", "Give each a 'name'.", place=place)
        cameras.append(camera)
    return cameras


def _camera(given: object, place: str) -> Camera:
    if not isinstance(given, Mapping) or "type" not in given:
        raise InputError("this does not say what it is", "Write {'type': 'camera', ...}.", place=place)
    if given["type"] != "camera":
        raise InputError(
            f"unknown sensor '{given['type']}'", suggest(str(given["type"]), ["camera"]), place=place
        )
    try:
        return Camera.model_validate(dict(given))
    except ValidationError as error:
        first = error.errors()[0]
        key = str(first["loc"][0])
        if first["type"] == "extra_forbidden":
            raise InputError(f"unknown key '{key}'", suggest(key, Camera.model_fields), place=place) from None
        remedy = f"{first['msg'].replace('Input should', 'It should')}."
        raise InputError(f"{first['input']!r} is impossible", remedy, place=f"{place}.{key}") from None
