"""A run with no guard of its own, whose sensors go out on DDS and whose velocity comes in from there."""

import math
import time
from collections.abc import Callable
from contextlib import suppress

from surefoot.core.errors import InputError
from surefoot.core.limits import Limits
from surefoot.core.units import NS_PER_S, Polygon, Vec3, to_ns
from surefoot.live.dds.participant import Participant
from surefoot.live.decoding.messages import MalformedError, Messages, own_type
from surefoot.live.outputs.arm_targets import ARM_TARGETS, JOINT_STATE
from surefoot.sim.loop.outside_controller import OutsideController
from surefoot.sim.loop.run import Run
from surefoot.sim.loop.strategies import Strategy
from surefoot.sim.scenarios.scenario import Staging
from surefoot.sim.served.drivers import Drivers
from surefoot.sim.served.walker_service import WalkerService

LIMITS_TOPIC = "/surefoot/limits"
RESEND_NS = to_ns(0.2)
SILENT_S = 5.0


class _OverDds:
    """Takes the place of the run's steering. The scenario's own route only ever asks, and only if `drives`."""

    def __init__(self, run: Run, walker: WalkerService, drivers: Drivers, drives: bool) -> None:
        self._planner = run.route if drives else None
        self._walker = walker
        self._drivers = drivers
        self.ahead_m: Polygon = ()

    @property
    def arrived(self) -> bool:
        return self._planner is not None and self._planner.arrived

    def command(self, pose: Vec3, limits: Limits) -> Vec3:
        if self._planner:
            self._drivers.send_wanted(self._planner.command(pose, limits))
        return self._walker.velocity(limits.t_ns)


class ServedRobot:
    """Its clock starts at the time of day. In `lockstep` each tick waits for the guard's limits for it."""

    def __init__(
        self, staging: Staging, seed: int, participant: Participant, *, drives: bool, lockstep: bool
    ) -> None:
        if staging.scenario.shift:
            raise InputError("on a shift the robot steers itself", "Leave out 'shift'.", staging.name)
        messages = Messages()
        self.run = run = Run(staging, seed, Strategy.NONE)
        self._participant = participant
        # The first tick compiles whatever is not yet cached, which must not make the robot late.
        Run(staging, seed, Strategy.NONE).tick()
        self.epoch_ns = time.time_ns()
        self._drivers = Drivers(run, participant, messages, self.epoch_ns)
        self.walker = WalkerService(participant, messages)
        run.route = _OverDds(run, self.walker, self._drivers, drives)
        self._messages = messages
        self._arm_targets = None
        if isinstance(run.controller, OutsideController) and run.controller.routine:
            run.controller.arm_targets_rad = run.controller.routine.pose_rad
            run.controller.routine = None
            self._arm_targets = participant.subscribe(f"/surefoot/{ARM_TARGETS}", JOINT_STATE)
        run.referee.waits_for_ever = True
        self._limits = participant.subscribe(LIMITS_TOPIC, own_type(Limits)) if lockstep else None
        self._answered_ns = 0
        self._waited_ns = 0
        if self._limits:
            participant.wake_on(self._limits)

    def tick(self, ended: Callable[[], bool] = lambda: False) -> None:
        """`ended` is asked while it waits for the guard."""
        run = self.run
        for _, data in self._arm_targets.take() if self._arm_targets else ():
            self._take_arm_targets(data)
        run.tick()
        run.findings.clear()
        self._drivers.publish(run.frame, run.limiter.state.world_from_base)
        if self._limits:
            self._wait_for_guard(run.frame.t_ns, ended)

    def _take_arm_targets(self, data: bytes) -> None:
        assert isinstance(self.run.controller, OutsideController)
        with suppress(MalformedError):
            message = self._messages.decode(data, JOINT_STATE)
            angles_rad = list(map(float, message.position))
            if len(angles_rad) == len(message.name) and math.isfinite(sum(angles_rad)):
                self.run.controller.arm_targets_rad = dict(zip(message.name, angles_rad, strict=True))

    def keep_pace(self, rate: float) -> float:
        """Sleep so as to run no faster than `rate` times the wall's clock. Returns how late it is, in s."""
        late_s = (time.time_ns() - self.epoch_ns - self._waited_ns - self.run.world.t_ns / rate) / NS_PER_S
        time.sleep(max(-late_s, 0.0))
        if self._limits and late_s > 0.0:
            # Time that went on waiting for the guard is not made up for.
            self._waited_ns += to_ns(late_s)
        return late_s

    def _wait_for_guard(self, t_ns: int, ended: Callable[[], bool]) -> None:
        """During discovery either end may miss a message, so a silent node holds a tick only for `SILENT_S`."""
        assert self._limits is not None
        since_s = time.monotonic()
        while not ended():
            if not self._participant.wait(RESEND_NS):
                self._drivers.send_clock(t_ns)
            # The limits start with their stamp, after the four bytes of CDR's header.
            for _, data in self._limits.take():
                self._answered_ns = int.from_bytes(data[4:12], "little")
            answered = self._answered_ns >= t_ns + self.epoch_ns
            given_up = time.monotonic() - since_s > SILENT_S and self._limits.publishers
            if (answered or given_up) and self._drivers.state.subscribers:
                return
