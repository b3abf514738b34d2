"""The loop: a tick for each IMU sample as it comes, and one on a timer when none does."""

import struct
import time
from collections.abc import Callable
from dataclasses import replace

from surefoot.core.limits import Limits
from surefoot.core.records.feet import TractionBound
from surefoot.core.units import NS_PER_S, to_ns
from surefoot.core.velocity_filter import VelocityFilter
from surefoot.guard.guard import Guard
from surefoot.guard.localisation.interruption import SNAPSHOT_PERIOD_S, Interruption
from surefoot.live.dds.participant import Participant
from surefoot.live.health import Health, Pace
from surefoot.live.inputs.held_inputs import STILL
from surefoot.live.inputs.intake import Intake
from surefoot.live.inputs.subscriptions import Subscriptions
from surefoot.live.memory import Memory
from surefoot.live.outputs.arm_targets import ArmTargetOutlet
from surefoot.live.outputs.outlets import Outlets
from surefoot.live.reporter import Reporter
from surefoot.live.wiring import Wiring
from surefoot.logs.run.header import RunHeader
from surefoot.logs.run.writer import RECORD_NS
from surefoot.logs.segments.digest import Velocity
from surefoot.logs.segments.segment_writer import SegmentWriter

REVIEW_NS = to_ns(1.0)
KEEP_NS = to_ns(SNAPSHOT_PERIOD_S)
STRONGER_STOP_NS = to_ns(0.1)
"""How often the stronger stop is asked for, while a runaway is latched."""
PATIENCE = 1.5
"""After a tick with an IMU sample, the timer waits this many periods, so that jitter makes no empty tick."""
FAREWELL_S = 0.05
"""For the last zero command to be delivered."""


