"""The guard: sensors in, limits out."""

import math
from copy import deepcopy
from operator import is_
from os import PathLike
from typing import Any, Protocol

from surefoot.core.bound import Bound
from surefoot.core.errors import InputError, suggest
from surefoot.core.evidence.admitted import AdmittedSet, load_admitted
from surefoot.core.frame import Frame
from surefoot.core.kinds import Mode
from surefoot.core.limits import Limits
from surefoot.core.numerics.quick import replacer
from surefoot.core.policy import Policy, load_policy
from surefoot.core.records.state import BodyState
from surefoot.core.robot import Robot, load_robot
from surefoot.core.site import Site, load_site
from surefoot.core.units import to_ns
from surefoot.guard.carry.carry_stage import CarryStage
from surefoot.guard.feet.feet_stage import FeetStage
from surefoot.guard.gates.gates import Gates
from surefoot.guard.payload.payload_stage import PayloadStage
from surefoot.guard.people.people_stage import PeopleStage
from surefoot.guard.physics.model.body import Body
from surefoot.guard.rehearsal import rehearsal, rehearse_the_rest
from surefoot.guard.rules.admission_stage import AdmissionStage
from surefoot.guard.rules.intersection import intersect
from surefoot.guard.rules.obstacle_stage import ObstacleStage
from surefoot.guard.rules.own_bounds import EMERGENCY_STOP, NO_STATE, controller_bound
from surefoot.guard.rules.speed_caps import SpeedCaps
from surefoot.guard.situation import Setup, Situation
from surefoot.guard.state.estimator import StateEstimator
from surefoot.guard.terrain.terrain_stage import TerrainStage

SNAPSHOT_VERSION = 1

Source = str | PathLike[str]

_renewed = replacer(Limits, "t_ns", "valid_until_ns")


class Stage(Protocol):
    def step(self, frame: Frame, now: Situation) -> tuple[Bound, ...]: ...

    def snapshot(self) -> dict[str, Any]: ...

    def restore(self, saved: dict[str, Any]) -> None: ...


