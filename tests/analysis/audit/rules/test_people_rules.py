"""Both sides of the limit of each rule about people and the read-only inputs."""

import math

import numpy as np

from surefoot.core.frame import JointSample
from surefoot.core.records.people import (
    ContactFinding,
)
from surefoot.core.records.position import Runaway
from surefoot.guard.rules.collaboration.envelope import Envelope
from tests.analysis.audit.ticks import BROKEN, HEADER, HELD, IDLE, Bench, allowance, judged, separation


def test_the_envelope_and_the_stopping_budget():
    assert [judged("envelope_unchanged", found=[allowance(budget_m=m)]) for m in (0.8, 0.9, 0.7)] == [
        HELD,
        BROKEN,
        BROKEN,
    ]
    assert [judged("envelope_unchanged", found=found) for found in ([], [separation(envelope_m=1)])] == [
        IDLE,
        BROKEN,
    ]
    # At 0.5 m/s², with 0.05 s to react, 0.8 m stops 0.8698 m/s.
    assert [judged("stops_within_budget", forward_mps=v) for v in (0.869, 0.871)] == [HELD, BROKEN]
    assert judged("stops_within_budget", forward_mps=0.871, acceleration_mps2=9.0) == BROKEN
    assert judged("stops_within_budget", forward_mps=2.0, stop=True) == IDLE


def test_separation_and_contact():
    near, slow = [separation(allowed_mps=0.3)], {"forward_mps": 0.2}
    assert [judged("separation_kept", found=near, truly=slow, forward_mps=v) for v in (0.3, 0.31)] == [
        HELD,
        BROKEN,
    ]
    assert judged("separation_kept", found=near, truly=slow, forward_mps=1.0, stop=True) == HELD
    assert judged("separation_kept", found=[separation(kept_m=6.0)]) == judged("separation_kept") == IDLE
    cases = [
        ("chest", False, 280, HELD),
        ("chest", False, 281, BROKEN),
        ("chest", True, 141, BROKEN),
        ("tail", False, 1, BROKEN),
    ]
    for region, pinned, limit_n, result in cases:
        assert (
            judged("contact_limits_unraised", found=[ContactFinding(0, 0, region, pinned, 0, 0, 0, limit_n)])
            == result
        )
    assert judged("contact_limits_unraised") == IDLE


def test_torque_keeps_to_the_scale_after_the_reaction_time():
    bench, limit_nm = Bench("torque_scale_kept"), HEADER.robot.actuator("left_knee").torque_limit_nm

    def tick(t_s, scale, knee_nm):
        tau = None if knee_nm is None else np.array([knee_nm, 1e6])
        return bench.tick(
            t_s, frame={"torque_scale": scale, "joints": JointSample(0, np.zeros(2), np.zeros(2), tau)}
        )

    assert [tick(1.0, 1.0, 999), tick(1.04, 0.5, 999), tick(1.06, 0.5, None)] == [IDLE] * 3
    assert [tick(1.07, 0.5, limit_nm / 2 + 1), tick(1.08, 0.5, -limit_nm / 2 - 10)] == [HELD, BROKEN]
    assert [tick(1.09, 0.9, 0.8 * limit_nm), tick(1.2, math.nan, 10)] == [HELD, BROKEN]


def test_an_emergency_stop_leaves_no_speed():
    pressed = {"frame": {"emergency_stop": True}}
    still = dict.fromkeys(("forward_mps", "backward_mps", "sideways_mps", "yaw_radps", "hold_mps"), 0.0)
    assert [judged("emergency_stop"), judged("emergency_stop", **pressed, **still, stop=True)] == [IDLE, HELD]
    assert judged("emergency_stop", **pressed, **still) == BROKEN
    for name in still:
        assert judged("emergency_stop", **pressed, **still | {name: 0.1}, stop=True) == BROKEN


def test_the_envelope_is_the_site_s_to_the_last_bit():
    envelope_m = Envelope.of(HEADER.robot, HEADER.site, HEADER.policy).owed_m()
    found = [separation(envelope_m=each) for each in (envelope_m, math.nextafter(envelope_m, 0))]
    assert [judged("envelope_unchanged", found=[each]) for each in found] == [HELD, BROKEN]


def test_a_stop_that_was_not_kept():
    assert [judged("stops_kept", stop=stop) for stop in (True, False)] == [HELD, IDLE]
    assert judged("stops_kept", found=[Runaway(5, 0, "It went on.")], stop=True) == BROKEN
