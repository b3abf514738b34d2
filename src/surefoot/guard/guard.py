"""The guard: sensors in, limits out."""

import math
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace
from os import PathLike
from typing import Any, NamedTuple

from surefoot.core.errors import InputError, suggest
from surefoot.core.evidence.admitted import AdmittedSet, load_admitted
from surefoot.core.frame import Frame, Hints, Intent
from surefoot.core.kinds import Mode
from surefoot.core.limits import Limits
from surefoot.core.numerics.quick import replacer
from surefoot.core.policy import Policy, load_policy
from surefoot.core.records.carry import CarryView
from surefoot.core.records.health import SensorHealth
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.people import PeopleView
from surefoot.core.records.position import SitePosition
from surefoot.core.records.state import BodyState
from surefoot.core.records.terrain import AreaOutlook, TerrainView
from surefoot.core.robot import Robot, load_robot
from surefoot.core.site import Site, load_site
from surefoot.core.units import Vec3, to_ns
from surefoot.guard.gates.gates import gates_for
from surefoot.guard.gates.verdict_filer import VerdictFiler
from surefoot.guard.localisation.interruption import Interruption
from surefoot.guard.physics.model.body import Body
from surefoot.guard.rehearsal import rehearsal, rehearse_the_rest
from surefoot.guard.rules.robot import state_bounds
from surefoot.guard.setup import Setup
from surefoot.guard.stages import Stages
from surefoot.guard.state.doubt import Doubt
from surefoot.guard.state.estimator import StateEstimator
from surefoot.guard.state.frame_intake import SteadyClock, owned

SNAPSHOT_VERSION = 1

Source = str | PathLike[str]

_renewed = replacer(Limits, "t_ns", "valid_until_ns")


class _Views(NamedTuple):
    """The views that an estimator may read from the tick before, since their own estimators run after it."""

    terrain: TerrainView
    people: PeopleView
    payload: PayloadView
    carry: CarryView


