"""The `label` strategy: the guard's formulas on what others say, with nothing measured by foot or hand."""

import math
from dataclasses import replace
from functools import lru_cache
from typing import Any

from surefoot.core.bound import Bound
from surefoot.core.evidence.admitted import AdmittedSet
from surefoot.core.frame import Frame, Grasp, Hints, Manifest
from surefoot.core.kinds import Condition, GroundClass
from surefoot.core.records.carry import CarryView, ReleaseOption
from surefoot.core.records.feet import FeetView
from surefoot.core.records.payload import BodyShare, LoadedModel, ModelStatus, PayloadView
from surefoot.core.records.position import SitePosition
from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import TerrainView
from surefoot.core.robot import Robot
from surefoot.guard.gates.walk_trials import Load
from surefoot.guard.guard import Guard
from surefoot.guard.payload.manifest import labelled_classes, strictest
from surefoot.guard.rules.baselines import rigid_clearance_bound, softness_bound
from surefoot.guard.rules.governor import Allowance, GroundConditions, SpeedGovernor
from surefoot.guard.setup import Setup
from surefoot.guard.stages import Learner, Stages
from surefoot.guard.terrain.sight.foothold_shaper import DeformableFootholdShaper
from surefoot.guard.terrain.sight.height_map import HeightMap
from surefoot.guard.terrain.sight.terrain_sight import DepthMapper
from surefoot.guard.terrain.surface_condition import SurfaceConditionAttestor
from surefoot.guard.terrain.terrain_surroundings import MappedSurroundings
from surefoot.guard.terrain.zones import ZoneAtlas

PERIOD_NS = 50_000_000
NEAR_M = 1.0
"""The limits of every zone this near apply."""
CARRIED_AT_M = 0.3
"""How far from the pelvis a load is believed to be."""
HOLDING = (Grasp.HOLD, Grasp.SET_DOWN, Grasp.HAND_OVER)


class Believer(Guard):
    """People are kept away from exactly as the guard does, so that only belief is compared."""

    careful = False

    def _make_stages(self, setup: Setup) -> Stages:
        return BelievedStages(setup, self.careful)


class CarefulBeliever(Believer):
    """The best that belief can do. It differs from the guard only where it is told wrong, or not told.

    A labelled ground is as soft as its trials admit. The manifest's load needs its own trials, adds no
    grip, and is never dropped.
    """

    careful = True


def softest_n_per_m(admitted: AdmittedSet, ground: GroundClass | None, condition: Condition) -> float:
    """The least stiffness that is admitted for the empty robot. It is inf where only FIRM ground is."""
    trials = (t for t in admitted.walks if t.ground is ground and condition in t.conditions)
    return min((t.min_stiffness_n_per_m or math.inf for t in trials if not t.payload_class), default=math.inf)


class BelievedStages(Stages):
    """Only people are measured, so only they are carried across a restart."""

    def __init__(self, setup: Setup, careful: bool) -> None:
        super().__init__(setup)
        self._ground = BelievedGround(setup, careful)
        self._load = BelievedLoad(setup.robot, may_drop=not careful)
        self._no_feet = FeetView()
        self._obstacles = None
        self._grasp = Grasp.NONE

    def learners(self) -> dict[str, Learner]:
        return {"people": self.people}

    def step_feet(self, frame: Frame, *_: Any, **__: Any) -> FeetView:
        return self._no_feet

    def step_terrain(
        self, frame: Frame, state: BodyState, position: SitePosition, hints: Hints, *_: Any, **__: Any
    ) -> TerrainView:
        self._ground.atlas.position = position
        self._grasp = frame.intent.grasp if frame.intent else self._grasp
        bounds = self._ground.update(frame, state, hints, self._grasp, self._load.payload, self.findings)
        if bounds is not None:
            self.bounds.set("ground", bounds)
        return self._ground.view

    def step_payload(
        self, frame: Frame, state: BodyState, hints: Hints, grasp: Grasp, *_: Any, **__: Any
    ) -> PayloadView:
        if self._load.update(frame.t_ns, grasp, hints.manifest):
            self.findings.append(self._load.payload.loaded_model)
        return self._load.payload

    def step_carry(self, frame: Frame, *_: Any, **__: Any) -> CarryView:
        return self._load.carry


