"""Whether the filtered command reaches the robot, and whether the robot does as it is told."""

import cmath
import math
from collections import deque
from collections.abc import Collection
from itertools import pairwise
from typing import NamedTuple

from surefoot.core.records.state import BodyState
from surefoot.core.units import NS_PER_S, Vec3, to_ns

WINDOW_NS = to_ns(4.0)
"""Speeds are averaged over this long: several strides, and much longer than a walker's lag."""
LAG_NS = to_ns(1.5)
SLACK_MPS = 0.12
SLACK_RADPS = 0.2
SLACK_SHARE = 0.5
"""A robot may miss its command by the slack, and by this share of the fastest recent command."""

_TWISTS = {"geometry_msgs/msg/Twist": "false", "geometry_msgs/msg/TwistStamped": "true"}
"""Each with the map's value of `stamped`."""


def unheard(topic: str, ros_type: str, matched: int, wanted_types: Collection[str]) -> str:
    """Why the output is not heard. `wanted_types` are those of the topic's subscribers, matched or not."""
    for other in sorted(set(wanted_types) - {ros_type}):
        remedy = "Give the map another 'live.output'."
        if other in _TWISTS and ros_type in _TWISTS:
            remedy = f"Give 'live.output' in the map 'stamped: {_TWISTS[other]}'."
        return f"A subscriber of {topic} wants {other}, and is sent {ros_type}. {remedy}"
    if not wanted_types:
        return (
            f"Nobody subscribes to {topic}, so the guard limits nothing. Start the controller, or give the map "
            "its topic as 'live.output'. A stock G1 needs the map unitree-walker."
        )
    if not matched:
        return f"The subscribers of {topic} ask for more than reliable and volatile messages, and get none."
    return ""


class _Moment(NamedTuple):
    t_ns: int
    place_m: complex
    heading_rad: float
    sent_mps: complex
    sent_radps: float


class ObedienceWatch:
    """Compares the mean of the commands with the mean of the estimated motion, both in the heading frame."""

    def __init__(self) -> None:
        self._moments: deque[_Moment] = deque()

    def see(self, state: BodyState, sent: Vec3) -> None:
        moments = self._moments
        if not state.valid:
            moments.clear()
            return
        place_m = complex(state.com_m.item(0), state.com_m.item(1))
        moments.append(_Moment(state.t_ns, place_m, state.heading_rad, complex(*sent[:2]), sent[2]))
        while state.t_ns - moments[0].t_ns > WINDOW_NS + LAG_NS:
            moments.popleft()

    def problem(self) -> str:
        moments = self._moments
        if not moments or moments[-1].t_ns - moments[0].t_ns <= WINDOW_NS:
            return ""
        window = [each for each in moments if moments[-1].t_ns - each.t_ns <= WINDOW_NS]
        told_m = moved_m = 0j
        told_rad = turned_rad = 0.0
        for before, after in pairwise(window):
            step_s = (after.t_ns - before.t_ns) / NS_PER_S
            told_m += before.sent_mps * step_s
            told_rad += before.sent_radps * step_s
            moved_m += (after.place_m - before.place_m) * cmath.rect(1.0, -before.heading_rad)
            turned_rad += math.remainder(after.heading_rad - before.heading_rad, math.tau)
        span_s = WINDOW_NS / NS_PER_S
        remedy = "Check that its controller follows the guard's output, and nothing else."
        fastest_mps = max(abs(each.sent_mps) for each in moments)
        if abs(moved_m - told_m) / span_s > SLACK_MPS + SLACK_SHARE * fastest_mps:
            speeds = f"told {_spoken(told_m / span_s)}, it went {_spoken(moved_m / span_s)}"
            return f"The robot does not obey: {speeds}. {remedy}"
        fastest_radps = max(abs(each.sent_radps) for each in moments)
        if abs(turned_rad - told_rad) / span_s > SLACK_RADPS + SLACK_SHARE * fastest_radps:
            rates = f"told {told_rad / span_s:.2f} rad/s, it turned at {turned_rad / span_s:.2f}"
            return f"The robot does not obey: {rates}. {remedy}"
        return ""


def _spoken(velocity_mps: complex) -> str:
    return f"{velocity_mps.real:.2f} m/s forward and {velocity_mps.imag:.2f} to the left"
