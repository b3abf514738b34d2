"""Drives the terrain's estimator and rules alone: a base that glides along a course as fast as the bounds let it.

Depth is the simulator's. The base estimate and the feet's findings are made up from the course's truth.
"""

import math
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from bench._staged import Given, Subject
from surefoot.core.evidence.admitted import load_admitted
from surefoot.core.frame import DepthSample, Frame, Hints, SurfaceSample
from surefoot.core.kinds import SIDES, Mode
from surefoot.core.policy import Policy
from surefoot.core.records.feet import FeetView, FootView, GroundPatch, PatchClass, SinkageBand
from surefoot.core.records.state import BodyState
from surefoot.core.robot import load_robot
from surefoot.core.site import load_site
from surefoot.guard.physics.model.body import Body
from surefoot.guard.rules.intersection import intersect
from surefoot.guard.rules.robot import controller_bound
from surefoot.guard.setup import Setup
from surefoot.guard.terrain.sight.camera import pixel_rays
from surefoot.sim.scenarios.segment import Segment
from surefoot.sim.sensors.depth_camera import render
from surefoot.sim.world.course import Course
from surefoot.sim.world.weather import Weather

EVIDENCE = Path(__file__).with_name("glide_evidence.yaml")
TICK_NS = 10_000_000
STEP_S = 0.45
BASE_HEIGHT_M = 0.88
WEIGHT_N = 608.0


@cache
def porter():
    robot, site = load_robot("porter"), load_site("yard")
    return Setup(robot, site, Policy(), load_admitted(EVIDENCE), Mode.SERVICE, Body(robot, site.gravity_mps2))


