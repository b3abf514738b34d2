"""The guard's terrain stage: zones, condition, depth, footholds, probing and the speed governor."""

import math
from dataclasses import replace
from typing import Any

from surefoot.core.bound import Bound
from surefoot.core.frame import DepthSample, Frame, SurfaceSample
from surefoot.core.kinds import Condition, GroundClass, Mode, PayloadClass
from surefoot.core.records.feet import FeetView, Grip, GroundPatch
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import (
    Caution,
    CautionChange,
)
from surefoot.core.units import NS_PER_S
from surefoot.guard.rules.terrain_outlook import PERIOD_NS, Beliefs, Lookout, Outlook, Place
from surefoot.guard.rules.trials import EMPTY, Load
from surefoot.guard.situation import Setup, Situation
from surefoot.guard.terrain.foothold_shaper import DeformableFootholdShaper, swing_clearance
from surefoot.guard.terrain.height_map import HeightMap
from surefoot.guard.terrain.probing import Prober
from surefoot.guard.terrain.surface_condition import SurfaceConditionAttestor
from surefoot.guard.terrain.terrain_sight import Sight
from surefoot.guard.terrain.terrain_surroundings import MappedSurroundings
from surefoot.guard.terrain.terrain_touch import Touch
from surefoot.guard.terrain.terrain_view import Publisher
from surefoot.guard.terrain.zones import ZoneAtlas

SIGMAS = 3.0
SPOT_M = 0.1
"""The radius of the ground that the surface sensor reads."""
LOST = (Bound("position", speed_mps=0.0, stop=True, reason="The base estimate is not valid."),)


