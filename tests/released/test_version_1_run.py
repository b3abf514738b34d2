"""Four seconds of a run, as the first release's `record` wrote them. The file is never made again.

A simulated robot walks 1.49 m across the signed site of `version-1`, its left foot slips on a patch with μ = 0.08, and
the emergency stop is pressed at 3.6 s. To keep the file small, the samples were rounded before that release's
guard saw them.
"""

import math
from itertools import groupby
from pathlib import Path

import pytest

from surefoot import Guard, RunLog

RUN = Path(__file__).with_name("version-1-run") / "run.mcap"


def test_it_reads_whole_with_the_limits_that_were_logged():
    log = RunLog(RUN)
    ticks = list(log.ticks())
    assert (log.complete, log.header.release, len(ticks)) == (True, "0.1.0", 2000)
    stretches = groupby(
        ticks, key=lambda tick: (tick[1].binding["forward_mps"], round(tick[1].forward_mps, 2))
    )
    assert [(next(group)[0].t_ns / 1e9, *limit) for limit, group in stretches] == [
        (0.0, "state", 0.0),
        (0.202, "admission", 0.0),
        (0.25, "probe", 0.15),
        (1.102, "trial", 0.8),
        (3.34, "slip_reaction", 0.56),
        (3.4, "admission", 0.0),
        (3.6, "emergency_stop", 0.0),
    ]


def test_today_s_guard_admits_the_walk_finds_the_slip_and_stops():
    log = RunLog(RUN)
    header = log.header
    guard = Guard(header.robot, header.site, header.policy, header.admitted, header.mode)
    limits_at = {frame.t_ns: guard.step(frame) for frame, _ in log.ticks()}
    walking = limits_at[2_500_000_000]
    slipped = limits_at[3_550_000_000]
    assert (walking.forward_mps, walking.mu) == pytest.approx((0.8, 0.7 / 1.5))
    assert slipped.stop and slipped.mu <= 0.08 / 1.5
    assert limits_at[3_600_000_000].binding["forward_mps"] == "emergency_stop"
    assert math.dist(guard.state.position_m[:2], (1.5 + 1.49, 3.0 - 0.08)) < 0.1


def test_its_audit_passes_only_what_this_release_replays_bit_for_bit(surefoot):
    call = surefoot("audit", RUN, "--json")
    verdicts = {rule["name"]: rule["verdict"] for rule in call.json["rules"]}
    if verdicts["replay"] == "PASS":
        assert (call.code, verdicts["emergency_stop"], verdicts["slip_lowers_friction"]) == (
            0,
            "PASS",
            "PASS",
        )
    else:
        assert (call.code, "Surefoot 0.1.0 wrote the log" in call.json["reason"]) == (3, True)
        assert "PASS" not in verdicts.values()
