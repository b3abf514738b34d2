"""The speeds and the ceilings that obedience is judged by, against closed forms."""

import cmath
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx

from surefoot.analysis.audit.obedience import Obedience, Pacing
from surefoot.analysis.audit.upsets import Disturbances
from surefoot.analysis.audit.verdicts import Suspension
from tests.analysis.audit.ticks import HEADER, LIMITS

HEADING_RAD = 0.7
SPEEDS = ("forward_mps", "backward_mps", "sideways_mps", "yaw_radps")


def pacing(feet=0j, centre=0j, turn_radps=0.0, logged=lambda t: {}, replayed=lambda t: {}, seconds=6.0):
    """Velocities are forward + i·leftward. The log starts at 10 s, and has a tick every 10 ms."""
    obedience, facing = Obedience(HEADER), cmath.exp(1j * HEADING_RAD)
    for tick in range(round(seconds * 100)):
        t_s = tick / 100
        soles, middle = [(feet * t_s + side * 0.1j) * facing for side in (1, -1)], centre * t_s * facing
        state = SimpleNamespace(valid=True, heading_rad=HEADING_RAD + turn_radps * t_s)
        state.sole_positions_m = np.array([(sole.real, sole.imag, 0.0) for sole in soles])
        state.com_m = np.array([middle.real, middle.imag, 0.9])
        both = (replace(LIMITS, **dict.fromkeys(SPEEDS, 1.0) | given(t_s)) for given in (logged, replayed))
        now = dict(zip(("logged", "replayed"), (SimpleNamespace(limits=each) for each in both), strict=True))
        obedience.see(SimpleNamespace(state=state, frame=SimpleNamespace(t_ns=10**10 + tick * 10**7), **now))
    return obedience.pacing(Disturbances())


@pytest.mark.parametrize("order", [1, -1])
def test_the_speed_is_the_lesser_of_the_feet_s_and_the_centre_s_along_the_heading_to_both_ends_of_the_log(
    order,
):
    found = pacing(*(0.5 - 0.1j, 0.4 + 0.2j)[::order], seconds=2.0)
    assert np.diff(found.t_s) == approx(0.02) and len(found.t_s) == 100
    assert np.allclose(found.speed, (0.4, -0.5, 0.1, 0.0))


@pytest.mark.parametrize(
    ("axis", "motion"),
    [
        (0, {"feet": 0.9, "centre": 0.9}),
        (1, {"feet": -0.9, "centre": -0.9}),
        (2, {"feet": 0.9j, "centre": 0.9j}),
        (3, {"turn_radps": 0.9}),
    ],
)
def test_after_a_stop_the_ceiling_waits_for_the_reaction_and_falls_at_the_lesser_braking(axis, motion):
    """From 0.9 at 0.3 per second, starting 0.45 s after the stop at 1 s. No braking is admitted after 3 s."""

    def logged(t_s):
        return {"stop": t_s >= 1.0, "acceleration_mps2": 0.3 * (t_s < 3.0)}

    found = pacing(logged=logged, replayed=lambda t: {"acceleration_mps2": 2.0}, **motion)
    ceiling = np.interp(10 + np.array([0.5, 2.45, 3.45, 5.2]), found.t_s, found.ceiling[:, axis])
    assert ceiling == approx((1.0, 0.6, 0.3, 0.0), abs=0.012)


def one_breach(at_s=5.0, ceiling=0.3):
    """In a log from 0 to 10 s, at a forward limit of 0.3 m/s."""
    t_s, limit = np.arange(1001) / 100, np.full((1001, 4), 0.3)
    return Pacing(
        t_s, np.isclose(t_s, at_s)[:, None] * np.array([0.9, 0, 0, 0]), limit, np.full_like(limit, ceiling)
    )


@pytest.mark.parametrize(("at_s", "judged"), [(0.42, False), (0.43, True), (9.57, True), (9.58, False)])
def test_a_speed_is_judged_only_where_the_log_has_its_whole_stride(at_s, judged):
    assert len(list(Obedience(HEADER).too_fast(one_breach(at_s), Disturbances()))) == judged


@pytest.mark.parametrize(
    ("span_s", "excused"), [((3, 4.57), False), ((3, 4.58), True), ((5.42, 7), True), ((5.43, 7), False)]
)
def test_a_shove_excuses_every_stride_that_it_touches(span_s, excused):
    upsets = Disturbances()
    upsets.suspensions.append(Suspension("shove", *span_s))
    assert (Obedience(HEADER).judge(one_breach(), upsets) is True) == excused


@pytest.mark.parametrize(
    ("ceiling", "ending"), [(0.3, "was 0.30."), (0.5, "was 0.30, or 0.50 with time to react and brake.")]
)
def test_a_breach_gives_its_stride_and_what_was_allowed(ceiling, ending):
    breach = Obedience(HEADER).judge(one_breach(ceiling=ceiling), Disturbances())
    assert breach.detail.endswith(ending) and (breach.span_ns, breach.t_ns) == (
        (4_575_000_000, 5_425_000_000),
        5 * 10**9,
    )