class Guard:
    """Pure: it does no I/O after it is built, reads no clock and draws no random numbers.

    Each description is given by its built-in name or its path. With no admitted set nothing is
    admitted, so the robot may move only in commissioning or shadow mode. The signed policy supplies each key
    that `policy` does not set.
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
        policy = admitted.policy_with(policy)
        self._given = (robot, site, policy, admitted, Mode(mode))
        self._restored: dict[str, Any] | None = None
        self._interruption: Interruption | None = None
        """From `restore` until the first frame, whose stamp tells how long it lasted."""
        self._identity = {"robot": robot.name, "site": site.name, "site_sha256": site.sha256}
        gates = gates_for(robot, site, admitted, Mode(mode), policy)
        admitted = gates.in_force(Mode(mode))
        self._setup = setup = Setup(robot, site, policy, admitted, Mode(mode), Body(robot, site.gravity_mps2))
        self._estimator = StateEstimator(setup.body, site.start, setup.policy.guard.stale_after_s)
        self._state = self._estimator.step(Frame(t_ns=0))
        self._stages = self._make_stages(setup)
        self._localiser = self._stages.localiser
        self._learners = self._stages.learners()
        self._verdicts = VerdictFiler(gates)
        self._lifetime_ns = to_ns(setup.policy.guard.limits_lifetime_s)
        self._clock = SteadyClock(setup.policy.guard.stale_after_s)
        self._hints = Hints()
        self._intent = Intent()
        self._views = _Views(TerrainView(), PeopleView(), PayloadView(), CarryView())
        self._faults: tuple[SensorHealth, ...] = ()
        self._decided: dict[str, Any] = {}
        self._limits: Limits | None = None

    def _make_stages(self, setup: Setup) -> Stages:
        return Stages(setup)

    @property
    def joint_names(self) -> tuple[str, ...]:
        """The order of the entries of a `JointSample`."""
        return self._setup.body.joint_names

    @property
    def state(self) -> BodyState:
        """The estimate behind the last limits."""
        return self._state

    @property
    def position(self) -> SitePosition:
        """Where the world frame of `state` lies on the site. `position.locate(state)` is the base's place there."""
        return self._localiser.position

    @property
    def sensors(self) -> Mapping[str, SensorHealth]:
        """The status of each sensor that the robot has, by its field of `Frame`."""
        return self._stages.health.view.sensors

    @property
    def findings(self) -> list[object]:
        """The records made on the last tick."""
        return self._stages.findings

    def area_outlook(self, index: int) -> AreaOutlook:
        """Whether a zone or sub-zone, by its place in `Site.area_names`, is refused now. Asking changes nothing."""
        return self._stages.area_outlook(self._state.t_ns, index, self._hints, self._views.payload)

    def warm_up(self) -> None:
        """Compile or load every kernel now, so that no tick waits for one. This guard learns nothing from it."""
        spare = Guard(*self._given)
        robot = self._setup.robot
        gravity_mps2 = self._setup.site.gravity_mps2
        for frame in rehearsal(robot, gravity_mps2):
            spare.step(frame)
        rehearse_the_rest(robot, gravity_mps2)

    def step(self, frame: Frame) -> Limits:
        """Run each subject's estimator and rules in turn, and intersect their bounds. The frame is copied."""
        frame = owned(frame)
        caller_ns = frame.t_ns
        frame = self._clock.restamp(frame)
        stages = self._stages
        last = self._views
        limits = self._limits
        hints = self._hints = frame.hints or self._hints
        intent = self._intent = frame.intent or self._intent
        model = last.payload.loaded_model
        is_falling = last.people.fall is not None
        stages.begin(frame)
        if self._interruption:
            self._resume(self._interruption, frame.t_ns)

        frame = stages.step_health(frame, self._state, self._estimator.innovation, last.payload, is_falling)
        state = self._state = self._estimator.step(frame, stages.feet.advice, model.shares if model else ())
        stages.bounds.set("state", state_bounds(frame.emergency_stop, state.valid, stages.sensor_stops))
        position = stages.step_position(frame, state, self._estimator.drift.doubt)
        stages.step_stops(frame, state, position, limits)
        feet = stages.step_feet(frame, state, intent, last.terrain)
        terrain = stages.step_terrain(frame, state, position, hints, feet, last.payload, last.carry)
        people = stages.step_people(frame, state, hints, feet, terrain, last.payload, last.carry, limits)
        stages.step_obstacles(frame, state, terrain, limits)
        stages.step_map(frame, state, position, terrain, last.payload, limits)
        payload = stages.step_payload(frame, state, hints, intent.grasp, terrain, people, last.carry)
        carry = stages.step_carry(frame, state, hints, intent.grasp, terrain, people, payload, limits)
        self._verdicts.update(frame.t_ns, terrain, payload, stages.findings)

        self._limits = self._make_limits(caller_ns, terrain, people, payload, carry)
        return self._limits

    def _make_limits(
        self, t_ns: int, terrain: TerrainView, people: PeopleView, payload: PayloadView, carry: CarryView
    ) -> Limits:
        """On most ticks nothing has changed, and the last limits are only stamped again."""
        last = self._views
        decided = self._stages.bounds.fields()
        faults = self._stages.health.view.failed
        valid_until_ns = t_ns + self._lifetime_ns
        same_views = (
            terrain is last.terrain
            and people is last.people
            and payload is last.payload
            and carry is last.carry
            and faults is self._faults
        )
        if self._limits is not None and same_views and decided is self._decided:
            return _renewed(self._limits, t_ns, valid_until_ns)
        self._views = _Views(terrain, people, payload, carry)
        self._decided = decided
        self._faults = faults
        return Limits(
            t_ns=t_ns,
            valid_until_ns=valid_until_ns,
            footholds=terrain.footholds,
            capture_regions=terrain.capture_regions,
            loaded_model=payload.loaded_model,
            carry_posture=carry.carry_posture,
            release=carry.release,
            fall=people.fall,
            hand_over=people.hand_over,
            sensor_faults=faults,
            **decided,
        )

    def snapshot(self) -> dict[str, Any]:
        """What the guard has learnt on this walk, as plain JSON values. A restart that restores it never raises μ."""
        state = self._state
        x, y, _ = state.sole_positions_m.mean(axis=0).tolist()
        learnt = {name: learner.snapshot() for name, learner in self._learners.items()}
        doubt = self._estimator.drift.doubt
        in_filter_m2 = max(state.sigma_position_m**2 - doubt.variance_m2, 0.0)
        interruption = self._interruption or (self._limits and Interruption.at(self._limits.t_ns, state))
        position = {
            **self._identity,
            "doubt": doubt.grown(scatter_m2=in_filter_m2).snapshot(),
            "localiser": self._localiser.snapshot(float(state.sole_positions_m[:, 2].min())),
            "interruption": interruption and interruption.snapshot(),
        }
        return {
            "version": SNAPSHOT_VERSION,
            "pose": [x, y, state.heading_rad],
            "position": position,
            **learnt,
        }

    def restore(self, snapshot: dict[str, Any]) -> None:
        """Go on from a snapshot of this robot on this site. Call it before the first step.

        The frames' clock must have run on meanwhile, since the first frame's stamp tells the snapshot's age.
        """
        remedy = "Pass what `Guard.snapshot()` returned, unchanged."
        if not isinstance(snapshot, dict) or snapshot.get("version") != SNAPSHOT_VERSION:
            raise InputError(f"this is not a version {SNAPSHOT_VERSION} snapshot", remedy)
        try:
            x, y, heading = map(float, snapshot["pose"])
            if not math.isfinite(x + y + heading):
                raise ValueError("pose")
            self._restore_position((x, y, heading), snapshot.get("position"))
            # The first release watched neither the weight nor the stops.
            saved: dict[str, Any] = {"weight": {}, "stops": {}, **snapshot}
            for name, learner in self._learners.items():
                learner.restore(saved[name])
        except (KeyError, TypeError, ValueError) as error:
            raise InputError(f"the snapshot is damaged at {error}", remedy) from None
        self._restored = deepcopy(snapshot)

    def _restore_position(self, pose: Vec3, saved: dict[str, Any] | None) -> None:
        """The first release saved only the pose, so its snapshots are of unknown age."""
        setup = self._setup
        doubt = Doubt()
        self._interruption = Interruption(None)
        if saved is not None:
            if (saved["robot"], saved["site"]) != (setup.robot.name, setup.site.name):
                cause = f"the snapshot is of {saved['robot']} at {saved['site']}"
                raise InputError(cause, f"Pass one of {setup.robot.name} at {setup.site.name}, or none.")
            doubt = Doubt.restored(saved["doubt"])
            self._localiser.restore(saved["localiser"], pose, doubt)
            self._interruption = saved["interruption"] and Interruption.restored(saved["interruption"])
            if self._interruption and saved["site_sha256"] != self._identity["site_sha256"]:
                # A site that was signed again may have another frame.
                self._interruption = replace(self._interruption, t_ns=None)
        self._estimator = StateEstimator(setup.body, pose, setup.policy.guard.stale_after_s, doubt)
        self._state = self._estimator.step(Frame(t_ns=0))

    def _resume(self, interruption: Interruption, t_ns: int) -> None:
        self._interruption = None
        sigma_m, sigma_rad = interruption.unseen(t_ns, self._setup)
        self._estimator.drift.add(bias_m=sigma_m, heading_rad=sigma_rad)
        if interruption.away_s(t_ns) > self._setup.policy.localisation.resume_within_s:
            self._localiser.ask_for_confirmation()


def origin_of(guard: Guard) -> tuple[Robot, Site, Policy, AdmittedSet, Mode, dict[str, Any] | None] | None:
    """What it was built and restored from. None once it has stepped, since those no longer tell its state."""
    return (*guard._given, guard._restored) if guard._limits is None else None


def descriptions_of(guard: Guard) -> tuple[object, ...]:
    """Those that it was given, and the evidence that the gates left in force."""
    return (*guard._given[:4], guard._setup.admitted)


def standing_inputs(guard: Guard) -> tuple[Hints, Intent]:
    """The last of each that it was given, which hold until they are replaced."""
    return guard._hints, guard._intent
