"""The pose of one frame in another, composed from tf's transforms as they come."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

RigidPose = tuple[float, ...]
"""x, y and z, then the quaternion, scalar first."""

IDENTITY: RigidPose = (0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0)
TRANSFORMS = ("tf2_msgs/msg/TFMessage", "tf/msg/tfMessage")
STATIC_SUFFIX = "_static"


def compose(outer: Sequence[float], inner: Sequence[float]) -> RigidPose:
    """a_from_c, given a_from_b and b_from_c. The parts may be arrays, for many poses at once."""
    px, py, pz, w, x, y, z = outer
    vx, vy, vz, iw, ix, iy, iz = inner
    # v' = v + w·t + q × t, with t = 2·q × v
    tx = 2 * (y * vz - z * vy)
    ty = 2 * (z * vx - x * vz)
    tz = 2 * (x * vy - y * vx)
    return (
        px + vx + w * tx + y * tz - z * ty,
        py + vy + w * ty + z * tx - x * tz,
        pz + vz + w * tz + x * ty - y * tx,
        w * iw - x * ix - y * iy - z * iz,
        w * ix + x * iw + y * iz - z * iy,
        w * iy - x * iz + y * iw + z * ix,
        w * iz + x * iy - y * ix + z * iw,
    )


def inverse(pose: Sequence[float]) -> RigidPose:
    px, py, pz, w, x, y, z = pose
    return compose((0.0, 0.0, 0.0, w, -x, -y, -z), (-px, -py, -pz, 1.0, 0.0, 0.0, 0.0))


@dataclass(frozen=True, slots=True)
class _Edge:
    parent: Hashable
    stamp_ns: int | None
    """None for a static transform."""
    parent_from_child: RigidPose


class TransformChain:
    """A pose is made only when the moving transform nearest to `parent` is renewed.

    That one is the localiser's, as from `map` to `odom`. So the poses stop when the localiser does, though odometry
    goes on. Each pose has the oldest stamp in its chain, since AMCL dates its transform in the future.
    """

    def __init__(self, parent: Hashable, child: Hashable) -> None:
        self._parent = parent
        self._child = child
        self._edges: dict[Hashable, _Edge] = {}

    def take(
        self, parent: Hashable, child: Hashable, stamp_ns: int | None, pose: RigidPose
    ) -> tuple[int, RigidPose] | None:
        """Add one transform. Returns a stamp and a pose if they are due."""
        self._edges[child] = edge = _Edge(parent, stamp_ns, pose)
        chain = self._chain()
        moving = [each for each in chain if each.stamp_ns is not None]
        if not moving or moving[-1] is not edge:
            return None
        whole = IDENTITY
        for each in chain:
            whole = compose(each.parent_from_child, whole)
        return min(each.stamp_ns or 0 for each in moving), whole

    def _chain(self) -> list[_Edge]:
        """From the child upward. Empty until the frames are joined."""
        chain: list[_Edge] = []
        frame = self._child
        while frame != self._parent:
            if frame not in self._edges or len(chain) >= len(self._edges):
                return []
            chain.append(self._edges[frame])
            frame = chain[-1].parent
        return chain
