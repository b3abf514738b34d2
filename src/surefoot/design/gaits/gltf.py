"""Baked loops as binary glTF 2.0: a node for each link, and an animation for each loop, played on the spot.

trimesh cannot export animations. pygltflib would replace only the last four lines of `glb`, and needs the same fields.
"""

import itertools
import json
import struct
from typing import Any

import mujoco
import numpy as np
from scipy.spatial import ConvexHull

from surefoot.autonomy.walking.baked import Gaits, Loop
from surefoot.core.units import Array
from surefoot.core.version import VERSION
from surefoot.guard.physics.model.body import BASE_COORDINATES, Body

Y_UP = (-0.5, -0.5, -0.5, 0.5)
"""From x forward and z up to glTF's z forward and y up. Its quaternions have the scalar last."""
_FLOAT, _VERTICES = 5126, 34962
_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4"}
_SHELL = {"pbrMetallicRoughness": {"baseColorFactor": (0.78, 0.8, 0.84, 1.0), "metallicFactor": 0.1}}


class _Buffer:
    def __init__(self) -> None:
        self.data = b""
        self.views: list[dict[str, int]] = []
        self.accessors: list[dict[str, Any]] = []

    def add(self, values: Array, **view: int) -> int:
        rows = np.asarray(values, dtype="<f4").reshape(len(values), -1)
        self.views.append({"buffer": 0, "byteOffset": len(self.data), "byteLength": rows.nbytes, **view})
        self.data += rows.tobytes()
        shape = {"componentType": _FLOAT, "count": len(rows), "type": _TYPES[rows.shape[1]]}
        extent = {"min": rows.min(axis=0).tolist(), "max": rows.max(axis=0).tolist()}
        self.accessors.append({"bufferView": len(self.views) - 1, **shape, **extent})
        return len(self.accessors) - 1


def glb(body: Body, gaits: Gaits) -> bytes:
    """Node i is the model's link i, and node 0 stands on the floor. At rest the robot is in the idle pose."""
    model, buffer = body.model, _Buffer()
    places, turns = _posed(body, gaits, gaits.idle)
    nodes: list[dict[str, Any]] = [{"name": gaits.robot, "rotation": Y_UP}]
    meshes: list[dict[str, Any]] = []
    for link in range(1, model.nbody):
        rest = {"translation": places[0, link].tolist(), "rotation": turns[0, link].tolist()}
        nodes.append({"name": model.body(link).name, **rest})
        nodes[model.body_parentid[link]].setdefault("children", []).append(link)
        shapes = [_triangles(model, shape) for shape in np.flatnonzero(model.geom_bodyid == link).tolist()]
        if sum(map(len, shapes)):
            corners = buffer.add(np.concatenate(shapes), target=_VERTICES)
            nodes[link]["mesh"] = len(meshes)
            meshes.append({"primitives": [{"attributes": {"POSITION": corners}, "material": 0}]})
    document = {
        "asset": {"version": "2.0", "generator": f"Surefoot {VERSION}"},
        "extras": {"version": 1, "simulated": True, "gravity_mps2": gaits.gravity_mps2},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": nodes,
        **({"meshes": meshes, "materials": [_SHELL]} if meshes else {}),
        "animations": [_animation(body, gaits, name, buffer) for name in gaits.loops],
        "accessors": buffer.accessors,
        "bufferViews": buffer.views,
        "buffers": [{"byteLength": len(buffer.data)}],
    }
    text = json.dumps(document, separators=(",", ":"), allow_nan=False).encode()
    chunks = ((b"JSON", text + b" " * (-len(text) % 4)), (b"BIN\0", buffer.data))
    content = b"".join(struct.pack("<I", len(chunk)) + kind + chunk for kind, chunk in chunks)
    return b"glTF" + struct.pack("<II", 2, 12 + len(content)) + content


