"""What layers draw with. Each sends an update only when it has changed, which keeps an export small."""

from collections.abc import Iterable, Sequence
from typing import Any

import mujoco
import numpy as np
import trimesh
from numpy.typing import ArrayLike

from surefoot.core.units import Array, Vec2

Colour = tuple[int, int, int]
BONE_RADIUS_M = 0.02
TEXT_M = 0.11
PLANE_M = 20.0
"""How wide an endless plane is drawn."""


def rgb(colour: str) -> Colour:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return red, green, blue


def quaternion(rotation: ArrayLike) -> Array:
    quat = np.empty(4)
    mujoco.mju_mat2Quat(quat, np.ravel(rotation))
    return quat


def place(handle: Any, position_m: ArrayLike, wxyz: ArrayLike | None = None) -> None:
    """Rounded, so that what stands still is not sent again."""
    if (position := np.asarray(position_m).round(3)).tolist() != handle.position.tolist():
        handle.position = position
    if wxyz is not None and (turn := np.asarray(wxyz).round(3)).tolist() != handle.wxyz.tolist():
        handle.wxyz = turn


def label(scene: Any, name: str, anchor: str) -> Any:
    return scene.add_label(name, "", anchor=anchor, font_size_mode="scene", font_scene_height=TEXT_M)


def write(handle: Any, text: str) -> None:
    """In ASCII, so that no text from a log calls for a font that the page does not hold."""
    handle.text = ascii(text)[1:-1]


def outline(corners: ArrayLike) -> Array:
    """The edges of a closed polygon in space, as pairs of points."""
    points = np.reshape(np.asarray(corners, dtype=float), (-1, 3))
    return np.stack([points, np.roll(points, -1, axis=0)], axis=1)


def level(polygon: Iterable[Vec2], height_m: float) -> Array:
    return outline([(x, y, height_m) for x, y in polygon])


def ring(centre_m: Vec2, radius_m: float, height_m: float) -> Array:
    points = complex(*centre_m) + radius_m * np.exp(2j * np.pi * np.arange(32) / 32)
    return level(zip(points.real, points.imag, strict=True), height_m)


class Lines:
    def __init__(self, scene: Any, name: str, colour: Colour, pixels: float = 2.0) -> None:
        self._points: Array = np.zeros((0, 2, 3))
        self.handle = scene.add_line_segments(
            name, np.zeros((1, 2, 3)), colour, thickness=pixels, thickness_units="screen", visible=False
        )

    def draw(self, pieces: Sequence[Array]) -> None:
        """Each piece is an array of pairs of points."""
        points = np.concatenate([np.zeros((0, 2, 3)), *pieces]).round(3)
        points = points[np.isfinite(points).all(axis=(1, 2))]
        if not np.array_equal(points, self._points):
            self._points, self.handle.visible = points, len(points) > 0
            if len(points):
                self.handle.points = points.astype(np.float32)


class Figure:
    """Any MuJoCo model: a robot, a second robot, a machine. A link with no shape is drawn as bones."""

    def __init__(self, scene: Any, name: str, model: Any, colour: Colour) -> None:
        self.model, self.data = model, mujoco.MjData(model)
        self.links: dict[int, Any] = {}
        """The scene's node for each body. A node named under one moves with it."""
        for body in range(1, model.nbody):
            mesh = _mesh(model, body)
            self.links[body] = scene.add_mesh_simple(
                f"{name}/{body}", mesh.vertices, mesh.faces, color=colour, flat_shading=True
            )

    def show(self, qpos: Array) -> None:
        data = self.data
        data.qpos[:] = qpos
        mujoco.mj_kinematics(self.model, data)
        for body, handle in self.links.items():
            place(handle, data.xpos[body], data.xquat[body])


def _mesh(model: Any, body: int) -> Any:
    if shapes := np.flatnonzero(model.geom_bodyid == body).tolist():
        return trimesh.util.concatenate([_geom_mesh(model, geom) for geom in shapes])
    ends = [*model.body_pos[model.body_parentid == body], *model.site_pos[model.site_bodyid == body]]
    bones = [
        trimesh.creation.cylinder(BONE_RADIUS_M, segment=(np.zeros(3), end), sections=10)
        for end in ends
        if np.linalg.norm(end) > 1e-3
    ]
    return trimesh.util.concatenate([trimesh.creation.icosphere(1, 1.5 * BONE_RADIUS_M), *bones])


def _geom_mesh(model: Any, geom: int) -> Any:
    """In its link's frame, and in its own colour."""
    kinds = mujoco.mjtGeom
    size = model.geom_size[geom]
    match kinds(int(model.geom_type[geom])):
        case kinds.mjGEOM_SPHERE:
            mesh = trimesh.creation.icosphere(2, size[0])
        case kinds.mjGEOM_ELLIPSOID:
            mesh = trimesh.creation.icosphere(2).apply_scale(size)
        case kinds.mjGEOM_CAPSULE:
            mesh = trimesh.creation.capsule(2 * size[1], size[0])
        case kinds.mjGEOM_CYLINDER:
            mesh = trimesh.creation.cylinder(size[0], 2 * size[1])
        case kinds.mjGEOM_PLANE:
            mesh = trimesh.creation.box((2 * size[0] or PLANE_M, 2 * size[1] or PLANE_M, 0.001))
        case kinds.mjGEOM_MESH:
            asset = model.mesh(model.geom_dataid[geom])
            vertices = model.mesh_vert[asset.vertadr[0] :][: asset.vertnum[0]]
            mesh = trimesh.Trimesh(vertices, model.mesh_face[asset.faceadr[0] :][: asset.facenum[0]])
        case _:
            mesh = trimesh.creation.box(2 * size)
    link_from_geom = trimesh.transformations.quaternion_matrix(model.geom_quat[geom])
    link_from_geom[:3, 3] = model.geom_pos[geom]
    mesh.visual.vertex_colors = (255 * model.geom_rgba[geom].clip(0.0, 1.0)).astype(np.uint8)
    return mesh.apply_transform(link_from_geom)
