"""A load that someone puts on the robot's hold, adds to and takes off, without a word to the robot."""

import math

import mujoco
import numpy as np

from surefoot.core.robot.hold import HOLD_SITES, HoldKind
from surefoot.core.units import NS_PER_S
from surefoot.guard.physics.model.arms import ArmGeometry
from surefoot.sim.loads.load import EVENT_STEPS, TAKING_S, SimulatedLoad, Whereabouts
from surefoot.sim.loads.load_build import load_record, slider_records
from surefoot.sim.loads.load_contents import contents
from surefoot.sim.loads.load_scenario import Handling, LoadTruth, Payload
from surefoot.sim.loads.pads import PADS_A_SIDE, bear, pad_records
from surefoot.sim.world.world import STEP_NS, World

HANDS_CLEAR_S = 1.5
"""The robot is sent off this long after its first load is put on."""
AIRBORNE_S = 0.1
"""A load that has touched no pad for this long has gone. One that bounces is back sooner."""
SHOVE_SHARE = 0.3
"""Of its weight: the forward pull on a load that slides off."""
_ABOVE = {HoldKind.HUG: 0.0, HoldKind.HANDLES: -0.5}
"""Where the load's middle is put, over the supports, as a share of its height. Otherwise it stands on them."""


class SimulatedTote(SimulatedLoad):
    def __init__(self, payload: Payload) -> None:
        super().__init__(payload.truth)
        self._first = payload.truth
        self._script = sorted(payload.handling, key=lambda act: act.at_s)
        self._sets_off_s = 0.0 if payload.sets_off_empty else self._script[0].at_s + HANDS_CLEAR_S
        self._act = Handling(at_s=0.0, action="TAKE")
        self.touched_s = 0.0
        """When the load last touched the hold."""

    @property
    def is_awaited(self) -> bool:
        return self._t_s < self._sets_off_s

    def start(self, world: World) -> None:
        assert world.robot.hold is not None
        self._world = world
        self._hold = world.robot.hold
        self._arms = ArmGeometry(world.robot, world.gravity_mps2)
        self.palms = pad_records(world, self._hold)
        self._grips = self.palms["grip"]
        self._make(self.actual)
        self._load["position"][2] = -10.0

    def push(self, world: World) -> None:
        if world.t_ns % (EVENT_STEPS * STEP_NS) == 0:
            self._t_s = world.t_ns / NS_PER_S
            while self._script and self._script[0].at_s <= self._t_s:
                self._handle(self._script.pop(0))
            if self._presented:
                self._watch()
        if self._presented:
            bear(*self._bearing)

    def _make(self, truth: LoadTruth) -> None:
        world = self._world
        data = world.data
        self.actual = truth
        self._contents = contents(truth, world.gravity_mps2)
        self._sliders = slider_records(self._contents)
        # The record's substeps allow for two palms, so one side's pads count as one.
        side = self.palms[0].copy()
        side["stiffness"] *= PADS_A_SIDE
        side["damping"] *= PADS_A_SIDE
        self._loads = load_record(truth, self._contents, world, self._arms, side)
        self._load = self._loads[0]
        self._position = self._load["position"]
        links = (data.site_xpos, data.site_xmat, data.xipos, data.cvel, data.subtree_com)
        self._bearing = (self._loads, self.palms, self._sliders, *links, data.xfrc_applied)

    def _handle(self, act: Handling) -> None:
        if act.action == "PUT":
            self._make(self._first if act.mass is None else self._first.model_copy(update={"mass": act.mass}))
            self._put_on()
        elif act.action == "ADD" and self._presented:
            before = self._load.copy()
            self._make(
                self.actual.model_copy(update={"mass": max(self.actual.mass + (act.mass or 0.0), 0.0)})
            )
            for name in ("position", "velocity", "rotation", "spin", "rates", "surface", "friction"):
                self._load[name] = before[name]
        elif act.action == "SLIDE":
            self._load["friction"] = 0.0
            self.palms["tied"] = False
            self.palms["play"] = math.inf
        self._act = act

    def _put_on(self) -> None:
        """Square on the supports, and moving as they do."""
        world = self._world
        data = world.data
        load = self._load
        sites = [world.sites[name] for name in HOLD_SITES]
        left, _, right = np.linalg.svd(data.site_xmat[sites].mean(axis=0).reshape(3, 3))
        rotation = left @ right
        between = data.site_xpos[sites].mean(axis=0)
        ahead_m = -self.actual.grip[0] if self.actual.grip else 0.0
        middle = between + rotation @ (ahead_m, 0.0, _ABOVE.get(self._hold.kind, 0.5) * self.actual.size[2])
        twist = np.empty(6)
        mujoco.mj_objectVelocity(world.model, data, mujoco.mjtObj.mjOBJ_SITE, sites[0], twist, 0)
        load["rotation"] = rotation.ravel()
        load["position"] = middle + rotation @ load["com"]
        load["velocity"] = twist[3:]
        load["rates"][2] = load["gravity"]
        for pad in self.palms:
            place = data.site_xpos[pad["site"]] + data.site_xmat[pad["site"], ::3] * pad["along"]
            pad["anchor"] = (place - middle) @ rotation
        self.palms["tied"] = self._hold.kind in (HoldKind.HANDLES, HoldKind.STRAPPED)
        self.palms["home"] = self.palms["anchor"]
        self.palms["play"] = self._hold.play_m or math.inf
        self.palms["slid"] = 0.0
        self._gap_m = float(np.abs(self.palms["anchor"][:, 1]).min())
        self._start_m = load["position"][:2].copy()
        self._presented = True
        self.touched_s = self._t_s
        self.whereabouts = Whereabouts.HELD

    def _watch(self) -> None:
        load = self._load
        act = self._act
        x, y, _ = self._position.tolist()
        load["surface"] = self._world.terrain.height_at(x, y)
        done = min((self._t_s - act.at_s) / TAKING_S, 1.0)
        weight_n = self._contents.mass_kg * load["gravity"]
        borne = {"PUT": 0.9 * (1.0 - done), "TAKE": done}.get(act.action, 0.0)
        shoved = SHOVE_SHARE if act.action == "SLIDE" and self.whereabouts is Whereabouts.HELD else 0.0
        ahead_x, ahead_y = load["rotation"][[0, 3]]
        load["pull"] = (weight_n * shoved * ahead_x, weight_n * shoved * ahead_y, weight_n * borne)
        if act.action == "PUT" and self._hold.kind is HoldKind.HUG:
            # The loader wedges it between the arms, which is as if it swelled there.
            load["half"][1] = self._gap_m + min(2.0 * done, 1.0) * (self.actual.size[1] / 2 - self._gap_m)
        if self._grips.any():
            self.touched_s = self._t_s
        if act.action == "TAKE" and done >= 1.0:
            self._presented = False
            self._grips[:] = 0.0
            self.whereabouts = Whereabouts.TAKEN
        elif self._t_s - self.touched_s > AIRBORNE_S and not (act.action in ("PUT", "TAKE") and done < 1.0):
            self.whereabouts = Whereabouts.DROPPED
        if self.actual.slick or self.actual.ballast:
            self._carried_m = max(self._carried_m, math.dist((x, y), self._start_m))
            self._wear()
