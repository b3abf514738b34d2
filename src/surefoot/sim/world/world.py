"""The simulated world: a free-standing robot on a terrain, and the parts that share it."""

import math
import zlib
from collections.abc import Sequence
from typing import Any

import mujoco
import numpy as np

from surefoot.core.frame import Grasp
from surefoot.core.numerics.compiled import lean_kernel
from surefoot.core.numerics.vectors import add, cross, put, sub, take
from surefoot.core.robot import Robot
from surefoot.core.units import NS_PER_S, Array
from surefoot.guard.physics.model.body import BASE_DOFS, Body
from surefoot.guard.physics.model.spec import SITE_PREFIX, mounts, robot_spec
from surefoot.guard.physics.model.stance import SOLES, standing_pose
from surefoot.sim.scenarios.physics import Physics
from surefoot.sim.world import soil
from surefoot.sim.world.as_built import AsBuilt, draw_robot
from surefoot.sim.world.drives import Drives
from surefoot.sim.world.part import WorldPart
from surefoot.sim.world.rigid_contact import RigidContact, add_ground_planes
from surefoot.sim.world.soil import press
from surefoot.sim.world.terrain import Terrain

STEP_NS = 1_000_000
STEPS_PER_TICK = 2
TICK_NS = STEP_NS * STEPS_PER_TICK


