"""An emergency stop is never delayed or filtered, whatever else is going on."""

from dataclasses import replace

import pytest

from surefoot.core.frame import Frame
from surefoot.core.kinds import Mode
from surefoot.core.records.people import Collaboration, Sensing, SeparationFinding
from surefoot.guard.rules.robot import EMERGENCY_STOP
from surefoot.sim.loop.run import Run
from surefoot.sim.loop.strategies import Strategy, limiter
from surefoot.sim.scenarios.scenario import Scenario, stage

EVENTFUL = {
    "robot": "porter",
    "speed": 0.5,
    "course": [{"length": 5, "ground": "PAVED"}],
    "people": [{"start": (7, 0), "speed": 1.6, "route": [{"meet": 0.65, "wait": 9}]}],
    "shoves": [{"at_s": 5.5, "impulse": 130, "direction_deg": 180}],
}


def staged(**changes):
    return stage(Scenario.model_validate(EVENTFUL | changes))


@pytest.fixture(scope="module")
def frames():
    """A walk, a stop for someone, a handover stance and a fall, with the people sensor out for a while."""
    recorded = []
    Run(staged(), seed=0).finish(watch=lambda run: recorded.append(run.frame))
    return [replace(frame, people=None) if 1.0e9 < frame.t_ns < 1.3e9 else frame for frame in recorded]


def obeyed(limits):
    stopped = limits.stop and limits.clamp((1.0, 1.0, 1.0)) == (0.0, 0.0, 0.0)
    return stopped and limits.binding["stop"] == EMERGENCY_STOP.name


@pytest.mark.parametrize("mode", Mode)
def test_a_stop_of_one_tick_acts_on_that_tick_in_every_mode(frames, mode):
    guard, met, doing = limiter(Strategy.MEASURED, staged(mode=mode)), set(), ()
    for tick, frame in enumerate(frames):
        pressed = tick % 7 == 0
        limits = guard.step(replace(frame, emergency_stop=pressed))
        assert obeyed(limits) is pressed
        doing = next(((f.mode, f.sensing) for f in guard.findings if isinstance(f, SeparationFinding)), doing)
        if pressed:
            met |= {
                *doing,
                limits.fall and "fall",
                limits.hand_over and "hand_over",
                limits.probe and "probe",
            }
    assert met >= {*Collaboration, Sensing.FRESH, Sensing.UNKNOWN, "fall"}


@pytest.mark.parametrize("strategy", Strategy)
def test_it_needs_no_sensor_and_no_sound_clock(strategy):
    guard = limiter(strategy, staged())
    assert all(obeyed(guard.step(Frame(t_ns=t_ns, emergency_stop=True))) for t_ns in (0, 0, 10**12, 5))


def test_it_acts_while_a_load_is_taken_up():
    run = Run(staged(people=[], shoves=[], payload={"truth": {"mass": 5}}, emergency_stop_at=1.5), seed=0)
    while run.duration_s < 1.6:
        run.tick()
        assert obeyed(run.limits) is (run.frame.t_ns >= 1.5e9)


def test_the_robot_stops_on_its_feet_within_the_budget():
    run, pressed_m = Run(staged(people=[], shoves=[], speed=1.0, emergency_stop_at=3.0), seed=0), 0.0
    while run.duration_s < 3.0 + run.staging.site.stopping_time_s:
        run.tick()
        if run.frame.t_ns == 3e9:
            pressed_m = run.world.data.qpos[0]
    assert pressed_m > 0.8
    assert run.world.data.qpos[0] - pressed_m < run.staging.site.stopping_budget_m
    assert abs(run.world.data.qvel[0]) < 0.05 and run.contact.impact_ns is None
