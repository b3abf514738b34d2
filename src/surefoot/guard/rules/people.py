"""The bounds near people: none where a zone is closed to them, a stop where they cannot be sensed."""

import math
from dataclasses import replace

from surefoot.core.bound import Bound
from surefoot.core.limits import Limits
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.people import Collaboration, PeopleView, Sensing, SeparationFinding
from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import TerrainView
from surefoot.core.robot import Robot
from surefoot.core.robot.hold import HoldKind
from surefoot.core.units import SIGMAS
from surefoot.guard.carry.landing import thrown_reach_m
from surefoot.guard.people.people_estimator import Encounter
from surefoot.guard.people.topple import Topple
from surefoot.guard.physics.stopping import budget_speed
from surefoot.guard.rules.collaboration.envelope import Envelope
from surefoot.guard.rules.collaboration.monitor import ALONE, Arrangement, CollaborationMonitor, RobotMotion
from surefoot.guard.rules.robot import braking_in_force_mps2
from surefoot.guard.setup import Setup

_NO_SCAN = Bound(
    "person_sensing",
    speed_mps=0.0,
    stop=True,
    reason="There is no fresh scan for people, so someone may be near.",
)
_NO_SENSOR = replace(
    _NO_SCAN,
    reason="The robot has no sensor for people, and the zone here or just ahead is not closed to them.",
)
_FALLING = Bound("fall", speed_mps=0.0, stop=True, hold_mps=0.0, reason="No step can catch the robot.")


def fall_bounds(people: PeopleView) -> tuple[Bound, ...]:
    return (_FALLING,) if people.fall else ()


def robot_motion(
    encounter: Encounter,
    state: BodyState,
    terrain: TerrainView,
    payload: PayloadView,
    limits: Limits | None,
    setup: Setup,
) -> RobotMotion | None:
    """None where the estimate is not finite. `limits` are those of the tick before."""
    site = setup.site
    x, y, _ = state.position_m.tolist()
    vx, vy, _ = state.com_velocity_mps.tolist()
    if not math.isfinite(x + y + vx + vy + state.heading_rad + state.mass_kg):
        return None
    braking_mps2 = braking_in_force_mps2(terrain, limits)
    stoppable_mps = budget_speed(
        site.stopping_budget_m, site.stopping_time_s, braking_mps2, terrain.latency_s
    )
    return RobotMotion(
        t_ns=encounter.t_ns,
        position_m=(x, y),
        heading_rad=state.heading_rad,
        velocity_mps=(vx, vy),
        full_mps=min(setup.robot.controller.forward_mps, stoppable_mps),
        mass_kg=state.mass_kg + SIGMAS * payload.sigma_mass,
        stable_stance=encounter.stable_stance,
        double_support_s=limits.double_support_s if limits else 0.0,
        among_staff=encounter.among_staff,
        load_reach_m=load_reach_m(state, payload, setup.robot),
    )


def load_reach_m(state: BodyState, payload: PayloadView, robot: Robot) -> float:
    """No grip holds a load through a fall, so people are owed the place where it would land. Only straps do."""
    if not payload.held or (robot.hold and robot.hold.kind is HoldKind.STRAPPED):
        return 0.0
    x_m, y_m, z_m = payload.offset_m
    height_m = state.position_m.item(2) + z_m - state.sole_positions_m[:, 2].min()
    return thrown_reach_m(height_m, math.hypot(x_m, y_m), math.hypot(*payload.bbox_m[:2]) / 2)


class PeopleRules:
    """Holds only what follows from the descriptions, so `apply` depends on its arguments alone."""

    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._envelope = Envelope.of(setup.robot, setup.site, setup.policy)
        self._monitor = CollaborationMonitor(
            self._envelope, Topple.of(setup.body).reach_m, setup.policy.people
        )
        self._blind = _NO_SCAN if setup.robot.sensors.people else _NO_SENSOR

    def apply(
        self,
        encounter: Encounter,
        before: PeopleView,
        state: BodyState,
        terrain: TerrainView,
        payload: PayloadView,
        limits: Limits | None,
    ) -> Arrangement:
        motion = robot_motion(encounter, state, terrain, payload, limits, self._setup)
        sight = encounter.sight
        if encounter.sensing is Sensing.FRESH and sight is not None and motion is not None:
            arrangement = self._monitor.arrange(
                motion, encounter.tracks, sight, encounter.was_standing, encounter.unwalled
            )
        elif encounter.sensing is Sensing.CLOSED:
            arrangement = ALONE
        else:
            mode = Collaboration.FORCE_LIMITING if encounter.stable_stance else Collaboration.BRAKING
            arrangement = Arrangement(mode, (self._blind,), must_stand=encounter.was_standing)
        if arrangement.findings or (arrangement.mode, encounter.sensing) == (before.mode, before.sensing):
            return arrangement
        return replace(arrangement, findings=(self._change_of_mode(encounter, arrangement, motion),))

    def _change_of_mode(
        self, encounter: Encounter, arrangement: Arrangement, motion: RobotMotion | None
    ) -> SeparationFinding:
        """The record of a change for which no distance was measured: nobody is near, or nobody can be seen."""
        alone = arrangement is ALONE
        return SeparationFinding(
            encounter.t_ns,
            encounter.sight.t_ns if encounter.sight else None,
            arrangement.mode,
            encounter.sensing,
            encounter.tracks,
            math.inf if alone else math.nan,
            self._envelope.owed_m(0.0),
            self._envelope.owed_m(),
            math.hypot(*motion.velocity_mps) if motion else math.nan,
            math.inf if alone else 0.0,
            encounter.stable_stance,
        )
