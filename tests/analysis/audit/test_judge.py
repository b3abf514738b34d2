"""How ticks are put before the rules, with made-up replays and rules in place of the real ones."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from bench.run_log import header, stream
from surefoot.analysis.audit import judge
from surefoot.analysis.audit.moment import Breach, Moment, Rule
from surefoot.analysis.audit.verdicts import RuleResult, Samples, Verdict, overall, reason_for
from surefoot.core.frame import Frame, Hints, Intent
from surefoot.core.kinds import Mode
from surefoot.logs.mapping.problems import Severity
from surefoot.logs.run.header import LIVE

HEADER = header()
SAMPLES, LIMITS = next(stream(1))
MS = 1_000_000
STEADY = tuple(range(1000, 1100, 2))


@pytest.fixture
def hear(monkeypatch):
    """Times are in ms. `events` puts more into the frames, and `changes` says whose limits change when."""

    def run(
        times=STEADY,
        rules=(),
        differs_at=None,
        events=None,
        changes=None,
        complete=True,
        progress=None,
        problems=(),
        limits=LIMITS,
        **given,
    ):
        log = SimpleNamespace(header=replace(HEADER, **given), complete=complete, tick_count=len(times))
        log.continues, log.mark, log.zero_s = False, None, 0.0
        log.findings = lambda kind: [(0, problem) for problem in problems]
        log.end_ns = times[-1] * MS if times else None

        def moments(_log, _leeway):
            now = Moment(log.header, times[0] * MS if times else 0, HEADER.admitted)
            sole = SimpleNamespace(world_from_sole=(1.0, 0.0, 0.0, 0.0), force_n=(0.0, 0.0, 0.0))
            now.state = SimpleNamespace(
                valid=False, soles=(sole, sole), contact=(True, True), com_m=np.zeros(3)
            )
            for t in times:
                sensed = {
                    name: replace(getattr(SAMPLES, name), t_ns=(t - 2) * MS) for name in ("imu", "joints")
                }
                now.advance(Frame(t_ns=t * MS, **sensed | (events or {}).get(t, {})))
                for name in ("logged", "replayed", "bare"):
                    getattr(now, name).advance(limits, [object()] if (changes or {}).get(t) == name else [])
                yield now

        replay = Rule(
            "replay", "", (), lambda now: now.frame.t_ns != (differs_at or 0) * MS or Breach("Differs.")
        )
        monkeypatch.setattr(judge, "moments", moments)
        monkeypatch.setattr(judge, "every_rule", lambda header, upsets: [replay, *rules])
        return {rule.name: rule for rule in judge.hear(log, progress).rules}

    return run


def breaks_from(t_ms, **breach):
    return lambda now: now.frame.t_ns < t_ms * MS or Breach("Broken.", **breach)


def test_a_rule_passes_only_if_it_was_exercised(hear):
    once = Rule("once", "", (), lambda now: now.frame.t_ns == 1010 * MS, every_tick=True)
    rules = hear(rules=[once, Rule("never", "", (), lambda now: False)])
    assert [rules[name].verdict for name in ("log_whole", "replay", "once")] == ["PASS"] * 3
    assert rules["never"].verdict == rules["speed_obeyed"].verdict == "NOT_EXERCISED"
    assert reason_for(tuple(rules.values())).endswith("3 rules held. The other 2 were not exercised.")


def test_a_rule_is_asked_whenever_anything_is_new(hear):
    asked, shares = [], []
    spy = Rule("spy", "", (), lambda now: asked.append(now.frame.t_ns // MS) or True)
    events, changes = (
        {1010: {"hints": Hints()}, 1020: {"intent": Intent()}},
        {1030: "logged", 1040: "replayed", 1050: "bare"},
    )
    hear(range(1000, 2002, 2), [spy], events=events, changes=changes, progress=shares.append)
    assert asked == [1000, 1010, 1020, 1030, 1040, 1050]
    assert shares == [0, 250 / 501, 500 / 501]


def test_the_first_violation_is_kept_with_its_samples(hear):
    latest = Rule("latest", "", ("imu", "depth"), breaks_from(1020), True)
    spanned = Rule(
        "spanned",
        "",
        ("imu", "hints"),
        breaks_from(1040, span_ns=(1004 * MS, 1008 * MS), t_ns=1006 * MS),
        True,
    )
    rules = hear(rules=[latest, spanned], differs_at=1002, events={1000: {"hints": Hints()}})
    assert (rules["latest"].first_violation_s, rules["spanned"].first_violation_s) == (1.02, 1.006)
    assert rules["latest"].samples == (Samples("/imu", 1.018, 1.018), Samples("/tick", 1.02, 1.02))
    assert rules["spanned"].samples[:2] == (Samples("/imu", 1.004, 1.008), Samples("/hints", 1.0, 1.0))
    assert (
        reason_for(tuple(rules.values()))
        == "spanned failed at 1.01 s. Broken. Also failed: latest at 1.02 s, replay at 1.00 s."
    )


@pytest.mark.parametrize(
    ("next_ms", "verdict"),
    [(1003, "PASS"), (1042, "PASS"), (1043, "INCOMPLETE"), (1002, "INCOMPLETE"), (990, "INCOMPLETE")],
)
def test_ticks_that_jump_repeat_or_run_backwards_are_a_gap(hear, next_ms, verdict):
    rules = hear([1000, 1002, next_ms, next_ms + 2])
    assert rules["log_whole"].verdict == rules["replay"].verdict == overall(tuple(rules.values())) == verdict


@pytest.mark.parametrize(
    ("field", "until_ms", "verdict"),
    [("imu", 1052, "PASS"), ("imu", 1054, "INCOMPLETE"), ("joints", 1054, "INCOMPLETE")],
)
def test_a_sensor_may_be_as_late_as_its_rate_its_latency_and_the_policy_allow(hear, field, until_ms, verdict):
    assert hear(events={t: {field: None} for t in range(1012, until_ms + 1)})["log_whole"].verdict == verdict


def test_a_sample_that_comes_on_every_tick_with_an_old_stamp_is_a_gap(hear):
    stuck = {t: {"joints": replace(SAMPLES.joints, t_ns=998 * MS)} for t in STEADY}
    assert "gap from 0.998 s" in hear(events=stuck)["log_whole"].detail


@pytest.mark.parametrize(
    ("source", "stop", "verdict"),
    [(LIVE, True, "PASS"), (LIVE, False, "INCOMPLETE"), ("", True, "INCOMPLETE")],
)
def test_only_a_stopped_live_node_may_wait_for_its_first_sample(hear, source, stop, verdict):
    late = {t: {"imu": None} for t in range(1000, 1080)}
    heard = hear(events=late, limits=replace(LIMITS, stop=stop), metadata={"source": source})
    assert heard["log_whole"].verdict == verdict


def test_a_fault_of_a_log_run_in_shadow_is_a_doubt_and_a_note_is_not(hear):
    note, fault = (SimpleNamespace(severity=each, message="Odd.") for each in (Severity.NOTE, Severity.FAIL))
    assert hear(problems=[note])["log_whole"].verdict == "PASS"
    assert hear(problems=[note, fault])["log_whole"].detail.endswith("has a fault. Odd.")


def test_after_a_gap_rules_are_judged_only_while_the_replay_matches(hear):
    times, rules = (
        [900, *STEADY],
        [Rule(name, "", (), breaks_from(t), True) for name, t in (("early", 1010), ("late", 1030))],
    )
    heard = hear(times, rules, differs_at=1020)
    assert [heard[name].verdict for name in ("early", "late", "replay")] == [
        "FAIL",
        "INCOMPLETE",
        "INCOMPLETE",
    ]
    assert "jump" in heard["log_whole"].detail and overall(tuple(heard.values())) == "FAIL"


def test_another_release_is_judged_as_long_as_it_replays(hear):
    assert hear(release="0.0.1")["replay"].verdict == "PASS"
    assert "0.0.1 wrote the log" in reason_for(tuple(hear(release="0.0.1", differs_at=1020).values()))


def test_a_cut_or_empty_log_is_incomplete(hear):
    assert hear(complete=False)["log_whole"].detail == "The log is cut or damaged after 1.098 s."
    assert {rule.verdict for rule in hear([]).values()} == {"INCOMPLETE"}


def test_commissioning_leaves_only_admission_incomplete(hear):
    rules = [Rule("admitted", "", (), lambda now: True)]
    assert hear(rules=rules)["admitted"].verdict == "PASS"
    heard = hear(rules=rules, mode=Mode.COMMISSIONING)
    assert (heard["admitted"].verdict, heard["replay"].verdict) == ("INCOMPLETE", "PASS")


def test_the_reason_is_short_where_there_is_little_to_say():
    assert reason_for((RuleResult("replay", Verdict.PASS, ""),)).endswith("1 rules held.")
    assert (
        reason_for((RuleResult("replay", Verdict.FAIL, "", 2.0, "Differs."),))
        == "replay failed at 2.00 s. Differs."
    )
