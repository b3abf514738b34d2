"""How the guard, each sensor and each topic are doing, as ROS 2 diagnostics."""

import math
from dataclasses import dataclass, fields, replace
from enum import IntEnum
from typing import Any

from surefoot.core.limits import Limits
from surefoot.core.records.health import SensorStatus
from surefoot.core.units import NS_PER_S
from surefoot.live.inputs.inlet import Inlet
from surefoot.live.inputs.intake import Intake
from surefoot.live.inputs.tally import Tally

DIAGNOSTICS = "diagnostic_msgs/msg/DiagnosticArray"


class Level(IntEnum):
    OK = 0
    WARN = 1
    ERROR = 2


@dataclass(frozen=True, slots=True)
class DiagnosticStatus:
    name: str
    level: Level
    message: str
    values: dict[str, Any]


@dataclass(slots=True)
class Pace:
    ticks: int = 0
    expiries: int = 0
    """How often the last limits had expired before the next tick."""
    longest_gap_s: float = 0.0
    overruns: int = 0
    """Samples that were lost because ticks could not keep up with them."""
    unsent: int = 0
    """Messages that DDS would not take."""
    clock_steps: int = 0


class Health:
    def __init__(self, intake: Intake, slack_s: float) -> None:
        self._intake, self._slack_s = intake, slack_s
        self._before = {topic: replace(inlet.tally) for topic, inlet in intake.inlets.items()}
        self._pace = Pace()

    def review(self, limits: Limits | None, pace: Pace, span_s: float) -> list[DiagnosticStatus]:
        """A topic's level is about the time since the last review. Its counts are since the start."""
        topics = [self._topic(inlet, span_s) for inlet in self._intake.inlets.values()]
        return [_guard(limits), self._node(pace), self._inputs(limits), *topics]

    def _node(self, pace: Pace) -> DiagnosticStatus:
        before, self._pace = self._pace, replace(pace)
        level, message = Level.OK, "Ticking."
        if pace.ticks == before.ticks:
            level, message = Level.ERROR, "No tick: /clock does not advance."
        elif pace.overruns > before.overruns:
            level, message = Level.ERROR, "This computer does not keep up with the IMU."
        elif pace.expiries > before.expiries:
            level, message = Level.WARN, "A tick came so late that the limits had expired."
        return DiagnosticStatus("node", level, message, _values(pace))

    def _inputs(self, limits: Limits | None) -> DiagnosticStatus:
        """What the topics lack, and what the guard's monitor finds wrong with the sensors that they do give."""
        intake, now_ns = self._intake, self._intake.timeline.now_ns
        faults: dict[str, list[str]] = {"No topic gives": [], "Not heard": []}
        for field in intake.sensors:
            if field in intake.bodies and (lacking := intake.bodies[field].lacking):
                faults["No topic gives"].append(lacking)
            elif field == "beacon":
                continue  # It speaks only while a dock is in sight.
            elif field not in intake.latest_ns:
                faults["Not heard"].append(field)
        faults["Not heard"] += [field for field, permit in intake.permits.items() if permit.silent(now_ns)]
        sentences = [f"{fault}: {', '.join(names)}." for fault, names in faults.items() if names]
        if "emergency_stop" in faults["Not heard"]:
            sentences.append(
                "The emergency stop counts as pressed until its topic says false, again and again."
            )
        failed = limits.sensor_faults if limits else ()
        sentences += [each.reason for each in failed if each.status is not SensorStatus.UNHEARD]
        level = Level.ERROR if sentences else Level.OK
        statuses = {each.sensor: each.status for each in failed}
        return DiagnosticStatus("inputs", level, " ".join(sentences) or "Every sensor is sound.", statuses)

    def _topic(self, inlet: Inlet, span_s: float) -> DiagnosticStatus:
        flood_hz, now = inlet.review(span_s), inlet.tally
        before, self._before[now.topic] = self._before[now.topic], replace(now)
        fault = self._fault(inlet, before) or (flood_hz and "It floods, and the excess is skipped.")
        quiet = (
            "Heard." if now.received > before.received else "Quiet." if now.publishers else "No publisher."
        )
        return DiagnosticStatus(now.topic, Level.WARN if fault else Level.OK, fault or quiet, _values(now))

    def _fault(self, inlet: Inlet, before: Tally) -> str:
        now, sensors = inlet.tally, self._intake.sensors
        if now.malformed > before.malformed or now.problem != before.problem:
            return now.problem
        if now.not_finite > before.not_finite:
            return "It holds values that are not finite."
        late_s = min(
            (sensors[field].latency_s for field in inlet.feeds if field in sensors), default=math.inf
        )
        if now.received > before.received and (
            now.age_s < -self._slack_s or now.age_s > late_s + self._slack_s
        ):
            way = "in the future" if now.age_s < 0 else "old on arrival"
            return f"Its stamps are {way}. Synchronise the clocks, or correct its latency_s or its time in the map."
        if 2 * (now.out_of_order - before.out_of_order) > now.received - before.received:
            return "Its stamps repeat or run backwards."
        return ""


def diagnostics(store: Any, statuses: list[DiagnosticStatus], robot: str, t_ns: int) -> bytes:
    status, pair = (store.types[f"diagnostic_msgs/msg/{name}"] for name in ("DiagnosticStatus", "KeyValue"))
    stamp = store.types["builtin_interfaces/msg/Time"](*divmod(t_ns, NS_PER_S))
    listed = [
        status(
            int(each.level),
            f"surefoot: {each.name}",
            each.message,
            robot,
            [
                pair(key, f"{value:.4g}" if isinstance(value, float) else str(value))
                for key, value in each.values.items()
            ],
        )
        for each in statuses
    ]
    array = store.types[DIAGNOSTICS](store.types["std_msgs/msg/Header"](stamp, ""), listed)
    return bytes(store.serialize_cdr(array, DIAGNOSTICS))


def _guard(limits: Limits | None) -> DiagnosticStatus:
    if limits is None:
        return DiagnosticStatus("guard", Level.WARN, "No limits yet.", {})
    values = {"forward_mps": limits.forward_mps, "binding": limits.binding["forward_mps"], "mu": limits.mu}
    message = f"Stop. {limits.reason}" if limits.stop else limits.reason or "The robot may move."
    level = Level.ERROR if limits.runaway else Level.WARN if limits.stop else Level.OK
    return DiagnosticStatus("guard", level, message, values)


def _values(record: Any) -> dict[str, Any]:
    return {each.name: getattr(record, each.name) for each in fields(record)}
