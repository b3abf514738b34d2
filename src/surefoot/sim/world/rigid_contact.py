"""MuJoCo's own contacts under the feet, with its default solver settings, in place of the soil law on rigid ground.

Each of a foot's colliding shapes is paired with a plane of its own, which follows the piece of ground under that
shape. A foot changes from one law to the other only while it bears nothing.
"""

import math
from typing import Any

import mujoco
import numpy as np

from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.numerics.vectors import add, cross, dot, point_velocity, put, rotate, scale, sub, take
from surefoot.core.robot import Robot
from surefoot.core.units import Array, Vec3
from surefoot.sim.world import soil, terrain
from surefoot.sim.world.terrain import Terrain, ground_height, piece_at, plane_height, plane_normal

_PREFIX = "surefoot/ground/"
_AWAY_M = -1e3
"""Where a plane waits while its foot is on the soil law."""
_BOX_M = 0.01
"""Half the thickness of the box that stands in for a foot with no colliding shape."""
_EDGE_M = 0.01
"""Ground that is this far off one plane under a foot has a step in it, whose riser only the soil law has."""


def add_ground_planes(spec: Any, robot: Robot) -> None:
    """To the robot's specification, before any other body is added. Nothing else in it collides."""
    shapes = [_shapes(spec, robot, foot) for foot in range(2)]
    for geom in spec.geoms:
        geom.contype = 0
        geom.conaffinity = 0
    for foot, geoms in enumerate(shapes):
        for index, geom in enumerate(geoms):
            name = f"{_PREFIX}{foot}/{index}"
            geom.name = geom.name or f"{name}/shape"
            plane = {"type": mujoco.mjtGeom.mjGEOM_PLANE, "size": (0, 0, 1), "contype": 0, "conaffinity": 0}
            spec.worldbody.add_body(pos=(0.0, 0.0, _AWAY_M), mocap=True).add_geom(name=name, **plane)
            spec.add_pair(geomname1=name, geomname2=geom.name, condim=3)
    spec.option.cone = mujoco.mjtCone.mjCONE_PYRAMIDAL
    spec.option.disableflags &= ~int(mujoco.mjtDisableBit.mjDSBL_CONTACT)


def _shapes(spec: Any, robot: Robot, foot: int) -> list[Any]:
    soles = robot.soles
    mount = (soles.left, soles.right)[foot]
    link = spec.body(mount.body)
    if own := [geom for geom in link.geoms if geom.contype or geom.conaffinity]:
        return own
    rise_m = np.empty(3)
    mujoco.mju_rotVecQuat(rise_m, np.array([0.0, 0.0, _BOX_M]), np.array(mount.quat))
    size_m = (soles.length_m / 2, soles.width_m / 2, _BOX_M)
    box = mujoco.mjtGeom.mjGEOM_BOX
    return [link.add_geom(type=box, size=size_m, pos=mount.position_m + rise_m, quat=mount.quat, density=0)]


class RigidContact:
    def __init__(
        self, model: Any, data: Any, ground: Terrain, points: Array, sites: list[int], totals: Array
    ) -> None:
        """`points` are the soil law's, `sites` the soles', and `totals` the soles' as `soil` lays them out."""
        self.on_soil = np.zeros(2)
        """For each foot, 1 while the soil law has it."""
        self._data = data
        planes = np.where(model.geom_type[model.pair_geom1] == 0, model.pair_geom1, model.pair_geom2)
        shapes = model.pair_geom1 + model.pair_geom2 - planes
        links = model.site_bodyid[sites]
        feet = model.geom_bodyid[shapes] == links[1]
        pairs = np.column_stack([feet, shapes, model.body_mocapid[model.geom_bodyid[planes]]]).astype(
            np.int64
        )
        soles = (np.array(sites, dtype=np.int64), data.site_xpos, self.on_soil, totals)
        moved = (data.geom_xpos, data.mocap_pos, data.mocap_quat, model.pair_friction)
        self._laying = (ground.pieces, ground.edges, points, *soles, data.site_xmat, pairs, *moved)
        motion = (
            links.astype(np.int64),
            model.geom_bodyid,
            data.cvel,
            data.subtree_com[model.body_rootid[links[0]]],
        )
        self._summing = (ground.pieces, ground.edges, *soles, *motion)

    def lay_planes(self) -> None:
        """Before each tick."""
        _lay_planes(*self._laying)

    def sum_forces(self, elapsed_s: float) -> None:
        """Straight after the solver, while the contacts are those that it solved. Fills in the soles' totals."""
        found = self._data.contact
        contacts = (
            found.geom,
            found.pos,
            found.frame,
            found.friction,
            found.efc_address,
            self._data.efc_force,
        )
        _sum_forces(*self._summing, *contacts, elapsed_s)


