"""The simulated load: on its stand, between the palms, in a person's hands, or on the ground."""

import math
from dataclasses import dataclass
from enum import StrEnum

import mujoco
import numpy as np

from surefoot.core.errors import InputError
from surefoot.core.frame import Grasp
from surefoot.core.numerics.quick import quick
from surefoot.core.units import NS_PER_S, Array, Quat, Vec2, Vec3
from surefoot.guard.physics.model.arms import PALMS, ArmGeometry
from surefoot.sim.loads.load_build import load_record, palm_records, slider_records
from surefoot.sim.loads.load_contents import contents
from surefoot.sim.loads.load_motion import advance, coast
from surefoot.sim.loads.load_scenario import LoadTruth
from surefoot.sim.world.part import WorldPart
from surefoot.sim.world.world import STEP_NS, World

EVENT_STEPS = 10
"""Steps of physics between looks at everything slow."""
STAND_GAP_M = 0.012
"""A stand is taken away once the load is this far above it, and is brought up to this far under it."""
STAND_FRICTION = 0.15
TAKING_S = 0.4
BUMP_S = 0.12


class Whereabouts(StrEnum):
    ON_STAND = "ON_STAND"
    HELD = "HELD"
    DROPPED = "DROPPED"
    TAKEN = "TAKEN"


@quick
@dataclass(frozen=True, slots=True)
class LoadState:
    """Simulator truth."""

    t_ns: int
    whereabouts: Whereabouts
    mass_kg: float
    position_m: Vec3
    """Of the middle of the load."""
    world_from_load: Quat
    size_m: Vec3
    grip_n: float
    slid_m: float
    """How far it has slid in the worse palm, in all."""
    slosh_force_n: float
    ballast_m: float