class Glide:
    def __init__(self, segments, weather=None, seed=0, heading=0.0, sigma_m=0.005, zones=None, **setup):
        self.course = Course([Segment(**segment) for segment in segments])
        site = porter().site.model_copy(update={"zones": self.course.zones() if zones is None else zones})
        self.setup = replace(porter(), site=site, **setup)
        self.stage = Subject("terrain", self.setup)
        self.optics = (weather or Weather()).optics()
        self.random = np.random.default_rng(seed)
        self.heading, self.sigma_m, self.hints = heading, sigma_m, Hints()
        self.t_ns, self.travelled, self.speed, self.steps, self.phase_s = 0, 0.0, 0.0, 0, 0.0
        self.soles = [self._sole(0, 0.0), self._sole(1, 0.0)]
        self.depth_bias_m = 0.0
        self.now = Given(self._state())
        self.findings, self.trace, self.true_multipliers = [], [], []
        self.limits = None

    @property
    def x(self):
        return self.travelled * math.cos(self.heading)

    def found(self, kind):
        return [finding for finding in self.findings if isinstance(finding, kind)]

    def run(self, seconds, until_x=math.inf, speed=None, damage=None):
        """Obeys the limits, unless given a speed. `damage(frame, now)` may return another frame."""
        for _ in range(round(seconds * 1e9 / TICK_NS)):
            if self.x >= until_x:
                break
            self._move(speed)
            self.now.state, self.now.hints, self.now.findings = self._state(), self.hints, []
            frame = self._frame()
            if damage:
                frame = damage(frame, self.now) or frame
            self.bounds = self.stage.step(frame, self.now)
            if not self.trace or self.bounds is not self._decided:
                self._decided = self.bounds
                self.limits = intersect([*self.bounds, controller_bound(self.setup.robot)])
            self.findings += self.now.findings
            self.trace.append((self.x, self.speed, self.limits))
        return self

    def _move(self, speed):
        tick_s = TICK_NS / 1e9
        self.t_ns += TICK_NS
        if speed is None:
            wanted = self.limits["forward_mps"] if self.limits else 0.0
            change = max(0.2, self.limits["acceleration_mps2"] if self.limits else 0.0) * tick_s
            speed = min(max(wanted, self.speed - change), self.speed + change)
        self.speed = speed
        self.travelled += speed * tick_s
        self.phase_s += tick_s * (speed > 0)
        if self.phase_s >= STEP_S:
            self.phase_s = 0.0
            self._land()

    def _sole(self, side, travelled):
        across, cos, sin = (0.085, -0.085)[side], math.cos(self.heading), math.sin(self.heading)
        x, y = travelled * cos - across * sin, travelled * sin + across * cos
        return (x, y, self.course.height_at(x) - WEIGHT_N / self.course.ground_at(x).stiffness)

    def _land(self):
        side, self.steps = self.steps % 2, self.steps + 1
        x, y, z = self.soles[side] = self._sole(side, self.travelled + self.speed * STEP_S / 2)
        ground, feet = self.course.ground_at(x), self.now.feet
        sinkage = WEIGHT_N / ground.stiffness
        kind = PatchClass.COMPLIANT if sinkage > 0.009 else PatchClass.FIRM
        k = min(ground.stiffness, WEIGHT_N / 0.009)
        patch = GroundPatch(
            foot=SIDES[side],
            touchdown_id=self.steps,
            t_start_ns=self.t_ns,
            t_ns=self.t_ns,
            class_=PatchClass.LAYERED if ground.canopy else kind,
            k_n_per_m=k,
            sigma_k=0.1 * k,
            load_n=WEIGHT_N,
            sinkage_m=sinkage + ground.canopy,
            sigma_sinkage=0.003,
        )
        bearing = (x, y, z + self.random.normal(0, 0.003))
        foot = FootView(
            touchdown_id=self.steps,
            in_stance=True,
            bearing_m=bearing,
            heading_rad=self.heading,
            patch=patch,
            cop_authority_m=(0.02, 0.005),
        )
        bands = dict(feet.bands)
        if last := feet.feet[1 - side].patch:
            segment = self.course.segments[self.course.index_at(feet.feet[1 - side].bearing_m[0])]
            canopy = self.course.ground_at(feet.feet[1 - side].bearing_m[0]).canopy
            bands[segment.ground] = SinkageBand(
                steps=1,
                sinkage_m=last.sinkage_m,
                sigma_m=0.003,
                canopy_m=canopy,
                rate_m_per_s=0.0,
                sigma_rate=0.005,
            )
        both = (foot, feet.feet[1]) if side == 0 else (feet.feet[0], foot)
        self.now.feet = FeetView(feet=both, bands=tuple(bands.items()), ceilings=feet.ceilings)

    def _state(self):
        cos, sin = math.cos(self.heading), math.sin(self.heading)
        sway = min(self.speed, 0.3) * math.sin(math.pi * (self.steps + self.phase_s / STEP_S))
        ground = sum(self.course.height_at(self.x + offset) for offset in (-0.15, -0.05, 0.05, 0.15)) / 4
        position = np.array([self.x, self.travelled * sin, ground + BASE_HEIGHT_M + 0.03 * sway])
        velocity = np.array([self.speed * cos, self.speed * sin, 0.0])
        roll_cos, roll_sin = math.cos(0.1 * sway), math.sin(0.1 * sway)
        rotation = np.array(
            [
                [cos, -sin * roll_cos, sin * roll_sin],
                [sin, cos * roll_cos, -cos * roll_sin],
                [0, roll_sin, roll_cos],
            ]
        )
        nothing = np.zeros(3)
        return BodyState(
            t_ns=self.t_ns,
            valid=True,
            position_m=position,
            world_from_base=rotation,
            heading_rad=self.heading,
            velocity_mps=velocity,
            angular_velocity_radps=nothing,
            specific_force_mps2=nothing,
            sigma_position_m=self.sigma_m,
            sigma_velocity_mps=0.01,
            q=nothing,
            dq=nothing,
            mass_kg=62.0,
            com_m=position,
            com_velocity_mps=velocity,
            sole_positions_m=np.array(self.soles),
            contact=(True, self.speed == 0),
            soles=None,
        )

    def _frame(self):
        if self.t_ns % 100_000_000 != TICK_NS:
            return Frame(t_ns=self.t_ns)
        state, sensors, depth, surface = self.now.state, self.setup.robot.sensors, None, None
        if camera := sensors.depth:
            rotation = (
                state.world_from_base @ Rotation.from_quat(camera.mount.quat, scalar_first=True).as_matrix()
            )
            position = (
                state.position_m + state.world_from_base @ camera.mount.position_m + (0, 0, self.depth_bias_m)
            )
            image, true = render(
                camera, pixel_rays(camera) @ rotation.T, position, self.course, self.optics, self.random
            )
            depth = DepthSample(self.t_ns, image, self.optics.contrast * self.random.normal(1, 0.02))
            self.true_multipliers.append(true)
        if sensors.surface:
            ground = self.course.ground_at(self.x + sensors.surface.ahead_m * math.cos(self.heading))
            surface = SurfaceSample(self.t_ns, ground.temperature, ground.moisture, False, ground.ice_visible)
        return Frame(t_ns=self.t_ns, depth=depth, surface=surface)