class World:
    """Everything here is truth. Only sensors' samples may leave it for the guard or a controller."""

    def __init__(
        self,
        robot: Robot,
        gravity_mps2: float,
        terrain: Terrain,
        parts: Sequence[WorldPart],
        seed: int,
        upper_q: Array | None = None,
        physics: Physics | None = None,
    ) -> None:
        """The robot starts standing at the terrain's start, with the joints outside its legs at `upper_q`."""
        self.robot = robot
        self.gravity_mps2 = gravity_mps2
        self.terrain = terrain
        self.parts = tuple(parts)
        self._seed = seed
        self.t_ns = 0
        self.odometry_degradation = 1.0
        """The factor on odometry's noise, which the weather sets."""
        self.grasp = Grasp.NONE
        """What the hands are doing, which tells a load's stand when it is wanted."""
        body = Body(robot, gravity_mps2)
        physics = physics or Physics()
        self.joint_names = body.joint_names
        spec = robot_spec(robot, gravity_mps2)
        spec.option.timestep = STEP_NS / NS_PER_S
        if physics.contacts == "mujoco":
            add_ground_planes(spec, robot)
        for part in parts:
            part.extend(spec)
        self.model = spec.compile()
        self.base: int = self.model.body(robot.base).id
        self.sites: dict[str, int] = {name: self.model.site(SITE_PREFIX + name).id for name in mounts(robot)}
        self.joints = slice(BASE_DOFS, BASE_DOFS + len(self.joint_names))
        """The robot's joints in `qvel`; one later in `qpos`."""
        self.built: AsBuilt | None = None
        """How this robot differs from its description."""
        if bounds := physics.model_error:
            random = self.random("built") if bounds.unit is None else np.random.default_rng(bounds.unit)
            self.built = draw_robot(body, bounds, random)
            self.built.alter(self.model, self.sites["imu"])
        if physics.bolted_kg:
            self.model.body_mass[self.base] += physics.bolted_kg
            mujoco.mj_setConst(self.model, mujoco.MjData(self.model))
        self.mass_kg = float(self.model.body_subtreemass[self.base])
        self.data = mujoco.MjData(self.model)
        self.drives = Drives(body, self.model, self.data, self.built, TICK_NS / NS_PER_S)
        self.torque_limits_nm = self.drives.limits_nm
        self.torque_nm = self.drives.torque_nm
        """What the drives report."""
        self.soles = np.zeros((2, 11))
        """Each sole's totals, as `soil` lays them out."""
        self._rigid: RigidContact | None = None
        self._stand(upper_q, physics)
        self.drives.read()
        for part in parts:
            part.start(self)
        mujoco.mj_step1(self.model, self.data)
        _press_both(*self._soil)
        self._pushers = [part.push for part in parts if type(part).push is not WorldPart.push]
        self._sensors = [part for part in parts if type(part).sense is not WorldPart.sense]

    def random(self, name: str) -> np.random.Generator:
        """A stream of its own for each name, so that adding a part changes no other part's noise."""
        return np.random.default_rng([self._seed, zlib.crc32(name.encode())])

    def sense(self) -> dict[str, Any]:
        """The samples that arrive on this tick, by their field names in `Frame`."""
        samples: dict[str, Any] = {}
        t_ns = self.t_ns
        for part in self._sensors:
            if t_ns >= part.idle_until_ns:
                part.sense(self, samples)
        return samples

    def advance(self, torque_nm: Array) -> None:
        """One control tick under these joint torques, which the drives clip to their limits."""
        model, data = self.model, self.data
        self.drives.drive(torque_nm)
        if self._rigid:
            self._rigid.lay_planes()
        for step in range(STEPS_PER_TICK):
            for push in self._pushers:
                push(self)
            mujoco.mj_step2(model, data)
            if self._rigid and step == STEPS_PER_TICK - 1:
                self._rigid.sum_forces(TICK_NS / NS_PER_S)
            self.t_ns += STEP_NS
            mujoco.mj_step1(model, data)
            _press_both(*self._soil)
        self.drives.read()

    def _stand(self, upper_q: Array | None, physics: Physics) -> None:
        data = self.data
        terrain = self.terrain
        size = self.robot.soles
        x_m, y_m, heading_rad = terrain.start
        points = soil.sole_points(size.length_m, size.width_m)
        constants = soil.sole_constants(self.mass_kg, self.gravity_mps2, len(points), STEP_NS / NS_PER_S)
        sinkage, plastic = soil.settled_sinkage(terrain.ground_at(x_m, y_m).stiffness, constants, len(points))
        pose = standing_pose(self.robot, self.gravity_mps2, upper_q)
        data.qpos[: len(pose)] = pose
        turn = np.array([math.cos(heading_rad / 2), 0.0, 0.0, math.sin(heading_rad / 2)])
        mujoco.mju_rotVecQuat(data.qpos[:3], pose[:3], turn)
        mujoco.mju_mulQuat(data.qpos[3:7], turn, pose[3:7])
        data.qpos[:3] += (x_m, y_m, -sinkage)
        mujoco.mj_step1(self.model, data)
        memories = np.zeros((2, len(points), 6))
        memories[:, :, soil.PLASTIC] = plastic
        sites = [self.sites[sole] for sole in SOLES]
        links = np.array([sites, self.model.site_bodyid[sites]], dtype=np.int64)
        ground = (terrain.pieces, terrain.edges, terrain.footprints, points, constants, memories, links)
        motion = (data.site_xpos, data.site_xmat, data.xipos, data.cvel, data.subtree_com[self.base])
        if physics.contacts == "mujoco":
            self._rigid = RigidContact(self.model, data, terrain, points, sites, self.soles)
            self._rigid.lay_planes()
        on_soil = self._rigid.on_soil if self._rigid else np.ones(2)
        self._soil = (*ground, *motion, on_soil, self.soles, data.xfrc_applied)


@lean_kernel
def _press_both(
    pieces: Array,
    edges: Array,
    footprints: Array,
    points: Array,
    constants: Array,
    memories: Array,
    links: Any,
    site_xpos: Array,
    site_xmat: Array,
    xipos: Array,
    cvel: Array,
    origin: Array,
    on_soil: Array,
    totals: Array,
    applied: Array,
) -> None:
    applied[:] = 0.0
    for foot in range(2):
        if not on_soil[foot]:
            continue
        site, link = links[0, foot], links[1, foot]
        centre = take(site_xpos[site], 0)
        motion = (centre, site_xmat[site], cvel[link], take(origin, 0))
        press(pieces, edges, footprints, points, constants, memories[foot], *motion, totals[foot])
        force = take(totals[foot], soil.FORCE)
        put(applied[link], 0, force)
        put(
            applied[link],
            3,
            add(take(totals[foot], soil.MOMENT), cross(sub(centre, take(xipos[link], 0)), force)),
        )
