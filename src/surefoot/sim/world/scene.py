"""The scenery as a MuJoCo model that only rays meet, with its light. It needs no graphics."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray

from surefoot.core.units import Array
from surefoot.sim.scenarios.scenery import Prop, Scenery
from surefoot.sim.sensors.lidar_fan import OVERLAY_GROUP, SOLID_GROUPS
from surefoot.sim.world.terrain import Terrain
from surefoot.sim.world.terrain_mesh import ground_triangles, wall_triangles

OVERLAY_COLOUR = (0.1, 1.0, 0.2)
OVERLAY_RADIUS_M = 0.02
WALL_COLOUR = (0.3, 0.33, 0.38)
MOTTLE = 0.06
"""How much the floor's colour varies from one 0.4 m tile to the next."""
_FAR_M = 200.0
_FAINT = 0.1
"""A lamp casts no shadow where it gives less than this share of the light."""


class Hits(NamedTuple):
    geoms: NDArray[np.int32]
    """-1 where a ray meets nothing."""
    range_m: Array
    normals: Array


class Scene:
    def __init__(
        self,
        scenery: Scenery,
        movers: Sequence[Prop] = (),
        carrier: str = "carrier",
        terrain: Terrain | None = None,
        overlay_lines: int = 0,
    ) -> None:
        """`carrier` names the link that a LiDAR rides on. Without a `terrain` the floor is level."""
        self.scenery = scenery
        spec = mujoco.MjSpec()
        _add_floor(spec, scenery, terrain)
        self._floors = len(spec.geoms)
        if terrain is not None and len(terrain.wall_faces):
            _add_mesh(spec, "walls", wall_triangles(terrain), WALL_COLOUR)
        for prop in scenery.solids():
            _add_prop(spec.worldbody.add_body(pos=(*prop.centre, prop.above)), prop)
        for prop in movers:
            _add_prop(spec.worldbody.add_body(pos=(*prop.centre, prop.above), mocap=True), prop)
        spec.worldbody.add_body(name=carrier, mocap=True)
        for _ in range(overlay_lines):
            spec.worldbody.add_body(pos=(0.0, 0.0, -2 * _FAR_M), mocap=True).add_geom(
                type=mujoco.mjtGeom.mjGEOM_CAPSULE,
                size=(OVERLAY_RADIUS_M, _FAR_M, 0.0),
                rgba=(*OVERLAY_COLOUR, 1.0),
                group=OVERLAY_GROUP,
            )
        self.model = spec.compile()
        self.data = mujoco.MjData(self.model)
        self._carrier, self._lines = len(movers), overlay_lines
        self._colours = np.array(self.model.geom_rgba[:, :3], dtype=float)
        self.settle()

    def move(self, mover: int, position_m: Sequence[float]) -> None:
        self.data.mocap_pos[mover] = position_m

    def carry(self, position_m: Array, quat: Array) -> None:
        self.data.mocap_pos[self._carrier], self.data.mocap_quat[self._carrier] = position_m, quat

    def draw(self, origin_m: Array, ends_m: Array) -> None:
        """Debug lines from one point. They glow, cast no shadow, and are seen only by rays that ask for them."""
        for line, end_m in enumerate(ends_m[: self._lines]):
            # Lines that all met at the point would fill the view from beside it.
            start_m = origin_m + 0.1 * (end_m - origin_m)
            self.data.mocap_pos[self._carrier + 1 + line] = (start_m + end_m) / 2
            mujoco.mju_quatZ2Vec(self.data.mocap_quat[self._carrier + 1 + line], end_m - origin_m)
            self.model.geom_size[line - self._lines, 1] = np.linalg.norm(end_m - start_m) / 2

    def settle(self) -> None:
        """Call it after `move`, `carry` and `draw`."""
        mujoco.mj_kinematics(self.model, self.data)

    def cast(self, origin_m: Array, directions: Array, overlays: bool = False) -> Hits:
        count = len(directions)
        hits = Hits(np.empty(count, dtype=np.int32), np.empty(count), np.zeros((count, 3)))
        groups = None if overlays else SOLID_GROUPS
        found = (hits.geoms, hits.range_m, hits.normals.ravel())
        mujoco.mj_multiRay(
            self.model,
            self.data,
            origin_m,
            directions.ravel(),
            groups,
            True,
            -1,
            *found,
            count,
            mujoco.mjMAXVAL,
        )
        return hits

    def radiance(self, origin_m: Array, directions: Array, hits: Hits) -> Array:
        """For each ray, the red, green and blue that come back, as the lux that would make a white card as bright."""
        met = hits.geoms >= 0
        geoms = hits.geoms[met]
        points_m = origin_m + directions[met] * hits.range_m[met, None]
        tiles = np.floor(points_m[:, :2] / 0.4)
        mottle = 1.0 + MOTTLE * np.sin(tiles @ (12.9898, 78.233)) * (geoms < self._floors)
        lux = self.light_lux(points_m, hits.normals[met])
        glowing = self.model.geom_group[geoms] == OVERLAY_GROUP
        if glowing.any():
            lux[glowing] = 2.0 * lux.max()
        sun = self.scenery.sun
        found = np.full((len(directions), 3), self.scenery.ambient_lux + (0.2 * sun.lux if sun else 0.0))
        found[met] = self._colours[geoms] * (lux * mottle)[:, None]
        return found

    def light_lux(self, points_m: Array, normals: Array) -> Array:
        """Lambert's law with shadows. A downlight gives E = E₀·cos⁴θ·h²/r² on a surface that faces it.

        Bounced light follows what each source would put on a floor there, so far from every lamp it is black.
        """
        scenery = self.scenery
        sources: list[tuple[Array, Array, Array, Array]] = []
        for lamp in scenery.lamps:
            way = points_m - lamp.at
            range_m = np.maximum(np.sqrt(np.einsum("ij,ij->i", way, way)), 0.1)
            square = (np.maximum(-way[:, 2], 0.0) / range_m) ** 2
            facing_lux = lamp.lux * square * square * (lamp.at[2] / range_m) ** 2
            sources.append((np.array(lamp.at), way, range_m, facing_lux))
        if (sun := scenery.sun) and len(points_m):
            turn, rise = math.radians(sun.azimuth_deg), math.radians(sun.elevation_deg)
            at = 1e3 * np.array(
                [math.cos(rise) * math.cos(turn), math.cos(rise) * math.sin(turn), math.sin(rise)]
            )
            way = points_m - at
            sources.append((at, way, np.linalg.norm(way, axis=1), np.full(len(way), sun.lux)))
        level_lux = np.zeros(len(points_m))
        for _, way, range_m, facing_lux in sources:
            level_lux += facing_lux * np.maximum(-way[:, 2], 0.0) / range_m
        lux = scenery.ambient_lux + scenery.bounce * level_lux
        for at, way, range_m, facing_lux in sources:
            direct = facing_lux * np.maximum(-np.einsum("ij,ij->i", way, normals), 0.0) / range_m
            strong = np.flatnonzero(direct > _FAINT * level_lux)
            if len(strong):
                reach_m = self.cast(at, way[strong] / range_m[strong, None]).range_m
                direct[strong[(reach_m >= 0.0) & (reach_m < range_m[strong] - 0.01)]] = 0.0
            lux += direct
        return np.asarray(lux)