class Node:
    def __init__(
        self,
        guard: Guard,
        header: RunHeader,
        wiring: Wiring,
        intake: Intake,
        participant: Participant,
        memory: Memory,
        simulated_time: bool,
        reporter: Reporter,
    ) -> None:
        self.pace = Pace()
        self.estimated = False
        """The state has been valid."""
        self._guard, self._intake, self._participant, self._memory = guard, intake, participant, memory
        self._reporter = reporter
        self._timeline = intake.timeline
        self._period_ns = to_ns(1 / header.robot.sensors.imu.rate_hz)
        self._outlets = Outlets(participant, wiring, header.robot.base, intake.messages)
        self._arm_targets = None
        if header.robot.hold and header.robot.hold.pose_rad:
            described = (header.robot, guard.joint_names)
            self._arm_targets = ArmTargetOutlet(participant, wiring.namespace, intake.messages, *described)
        self._subscriptions = Subscriptions(participant, intake, wiring.velocity_topic, not simulated_time)
        self._clock = participant.subscribe("/clock", "rosgraph_msgs/msg/Clock") if simulated_time else None
        if self._clock:
            participant.wake_on(self._clock)
        self._health = Health(intake, header.policy.guard.stale_after_s)
        self._filter = VelocityFilter()
        self._limits: Limits | None = None
        self._due_ns = self._recorded_ns = self._kept_ns = 0
        self._reviewed_ns = time.monotonic_ns()
        self._kept_moving = False
        self._stronger_stop = header.robot.controller.stronger_stop
        self._asked_stronger_ns = 0
        self._notes: list[object] = []

    def run(self, log: SegmentWriter, ended: Callable[[], bool]) -> None:
        """However it ends, the last command is zero and what was learnt is saved."""
        follow = self._follow_clock if self._clock else self._follow_system
        try:
            while not ended():
                follow(log)
                reviews = time.monotonic_ns() - self._reviewed_ns >= REVIEW_NS
                if reviews or not self._intake.ready:
                    self._subscriptions.discover(16 if self._clock else 1)
                if reviews:
                    self._review()
                if not self._intake.ready:
                    self._reporter.show()
        finally:
            self._outlets.velocity.send(STILL, self._timeline.now_ns - self._timeline.shift_ns)
            time.sleep(FAREWELL_S)
            self._keep()
        self._review()

    def _follow_system(self, log: SegmentWriter) -> None:
        intake, timeline = self._intake, self._timeline
        if not intake.ready:
            self._participant.wait(self._due_ns - self._read_clock())
        self._read_clock()
        self._subscriptions.poll()
        if intake.ready or timeline.now_ns >= self._due_ns:
            self._tick(log)
        else:
            # Only a flood or a message that gave no sample ends the wait early. Neither may keep the loop spinning.
            time.sleep(min(self._period_ns // 4, self._due_ns - timeline.now_ns) / NS_PER_S)

    def _read_clock(self) -> int:
        self._timeline.follow_system(time.monotonic_ns(), time.time_ns(), time.monotonic_ns())
        return self._timeline.now_ns

    def _follow_clock(self, log: SegmentWriter) -> None:
        """Samples are read only when /clock advances, which follows them."""
        assert self._clock is not None
        self._participant.wait(10 * self._period_ns)
        before_ns = self._timeline.now_ns
        for _, data in self._clock.take():
            if len(data) >= 12:
                seconds, nanoseconds = struct.unpack_from("<iI", data, 4)
                self._timeline.follow_simulated(seconds * NS_PER_S + nanoseconds)
        if self._timeline.now_ns == before_ns:
            return
        self._subscriptions.poll()
        if self._timeline.now_ns >= self._due_ns and not self._intake.ready:
            self._tick(log)
        while self._intake.ready:
            self._tick(log)

    def _tick(self, log: SegmentWriter) -> None:
        last, pace, outlets, shift_ns = self._limits, self.pace, self._outlets, self._timeline.shift_ns
        t_ns = max(self._timeline.now_ns, last.t_ns + 1) if last else self._timeline.now_ns
        if act := self._reporter.desk.take(t_ns):
            self._intake.offer(act)
        frame = self._intake.frame(t_ns)
        self._limits = limits = self._guard.step(frame)
        asked = self._intake.command.at(t_ns)
        sent = self._filter.step(limits, asked, t_ns, self._guard.position.locate(self._guard.state))
        if self._arm_targets and self._guard.state.valid:
            self._arm_targets.send(limits, self._guard.state.q, shift_ns)
        pace.unsent += (
            2 - outlets.velocity.send(sent, t_ns - shift_ns) - outlets.send_limits(limits, shift_ns)
        )

        if limits.runaway and t_ns - self._asked_stronger_ns >= STRONGER_STOP_NS:
            outlets.send_stronger_stop(self._stronger_stop)
            self._asked_stronger_ns = t_ns

        on_beat_ns = self._due_ns + self._period_ns
        if frame.imu is not None and not self._clock:
            self._due_ns = t_ns + round(PATIENCE * self._period_ns)
        else:
            self._due_ns = on_beat_ns if 0 < on_beat_ns - t_ns <= self._period_ns else t_ns + self._period_ns
        pace.ticks += 1
        if last:
            pace.expiries += t_ns > last.valid_until_ns
            pace.longest_gap_s = max(pace.longest_gap_s, (t_ns - last.t_ns) / NS_PER_S)
        state, findings = self._guard.state, self._guard.findings
        self.estimated |= state.valid
        records = t_ns - self._recorded_ns >= RECORD_NS
        log.tick(frame, limits, (*findings, Velocity(asked, sent), *self._notes) if records else findings)
        if findings:
            self._reporter.notice(findings)
        if records:
            log.state(state)
            self._intake.placement.remember(state)
            self._reporter.see(limits, asked, sent)
            if outlets.walker:
                outlets.walker.listen()
            self._recorded_ns, self._notes = t_ns, []
        lowered = last is not None and (limits.mu < last.mu or limits.runaway != last.runaway)
        # A restart takes a robot that was saved standing to be where it was.
        set_off = records and not self._kept_moving and Interruption.at(t_ns, state).moving
        if (
            lowered
            or set_off
            or frame.operator
            or t_ns - self._kept_ns >= KEEP_NS
            or any(type(each) is TractionBound for each in findings)
        ):
            self._keep()
            self._kept_ns = t_ns
            self._kept_moving = Interruption.at(t_ns, state).moving

    def _keep(self) -> None:
        # Until then the guard has learnt nothing, and does not hold the pose that it was restored to.
        if self.estimated:
            self._memory.keep(self._guard.snapshot())

    def _review(self) -> None:
        now_ns, timeline = time.monotonic_ns(), self._timeline
        span_s, self._reviewed_ns = max(now_ns - self._reviewed_ns, 1) / NS_PER_S, now_ns
        self.pace.clock_steps, self.pace.overruns = timeline.steps, self._intake.overruns
        statuses = self._health.review(self._limits, self.pace, span_s)
        self._reporter.report(statuses, self._outlets, self._subscriptions)
        self._notes = [replace(inlet.tally) for inlet in self._intake.inlets.values() if inlet.tally.received]
