"""The guard's terrain stage: zones, condition, depth, footholds, probing and the speed governor."""

import math
from dataclasses import replace
from typing import Any

from surefoot.balance.capture import capture_regions
from surefoot.balance.trials import EMPTY, Load
from surefoot.core.bound import Bound
from surefoot.core.frame import Frame, SurfaceSample
from surefoot.core.kinds import Condition, GroundClass, Mode, PayloadClass
from surefoot.core.records.feet import FeetView, Grip, GroundPatch
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import (
    Caution,
    CautionChange,
    GroundAllowance,
    OutdoorFootholds,
    TerrainView,
)
from surefoot.core.units import NS_PER_S, Polygon
from surefoot.ground.foothold_shaper import DeformableFootholdShaper
from surefoot.ground.height_map import HeightMap
from surefoot.ground.probing import Prober
from surefoot.ground.surface_condition import SurfaceConditionAttestor
from surefoot.ground.zones import ZoneAtlas
from surefoot.guard.situation import Setup, Situation
from surefoot.guard.terrain_outlook import Beliefs, Lookout, Outlook, Place
from surefoot.guard.terrain_sight import Sight
from surefoot.guard.terrain_surroundings import MappedSurroundings
from surefoot.guard.terrain_touch import Touch

SIGMAS = 3.0
PERIOD_NS = 50_000_000
"""The bounds are worked out this often, and at once after a landing, a slip, an image or a new hint."""
SPOT_M = 0.1
"""The radius of the ground that the surface sensor reads."""
LOST = (Bound("position", speed_mps=0.0, stop=True, reason="The base estimate is not valid."),)


