"""What the terrain stage tells the other stages and the log."""

import math

from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import GroundAllowance, OutdoorFootholds, TerrainView
from surefoot.core.units import Polygon
from surefoot.guard.physics.capture import capture_regions, pendulum_frequency
from surefoot.guard.rules.terrain_outlook import Beliefs, Outlook, Place
from surefoot.guard.situation import Setup, Situation
from surefoot.guard.terrain.surface_condition import SurfaceConditionAttestor
from surefoot.guard.terrain.terrain_sight import Sight
from surefoot.guard.terrain.terrain_surroundings import MappedSurroundings
from surefoot.guard.terrain.zones import ZoneAtlas


class Publisher:
    def __init__(
        self,
        setup: Setup,
        atlas: ZoneAtlas,
        attestor: SurfaceConditionAttestor,
        surroundings: MappedSurroundings,
        sight: Sight | None,
    ) -> None:
        self._setup = setup
        self._atlas = atlas
        self._attestor = attestor
        self._surroundings = surroundings
        self._sight = sight
        self._omega = pendulum_frequency(setup.site.gravity_mps2, setup.robot.controller.com_height_m)
        self._filed: object = None

    def sigma_capture_m(self, state: BodyState) -> float:
        """Of the capture point, from the stance foot."""
        kinematic = self._setup.robot.sensors.encoders.kinematic_sigma_m
        return math.hypot(state.sigma_velocity_mps / self._omega, kinematic)

    def publish(
        self,
        t_ns: int,
        now: Situation,
        place: Place,
        outlook: Outlook,
        beliefs: Beliefs,
        clearance_m: float,
        shaped: bool,
    ) -> None:
        around = self._surroundings
        sight = self._sight
        base, left, right = map(around.area_of, place.distances)
        here = around.footing_in(base)
        goings, allowed = zip(*outlook.applied, strict=True)
        slowest = min(allowed, key=lambda allowance: allowance.speed_mps)
        latency_s = max(allowance.latency_s for allowance in allowed)
        now.terrain = view = TerrainView(
            zone=None if base is None else self._atlas.areas[base].zone,
            here=here,
            underfoot=(here, here)
            if left == base == right
            else (around.footing_in(left), around.footing_in(right)),
            mu_admitted=min(allowance.mu for allowance in allowed),
            braking_mps2=min(allowance.braking_mps2 for allowance in allowed),
            speed_mps=slowest.speed_mps,
            latency_s=latency_s,
            slope_rad=math.radians(max(going.slope_deg for going in goings)),
            step_m=max(going.step_m for going in goings),
            stiffness_n_per_m=min(filter(None, (going.stiffness_n_per_m for going in goings)), default=None),
            trial=slowest.trial,
            r_max_m=beliefs.r_max_m,
            footholds=sight.ground.footholds if sight else None,
            capture_regions=self._capture(now, latency_s),
            surroundings=around,
        )
        self._file_conditions(t_ns, now, place)
        refusal = next(filter(None, (allowance.refusal for allowance in allowed)), "")
        said = (here, view.mu_admitted, view.braking_mps2, view.speed_mps, slowest.binding)
        if (said, refusal) != self._filed:
            self._filed = (said, refusal)
            budget_m = self._setup.site.stopping_budget_m
            now.findings.append(GroundAllowance(t_ns, *said, budget_m, not refusal, refusal))
        if shaped and sight:
            authority = min(foot.cop_authority_m for foot in now.feet.feet)
            seen = (sight.camera_m, sight.r_max_m(t_ns))
            footholds = sight.ground.footholds
            now.findings.append(
                OutdoorFootholds(t_ns, *seen, authority, footholds, clearance_m, view.capture_regions)
            )

    def _file_conditions(self, t_ns: int, now: Situation, place: Place) -> None:
        attestor = self._attestor
        forecast = now.hints.forecast
        for area in sorted({*place.under, *(area for area, _, _ in place.ahead)} - {self._atlas.outside}):
            sensed = attestor.judge(area)
            if record := attestor.report(
                t_ns, area, sensed, attestor.judge(area, forecast) if forecast else sensed
            ):
                now.findings.append(record)

    def _capture(self, now: Situation, latency_s: float) -> tuple[Polygon, ...]:
        state = now.state
        traits = self._setup.robot.controller
        (x, y, _) = state.com_m.tolist()
        (vx, vy, _) = state.com_velocity_mps.tolist()
        point = (x + vx / self._omega, y + vy / self._omega)
        soles = [(sole[0], sole[1]) for sole in state.sole_positions_m.tolist()]
        side = min((0, 1), key=lambda side: (not state.contact[side], math.dist(soles[side], point)))
        return capture_regions(
            point,
            soles[side],
            omega_radps=self._omega,
            authority_m=now.feet.feet[side].cop_authority_m[0],
            reach_m=traits.reach_m - (now.carry.bounds.lost_reach_m if now.carry.bounds else 0.0),
            step_s=traits.min_step_s,
            latency_s=latency_s,
            sigma_m=self.sigma_capture_m(state),
            steps=self._setup.policy.terrain.footholds.capture_steps,
        )
