"""The ground against everything but the soles. It sleeps while the robot is upright."""

import itertools
import math
from dataclasses import dataclass
from typing import Any

import mujoco
import numpy as np

from surefoot.core.numerics.compiled import kernel
from surefoot.core.numerics.vectors import (
    add,
    cross,
    dot,
    norm,
    point_velocity,
    put,
    rotate,
    scale,
    sub,
    take,
)
from surefoot.core.units import NS_PER_S, Array
from surefoot.guard.physics.model.stance import SOLES
from surefoot.sim.world.part import WorldPart
from surefoot.sim.world.terrain import FRICTION, piece_at, plane_height, plane_normal
from surefoot.sim.world.world import STEP_NS, World

PAD_N_PER_M_KG = 800.0
"""A pad's stiffness, for each kilogram of robot."""
PAD_DAMPING_S_PER_M = 1.5
"""Hunt and Crossley's: F = k·x·(1 + c·ẋ)."""
_LOOK_EVERY_NS = 20_000_000
_LOW = 0.7
_UPRIGHT_COSINE = 0.9

_RADIUS, _HEAD, _DAMPER, _TOUCHING = 3, 4, 5, 6
"""Columns of a probe, after its position in the link."""
_TOUCHED, _HEAD_SPEED, _ENERGY, _HEAD_DESCENT = range(4)


@dataclass(frozen=True, slots=True)
class ImpactTruth:
    t_ns: int
    impact_ns: int
    """When anything but a foot first touched the ground."""
    head_speed_mps: float
    """The fastest that the head has met the ground. Zero if it has not."""
    energy_j: float
    """What the pads have taken."""
    head_descent_mps: float
    """The head's fastest descent since the impact. The ground stops it from that, or else the neck does."""


class BodyContact(WorldPart):
    """Each shape of the robot is a few padded spheres: a capsule's ends, a box's corners."""

    def __init__(self) -> None:
        self.impact_ns: int | None = None
        self._totals = np.zeros(4)
        self._arguments: tuple[Any, ...] | None = None
        self._awake = False
        self._look_ns = 0

    def start(self, world: World) -> None:
        self._standing_m = float(world.data.qpos[2])

    def push(self, world: World) -> None:
        if world.t_ns >= self._look_ns:
            self._look(world)
        if self._awake and self._arguments:
            _press_body(*self._arguments)
            if self.impact_ns is None and self._totals[_TOUCHED]:
                self.impact_ns = world.t_ns

    def truth(self, world: World) -> list[object]:
        impact = self.impact(world)
        return [impact] if impact else []

    def impact(self, world: World) -> ImpactTruth | None:
        if self.impact_ns is None:
            return None
        return ImpactTruth(world.t_ns, self.impact_ns, *self._totals[_HEAD_SPEED:].tolist())

    def _look(self, world: World) -> None:
        self._look_ns = world.t_ns + _LOOK_EVERY_NS
        data = world.data
        terrain = world.terrain
        x, y, z = data.qpos[:3].tolist()
        low = z - terrain.height_at(x, y) < _LOW * self._standing_m
        self._awake = low or data.xmat[world.base, 8] < _UPRIGHT_COSINE
        if self._awake and self._arguments is None:
            motion = (data.xpos, data.xmat, data.xipos, data.cvel, data.subtree_com[world.base])
            pads = (PAD_N_PER_M_KG * world.mass_kg, *_probes(world))
            self._arguments = (terrain.pieces, terrain.edges, *pads, *motion, self._totals, data.xfrc_applied)