def _add_floor(spec: Any, scenery: Scenery, terrain: Terrain | None) -> None:
    if terrain is None or terrain.level:
        plane = mujoco.mjtGeom.mjGEOM_PLANE
        spec.worldbody.add_geom(type=plane, size=(0.0, 0.0, 1.0), rgba=(*scenery.floor, 1.0))
        return
    corners_m = terrain.edges[:, :2]
    bounds = (*(corners_m.min(axis=0) - _FAR_M), *(corners_m.max(axis=0) + _FAR_M))
    triangles = np.vstack([each for _, each in ground_triangles(terrain, bounds)])
    _add_mesh(spec, "ground", triangles, scenery.floor)


def _add_mesh(spec: Any, name: str, triangles: Array, colour: Sequence[float]) -> None:
    spec.add_mesh(
        name=name,
        uservert=triangles.ravel(),
        userface=np.arange(3 * len(triangles)),
        inertia=mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL,
    )
    mesh = mujoco.mjtGeom.mjGEOM_MESH
    spec.worldbody.add_geom(type=mesh, meshname=name, rgba=(*colour, 1.0), contype=0, conaffinity=0)


def _add_prop(body: Any, prop: Prop) -> None:
    x, y, z = (side / 2 for side in prop.size)
    kinds = mujoco.mjtGeom
    kind, size, rise_m = {
        "box": (kinds.mjGEOM_BOX, (x, y, z), z),
        "cylinder": (kinds.mjGEOM_CYLINDER, (x, z, 0.0), z),
        "mound": (kinds.mjGEOM_ELLIPSOID, (x, x, 2 * z), 0.0),
    }[prop.shape]
    body.add_geom(type=kind, size=size, pos=(0.0, 0.0, rise_m), rgba=(*prop.colour, 1.0))
