"""What the terrain estimator tells the other estimators and the log."""

import math

from surefoot.core.records.carry import CarryView
from surefoot.core.records.feet import FeetView
from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import GroundAllowance, OutdoorFootholds, TerrainView
from surefoot.core.units import Polygon
from surefoot.guard.physics.capture import capture_regions, pendulum_frequency
from surefoot.guard.setup import Setup
from surefoot.guard.terrain.nearby_ground import GroundTerms
from surefoot.guard.terrain.place import Place
from surefoot.guard.terrain.sight.terrain_sight import DepthMapper
from surefoot.guard.terrain.terrain_surroundings import MappedSurroundings
from surefoot.guard.terrain.zones import ZoneAtlas


class TerrainPublisher:
    def __init__(
        self, setup: Setup, atlas: ZoneAtlas, surroundings: MappedSurroundings, camera: DepthMapper | None
    ) -> None:
        self._setup = setup
        self._atlas = atlas
        self._surroundings = surroundings
        self._camera = camera
        self._omega = pendulum_frequency(setup.site.gravity_mps2, setup.robot.controller.com_height_m)
        self._filed: object = None

    def sigma_capture_m(self, state: BodyState) -> float:
        """Of the capture point x + v/ω, from the stance foot."""
        kinematic = self._setup.robot.sensors.encoders.kinematic_sigma_m
        return math.hypot(state.sigma_velocity_mps / self._omega, kinematic)

    def publish(
        self,
        t_ns: int,
        state: BodyState,
        place: Place,
        terms: GroundTerms,
        feet: FeetView,
        carry: CarryView,
        findings: list[object],
    ) -> TerrainView:
        around = self._surroundings
        base, left, right = map(around.area_of, place.distances)
        here = around.footing_in(base)
        underfoot = (
            (here, here) if left == base == right else (around.footing_in(left), around.footing_in(right))
        )
        allowance = (here, terms.mu, terms.braking_mps2, terms.speed_mps, terms.binding)
        if (allowance, terms.refusal) != self._filed:
            self._filed = (allowance, terms.refusal)
            budget_m = self._setup.site.stopping_budget_m
            findings.append(GroundAllowance(t_ns, *allowance, budget_m, not terms.refusal, terms.refusal))
        return TerrainView(
            zone=None if base is None else self._atlas.areas[base].zone,
            here=here,
            underfoot=underfoot,
            mu_admitted=terms.mu,
            braking_mps2=terms.braking_mps2,
            speed_mps=terms.speed_mps,
            latency_s=terms.latency_s,
            slope_rad=math.radians(terms.slope_deg),
            step_m=terms.step_m,
            stiffness_n_per_m=terms.stiffness_n_per_m,
            trial=terms.trial,
            r_max_m=terms.r_max_m,
            footholds=self._camera.ground.footholds if self._camera else None,
            capture_regions=self._capture_regions(state, feet, carry, terms.latency_s),
            surroundings=around,
            position=self._atlas.position,
        )

    def footholds_record(
        self, t_ns: int, view: TerrainView, feet: FeetView, clearance_m: float
    ) -> OutdoorFootholds:
        camera = self._camera
        assert camera is not None
        return OutdoorFootholds(
            t_ns=t_ns,
            camera_m=camera.camera_m,
            r_max_m=camera.r_max_m(t_ns),
            cop_authority_m=min(foot.cop_authority_m for foot in feet.feet),
            footholds=camera.ground.footholds,
            swing_clearance_m=clearance_m,
            capture_regions=view.capture_regions,
        )

    def _capture_regions(
        self, state: BodyState, feet: FeetView, carry: CarryView, latency_s: float
    ) -> tuple[Polygon, ...]:
        """From the foot that is down and nearest to the capture point."""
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
            authority_m=feet.feet[side].cop_authority_m[0],
            reach_m=traits.reach_m - (carry.bounds.lost_reach_m if carry.bounds else 0.0),
            step_s=traits.min_step_s,
            latency_s=latency_s,
            sigma_m=self.sigma_capture_m(state),
            steps=self._setup.policy.terrain.footholds.capture_steps,
        )
