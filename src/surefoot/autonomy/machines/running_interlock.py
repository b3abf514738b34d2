"""Running is for evacuation: armed by an explicit action, and only with nobody inside the separation radius."""

import math
from collections.abc import Iterable

import numpy as np

from surefoot.core.frame import PeopleSample
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.core.site import Site
from surefoot.core.units import to_ns
from surefoot.guard.rules.collaboration.envelope import Envelope


def running_radius_m(robot: Robot, site: Site, policy: Policy) -> float:
    """A run cannot end in mid-air, so both close for one flight before the walking envelope applies.

    The flight is taken as one pendulum time, √(z/g).
    """
    envelope, traits = Envelope.of(robot, site, policy), robot.controller
    flight_s = math.sqrt(traits.com_height_m / site.gravity_mps2)
    return envelope.owed_m() + (envelope.approach_mps + traits.forward_mps) * flight_s


class RunningInterlock:
    """Call `watch` on every control step. Once dropped, it stays off until it is armed again."""

    def __init__(self, robot: Robot, site: Site, policy: Policy) -> None:
        self.radius_m = running_radius_m(robot, site, policy)
        sensor = robot.sensors.people
        self._lifetime_ns = (
            to_ns(sensor.latency_s + 1.0 / sensor.rate_hz + policy.guard.stale_after_s) if sensor else 0
        )
        self._scan_ns: int | None = None
        self._nearest_m = 0.0
        self._objection: str | None = "there is no fresh scan for people"
        self.armed = False

    def watch(
        self, t_ns: int, scan: PeopleSample | None, tracked_m: Iterable[float], stop: bool
    ) -> str | None:
        """`tracked_m` are the distances to people whom a scan may have missed. Returns why a run has just ended."""
        if scan is not None:
            found_m = np.hypot(*scan.positions_m.reshape(-1, 2).T) - 3.0 * scan.sigma_m
            # Hidden space counts as occupied.
            ranges_m = np.concatenate(
                [found_m, scan.visible_m if scan.visible_m.size else [0.0], list(tracked_m)]
            )
            self._scan_ns, self._nearest_m = scan.t_ns, float(ranges_m.min())
        self._objection = None
        if self._scan_ns is None or not 0 <= t_ns - self._scan_ns <= self._lifetime_ns:
            self._objection = "there is no fresh scan for people"
        elif not self._nearest_m >= self.radius_m:
            self._objection = "someone is, or could be hidden, inside the separation radius"
        elif stop:
            self._objection = "the guard asks for a stop"
        if self.armed and self._objection:
            self.armed = False
            return self._objection
        return None

    def arm(self) -> str | None:
        """Returns why it is refused, or None."""
        self.armed = self._objection is None
        return self._objection
