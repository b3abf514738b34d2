"""Puts every tick of a log before every rule."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from surefoot.analysis.audit.basis import Tracer
from surefoot.analysis.audit.excess import Excesses
from surefoot.analysis.audit.moment import Breach, Judgement, Moment, Rule
from surefoot.analysis.audit.obedience import Obedience, Pacing
from surefoot.analysis.audit.replay import moments, unresumable
from surefoot.analysis.audit.rules import ground, payload, people, record, site, steps
from surefoot.analysis.audit.tolerance import Leeway
from surefoot.analysis.audit.upsets import Disturbances
from surefoot.analysis.audit.verdicts import Basis, Exceedance, RuleResult, Samples, Suspension, Verdict
from surefoot.core.kinds import Mode
from surefoot.core.units import NS_PER_S, to_ns
from surefoot.core.version import VERSION
from surefoot.logs.mapping.problems import Problem, Severity
from surefoot.logs.run.header import LIVE, RunHeader
from surefoot.logs.run.reader import RunLog
from surefoot.logs.run.topics import STREAMS

WHOLE = "The log is whole: it is not cut, and its ticks, IMU and encoders have no gap."
SPEED_OBEYED = "The robot kept inside its speed limits, given time to react and brake."


@dataclass(frozen=True, slots=True)
class AuditResult:
    rules: tuple[RuleResult, ...]
    suspensions: tuple[Suspension, ...]
    bases: tuple[Basis, ...]
    pacing: Pacing | None
    exceedances: tuple[Exceedance, ...] = ()


class _Case:
    """How one rule has fared so far."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.exercised = False
        self.failure: RuleResult | None = None
        self.is_open = True

    def enter(self, judgement: Judgement, now: Moment) -> None:
        if not isinstance(judgement, Breach):
            self.exercised |= judgement
            return
        self.is_open = judgement.has_sequel
        if self.failure:
            if not judgement.has_sequel:
                later = f"At {now.seconds(now.frame.t_ns):.2f} s: {judgement.detail}"
                self.failure = replace(self.failure, detail=f"{self.failure.detail} {later}")
            return
        samples = []
        for field in self.rule.streams:
            if (stamp := now.stamps.get(field)) is not None:
                # Hints hold until they are replaced, so only the latest is behind anything.
                first, last = judgement.span_ns if judgement.span_ns and field != "hints" else (stamp, stamp)
                samples.append(Samples(STREAMS[field].topic, first / NS_PER_S, last / NS_PER_S))
        t_s = (now.frame.t_ns if judgement.t_ns is None else judgement.t_ns) / NS_PER_S
        samples.append(Samples("/tick", t_s, t_s))
        self.failure = RuleResult(
            self.rule.name, Verdict.FAIL, self.rule.claim, t_s, judgement.detail, tuple(samples)
        )

    def result(self, doubt: str) -> RuleResult:
        if self.failure:
            return self.failure
        if doubt:
            return RuleResult(self.rule.name, Verdict.INCOMPLETE, self.rule.claim, detail=doubt)
        return RuleResult(
            self.rule.name, Verdict.PASS if self.exercised else Verdict.NOT_EXERCISED, self.rule.claim
        )


def every_rule(header: RunHeader, upsets: Disturbances) -> list[Rule]:
    """The rule that the log replays comes first."""
    return [
        *record.rules(header),
        *site.rules(header),
        *ground.rules(),
        *payload.rules(),
        *people.rules(header),
        *steps.rules(header, upsets),
    ]