@lean_kernel
def _is_rigid(pieces: Array, edges: Array, points: Array, centre: Vec3, rotation: Array) -> bool:
    middle = pieces[piece_at(pieces, edges, centre[0], centre[1])]
    for row in range(len(points)):
        point = add(centre, rotate(rotation, (points[row, 0], points[row, 1], 0.0)))
        piece = pieces[piece_at(pieces, edges, point[0], point[1])]
        step = plane_height(piece, point[0], point[1]) - plane_height(middle, point[0], point[1])
        soft = math.isfinite(piece[terrain.STIFFNESS]) or piece[terrain.CANOPY] + piece[terrain.CREEP] > 0.0
        if soft or abs(step) > _EDGE_M:
            return False
    return True


@lean_kernel
def _lay_planes(
    pieces: Array,
    edges: Array,
    points: Array,
    sites: Any,
    site_xpos: Array,
    on_soil: Array,
    totals: Array,
    site_xmat: Array,
    pairs: Any,
    geom_xpos: Array,
    mocap_pos: Array,
    mocap_quat: Array,
    pair_friction: Array,
) -> None:
    for foot in range(2):
        if totals[foot, soil.FORCE + 2] == 0.0:
            rigid = _is_rigid(pieces, edges, points, take(site_xpos[sites[foot]], 0), site_xmat[sites[foot]])
            on_soil[foot] = 0.0 if rigid else 1.0
    for pair in range(len(pairs)):
        x, y, _ = take(geom_xpos[pairs[pair, 1]], 0)
        piece = pieces[piece_at(pieces, edges, x, y)]
        plane = pairs[pair, 2]
        put(mocap_pos[plane], 0, (x, y, _AWAY_M if on_soil[pairs[pair, 0]] else plane_height(piece, x, y)))
        # The shortest turn from z to the normal n is (1 + n_z, z × n), which MuJoCo normalises.
        normal = plane_normal(piece)
        mocap_quat[plane, 0] = 1.0 + normal[2]
        put(mocap_quat[plane], 1, (-normal[1], normal[0], 0.0))
        pair_friction[pair, 0] = piece[terrain.FRICTION]
        pair_friction[pair, 1] = piece[terrain.FRICTION]


@lean_kernel
def _sum_forces(
    pieces: Array,
    edges: Array,
    sites: Any,
    site_xpos: Array,
    on_soil: Array,
    totals: Array,
    links: Any,
    geom_links: Any,
    cvel: Array,
    origin: Array,
    geoms: Any,
    places: Array,
    frames: Array,
    frictions: Array,
    rows: Any,
    solved: Array,
    elapsed_s: float,
) -> None:
    for foot in range(2):
        if on_soil[foot]:
            continue
        centre = take(site_xpos[sites[foot]], 0)
        force_sum = moment_sum = sliding_sum = (0.0, 0.0, 0.0)
        borne = gripped = 0.0
        for contact in range(len(rows)):
            row = rows[contact]
            if row < 0 or geom_links[geoms[contact, 1]] != links[foot]:
                continue
            # The four edges of the friction pyramid are n ± μ·t₁ and n ± μ·t₂.
            mu = frictions[contact, 0]
            normal = take(frames[contact], 0)
            load = solved[row] + solved[row + 1] + solved[row + 2] + solved[row + 3]
            force = add(
                scale(normal, load), scale(take(frames[contact], 3), mu * (solved[row] - solved[row + 1]))
            )
            force = add(force, scale(take(frames[contact], 6), mu * (solved[row + 2] - solved[row + 3])))
            place = take(places[contact], 0)
            velocity = point_velocity(cvel[links[foot]], take(origin, 0), place)
            sliding_sum = add(sliding_sum, scale(sub(velocity, scale(normal, dot(velocity, normal))), load))
            force_sum = add(force_sum, force)
            moment_sum = add(moment_sum, cross(sub(place, centre), force))
            borne += load
            gripped += mu * load
        sole = totals[foot]
        put(sole, soil.FORCE, force_sum)
        put(sole, soil.MOMENT, moment_sum)
        sole[soil.SINKAGE] = ground_height(pieces, edges, centre[0], centre[1]) - centre[2]
        if borne > 0.0:
            put(sole, soil.SLID, add(take(sole, soil.SLID), scale(sliding_sum, elapsed_s / borne)))
            sole[soil.FRICTION] = gripped / borne