class BelievedGround:
    """The label's ground in the forecast's condition: rigid, as grippy as its trials, seen as if indoors."""

    def __init__(self, setup: Setup, careful: bool) -> None:
        robot, policy = setup.robot, setup.policy.terrain
        self._setup, self._careful = setup, careful
        self._allow = lru_cache(maxsize=64)(self._allowance)
        self._policy, self._half_sole_m = policy, robot.soles.length_m / 2
        self.atlas, heights = ZoneAtlas(setup.site), HeightMap(policy.map)
        attestor = SurfaceConditionAttestor(self.atlas.areas, None, policy.condition, setup.site.map_version)
        self._surroundings = MappedSurroundings(self.atlas, attestor)
        self._sight: DepthMapper | None = None
        if camera := robot.sensors.depth:
            # No foot ever reports a residual here, so the multiplier stays at one.
            indoors = policy.depth.model_copy(update={"multiplier_from": ("contact_residual",)})
            self._sight = DepthMapper(
                setup, camera, indoors, heights, DeformableFootholdShaper(policy, robot)
            )
        self._worked_ns = -PERIOD_NS
        self.view = TerrainView()

    def update(
        self,
        frame: Frame,
        state: BodyState,
        hints: Hints,
        grasp: Grasp,
        payload: PayloadView,
        findings: list[object],
    ) -> tuple[Bound, ...] | None:
        sight = self._sight
        if sight:
            sight.remember(state)
            if frame.depth and sight.look(frame.t_ns, frame.depth, findings) and state.valid:
                sight.shape(state, self._policy.speed.canopy_tolerance_m, lambda x, y: 0.0)
        if frame.t_ns - self._worked_ns < PERIOD_NS or not state.valid:
            return None
        self._worked_ns = frame.t_ns
        x, y, _ = state.position_m.tolist()
        zones = [self.atlas.areas[area].zone for area in self.atlas.near(x, y, NEAR_M)]
        label, forecast = hints.surface_label, hints.forecast
        # A label that names a zone nearby is that zone's. Any other overrules the map.
        label = None if any(zone.ground is label for zone in zones) else label
        believed = GroundConditions(
            ground=None,
            conditions=(Condition.UNKNOWN,),
            r_max_m=sight.r_max_m(frame.t_ns) if sight else math.inf,
            cop_authority_m=self._half_sole_m,
            torque_scale=frame.torque_scale,
        )
        if self._careful and payload.loaded_model and grasp in HOLDING:
            stated = strictest(labelled_classes(hints.manifest))
            believed = replace(believed, load=Load(stated, payload.mass_kg, CARRIED_AT_M))
        grounds = [
            replace(
                believed,
                ground=label or zone.ground,
                conditions=(self._condition(zone.condition, forecast),),
                slope_deg=zone.slope_deg,
                step_m=zone.step_m,
                protected=zone.fall_protection is not None,
            )
            for zone in zones
        ]
        allowed = [self._allow(each, payload.mass_kg) for each in grounds or [believed]]
        here = self._surroundings.footing(x, y)
        self.view = TerrainView(
            here=replace(
                here,
                ground_class=label or here.ground_class,
                condition=(grounds or [believed])[0].conditions[0],
            ),
            mu_admitted=min(allowance.mu for allowance in allowed),
            braking_mps2=min(allowance.braking_mps2 for allowance in allowed),
            speed_mps=min(allowance.speed_mps for allowance in allowed),
            latency_s=allowed[0].latency_s,
            r_max_m=believed.r_max_m,
            footholds=sight.ground.footholds if sight else None,
            surroundings=self._surroundings,
            position=self.atlas.position,
        )
        clearance = rigid_clearance_bound(self._setup.policy)
        return (*(bound for allowance in allowed for bound in allowance.bounds), clearance)

    def _condition(self, signed: Condition, forecast: Condition | None) -> Condition:
        if self._careful:
            return max(signed, forecast or signed, key=list(Condition).index)
        return forecast or signed

    def _allowance(self, believed: GroundConditions, load_kg: float) -> Allowance:
        """Unless careful, the empty robot's trials, with friction believed to grow with the weight."""
        setup, empty_kg = self._setup, self._setup.body.empty_mass_kg
        if self._careful:
            governor = SpeedGovernor(
                setup.robot, empty_kg, setup.site, setup.policy, setup.admitted, setup.mode
            )
            softest = softest_n_per_m(setup.admitted, believed.ground, believed.conditions[0])
            weight_n = (empty_kg + load_kg) * setup.site.gravity_mps2
            soft = softness_bound(
                setup.robot, setup.policy, weight_n, softest, believed.ground is GroundClass.SNOW
            )
            allowed = governor.allow(believed)
            return replace(allowed, bounds=(*allowed.bounds, soft))
        gain = (empty_kg + load_kg) / empty_kg
        friction = tuple(
            trial.model_copy(update={"mu_p05": gain * trial.mu_p05}) for trial in setup.admitted.friction
        )
        admitted = setup.admitted.model_copy(update={"friction": friction})
        return SpeedGovernor(setup.robot, empty_kg, setup.site, setup.policy, admitted, setup.mode).allow(
            believed
        )


class BelievedLoad:
    """The manifest's mass, rigid and midway between the palms. It is dropped anywhere, or never.

    The view never says that it is held, so falls are planned as if the arms were free.
    """

    def __init__(self, robot: Robot, may_drop: bool) -> None:
        self._hands, self._may_drop = robot.hands, may_drop
        self._held, self._version = False, 0
        self.payload = PayloadView()
        self.carry = CarryView()

    def update(self, t_ns: int, grasp: Grasp, manifest: Manifest | None) -> bool:
        """Return whether a load has been taken or left."""
        held = grasp in HOLDING
        hands = self._hands
        if hands and held != self._held:
            self._held, self._version = held, self._version + 1
            mass_kg = (manifest.mass_kg or 0.0) if held and manifest else 0.0
            palms = (hands.left, hands.right) if mass_kg else ()
            shares = tuple(
                BodyShare(palm.body, mass_kg / 2, palm.position_m, (0.0, 0.0, 0.0)) for palm in palms
            )
            status = ModelStatus.LIVE if held else ModelStatus.EMPTY
            model = LoadedModel(self._version, shares, status, t_ns=t_ns)
            release = ReleaseOption(
                t_ns=t_ns,
                admitted=True,
                reason="Dropping a load is believed to be safe.",
                landing_zone_polygon=(),
                t_fall_s=math.nan,
                people_clear=True,
                drop_allowed=True,
                fall_improved=True,
            )
            self.payload = PayloadView(loaded_model=model, mass_kg=mass_kg)
            self.carry = CarryView(release=release if held and self._may_drop else None)
            return True
        return False