class Guard:
    """Pure: it does no I/O after it is built, reads no clock and draws no random numbers.

    Each description is given by its built-in name or its path. With no admitted set nothing is
    admitted, so the robot may move only in commissioning or shadow mode.
    """

    def __init__(
        self,
        robot: Robot | Source,
        site: Site | Source,
        policy: Policy | Source | None = None,
        admitted: AdmittedSet | Source | None = None,
        mode: Mode | str = Mode.SERVICE,
    ) -> None:
        robot = robot if isinstance(robot, Robot) else load_robot(robot)
        site = site if isinstance(site, Site) else load_site(site)
        policy = policy if isinstance(policy, Policy) else load_policy(policy)
        if admitted is None:
            admitted = AdmittedSet.empty(robot, site)
        elif not isinstance(admitted, AdmittedSet):
            admitted = load_admitted(admitted)
        if mode not in tuple(Mode):
            raise InputError(f"unknown mode '{mode}'", suggest(mode, Mode))
        self._given = (robot, site, policy, admitted, Mode(mode))
        self._restored: dict[str, Any] | None = None
        gates = Gates(robot, site, admitted)
        admitted = gates.in_force(Mode(mode))
        self._setup = setup = Setup(robot, site, policy, admitted, Mode(mode), Body(robot, site.gravity_mps2))
        self._estimator = StateEstimator(setup.body, site.start, setup.policy.guard.stale_after_s)
        self._stages = {**self._make_stages(setup), "admission": AdmissionStage(setup, gates)}
        self._steps = [stage.step for stage in self._stages.values()]
        self._fixed = (controller_bound(robot),)
        self._caps = SpeedCaps(robot, policy)
        self._lifetime_ns = to_ns(setup.policy.guard.limits_lifetime_s)
        self._now = Situation(self._estimator.step(Frame(t_ns=0)))
        self._bounds: list[tuple[Bound, ...]] = []
        self._decided: dict[str, Any] = {}
        self._passed: tuple[object, ...] = ()

    def _make_stages(self, setup: Setup) -> dict[str, Stage]:
        return {
            "feet": FeetStage(setup),
            "terrain": TerrainStage(setup),
            "people": PeopleStage(setup),
            **({"obstacles": ObstacleStage(setup)} if setup.robot.sensors.lidar else {}),
            "payload": PayloadStage(setup),
            "carry": CarryStage(setup),
        }

    @property
    def joint_names(self) -> tuple[str, ...]:
        """The order of the entries of a `JointSample`."""
        return self._setup.body.joint_names

    @property
    def state(self) -> BodyState:
        """The estimate behind the last limits."""
        return self._now.state

    @property
    def findings(self) -> list[object]:
        """The records made on the last tick."""
        return self._now.findings

    def warm_up(self) -> None:
        """Compile or load every kernel now, so that no tick waits for one. This guard learns nothing from it."""
        spare = Guard(*self._given)
        robot = self._setup.robot
        gravity_mps2 = self._setup.site.gravity_mps2
        for frame in rehearsal(robot, gravity_mps2):
            spare.step(frame)
        rehearse_the_rest(robot, gravity_mps2)

    def step(self, frame: Frame) -> Limits:
        now = self._now
        now.findings = []
        # A scan for people or obstacles is acted on at once, so other work makes way for it.
        now.turns.begin(frame.t_ns, frame.people is not None or frame.lidar is not None)
        if frame.hints is not None:
            now.hints = frame.hints
        if frame.intent is not None:
            now.intent = frame.intent
        model = now.payload.loaded_model
        now.state = self._estimator.step(frame, now.advice, model.shares if model else ())
        bounds: list[tuple[Bound, ...]] = [
            (EMERGENCY_STOP,) if frame.emergency_stop else (),
            () if now.state.valid else (NO_STATE,),
        ]
        for step in self._steps:
            bounds.append(step(frame, now))
        if decided_anew := bounds != self._bounds:
            self._bounds = bounds
            found = [bound for some in bounds for bound in some]
            self._decided = intersect([*found, *self._caps.of(found), *self._fixed])
        t_ns = frame.t_ns
        terrain = now.terrain
        carry = now.carry
        people = now.people
        passed = (terrain, now.payload, carry, people)
        if now.limits is not None and not decided_anew and all(map(is_, passed, self._passed)):
            now.limits = _renewed(now.limits, t_ns, t_ns + self._lifetime_ns)
            return now.limits
        self._passed = passed
        now.limits = Limits(
            t_ns=t_ns,
            valid_until_ns=t_ns + self._lifetime_ns,
            footholds=terrain.footholds,
            capture_regions=terrain.capture_regions,
            loaded_model=now.payload.loaded_model,
            carry_posture=carry.carry_posture,
            release=carry.release,
            fall=people.fall,
            hand_over=people.hand_over,
            **self._decided,
        )
        return now.limits

    def snapshot(self) -> dict[str, Any]:
        """What the guard has learnt on this walk, as plain JSON values. A restart that restores it never raises μ."""
        state = self._now.state
        x, y, _ = state.sole_positions_m.mean(axis=0).tolist()
        stages = {name: stage.snapshot() for name, stage in self._stages.items()}
        return {"version": SNAPSHOT_VERSION, "pose": [x, y, state.heading_rad], **stages}

    def restore(self, snapshot: dict[str, Any]) -> None:
        """Go on from a snapshot, with the robot standing where it was. Call it before the first step."""
        remedy = "Pass what `Guard.snapshot()` returned, unchanged."
        if not isinstance(snapshot, dict) or snapshot.get("version") != SNAPSHOT_VERSION:
            raise InputError(f"this is not a version {SNAPSHOT_VERSION} snapshot", remedy)
        try:
            x, y, heading = map(float, snapshot["pose"])
            if not math.isfinite(x + y + heading):
                raise ValueError("pose")
            for name, stage in self._stages.items():
                stage.restore(snapshot[name])
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"the snapshot is damaged at {error}", remedy) from None
        self._restored = deepcopy(snapshot)
        self._estimator = StateEstimator(
            self._setup.body, (x, y, heading), self._setup.policy.guard.stale_after_s
        )


def origin_of(guard: Guard) -> tuple[Robot, Site, Policy, AdmittedSet, Mode, dict[str, Any] | None] | None:
    """What it was built and restored from. None once it has stepped, since those no longer tell its state."""
    return (*guard._given, guard._restored) if guard._now.limits is None else None
