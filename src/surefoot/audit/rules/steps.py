"""Whether the controller kept to those limits on its feet that it says it accepts."""

import math
from collections import deque

from surefoot.audit.moment import Breach, Judgement, Moment, Rule, over
from surefoot.audit.rules.record import extent, extent_text
from surefoot.audit.upsets import Upsets
from surefoot.core.units import NS_PER_S, Vec2, to_ns
from surefoot.logs.run.header import RunHeader

SLACK_M = 0.001


class CentreOfPressureObeyed:
    def __init__(self, header: RunHeader, upsets: Upsets) -> None:
        self._accepts = "cop" in header.robot.controller.accepts
        self._reaction_ns = to_ns(header.robot.controller.reaction_s)
        self._upsets = upsets
        self._recent: deque[tuple[int, tuple[Vec2, Vec2]]] = deque()

    def __call__(self, now: Moment) -> Judgement:
        t_ns, limits, recent, intent = now.frame.t_ns, now.logged.limits, self._recent, now.frame.intent
        recent.append((t_ns, (extent(limits.cop_left), extent(limits.cop_right))))
        while len(recent) > 1 and t_ns - recent[1][0] > self._reaction_ns:
            recent.popleft()
        if not self._accepts or intent is None or self._upsets.covers(t_ns / NS_PER_S, math.inf):
            return False
        for foot, point in enumerate(intent.cop_m):
            along, across = (max(reach[foot][axis] for _, reach in recent) for axis in (0, 1))
            if point and (over(abs(point[0]), along + SLACK_M) or over(abs(point[1]), across + SLACK_M)):
                command = f"commanded to ({point[0] * 1e3:.1f}, {point[1] * 1e3:.1f}) mm"
                side, limit = ("left", "right")[foot], extent_text((along, across))
                return Breach(f"The {side} foot's centre of pressure was {command}. The limit was {limit}.")
        return any(intent.cop_m)


def rules(header: RunHeader, upsets: Upsets) -> list[Rule]:
    claim = "The commanded centre of pressure kept inside its polygon."
    return [Rule("centre_of_pressure_obeyed", claim, ("intent",), CentreOfPressureObeyed(header, upsets))]