class SimulatedLoad(WorldPart):
    """The stand bears the load alone: it is not there for the robot, which walks off through its place."""

    def __init__(self, truth: LoadTruth) -> None:
        self.actual = truth
        self.whereabouts = Whereabouts.ON_STAND
        self._grasp, self._presented = Grasp.NONE, False
        self._t_s, self._carried_m, self._slick_s = 0.0, 0.0, 0.0
        self._taking: tuple[float, float, float] | None = None
        self._bump = (-math.inf, 0.0)

    def start(self, world: World) -> None:
        truth, data, arms = self.actual, world.data, ArmGeometry(world.robot, world.gravity_mps2)
        widest = round(2 * arms.open_half_width_m - 0.02, 2)
        self.actual = truth = truth.fitted(widest)
        if truth.size[1] > widest:
            cause = f"a load {truth.size[1]} m wide does not fit between the open hands"
            raise InputError(cause, f"Keep the second side to {widest} m.", place="payload.truth.size")
        self._world = world
        self._contents = contents(truth, world.gravity_mps2)
        self.palms = palm_records(world, self._contents)
        self._sliders = slider_records(self._contents)
        self._loads = load_record(truth, self._contents, world, arms, self.palms[0])
        self._load = self._loads[0]
        self._position, self._grips = self._load["position"], self.palms["grip"]
        links = (data.site_xpos, data.xpos, data.xmat, data.xipos, data.cvel, data.subtree_com)
        self._arguments = (self._loads, self.palms, self._sliders, *links, data.xfrc_applied)
        self._present()

    def push(self, world: World) -> None:
        if world.t_ns % (EVENT_STEPS * STEP_NS) == 0:
            self._t_s = world.t_ns / NS_PER_S
            self._follow(world.grasp)
        if self._presented and self.whereabouts is not Whereabouts.TAKEN:
            advance(*self._arguments)

    def truth(self, world: World) -> list[object]:
        return [self.state(world.t_ns)]

    @property
    def is_awaited(self) -> bool:
        """Someone is still to put it on, and the robot is not sent off until then."""
        return False

    @property
    def offered(self) -> bool:
        return self._grasp is Grasp.HAND_OVER and self.whereabouts is Whereabouts.HELD

    @property
    def taken(self) -> bool:
        return self.whereabouts is Whereabouts.TAKEN

    @property
    def com_m(self) -> Array:
        """Of the rigid part, in the world."""
        centre: Array = self._load["position"].copy()
        return centre

    def take(self, pull_n: float = 30.0, bears: float = 1.0) -> None:
        """A person starts to pull the load away from the robot, and to bear that share of its weight."""
        self._taking = self._taking or (self._t_s, pull_n, bears)

    def bump(self, force_n: float = 80.0) -> None:
        """A brief knock, away from the robot and upward."""
        self._bump = (self._t_s, force_n)

    def come_to_rest(self, most_s: float = 4.0) -> None:
        """Let a dropped load finish bouncing after the run has ended."""
        for _ in range(round(most_s / (EVENT_STEPS * self._load["dt"]))):
            self._load["surface"] = self._world.terrain.height_at(*self._load["position"][:2])
            coast(self._loads, self._sliders, EVENT_STEPS)

    def footprint_m(self) -> list[Vec2]:
        """The eight corners, seen from above."""
        signs = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
        corners = self._middle_m() + (signs * self._load["half"]) @ self._load["rotation"].reshape(3, 3).T
        return [(x, y) for x, y, _ in corners.tolist()]

    def state(self, t_ns: int) -> LoadState:
        quat = np.empty(4)
        mujoco.mju_mat2Quat(quat, self._load["rotation"])
        slosh_n = 0.0
        if len(self._sliders):
            modes = self._sliders[self._sliders["omega"] > 0]
            slosh_n = math.hypot(
                *(modes["mass"] * modes["omega"] ** 2 * modes["offset"]) @ modes["jacobian"][:, :2]
            )
        return LoadState(
            t_ns,
            self.whereabouts,
            self.actual.total_kg,
            tuple(self._middle_m().tolist()),
            (quat[0], quat[1], quat[2], quat[3]),
            self.actual.size,
            min(self._grips.tolist()),
            max(self.palms["slid"].tolist()),
            slosh_n,
            float(self._sliders["offset"][-1]) if self.actual.ballast else 0.0,
        )

    def _middle_m(self) -> Array:
        middle: Array = self._load["position"] - self._load["rotation"].reshape(3, 3) @ self._load["com"]
        return middle

    def _present(self) -> None:
        """Bring the load, on its stand, between the open hands. Finding it is not the robot's job here."""
        left, right = (self._world.data.site_xpos[self._world.sites[palm]] for palm in PALMS)
        across = (left - right)[:2] / np.linalg.norm((left - right)[:2])
        rotation = np.array(((across[1], across[0], 0.0), (-across[0], across[1], 0.0), (0.0, 0.0, 1.0)))
        middle = (left + right) / 2 - rotation @ self.actual.grip_m
        load = self._load
        load["rotation"], load["position"] = rotation.ravel(), middle + rotation @ load["com"]
        sag_m = self._contents.mass_kg * load["gravity"] / (4 * load["corner_stiffness"])
        load["surface"] = middle[2] - load["half"][2] + sag_m
        load["rates"][2] = load["gravity"]
        load["velocity"] = load["spin"] = 0.0
        if not self._presented:
            self._start_m = load["position"][:2].copy()

    def _follow(self, grasp: Grasp) -> None:
        load, before, self._grasp = self._load, self._grasp, grasp
        if grasp is Grasp.TARE and before is not grasp and self.whereabouts is Whereabouts.ON_STAND:
            self._present()
            self._presented = True
        if not self._presented:
            return
        x, y, _ = self._position.tolist()
        on_stand = self.whereabouts is Whereabouts.ON_STAND
        load["ground_friction"] = STAND_FRICTION if on_stand else self.actual.ground_friction
        touched = any(self._grips.tolist())
        if on_stand:
            if touched and load["clearance"] > STAND_GAP_M and grasp is not Grasp.SET_DOWN:
                self.whereabouts = Whereabouts.HELD
        elif self.whereabouts is Whereabouts.HELD and grasp is Grasp.SET_DOWN and before is not grasp:
            self.whereabouts = Whereabouts.ON_STAND
            load["surface"] += load["clearance"] - STAND_GAP_M
        else:
            load["surface"] = self._world.terrain.height_at(x, y)
            if self.whereabouts is Whereabouts.HELD and not touched:
                borne = self._taking is not None and self._taking[2] >= 0.5
                self.whereabouts = Whereabouts.TAKEN if borne else Whereabouts.DROPPED
        if self.actual.slick or self.actual.ballast:
            self._carried_m = max(self._carried_m, math.dist((x, y), self._start_m))
            self._wear()
        if self._taking or self._t_s - self._bump[0] < 2 * BUMP_S:
            self._pull()

    def _wear(self) -> None:
        truth = self.actual
        if truth.ballast and self._carried_m >= truth.ballast.loose_after:
            self._sliders["friction"][-1] = truth.ballast.friction
        if truth.slick and self._carried_m >= truth.slick.after:
            self._slick_s += EVENT_STEPS * self._load["dt"]
            share = min(self._slick_s / truth.slick.over, 1.0)
            self._load["friction"] = truth.friction + share * (truth.slick.friction - truth.friction)

    def _pull(self) -> None:
        forward_n = upward_n = 0.0
        if self._t_s - self._bump[0] < BUMP_S:
            forward_n = upward_n = self._bump[1] / math.sqrt(2)
        if self._taking and self.whereabouts is Whereabouts.HELD:
            since_s, pull_n, bears = self._taking
            share = min((self._t_s - since_s) / TAKING_S, 1.0)
            forward_n += share * pull_n
            upward_n += share * bears * self._contents.mass_kg * self._load["gravity"]
        ahead_x, ahead_y = self._load["rotation"][[0, 3]]
        self._load["pull"] = (forward_n * ahead_x, forward_n * ahead_y, upward_n)
