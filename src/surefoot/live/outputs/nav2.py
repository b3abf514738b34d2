"""Tells Nav2 the speed limit and the ground that is refused, so that it plans with the limits."""

from typing import Any

from surefoot.core.site import Site
from surefoot.core.units import to_ns
from surefoot.live.dds.participant import LATCHED, Participant
from surefoot.live.decoding.encoding import encoded, header, stamp, xyz
from surefoot.live.outputs.keep_out import KeepOutGrid
from surefoot.live.outputs.overview import Overview
from surefoot.live.wiring import Wiring

SPEED_LIMIT = "nav2_msgs/msg/SpeedLimit"
FILTER_INFO = "nav2_msgs/msg/CostmapFilterInfo"
GRID = "nav_msgs/msg/OccupancyGrid"
LEAST_MPS = 0.1
"""Nav2 reads a limit of 0 as no limit, and some of its controllers scale their turns down with the speed."""
CHANGE_MPS = 0.02
REPEAT_NS = to_ns(1.0)
"""Nav2's controller does not ask for latched messages, so one that starts late needs a repeat."""


class Nav2Outlets:
    """Only advice: the filter on the command holds the robot whether or not Nav2 listens."""

    def __init__(self, participant: Participant, wiring: Wiring, site: Site, store: Any) -> None:
        self._store = store
        self._frame = wiring.site_frame
        self._grid = KeepOutGrid(site)
        mask_topic = f"{wiring.namespace}/keepout_mask"
        self._speed = participant.publisher(wiring.speed_limit_topic, SPEED_LIMIT, LATCHED)
        self._mask = participant.publisher(mask_topic, GRID, LATCHED)
        self._info = participant.publisher(f"{wiring.namespace}/keepout_info", FILTER_INFO, LATCHED)
        self._info.send(encoded(store, FILTER_INFO, {"filter_mask_topic": mask_topic, "multiplier": 1.0}))
        self._told_mps = 0.0
        self._told_ns = 0
        self._refused: frozenset[str] | None = None

    def tell(self, now: Overview) -> None:
        speed_mps = max(now.speed_limit_mps, LEAST_MPS)
        if abs(speed_mps - self._told_mps) > CHANGE_MPS or not 0 <= now.ros_ns - self._told_ns < REPEAT_NS:
            self._told_mps = speed_mps
            self._told_ns = now.ros_ns
            values = {"header": header(now.ros_ns, self._frame), "speed_limit": speed_mps}
            self._speed.send(encoded(self._store, SPEED_LIMIT, values))
        refused = frozenset(area.name for area in now.areas if area.refusal)
        if refused != self._refused:
            self._refused = refused
            self._send_mask(refused, now.ros_ns)

    def _send_mask(self, refused: frozenset[str], ros_ns: int) -> None:
        grid = self._grid
        info = {
            "map_load_time": stamp(ros_ns),
            "resolution": grid.cell_m,
            "height": grid.shape[0],
            "width": grid.shape[1],
            "origin": {"position": xyz(*grid.origin_m), "orientation": {"w": 1.0}},
        }
        values = {"header": header(ros_ns, self._frame), "info": info, "data": grid.mask(refused).ravel()}
        self._mask.send(encoded(self._store, GRID, values))
