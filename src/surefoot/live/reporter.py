"""Keeps everyone informed but the robot's controller: the diagnostics, the operator's page, Nav2 and the markers."""

import time
from collections.abc import Callable, Iterable
from typing import Self

from surefoot.core.kinds import Mode
from surefoot.core.limits import Limits
from surefoot.core.records.people import SeparationFinding
from surefoot.core.records.terrain import AreaOutlook
from surefoot.core.units import Vec3, to_ns
from surefoot.guard.guard import Guard
from surefoot.live.dds.participant import Participant
from surefoot.live.health import DIAGNOSTICS, DiagnosticStatus, Level, diagnostics
from surefoot.live.inputs.intake import Intake
from surefoot.live.inputs.subscriptions import Subscriptions
from surefoot.live.outputs.loop_watch import ObedienceWatch, unheard
from surefoot.live.outputs.markers import MarkerOutlets
from surefoot.live.outputs.nav2 import Nav2Outlets
from surefoot.live.outputs.outlets import Outlets
from surefoot.live.outputs.overview import Courier, Overview
from surefoot.live.page.desk import Desk
from surefoot.live.wiring import Wiring
from surefoot.logs.run.header import RunHeader

SHOW_NS = to_ns(0.2)
TRACKS_NS = to_ns(1.0)
"""The guard files its tracks with every scan while it has any, so older ones are gone."""


class Reporter:
    """The node's thread only gathers records. Other threads encode and send them."""

    def __init__(
        self,
        guard: Guard,
        header: RunHeader,
        wiring: Wiring,
        intake: Intake,
        participant: Participant,
        desk: Desk,
        tell: Callable[[DiagnosticStatus], None],
    ) -> None:
        self._guard = guard
        self._header = header
        self._wiring = wiring
        self._intake = intake
        self._tell = tell
        self.desk = desk
        store = intake.messages.store
        self._diagnostics = participant.publisher("/diagnostics", DIAGNOSTICS, depth=10)
        self._advised = (
            Nav2Outlets(participant, wiring, header.site, store),
            MarkerOutlets(participant, wiring, header.site, store),
        )
        self._adviser = Courier(self._advise)
        self._diagnoser = Courier(self._diagnose)
        self._obedience = ObedienceWatch()
        self._areas = [AreaOutlook(name) for name in header.site.area_names]
        self._next_area = 0
        self._separation: SeparationFinding | None = None
        self._overview: Overview | None = None
        self._statuses: list[DiagnosticStatus] = []
        self._told: dict[str, str] = {}
        self._shown_ns = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._adviser.close()
        self._diagnoser.close()

    def notice(self, findings: Iterable[object]) -> None:
        for finding in findings:
            if type(finding) is SeparationFinding:
                self._separation = finding

    def see(self, limits: Limits, asked: Vec3, sent: Vec3) -> None:
        """Call it after a tick, some 25 times a second. Each call looks at one more of the site's areas."""
        guard = self._guard
        self._obedience.see(guard.state, sent)
        if self._areas and guard.state.valid:
            self._areas[self._next_area] = guard.area_outlook(self._next_area)
            self._next_area = (self._next_area + 1) % len(self._areas)
        scan = self._separation
        tracks = scan.tracks if scan and limits.t_ns - scan.t_ns < TRACKS_NS else ()
        ros_ns = limits.t_ns - self._intake.timeline.shift_ns
        areas = tuple(self._areas)
        self._overview = Overview(ros_ns, limits, guard.state, guard.position, asked, sent, tracks, areas)

    def show(self) -> None:
        """Call it often, ticks or none. It acts a few times a second."""
        now_ns = time.monotonic_ns()
        if now_ns - self._shown_ns >= SHOW_NS:
            self._shown_ns = now_ns
            self.desk.show(self._overview, self._statuses, tuple(self._guard.sensors.values()))
            if self._overview:
                self._adviser.offer(self._overview)

    def report(
        self, statuses: list[DiagnosticStatus], outlets: Outlets, subscriptions: Subscriptions
    ) -> None:
        """Publish the statuses with its own, and tell of each that has changed."""
        self._statuses = [*statuses, self._loop(outlets, subscriptions), self._page()]
        timeline = self._intake.timeline
        self._diagnoser.offer((self._statuses, timeline.now_ns - timeline.shift_ns))
        for status in self._statuses:
            said = "" if status.level is Level.OK else status.message
            # The figures in a message change with every review, and are no news.
            gist = said.partition(": told ")[0]
            if self._told.get(status.name, "") != gist:
                self._told[status.name] = gist
                self._tell(status)

    def _loop(self, outlets: Outlets, subscriptions: Subscriptions) -> DiagnosticStatus:
        topic = self._wiring.velocity_topic
        velocity = outlets.velocity
        if self._header.mode is Mode.SHADOW:
            return DiagnosticStatus("loop", Level.OK, "In shadow mode the robot is sent nothing.", {})
        if outlets.walker:
            interference = outlets.walker.take_problem()
        elif subscriptions.bypassed:
            interference = f"Another node publishes on {topic}, and bypasses the guard."
        else:
            interference = ""
        problem = (
            unheard(
                topic,
                velocity.type,
                velocity.publisher.subscribers - bool(outlets.walker),
                subscriptions.wanted_types,
            )
            or interference
            or self._obedience.problem()
        )
        if problem:
            return DiagnosticStatus("loop", Level.ERROR, problem, {})
        return DiagnosticStatus("loop", Level.OK, f"{topic} is heard, and the robot's motion fits it.", {})

    def _page(self) -> DiagnosticStatus:
        if not self.desk.alive:
            return DiagnosticStatus("page", Level.ERROR, "The page's server has ended. Restart the node.", {})
        if not self._adviser.alive:
            return DiagnosticStatus("page", Level.ERROR, "Nav2 and the markers are no longer told.", {})
        return DiagnosticStatus("page", Level.OK, "Served.", {})

    def _advise(self, now: Overview) -> None:
        for outlets in self._advised:
            outlets.tell(now)

    def _diagnose(self, review: tuple[list[DiagnosticStatus], int]) -> None:
        statuses, ros_ns = review
        self._diagnostics.send(
            diagnostics(self._intake.messages.store, statuses, self._header.robot.name, ros_ns)
        )