def _probes(world: World) -> tuple[Any, Array]:
    """The link that each probe is on, and its row."""
    model, kinds = world.model, mujoco.mjtGeom
    feet = [model.site_bodyid[world.sites[sole]] for sole in SOLES]
    ankles = world.data.xpos[feet]
    head = world.sites.get("head")
    links, rows, turn = [], [], np.empty(9)
    for shape, link in enumerate(model.geom_bodyid.tolist()):
        if model.body_rootid[link] != world.base or link in feet:
            continue
        kind, size, box = kinds(model.geom_type[shape]), model.geom_size[shape], model.geom_aabb[shape]
        if kind in (kinds.mjGEOM_SPHERE, kinds.mjGEOM_CAPSULE):
            half = size[1] if kind == kinds.mjGEOM_CAPSULE else 0.0
            radius, points = size[0], np.array([(0.0, 0.0, end) for end in sorted({-half, half})])
        else:
            radius, points = 0.0, box[:3] + box[3:] * np.array(list(itertools.product((-1, 1), repeat=3)))
        mujoco.mju_quat2Mat(turn, model.geom_quat[shape])
        # An explicit damper is stable only while it takes less than all of a link's speed in a step.
        damper = 0.5 * model.body_mass[link] / min(len(points), 4) * NS_PER_S / STEP_NS
        for point in model.geom_pos[shape] + points @ turn.reshape(3, 3).T:
            place = world.data.xpos[link] + world.data.xmat[link].reshape(3, 3) @ point
            if (
                link in model.body_parentid[feet]
                and np.linalg.norm(ankles - place, axis=1).min() < 2.0 * radius
            ):
                continue  # The ankle belongs to the foot, which sinks into soil.
            is_head = (
                head is not None
                and model.site_bodyid[head] == link
                and math.dist(point, model.site_pos[head]) <= radius + 0.05
            )
            links.append(link)
            rows.append((*point, radius, is_head, damper, 0.0))
    return np.array(links, dtype=np.int64), np.array(rows, dtype=float).reshape(-1, 7)


@kernel
def _press_body(
    pieces: Array,
    edges: Array,
    stiffness: float,
    links: Any,
    probes: Array,
    xpos: Array,
    xmat: Array,
    xipos: Array,
    cvel: Array,
    origin: Array,
    totals: Array,
    applied: Array,
) -> None:
    for i in range(len(links)):
        link, probe = links[i], probes[i]
        centre = add(take(xpos[link], 0), rotate(xmat[link], take(probe, 0)))
        piece = pieces[piece_at(pieces, edges, centre[0], centre[1])]
        normal = plane_normal(piece)
        depth = (plane_height(piece, centre[0], centre[1]) - centre[2]) * normal[2] + probe[_RADIUS]
        if probe[_HEAD] and totals[_TOUCHED]:
            descent = -dot(point_velocity(cvel[link], take(origin, 0), centre), normal)
            totals[_HEAD_DESCENT] = max(totals[_HEAD_DESCENT], descent)
        if depth <= 0.0:
            probe[_TOUCHING] = 0.0
            continue
        point = sub(centre, scale(normal, probe[_RADIUS]))
        velocity = point_velocity(cvel[link], take(origin, 0), point)
        rate = -dot(velocity, normal)
        if probe[_HEAD] and not probe[_TOUCHING]:
            totals[_HEAD_SPEED] = max(totals[_HEAD_SPEED], rate)
        probe[_TOUCHING] = totals[_TOUCHED] = 1.0
        # A probe that slides in under a step's edge is lifted out, not thrown.
        spring = stiffness * min(depth, 0.05)
        load = max(spring + min(spring * PAD_DAMPING_S_PER_M, probe[_DAMPER]) * rate, 0.0)
        sliding = add(velocity, scale(normal, rate))
        grip = piece[FRICTION] * load
        force = sub(scale(normal, load), scale(sliding, min(grip / max(norm(sliding), 1e-9), probe[_DAMPER])))
        totals[_ENERGY] += load * rate * STEP_NS / NS_PER_S
        put(applied[link], 0, add(take(applied[link], 0), force))
        put(applied[link], 3, add(take(applied[link], 3), cross(sub(point, take(xipos[link], 0)), force)))
