"""What the page, Nav2 and the markers are told of one moment, and the thread that tells them."""

import threading
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from surefoot.core.limits import Limits
from surefoot.core.records.people import PersonTrack
from surefoot.core.records.position import SitePosition
from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import AreaOutlook
from surefoot.core.units import Vec3

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Overview:
    """It holds only frozen records, so another thread may read it."""

    ros_ns: int
    limits: Limits
    state: BodyState
    position: SitePosition
    asked: Vec3
    sent: Vec3
    tracks: tuple[PersonTrack, ...]
    areas: tuple[AreaOutlook, ...]

    @property
    def speed_limit_mps(self) -> float:
        return 0.0 if self.limits.stop else self.limits.forward_mps

    def people_on_site(self) -> list[Vec3]:
        """The x, y and radius of the disc that each person may be in."""
        t_ns = self.limits.t_ns
        return [
            (*self.position.to_site(*each.position_at(t_ns)), each.radius_at(t_ns)) for each in self.tracks
        ]


class Courier(Generic[T]):
    """Delivers the newest value on a thread of its own. `offer` never waits, however slow the delivery is."""

    def __init__(self, deliver: Callable[[T], None]) -> None:
        self._deliver = deliver
        self._newest: T | None = None
        self._offered = threading.Event()
        self._closed = False
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    def offer(self, value: T) -> None:
        self._newest = value
        self._offered.set()

    def close(self) -> None:
        """Waits for a delivery that is under way."""
        self._closed = True
        self._offered.set()
        self._thread.join()

    def _work(self) -> None:
        while self._offered.wait():
            self._offered.clear()
            if self._closed or self._newest is None:
                return
            self._deliver(self._newest)
