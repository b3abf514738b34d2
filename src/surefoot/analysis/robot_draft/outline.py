"""The shapes that a bare model has lost: its meshes, wherever their files can be found, and its visuals."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import product
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

import mujoco
import numpy as np
import scipy

from surefoot.core.units import Array
from surefoot.guard.physics.model.files import parsed, whole_mjcf
from surefoot.guard.physics.model.placeholders import drop_placeholders

CORNERS = np.array(list(product((-1.0, 1.0), repeat=3)))


@dataclass(frozen=True, slots=True)
class Outline:
    points_m: dict[str, list[Array]] = field(default_factory=lambda: defaultdict(list))
    """By link, the vertices of each shape, in the link's frame."""
    unread: dict[str, str] = field(default_factory=dict)
    """By link, a mesh that could not be read, if none of that link's could."""


def read_outline(path: Path) -> Outline:
    root = parsed(path)
    outline = Outline()
    meshed = set()
    for link, mesh, points_m in _urdf_shapes(root, path) if root.tag == "robot" else _mjcf_meshes(path):
        if points_m is None:
            outline.unread[link] = mesh
        else:
            outline.points_m[link].append(points_m)
            meshed |= {link} if mesh else set()
    # A link's collision mesh stands in for its visual one, which is often in a format that MuJoCo does not read.
    for link in meshed if root.tag == "robot" else ():
        outline.unread.pop(link, None)
    return outline


def _urdf_shapes(robot: Element, path: Path) -> Iterator[tuple[str, str, Array | None]]:
    drop_placeholders(robot)
    for link in robot.findall("link"):
        for shape in (*link.findall("visual"), *link.findall("collision")):
            solid = shape.findall("geometry/*")[0]
            name = solid.get("filename", "")
            if solid.tag == "mesh":
                points_m = _vertices(_located(name, path), _vector(solid, "scale", "1 1 1"))
            else:
                radius_m = float(solid.get("radius", 0))
                length_m = float(solid.get("length", 2 * radius_m))
                points_m = CORNERS * _vector(solid, "size", f"{2 * radius_m} {2 * radius_m} {length_m}") / 2
            origin = shape.find("origin")
            if points_m is not None and origin is not None:
                turn = scipy.spatial.transform.Rotation.from_euler("xyz", _vector(origin, "rpy", "0 0 0"))
                points_m = turn.apply(points_m) + _vector(origin, "xyz", "0 0 0")
            yield link.get("name", ""), name, points_m


def _mjcf_meshes(path: Path) -> Iterator[tuple[str, str, Array | None]]:
    spec = whole_mjcf(path)
    meshes = {mesh.name or Path(mesh.file).stem: mesh for mesh in spec.meshes}
    for geom in spec.geoms:
        if (mesh := meshes.get(geom.meshname)) is None:
            continue
        if mesh.file:
            points_m = _vertices(path.parent / spec.meshdir / mesh.file, np.array(mesh.scale))
        else:
            points_m = np.reshape(mesh.uservert, (-1, 3)) * mesh.scale
        if points_m is not None:
            is_quat = geom.alt.type == mujoco.mjtOrientation.mjORIENTATION_QUAT
            quat = (
                geom.quat
                if is_quat
                else spec.resolve_orientation(spec.compiler.degree, spec.compiler.eulerseq, geom.alt)
            )
            points_m = (
                scipy.spatial.transform.Rotation.from_quat(quat, scalar_first=True).apply(points_m) + geom.pos
            )
        yield geom.parent.name, mesh.file or geom.meshname, points_m


def _vector(element: Element, name: str, default: str) -> Array:
    return np.array((element.get(name) or default).split(), float)


def _located(name: str, model: Path) -> Path | None:
    """A `package://` address is looked for under each folder above the model, with ever fewer of its own folders."""
    parts = Path(name.split("://")[-1]).parts
    places = (
        folder.joinpath(*parts[start:])
        for start in range(len(parts))
        for folder in model.resolve().parents[:4]
    )
    return next((place for place in places if len(name) < 1000 and place.is_file()), None)


def _vertices(file: Path | None, scale: Array) -> Array | None:
    """None for a file that is missing, or that MuJoCo cannot read: it knows STL and OBJ."""
    if file is None or not file.is_file():
        return None
    spec: Any = mujoco.MjSpec()
    spec.add_mesh(name="mesh", file=str(file), inertia=mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL)
    try:
        model = spec.compile()
    except (ValueError, mujoco.FatalError):
        return None
    # MuJoCo has moved the vertices into the mesh's own inertial frame.
    turn = scipy.spatial.transform.Rotation.from_quat(model.mesh_quat[0], scalar_first=True)
    points_m: Array = (turn.apply(model.mesh_vert.astype(float)) + model.mesh_pos[0]) * scale
    return points_m