def _animation(body: Body, gaits: Gaits, name: str, buffer: _Buffer) -> dict[str, Any]:
    loop, model = gaits.loops[name], body.model
    places, turns = _posed(body, gaits, loop)
    times = buffer.add(np.linspace(0.0, loop.period_s, len(places)))
    links = [body.base, *sorted({int(model.joint(joint).bodyid[0]) for joint in gaits.joint_names})]
    tracks = [(body.base, "translation", places), *((link, "rotation", turns) for link in links)]
    return {
        "name": name,
        "extras": {"speed_mps": loop.speed_mps, "turn_radps": loop.turn_radps},
        "samplers": [{"input": times, "output": buffer.add(values[:, link])} for link, _, values in tracks],
        "channels": [
            {"sampler": index, "target": {"node": link, "path": path}}
            for index, (link, path, _) in enumerate(tracks)
        ],
    }


def _posed(body: Body, gaits: Gaits, loop: Loop) -> tuple[Array, Array]:
    """Each link's place and turn in its parent, by key. The last key repeats the first."""
    model, data = body.model, body.data
    joints = [BASE_COORDINATES + body.joint_names.index(name) for name in gaits.joint_names]
    count = len(loop.q)
    places = np.zeros((count + 1, model.nbody, 3))
    turns = np.zeros((count + 1, model.nbody, 4))
    back = np.empty(4)
    for key in range(count + 1):
        base = loop.base[key % count]
        data.qpos[:3], data.qpos[joints] = base[:3], loop.q[key % count]
        mujoco.mju_euler2Quat(data.qpos[3:BASE_COORDINATES], np.array(base[3:]), "XYZ")
        mujoco.mj_kinematics(model, data)
        for link, parent in enumerate(model.body_parentid.tolist()):
            mujoco.mju_negQuat(back, data.xquat[parent])
            mujoco.mju_rotVecQuat(places[key, link], data.xpos[link] - data.xpos[parent], back)
            mujoco.mju_mulQuat(turns[key, link], back, data.xquat[link])
    return places, np.roll(turns, -1, axis=2)


def _triangles(model: Any, shape: int) -> Array:
    """Three rows for each, in the link's frame, anticlockwise from outside."""
    kinds, kind, size = mujoco.mjtGeom, mujoco.mjtGeom(model.geom_type[shape]), model.geom_size[shape]
    if kind == kinds.mjGEOM_MESH:
        mesh = model.geom_dataid[shape]
        faces = model.mesh_face[model.mesh_faceadr[mesh] :][: model.mesh_facenum[mesh]]
        corners = model.mesh_vert[model.mesh_vertadr[mesh] + faces.ravel()]
    else:
        around, up = np.meshgrid(np.arange(16) * np.pi / 8, np.linspace(-np.pi / 2, np.pi / 2, 9))
        ball = np.stack((np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)), -1).reshape(
            -1, 3
        )
        ends = np.array(((0.0, 0.0, size[1]), (0.0, 0.0, -size[1])))[:, None]
        outlines = {
            kinds.mjGEOM_BOX: size * np.array(list(itertools.product((-1, 1), repeat=3))),
            kinds.mjGEOM_SPHERE: size[0] * ball,
            kinds.mjGEOM_ELLIPSOID: size * ball,
            kinds.mjGEOM_CAPSULE: size[0] * ball + ends,
            kinds.mjGEOM_CYLINDER: size[0] * ball * (1, 1, 0) + ends,
        }
        if kind not in outlines:
            return np.zeros((0, 3))
        hull = ConvexHull(outlines[kind].reshape(-1, 3))
        corners = hull.points[hull.simplices]
        inside_out = np.linalg.det(corners) < 0.0
        corners[inside_out] = corners[inside_out, ::-1]
    turn = np.empty(9)
    mujoco.mju_quat2Mat(turn, model.geom_quat[shape])
    placed: Array = model.geom_pos[shape] + corners.reshape(-1, 3) @ turn.reshape(3, 3).T
    return placed