class TerrainStage:
    def __init__(self, setup: Setup) -> None:
        robot, policy = setup.robot, setup.policy.terrain
        sensors, sole_m = robot.sensors, (robot.soles.length_m, robot.soles.width_m)
        self._setup = setup
        self._atlas = atlas = ZoneAtlas(setup.site)
        self._attestor = SurfaceConditionAttestor(
            atlas.areas, sensors.surface, policy.condition, setup.site.map_version
        )
        heights = HeightMap(policy.map)
        self._shaper = DeformableFootholdShaper(
            policy, sole_m, robot.controller.step_length_m, sensors.encoders.kinematic_sigma_m
        )
        self._sight = Sight(setup, sensors.depth, heights, self._shaper) if sensors.depth else None
        degrader = self._sight.degrader if self._sight else None
        self._touch = Touch(setup, atlas, self._attestor, heights, self._shaper, degrader)
        self._prober = Prober(policy.probe, can_stop=setup.mode is not Mode.SHADOW)
        self._lookout = Lookout(setup, atlas, self._attestor, self._prober)
        self._surroundings = MappedSurroundings(atlas, self._attestor, heights)
        self._bounds: tuple[Bound, ...] = LOST
        self._worked_ns = 0
        self._inputs: object = None
        self._feet: FeetView | None = None
        self._traction: object = None
        self._patches: list[GroundPatch | None] = [None, None]
        self._slips = [-1, -1]
        self._unshaped = False
        self._caution = (Caution.WALK, "")
        self._allowance: object = None

    def step(self, frame: Frame, now: Situation) -> tuple[Bound, ...]:
        t_ns, state, sight = frame.t_ns, now.state, self._sight
        inputs = (state.valid, frame.torque_scale, now.hints)
        due = not 0 <= t_ns - self._worked_ns < PERIOD_NS or inputs != self._inputs or self._unshaped
        shape = self._unshaped
        self._unshaped = False
        if sight is not None:
            sight.poses.append(state)
            if frame.depth is not None:
                # Fusing and shaping take a tick each, so that no one tick is long.
                self._unshaped = sight.look(t_ns, frame.depth, now.findings)
        if frame.surface is not None:
            due |= self._sense(frame.surface, state)
        if now.feet is not self._feet:
            self._feet = now.feet
            due |= self._feel(now)
        if due:
            self._worked_ns, self._inputs = t_ns, inputs
            bounds = self._work(frame, now, shape) if _located(state) else self._lost(now)
            if bounds != self._bounds:
                self._bounds = bounds
        return self._bounds

    def _sense(self, sample: SurfaceSample, state: BodyState) -> bool:
        """Whether the reading has changed a condition."""
        sensor, attestor = self._setup.robot.sensors.surface, self._attestor
        if sensor is None or not _located(state):
            return False
        (x, y, _), (vx, vy, _) = state.position_m.tolist(), state.velocity_mps.tolist()
        age_s = (state.t_ns - sample.t_ns) / NS_PER_S
        x += sensor.ahead_m * math.cos(state.heading_rad) - vx * age_s
        y += sensor.ahead_m * math.sin(state.heading_rad) - vy * age_s
        areas = self._atlas.within(self._atlas.distances(x, y), SPOT_M + SIGMAS * state.sigma_position_m)
        before = [attestor.judge(area) for area in areas]
        attestor.observe(sample, areas)
        return before != [attestor.judge(area) for area in areas]

    def _feel(self, now: Situation) -> bool:
        """Whether a foot has landed or slipped."""
        feet, state = now.feet, now.state
        news = feet.ceilings != self._traction
        self._traction = feet.ceilings
        for side, foot in enumerate(feet.feet):
            patch, judged = foot.patch, self._patches[side]
            if patch is not None and (judged is None or judged.touchdown_id != patch.touchdown_id):
                self._patches[side], news = patch, True
                load = _load(now.payload, now.payload.measured_class)
                margin = self._lookout.margin_m(state)
                self._prober.land(self._touch.land(side, patch, feet, margin, load, now.findings))
            if foot.slip and foot.slip.verdict is Grip.SLIP and self._slips[side] != foot.touchdown_id:
                self._slips[side], news = foot.touchdown_id, True
                x, y, _ = state.sole_positions_m[side].tolist()
                if (area := self._surroundings.area_of(self._atlas.distances(x, y))) is not None:
                    footing = self._surroundings.footing_in(area)
                    trial = self._setup.admitted.friction_for(
                        self._atlas.areas[area].zone.ground, footing.condition
                    )
                    self._attestor.slipped(area, trial is not None and foot.slip.mu_utilized >= trial.mu_p05)
        return news

    def _lost(self, now: Situation) -> tuple[Bound, ...]:
        """Stop, and keep every limit that held where the robot was last known to be."""
        now.terrain = replace(now.terrain, speed_mps=0.0, capture_regions=())
        return self._bounds if self._bounds[0] is LOST[0] else LOST + self._bounds

    def _work(self, frame: Frame, now: Situation, shape: bool) -> tuple[Bound, ...]:
        t_ns, state, sight, lookout = frame.t_ns, now.state, self._sight, self._lookout
        self._attestor.expire(t_ns)
        place = lookout.locate(state)
        if shape and sight:
            sight.shape(state, lookout.soft_edge_m(place), lambda x, y: self._canopy_at(now.feet, x, y))
            self._surroundings.features = sight.ground.features
        seen = sight.ground if sight else None
        sigma_m = math.hypot(
            state.sigma_velocity_mps / lookout.governor.walker.omega_radps,
            self._setup.robot.sensors.encoders.kinematic_sigma_m,
        )
        beliefs = Beliefs(
            feet=now.feet,
            r_max_m=_floored(sight.r_max_m(t_ns), 0.05) if sight else math.inf,
            cop_authority_m=_floored(min(foot.cop_authority_m[0] for foot in now.feet.feet), 0.01),
            sigma_capture_m=_floored(sigma_m, 0.01) + 0.01,
            torque_scale=_floored(min(frame.torque_scale, 1.0), 0.01),
            load=_load(now.payload, now.payload.measured_class),
        )
        outlook = lookout.outlook(place, seen, beliefs)
        clearance_m = self._clearance(outlook, now.feet)
        bounds = [*self._care(t_ns, state, place, outlook, now.findings), *outlook.bounds()]
        bounds.append(Bound("clearance", swing_clearance_m=clearance_m))
        hints, load = now.hints, _load(now.payload, now.payload.payload_class)
        label = (
            hints.surface_label if any(g.ground != hints.surface_label for g, _ in outlook.applied) else None
        )
        if label or hints.forecast not in (None, Condition.DRY) or load != beliefs.load:
            hinted = lookout.outlook(
                place, seen, replace(beliefs, load=load, forecast=hints.forecast, label=label)
            )
            bounds += [
                replace(bound, name=f"{bound.name}.hint") for bound in hinted.bounds() if bound not in bounds
            ]
        self._publish(t_ns, now, place, outlook, beliefs)
        if shape and sight:
            regions = self._capture(state, now, sigma_m)
            now.terrain = replace(now.terrain, capture_regions=regions)
            authority = min(foot.cop_authority_m for foot in now.feet.feet)
            now.findings.append(
                OutdoorFootholds(
                    t_ns,
                    sight.camera_m,
                    sight.r_max_m(t_ns),
                    authority,
                    sight.ground.footholds,
                    clearance_m,
                    regions,
                )
            )
        elif not sight:
            now.terrain = replace(now.terrain, capture_regions=self._capture(state, now, sigma_m))
        return tuple(bounds)

    def _care(
        self, t_ns: int, state: BodyState, place: Place, outlook: Outlook, findings: list[object]
    ) -> tuple[Bound, ...]:
        """The stop on a mismatch, and the probe."""
        prober, name, policy = self._prober, self._lookout.zone_name, self._setup.policy.terrain.probe
        (x, y, _), (vx, vy, _) = state.position_m.tolist(), state.com_velocity_mps.tolist()
        prober.moved(t_ns, (x, y), math.hypot(vx, vy), all(state.contact))
        prober.keep(
            [name(area) for area, away in enumerate(place.distances[0]) if away < place.margin_m + 1.0]
        )
        entering = [area for area, way, left_m in place.ahead if way == 0 and left_m <= 0]
        caution = prober.caution([name(area) for area in place.under + entering])
        if caution != self._caution:
            self._caution = caution
            findings.append(CautionChange(t_ns, *caution))
        if caution[0] is Caution.WALK or self._setup.mode is Mode.SHADOW:
            return ()
        if caution[0] is Caution.STOP:
            return (Bound("mismatch", speed_mps=0.0, stop=True, reason=caution[1]),)
        # A short step could not clear the edge of a curb.
        level = not any(going.step_m for going, _ in outlook.applied)
        length = policy.step_length_m if level else math.inf
        return (
            Bound("probe", speed_mps=policy.speed_mps, step_length_m=length, probe=True, reason=caution[1]),
        )

    def _canopy_at(self, feet: FeetView, x: float, y: float) -> float:
        if not any(band.canopy_m > 0 for _, band in feet.bands):
            return 0.0
        band = feet.band(self._surroundings.footing(x, y).ground_class)
        return band.canopy_m if band and band.canopy_m > 0 else 0.0

    def _clearance(self, outlook: Outlook, feet: FeetView) -> float:
        grounds = [going.ground for going, _ in outlook.applied]
        depths = [band.sinkage_m + band.sigma_m for ground in grounds if (band := feet.band(ground))]
        depths += [foot.sinkage.s0_m for foot in feet.feet if foot.sinkage]
        depths += [patch.sinkage_m for patch in self._patches if patch]
        deepest = max((depth for depth in depths if 0 < depth < math.inf), default=0.0)
        return _floored(self._shaper.swing_clearance(deepest, GroundClass.SNOW in grounds), 0.005) + 0.005

    def _capture(self, state: BodyState, now: Situation, sigma_m: float) -> tuple[Polygon, ...]:
        traits, omega = self._setup.robot.controller, self._lookout.governor.walker.omega_radps
        (x, y, _), (vx, vy, _) = state.com_m.tolist(), state.com_velocity_mps.tolist()
        point = (x + vx / omega, y + vy / omega)
        soles = [(sole[0], sole[1]) for sole in state.sole_positions_m.tolist()]
        side = min((0, 1), key=lambda side: (not state.contact[side], math.dist(soles[side], point)))
        return capture_regions(
            point,
            soles[side],
            omega_radps=omega,
            authority_m=now.feet.feet[side].cop_authority_m[0],
            reach_m=traits.reach_m,
            step_s=traits.min_step_s,
            latency_s=now.terrain.latency_s,
            sigma_m=sigma_m,
            steps=self._setup.policy.terrain.footholds.capture_steps,
        )

    def _publish(self, t_ns: int, now: Situation, place: Place, outlook: Outlook, beliefs: Beliefs) -> None:
        attestor, around = self._attestor, self._surroundings
        for area in {*place.under, *(area for area, _, _ in place.ahead)} - {self._atlas.outside}:
            sensed = attestor.judge(area)
            hinted = attestor.judge(area, now.hints.forecast) if now.hints.forecast else sensed
            if record := attestor.report(t_ns, area, sensed, hinted):
                now.findings.append(record)
        base, left, right = (around.area_of(distances) for distances in place.distances)
        goings, allowed = zip(*outlook.applied, strict=True)
        slowest = min(allowed, key=lambda allowance: allowance.speed_mps)
        now.terrain = view = TerrainView(
            zone=None if base is None else self._atlas.areas[base].zone,
            here=around.footing_in(base),
            underfoot=(around.footing_in(left), around.footing_in(right)),
            mu_admitted=min(allowance.mu for allowance in allowed),
            braking_mps2=min(allowance.braking_mps2 for allowance in allowed),
            speed_mps=slowest.speed_mps,
            latency_s=max(allowance.latency_s for allowance in allowed),
            slope_rad=math.radians(max(going.slope_deg for going in goings)),
            step_m=max(going.step_m for going in goings),
            stiffness_n_per_m=min(filter(None, (going.stiffness_n_per_m for going in goings)), default=None),
            trial=slowest.trial,
            r_max_m=beliefs.r_max_m,
            footholds=self._sight.ground.footholds if self._sight else None,
            capture_regions=now.terrain.capture_regions,
            surroundings=around,
        )
        refusal = next(filter(None, (allowance.refusal for allowance in allowed)), "")
        said = (view.here, view.mu_admitted, view.braking_mps2, view.speed_mps, slowest.binding)
        if (said, refusal) != self._allowance:
            self._allowance = (said, refusal)
            now.findings.append(
                GroundAllowance(t_ns, *said, self._setup.site.stopping_budget_m, not refusal, refusal)
            )

    def snapshot(self) -> dict[str, Any]:
        """The height map is left out: its frame does not outlive the base estimate."""
        saved = {"condition": self._attestor.snapshot(), "probe": self._prober.snapshot()}
        return saved | ({"depth": self._sight.degrader.snapshot()} if self._sight else {})

    def restore(self, saved: dict[str, Any]) -> None:
        self._attestor.restore(saved["condition"])
        self._prober.restore(saved["probe"])
        if self._sight and "depth" in saved:
            self._sight.degrader.restore(saved["depth"])
        self._inputs = None


def _located(state: BodyState) -> bool:
    place = state.position_m.sum() + state.sole_positions_m.sum() + state.heading_rad
    return state.valid and abs(place) + abs(state.sigma_position_m) + abs(state.sigma_velocity_mps) < 1e8


def _load(payload: PayloadView, payload_class: PayloadClass | None) -> Load:
    """At the heavy end of its 3σ. Until a load is weighed, the payload stage holds the robot still."""
    if not payload.held or payload.loaded_model is None or payload_class is None:
        return EMPTY if not payload.mass_kg else Load(None, payload.mass_kg)
    mass_kg = payload.mass_kg + SIGMAS * payload.sigma_mass
    return Load(payload_class, round(mass_kg + 0.005, 2), round(math.hypot(*payload.offset_m[:2]), 2))


def _floored(value: float, step: float) -> float:
    """Rounded down, so that the bounds change only when something has. NaN gives zero."""
    return round(step * math.floor(value / step + 1e-9), 9) if 0 < value < math.inf else 0.0
