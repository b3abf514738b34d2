"""Follows the ground around the robot: its zones, their condition, what the camera sees and what the feet found."""

import math
from dataclasses import replace
from typing import Any

from surefoot.core.frame import DepthSample, Frame, Hints, SurfaceSample
from surefoot.core.health.checkpoints import Checkpoints
from surefoot.core.kinds import Condition, GroundClass, Mode
from surefoot.core.records.carry import CarryView
from surefoot.core.records.feet import FeetView, Grip, GroundPatch
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.position import SitePosition
from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import Caution, CautionChange, TerrainView
from surefoot.core.site import Zone
from surefoot.core.units import NS_PER_S, SIGMAS
from surefoot.guard.gates.walk_trials import heaviest_load
from surefoot.guard.schedule import Schedule
from surefoot.guard.setup import Setup
from surefoot.guard.terrain.nearby_ground import AreaView, GroundTerms, NearbyGround
from surefoot.guard.terrain.place import NEARBY_M, Place, is_located, locate
from surefoot.guard.terrain.probing import Prober
from surefoot.guard.terrain.sight.foothold_shaper import DeformableFootholdShaper
from surefoot.guard.terrain.sight.height_map import HeightMap
from surefoot.guard.terrain.sight.terrain_sight import DepthMapper
from surefoot.guard.terrain.slip_ceilings import SlipCeilings
from surefoot.guard.terrain.surface_condition import COLD, THAWED, Judged, SurfaceConditionAttestor
from surefoot.guard.terrain.surface_sources import StandIns
from surefoot.guard.terrain.terrain_surroundings import MappedSurroundings
from surefoot.guard.terrain.terrain_touch import LandingJudge
from surefoot.guard.terrain.terrain_view import TerrainPublisher
from surefoot.guard.terrain.zones import ZoneAtlas

SPOT_M = 0.1
"""The radius of the ground that the surface sensor reads."""
LABEL_REACH_M = 1.0
"""How far from the robot a surface classifier may be looking."""
CANOPIES = (GroundClass.TURF, GroundClass.SNOW)
_UNZONED = Judged(Condition.UNKNOWN, THAWED + COLD, "no zone covers it")