def hear(
    log: RunLog, progress: Callable[[float], None] | None = None, leeway: Leeway | None = None
) -> AuditResult:
    """`progress` is given the share done, now and then. Without `leeway`, the replay must be exact."""
    header = log.header
    upsets, obedience, tracer = Disturbances(), Obedience(header, log.continues), Tracer()
    cases = [_Case(rule) for rule in every_rule(header, upsets)]
    replay, speed = cases[0], _Case(Rule("speed_obeyed", SPEED_OBEYED, ("imu", "joints"), lambda now: False))
    excesses = Excesses() if header.mode is Mode.SHADOW else None
    on_news, on_every_tick = cases[1:], [case for case in cases[1:] if case.rule.every_tick]
    gap = unresumable(log)
    last_ns = None
    now = None
    for count, now in enumerate(() if gap else moments(log, leeway)):
        gap, last_ns = gap or _gap(now, last_ns), now.frame.t_ns
        if replay.failure is None:
            judgement = replay.rule.check(now)
            # Missing samples or another release explain a difference, and nothing later can be judged.
            if isinstance(judgement, Breach) and (gap or header.release != VERSION):
                gap = gap or f"Surefoot {header.release} wrote the log, and {VERSION} replays it differently."
                break
            replay.enter(judgement, now)
        upsets.see(now)
        obedience.see(now)
        if excesses:
            excesses.see(now)
        news = (
            now.logged.changed
            or now.replayed.changed
            or now.bare.changed
            or now.frame.hints
            or now.frame.intent
        )
        if news:
            tracer.see(now)
        for case in on_news if news else on_every_tick:
            if case.is_open and (judgement := case.rule.check(now)) is not False:
                case.enter(judgement, now)
        if progress and count % 250 == 0:
            progress(count / log.tick_count)
    pacing = obedience.pacing(upsets)
    if now is not None:
        speed.enter(obedience.judge(pacing, upsets), now)
    doubt = gap or _cut(log) or _unheard(now)
    whole = RuleResult("log_whole", Verdict.INCOMPLETE if doubt else Verdict.PASS, WHOLE, detail=doubt)
    results = [case.result(_doubt(case.rule, header, doubt)) for case in (*cases, speed)]
    beyond = excesses.found(pacing, obedience.too_fast(pacing, upsets)) if excesses else ()
    return AuditResult((whole, *results), tuple(upsets.suspensions), tuple(tracer.bases), pacing, beyond)


def _gap(now: Moment, last_ns: int | None) -> str:
    t_ns, sensors, stale_s = now.frame.t_ns, now.header.robot.sensors, now.header.policy.guard.stale_after_s
    if last_ns is not None and not 0 < t_ns - last_ns <= to_ns(stale_s):
        return f"The ticks jump from {now.seconds(last_ns):.3f} s to {now.seconds(t_ns):.3f} s."
    if (
        now.frame.imu
        and now.frame.joints
        and t_ns - min(now.frame.imu.t_ns, now.frame.joints.t_ns) <= stale_s * NS_PER_S
    ):
        return ""
    for field, sensor in (("imu", sensors.imu), ("joints", sensors.encoders)):
        # A node starts before it has found its publishers.
        if field not in now.stamps and now.logged.limits.stop and now.header.metadata.get("source") == LIVE:
            continue
        stamp = now.stamps.get(field, now.start_ns)
        if t_ns - stamp > to_ns(stale_s + sensor.latency_s + 1 / sensor.rate_hz):
            return f"{STREAMS[field].topic} has a gap from {now.seconds(stamp):.3f} s."
    return ""


def _unheard(last: Moment | None) -> str:
    missing = [STREAMS[field].topic for field in ("imu", "joints") if last and field not in last.stamps]
    return f"The log has no sample of {' or '.join(missing)}." if missing else ""


def _cut(log: RunLog) -> str:
    if log.end_ns is None:
        return "The log holds no whole tick."
    for _, problem in log.findings(Problem):
        if problem.severity is not Severity.NOTE:
            return f"The log that was run in shadow has a fault. {problem.message}"
    return (
        "" if log.complete else f"The log is cut or damaged after {log.end_ns / NS_PER_S - log.zero_s:.3f} s."
    )


def _doubt(rule: Rule, header: RunHeader, doubt: str) -> str:
    if rule.name == "admitted" and header.mode is Mode.COMMISSIONING:
        return "A commissioning run earns admission, and never proves it."
    return doubt and "It held as far as the log can be judged."
