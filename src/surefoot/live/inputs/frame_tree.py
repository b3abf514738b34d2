"""tf's frames, and where each lies on the robot's model."""

from collections import deque
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from surefoot.core.units import to_ns
from surefoot.live.decoding.encoding import stamp_ns
from surefoot.logs.mapping.transform_chain import IDENTITY, RigidPose, compose, inverse

HISTORY = 64
"""How many transforms of a moving frame are kept."""
STALE_NS = to_ns(1.5)
"""A moving transform stands for times this near its stamp. AMCL dates its own a second ahead."""
MOST_FRAMES = 1024


class Attachment(NamedTuple):
    link: str
    link_from_frame: RigidPose
    fixed: bool
    """Only static transforms join the two."""


@dataclass(frozen=True, slots=True)
class _Edge:
    parent: str
    child: str
    static: bool
    history: deque[tuple[int, RigidPose]]
    """Stamps, with parent_from_child."""


def rigid(position: Any, quat: Any) -> RigidPose:
    return (position.x, position.y, position.z, quat.w, quat.x, quat.y, quat.z)


class FrameTree:
    """`aliases` place frames such as `base_link` on the model, for a tree that reaches none of its links."""

    def __init__(self, links: Collection[str], aliases: Mapping[str, Attachment]) -> None:
        self._links = {link: Attachment(link, IDENTITY, True) for link in links}
        self._aliases = aliases
        self._edges: dict[str, _Edge] = {}
        """By child."""
        self._paths: dict[str, tuple[list[_Edge], Attachment] | None] = {}

    def __contains__(self, frame: str) -> bool:
        """Whether the frame is one of the robot's own, and so is no sensor's."""
        return frame in self._links or frame in self._aliases

    def hear(self, message: Any, static: bool) -> None:
        for each in message.transforms:
            parent = each.header.frame_id.lstrip("/")
            child = each.child_frame_id.lstrip("/")
            edge = self._edges.get(child)
            if edge is None and len(self._edges) >= MOST_FRAMES:
                continue
            if edge is None or (edge.parent, edge.static) != (parent, static):
                edge = self._edges[child] = _Edge(
                    parent, child, static, deque(maxlen=1 if static else HISTORY)
                )
                self._paths.clear()
            pose = rigid(each.transform.translation, each.transform.rotation)
            edge.history.append((stamp_ns(each.header), pose))

    def ancestors(self, frame: str) -> list[str]:
        """From its parent up to the root."""
        line = [frame]
        while line[-1] in self._edges and self._edges[line[-1]].parent not in line:
            line.append(self._edges[line[-1]].parent)
        return line[1:]

    def attachment(self, frame: str, ros_ns: int | None = None) -> Attachment | None:
        """By default at the newest transforms. None where tf does not join the frame to the robot at that time."""
        if frame not in self._paths:
            if len(self._paths) >= MOST_FRAMES:
                self._paths.clear()
            searches = ((goals, moving) for goals in (self._links, self._aliases) for moving in (False, True))
            self._paths[frame] = next(filter(None, (self._search(frame, *each) for each in searches)), None)
        if (path := self._paths[frame]) is None:
            return None
        edges, end = path
        here = frame
        here_from_frame = IDENTITY
        for edge in edges:
            t_ns, pose = edge.history[-1]
            if ros_ns is not None and not edge.static:
                t_ns, pose = min(edge.history, key=lambda each: abs(each[0] - ros_ns))
                if abs(t_ns - ros_ns) > STALE_NS:
                    return None
            upward = here == edge.child
            here_from_frame = compose(pose if upward else inverse(pose), here_from_frame)
            here = edge.parent if upward else edge.child
        fixed = all(edge.static for edge in edges)
        return Attachment(end.link, compose(end.link_from_frame, here_from_frame), fixed)

    def _search(
        self, frame: str, goals: Mapping[str, Attachment], moving: bool
    ) -> tuple[list[_Edge], Attachment] | None:
        """The fewest edges from the frame to one of `goals`, up or down the tree."""
        paths: dict[str, list[_Edge]] = {frame: []}
        waiting = deque([frame])
        while waiting:
            here = waiting.popleft()
            if here in goals:
                return paths[here], goals[here]
            for edge in self._edges.values():
                there = edge.parent if here == edge.child else edge.child
                if here in (edge.parent, edge.child) and there not in paths and (moving or edge.static):
                    paths[there] = [*paths[here], edge]
                    waiting.append(there)
        return None