class TerrainEstimator:
    """Call `update` on every tick. When it asks, call `survey`, apply the rules, and `publish` their terms."""

    def __init__(self, setup: Setup, schedule: Schedule) -> None:
        robot = setup.robot
        policy = setup.policy.terrain
        sensors = robot.sensors
        heights = HeightMap(policy.map, sensors.imu.accel_bias_mps2 / setup.site.gravity_mps2)
        shaper = DeformableFootholdShaper(policy, robot)
        self.view = TerrainView()
        self._setup = setup
        self._schedule = schedule
        self._half_sole_m = math.hypot(robot.soles.length_m, robot.soles.width_m) / 2
        self._atlas = atlas = ZoneAtlas(setup.site)
        self._attestor = SurfaceConditionAttestor(
            atlas.areas, sensors.surface, policy.condition, setup.site.map_version, StandIns.of(setup.site)
        )
        self._camera = (
            DepthMapper(setup, sensors.depth, policy.depth, heights, shaper) if sensors.depth else None
        )
        degrader = self._camera.degrader if self._camera else None
        self._judge = LandingJudge(setup, atlas, self._attestor, heights, shaper, degrader)
        self._prober = self._new_prober()
        self._ceilings = SlipCeilings(atlas.areas, self._attestor)
        self._load_kg = 0.0
        self._surroundings = MappedSurroundings(atlas, self._attestor)
        self._publisher = TerrainPublisher(setup, atlas, self._surroundings, self._camera)
        self._heights = heights
        self._checkpoints = Checkpoints()
        self._last_inputs: object = None
        self._last_feet: FeetView | None = None
        self._last_caution = (Caution.WALK, "")
        self._patches: list[GroundPatch | None] = [None, None]
        self._under: list[int] = []
        self._slipped_touchdowns = [-1, -1]
        # An image takes three ticks: it is fused, its footholds are found, and the bounds follow.
        self._image_pending: DepthSample | None = None
        self._footholds_pending = False
        self._bounds_pending = False
        self._landings_pending: list[tuple[int, GroundPatch, FeetView]] = []
        self._footholds_are_new = False
        self._idle_ns = 0
        """When nothing was last pending."""

    def update(
        self,
        frame: Frame,
        state: BodyState,
        position: SitePosition,
        feet: FeetView,
        payload: PayloadView,
        findings: list[object],
    ) -> bool:
        """Take this tick's samples and findings. Return whether the ground's bounds must be worked out again."""
        t_ns = frame.t_ns
        camera = self._camera
        schedule = self._schedule
        self._atlas.position = position
        waited_ns = t_ns - self._idle_ns
        if camera is not None and self._footholds_pending and schedule.reserve(waited_ns):
            self._find_footholds(camera, state, feet)
        # A new hint waits for its turn. Bounds that it renewed early could rise sooner than they would without it.
        inputs = (state.valid, position.status, frame.torque_scale)
        urgent = inputs != self._last_inputs
        if self._bounds_pending and schedule.reserve(waited_ns):
            self._bounds_pending = False
            urgent = True
        if camera is not None:
            camera.remember(state)
            self._image_pending = frame.depth or self._image_pending
            if self._image_pending is not None and schedule.reserve(waited_ns):
                self._footholds_pending |= camera.look(t_ns, self._image_pending, findings)
                self._image_pending = None
        if frame.surface is not None:
            urgent |= self._read_surface(frame.surface, state)
        if frame.fixed_surface is not None:
            self._attestor.observe_fixed(frame.fixed_surface)
        if frame.inspection is not None:
            self._attestor.inspect(frame.inspection)
        if feet is not self._last_feet:
            self._last_feet = feet
            urgent |= self._read_feet(t_ns, feet, state, findings)
        if not (
            self._image_pending or self._footholds_pending or self._bounds_pending or self._landings_pending
        ):
            self._idle_ns = t_ns
        elif self._landings_pending and schedule.reserve(waited_ns):
            self._judge_landings(payload, findings)
            urgent = True
        if not (urgent or schedule.may_run(schedule.ground, t_ns)):
            return False
        schedule.ground.ran_ns = t_ns
        self._load_kg = payload.mass_kg
        self._last_inputs = inputs
        return True

    def survey(
        self, t_ns: int, state: BodyState, hints: Hints, findings: list[object]
    ) -> NearbyGround | None:
        """The ground underfoot and ahead. None, and a view that allows no speed, where the position is not known."""
        self._attestor.expire(t_ns, hints.forecast)
        if not is_located(state, self._atlas.position):
            self.view = replace(self.view, speed_mps=0.0, capture_regions=())
            return None
        camera = self._camera
        place = locate(self._atlas, state, self._margin_m(), self._under)
        self._under = place.under
        indices = sorted({*place.under, *(area for area, _, _ in place.ahead)})
        areas = {index: self.area_view(t_ns, index, hints.forecast) for index in indices}
        caution, caution_reason = self._caution(t_ns, state, place, areas, findings)
        for index, area in areas.items():
            if area.zone and (record := self._attestor.report(t_ns, index, area.sensed, area.forecast)):
                findings.append(record)
        zones = self._zones_within(place, NEARBY_M)
        return NearbyGround(
            place=place,
            areas=areas,
            zones=zones,
            zones_in_view=self._zones_within(place, LABEL_REACH_M),
            seen=camera.ground if camera else None,
            soft_edge_m=self._soft_edge_m(zones),
            r_max_m=camera.r_max_m(t_ns) if camera else math.inf,
            sigma_capture_m=self._publisher.sigma_capture_m(state),
            sinkages_m=[patch.sinkage_m for patch in self._patches if patch],
            refusal=self._prober.refusal,
            caution=caution,
            caution_reason=caution_reason,
        )

    def publish(
        self,
        t_ns: int,
        state: BodyState,
        nearby: NearbyGround,
        terms: GroundTerms,
        feet: FeetView,
        carry: CarryView,
        findings: list[object],
    ) -> None:
        """Replace the view, with the terms that the rules set for the ground underfoot."""
        self.view = self._publisher.publish(t_ns, state, nearby.place, terms, feet, carry, findings)
        if self._footholds_are_new:
            self._footholds_are_new = False
            findings.append(self._publisher.footholds_record(t_ns, self.view, feet, terms.clearance_m))

    def retract(self, since_ns: int) -> None:
        """Take back what the feet have told it since a sensor began to lie."""
        self._landings_pending = [each for each in self._landings_pending if each[1].t_ns <= since_ns]
        if self._checkpoints.rewind(since_ns):
            self._heights.untread(since_ns)
            self._last_inputs = None

    def end_walk(self) -> None:
        """Forget what the feet found, so that every area is probed again."""
        self._checkpoints.clear()
        self._attestor.end_walk()
        self._ceilings.end_walk()
        self._prober = self._new_prober()
        self._last_inputs = None

    def snapshot(self) -> dict[str, Any]:
        """The height map is left out: its frame does not outlive the base estimate."""
        saved = {
            "condition": self._attestor.snapshot(),
            "probe": self._prober.snapshot(),
            "ceilings": self._ceilings.snapshot(),
        }
        return saved | ({"depth": self._camera.degrader.snapshot()} if self._camera else {})

    def restore(self, saved: dict[str, Any]) -> None:
        self._attestor.restore(saved["condition"])
        self._prober.restore(saved["probe"])
        self._ceilings.restore(saved.get("ceilings", []))
        if self._camera and "depth" in saved:
            self._camera.degrader.restore(saved["depth"])
        self._last_inputs = None

    def _new_prober(self) -> Prober:
        return Prober(self._setup.policy.terrain.probe, can_stop=self._setup.mode is not Mode.SHADOW)

    def _margin_m(self) -> float:
        return self._half_sole_m + SIGMAS * self._atlas.position.sigma_m

    def _read_surface(self, sample: SurfaceSample, state: BodyState) -> bool:
        """Give the reading to the areas that the sensor may have pointed at. Return whether a condition changed."""
        sensor = self._setup.robot.sensors.surface
        attestor = self._attestor
        if sensor is None or not is_located(state, self._atlas.position):
            return False
        x, y, _ = state.position_m.tolist()
        vx, vy, _ = state.velocity_mps.tolist()
        age_s = (state.t_ns - sample.t_ns) / NS_PER_S
        x += sensor.ahead_m * math.cos(state.heading_rad) - vx * age_s
        y += sensor.ahead_m * math.sin(state.heading_rad) - vy * age_s
        areas = self._atlas.near(x, y, SPOT_M + SIGMAS * self._atlas.position.sigma_m)
        before = [attestor.judge(area) for area in areas]
        attestor.observe(sample, areas)
        return before != [attestor.judge(area) for area in areas]

    def _read_feet(self, t_ns: int, feet: FeetView, state: BodyState, findings: list[object]) -> bool:
        """Queue each new landing. Return whether a foot has slipped, which cannot wait."""
        if feet.onsets:
            self._checkpoints.keep(t_ns, self._ceilings)
        for foot_index, ground, mu in feet.onsets:
            if mu >= 0:
                self._ceilings.slipped(state.t_ns, ground, mu, self._areas_under(foot_index, state))
        self._ceilings.cover(state.t_ns, feet)
        slipped = self._ceilings.file(findings)
        for side, foot in enumerate(feet.feet):
            patch = foot.patch
            judged = self._patches[side]
            if patch is not None and (judged is None or judged.touchdown_id != patch.touchdown_id):
                self._patches[side] = patch
                self._landings_pending.append((side, patch, feet))
            if (
                foot.slip
                and foot.slip.verdict is Grip.SLIP
                and self._slipped_touchdowns[side] != foot.touchdown_id
            ):
                self._slipped_touchdowns[side] = foot.touchdown_id
                x, y, _ = state.sole_positions_m[side].tolist()
                self._note_slip(t_ns, x, y, foot.slip.mu_utilized)
                slipped = True
        return slipped

    def _areas_under(self, side: int, state: BodyState) -> list[int]:
        """Those that any part of a sole may be in, nearest first."""
        if not is_located(state, self._atlas.position):
            return []
        x, y, _ = state.sole_positions_m[side].tolist()
        margin_m = self._margin_m()
        distances = self._atlas.distances(x, y, margin_m)
        return sorted(self._atlas.within(distances, margin_m), key=distances.__getitem__)

    def _note_slip(self, t_ns: int, x: float, y: float, mu_utilized: float) -> None:
        area = self._surroundings.area_at(x, y)
        if area is not None:
            condition = self._attestor.judge(area).condition
            trial = self._setup.admitted.friction_for(self._atlas.areas[area].zone.ground, condition)
            self._attestor.keep_before_slip(area, t_ns, self._checkpoints)
            self._attestor.slipped(area, trial is not None and mu_utilized >= trial.mu_p05)

    def _judge_landings(self, payload: PayloadView, findings: list[object]) -> None:
        load = heaviest_load(payload, payload.measured_class)
        for side, patch, feet in self._landings_pending:
            for learner in (self._prober, self._prober.ground, self._judge):
                self._checkpoints.keep(patch.t_ns, learner)
            self._prober.land(self._judge.land(side, patch, feet, self._margin_m(), load, findings))
        self._landings_pending.clear()

    def _find_footholds(self, camera: DepthMapper, state: BodyState, feet: FeetView) -> None:
        self._footholds_pending = False
        self._bounds_pending = True
        if is_located(state, self._atlas.position):
            place = locate(self._atlas, state, self._margin_m())
            soft_edge_m = self._soft_edge_m(self._zones_within(place, NEARBY_M))
            self._footholds_are_new |= camera.shape(
                state, soft_edge_m, lambda x, y: self._surroundings.canopy_m(feet, x, y)
            )
            self._surroundings.features = camera.ground.features

    def _soft_edge_m(self, zones: list[Zone]) -> float:
        policy = self._setup.policy.terrain.speed
        has_canopy = any(zone.ground in CANOPIES for zone in zones)
        return policy.canopy_tolerance_m if has_canopy else policy.step_tolerance_m

    def _zones_within(self, place: Place, reach_m: float) -> list[Zone]:
        atlas = self._atlas
        return [atlas.areas[area].zone for area in place.areas_within(reach_m) if area != atlas.outside]

    def area_view(self, t_ns: int, index: int, forecast: Condition | None) -> AreaView:
        prober = self._prober
        felt = prober.ground.felt(self._judge.surface(index), t_ns, self._load_kg)
        if index == self._atlas.outside:
            ceiling = self._ceilings.at(None)
            return AreaView(
                "unzoned ground", None, _UNZONED, _UNZONED, prober.stiffness(None), ceiling, felt, True
            )
        area = self._atlas.areas[index]
        sensed = self._attestor.judge(index)
        return AreaView(
            name=area.name,
            zone=area.zone,
            sensed=sensed,
            forecast=self._attestor.judge(index, forecast) if forecast else sensed,
            stiffness_n_per_m=prober.stiffness(area.zone.name),
            mu_ceiling=self._ceilings.at(index),
            felt=felt,
            surface_seen=self._attestor.sensed(index),
        )

    def _caution(
        self, t_ns: int, state: BodyState, place: Place, areas: dict[int, AreaView], findings: list[object]
    ) -> tuple[Caution, str]:
        """Whether to stop for a mismatch, to probe the zones underfoot and at the next step, or to walk on."""
        prober = self._prober
        x, y, _ = state.position_m.tolist()
        vx, vy, _ = state.com_velocity_mps.tolist()
        prober.moved(t_ns, (x, y), math.hypot(vx, vy), all(state.contact))
        caution = prober.caution(
            next((areas[each].name for each in place.stepping_on() if not areas[each].felt), None)
        )
        if caution != self._last_caution:
            self._last_caution = caution
            findings.append(CautionChange(t_ns, *caution))
        return caution