class TerrainStage:
    def __init__(self, setup: Setup) -> None:
        robot = setup.robot
        policy = setup.policy.terrain
        sensors = robot.sensors
        self._setup = setup
        self._atlas = atlas = ZoneAtlas(setup.site)
        self._attestor = SurfaceConditionAttestor(
            atlas.areas, sensors.surface, policy.condition, setup.site.map_version
        )
        heights = HeightMap(policy.map)
        self._shaper = DeformableFootholdShaper(policy, robot)
        self._sight = (
            Sight(setup, sensors.depth, policy.depth, heights, self._shaper) if sensors.depth else None
        )
        degrader = self._sight.degrader if self._sight else None
        self._touch = Touch(setup, atlas, self._attestor, heights, self._shaper, degrader)
        self._prober = Prober(policy.probe, can_stop=setup.mode is not Mode.SHADOW)
        self._lookout = Lookout(setup, atlas, self._attestor, self._prober)
        self._surroundings = MappedSurroundings(atlas, self._attestor)
        self._publisher = Publisher(setup, atlas, self._attestor, self._surroundings, self._sight)
        self._bounds: tuple[Bound, ...] = LOST
        self._worked_ns = 0
        self._inputs: object = None
        self._feet: FeetView | None = None
        self._traction: object = None
        self._patches: list[GroundPatch | None] = [None, None]
        self._slips = [-1, -1]
        self._image: DepthSample | None = None
        self._landings: list[tuple[int, GroundPatch, FeetView]] = []
        self._unshaped = self._unworked = self._shaped = False
        self._idle_ns = 0
        """When no job was last waiting for a tick of its own."""
        self._caution = (Caution.WALK, "")

    def step(self, frame: Frame, now: Situation) -> tuple[Bound, ...]:
        t_ns = frame.t_ns
        state = now.state
        sight = self._sight
        turns = now.turns
        waited_ns = t_ns - self._idle_ns
        since_ns = t_ns - self._worked_ns
        # An image takes three turns: it is fused, its footholds are found, and the bounds follow.
        if sight is not None and self._unshaped and turns.grant(waited_ns):
            self._shape(sight, now)
        inputs = (state.valid, frame.torque_scale, now.hints)
        due = inputs != self._inputs
        if self._unworked and turns.grant(waited_ns):
            self._unworked = False
            due = True
        if sight is not None:
            sight.remember(state)
            self._image = frame.depth or self._image
            if self._image is not None and turns.grant(waited_ns):
                self._unshaped |= sight.look(t_ns, self._image, now.findings)
                self._image = None
        if frame.surface is not None:
            due |= self._sense(frame.surface, state)
        if now.feet is not self._feet:
            self._feet = now.feet
            due |= self._feel(now)
        if not (self._image or self._unshaped or self._unworked or self._landings):
            self._idle_ns = t_ns
        elif self._landings and turns.grant(waited_ns):
            self._land(now)
            due = True
        due = due or (not 0 <= since_ns < PERIOD_NS and turns.allows(since_ns - PERIOD_NS))
        if due:
            self._worked_ns = t_ns
            self._inputs = inputs
            bounds = self._work(frame, now) if _located(state) else self._lost(now)
            if bounds != self._bounds:
                self._bounds = bounds
        return self._bounds

    def _sense(self, sample: SurfaceSample, state: BodyState) -> bool:
        """Whether the reading has changed a condition."""
        sensor = self._setup.robot.sensors.surface
        attestor = self._attestor
        if sensor is None or not _located(state):
            return False
        (x, y, _) = state.position_m.tolist()
        (vx, vy, _) = state.velocity_mps.tolist()
        age_s = (state.t_ns - sample.t_ns) / NS_PER_S
        x += sensor.ahead_m * math.cos(state.heading_rad) - vx * age_s
        y += sensor.ahead_m * math.sin(state.heading_rad) - vy * age_s
        areas = self._atlas.within(self._atlas.distances(x, y), SPOT_M + SIGMAS * state.sigma_position_m)
        before = [attestor.judge(area) for area in areas]
        attestor.observe(sample, areas)
        return before != [attestor.judge(area) for area in areas]

    def _feel(self, now: Situation) -> bool:
        """Whether a foot has slipped, which cannot wait."""
        feet = now.feet
        state = now.state
        news = feet.ceilings != self._traction
        self._traction = feet.ceilings
        for side, foot in enumerate(feet.feet):
            patch = foot.patch
            judged = self._patches[side]
            if patch is not None and (judged is None or judged.touchdown_id != patch.touchdown_id):
                self._patches[side] = patch
                self._landings.append((side, patch, feet))
            if foot.slip and foot.slip.verdict is Grip.SLIP and self._slips[side] != foot.touchdown_id:
                self._slips[side] = foot.touchdown_id
                news = True
                x, y, _ = state.sole_positions_m[side].tolist()
                if (area := self._surroundings.area_of(self._atlas.distances(x, y))) is not None:
                    footing = self._surroundings.footing_in(area)
                    trial = self._setup.admitted.friction_for(
                        self._atlas.areas[area].zone.ground, footing.condition
                    )
                    self._attestor.slipped(area, trial is not None and foot.slip.mu_utilized >= trial.mu_p05)
        return news

    def _land(self, now: Situation) -> None:
        load = _load(now.payload, now.payload.measured_class)
        margin = self._lookout.margin_m(now.state)
        for landing in self._landings:
            self._prober.land(self._touch.land(*landing, margin, load, now.findings))
        self._landings.clear()

    def _lost(self, now: Situation) -> tuple[Bound, ...]:
        """Stop, and keep every limit that held where the robot was last known to be."""
        now.terrain = replace(now.terrain, speed_mps=0.0, capture_regions=())
        return self._bounds if self._bounds[0] is LOST[0] else LOST + self._bounds

    def _shape(self, sight: Sight, now: Situation) -> None:
        self._unshaped = False
        self._unworked = True
        if _located(now.state):
            soft_edge_m = self._lookout.soft_edge_m(self._lookout.locate(now.state))
            self._shaped |= sight.shape(now.state, soft_edge_m, lambda x, y: self._canopy_at(now.feet, x, y))
            self._surroundings.features = sight.ground.features

    def _work(self, frame: Frame, now: Situation) -> tuple[Bound, ...]:
        t_ns = frame.t_ns
        state = now.state
        sight = self._sight
        lookout = self._lookout
        self._attestor.expire(t_ns)
        place = lookout.locate(state)
        shape = self._shaped
        self._shaped = False
        seen = sight.ground if sight else None
        sigma_m = self._publisher.sigma_capture_m(state)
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
        hints = now.hints
        load = _load(now.payload, now.payload.payload_class)
        label = lookout.strange(hints.surface_label, place)
        if label or hints.forecast not in (None, Condition.DRY) or load != beliefs.load:
            hinted = lookout.outlook(
                place, seen, replace(beliefs, load=load, forecast=hints.forecast, label=label)
            )
            bounds += [
                replace(bound, name=f"{bound.name}.hint") for bound in hinted.bounds() if bound not in bounds
            ]
        self._publisher.publish(t_ns, now, place, outlook, beliefs, clearance_m, shape)
        return tuple(bounds)

    def _care(
        self, t_ns: int, state: BodyState, place: Place, outlook: Outlook, findings: list[object]
    ) -> tuple[Bound, ...]:
        """The stop on a mismatch, and the probe."""
        prober = self._prober
        name = self._lookout.zone_name
        policy = self._setup.policy.terrain.probe
        (x, y, _) = state.position_m.tolist()
        (vx, vy, _) = state.com_velocity_mps.tolist()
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
        clearance = swing_clearance(
            deepest, GroundClass.SNOW in grounds, self._setup.policy.terrain.footholds
        )
        return _floored(clearance, 0.005) + 0.005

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
    left, right = state.sole_positions_m.tolist()
    place: float = sum(state.position_m.tolist() + left + right) + state.heading_rad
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
