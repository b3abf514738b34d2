"""Turns each limit that the controller cannot take into a speed cap, or a refusal.

Friction and the centre of pressure are turned by the speed governor, which must know them for the ground
ahead as well. A probe, the end of the footholds and every limit on a load come with a speed of their own.
"""

import math
from collections.abc import Iterable, Iterator

from surefoot.core.bound import NO_BAND, Bound
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.guard.physics.measured_gait import speed_under, speed_within

SUFFIX = ".gait"
FIRM_SIGMAS = 5
"""On FIRM ground the clearance asks for up to this many σ of sinkage: three unresolved, one of doubt, one rounded."""
_TURNED = ("step", "cadence", "clearance", "liftoff")


class SpeedCaps:
    def __init__(self, robot: Robot, policy: Policy) -> None:
        self._unaccepted = {kind for kind in _TURNED if kind not in robot.controller.accepts}
        self._paces = robot.controller.paces
        self._margin_m = policy.terrain.footholds.clearance_margin_m
        self._unresolved_m = FIRM_SIGMAS * policy.feet.compliance.kin_sigma_m + 1e-9

    def of(self, bounds: Iterable[Bound]) -> list[Bound]:
        """Each is named after the bound that it stands in for."""
        if not self._unaccepted:
            return []
        caps = []
        for bound in bounds:
            speed_mps, limit = min(self._speeds(bound), default=(math.inf, ""))
            if speed_mps < bound.speed_mps and not bound.stop:
                caps.append(self._cap(bound.name + SUFFIX, speed_mps, limit))
        return caps

    def _cap(self, name: str, speed_mps: float, limit: str) -> Bound:
        if not self._paces:
            why = "and its gait is not measured. See `surefoot robot gait`"
        elif speed_mps > 0:
            why = f"and its gait meets that only up to {speed_mps:.2f} m/s"
        else:
            why = "and its gait meets that at no speed"
        reason = f"The controller cannot be told to keep {limit}, {why}."
        return Bound(name, speed_mps=speed_mps, stop=not speed_mps > 0, reason=reason)

    def _speeds(self, bound: Bound) -> Iterator[tuple[float, str]]:
        paces = self._paces
        unaccepted = self._unaccepted

        def under(figure: str) -> float:
            return speed_under(paces, figure, getattr(bound, figure)) if paces else 0.0

        def within(figure: str, *band: float) -> float:
            return speed_within(paces, figure, *band) if paces else 0.0

        if "step" in unaccepted:
            # With no gait to go by, a bound's own speed is what shortens the step.
            if bound.step_length_m != math.inf and (paces or bound.speed_mps == math.inf):
                yield under("step_length_m"), f"its steps under {bound.step_length_m:.2f} m"
            if (width_m := bound.step_width_m) != math.inf:
                yield within("step_width_m", 0.0, width_m), f"its feet within {width_m:.2f} m"
            if both_s := bound.double_support_s:
                yield within("double_support_s", both_s), f"both feet down for {both_s:.2f} s"
        if "cadence" in unaccepted and bound.cadence_hz != NO_BAND:
            low, high = bound.cadence_hz
            yield within("cadence_hz", low, high), f"a cadence of {low:.2f} to {high:.2f} Hz"
        if "liftoff" in unaccepted and bound.liftoff_mps != math.inf:
            yield under("liftoff_mps"), f"its lift-off under {bound.liftoff_mps:.2f} m/s"
        # Its walking trials stand for the margin and for firm ground, and with no measured gait for any sinkage.
        depth_m = bound.swing_clearance_m - self._margin_m
        if "clearance" in unaccepted and paces and depth_m > self._unresolved_m:
            yield within("clearance_m", depth_m), f"its swing above {depth_m * 1000:.0f} mm"
