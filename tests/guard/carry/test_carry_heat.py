"""The heat watch alone. porter's windings derate from 100 °C, and are at their limit at 120 °C."""

import json
from dataclasses import replace

import numpy as np
import pytest

from surefoot.core.frame import Frame, JointSample, WindingSample
from surefoot.core.records.payload import PayloadView
from surefoot.core.records.terrain import TerrainView
from surefoot.guard.carry.carry_heat import HeatWatch
from surefoot.guard.rules.carry import heat_bounds
from surefoot.guard.schedule import Schedule
from tests.guard.glide import porter
from tests.guard.made_up import MS, Spy

LIMITS_NM = porter().body.torque_limits_nm
HELD = PayloadView(held=True, mass_kg=5.0)
UNWEIGHED = PayloadView(held=True)


class Rig:
    def __init__(self):
        self.watch, self.t_ns = HeatWatch(porter(), Schedule()), 0

    @property
    def bounds(self):
        return [
            bound for bound in heat_bounds(self.watch.view, TerrainView(), porter()) if bound.name != "derate"
        ]

    def run(self, seconds, winding_c=40.0, effort=0.0, payload=HELD):
        """The names of the last bounds. The windings are read twice a second, unless `winding_c` is None."""
        for _ in range(round(seconds * 20)):
            self.t_ns += 50_000_000
            joints = JointSample(self.t_ns, 0 * LIMITS_NM, 0 * LIMITS_NM, effort * LIMITS_NM)
            read = winding_c is not None and self.t_ns % 500_000_000 == 0
            windings = WindingSample(self.t_ns, np.full(len(LIMITS_NM), winding_c)) if read else None
            frame = Frame(t_ns=self.t_ns, joints=joints, windings=windings)
            self.watch.update(frame, payload, [])
        return [bound.name for bound in self.bounds]


def test_a_rest_outlives_a_restart_and_ends_once_the_load_is_down_and_the_drives_are_cool():
    rig = Rig()
    assert rig.run(3, effort=0.2) == []
    assert rig.run(6, 104.0, 0.2) == ["heat"]
    saved, rig.watch = json.dumps(rig.watch.snapshot()), HeatWatch(porter(), Schedule())
    rig.watch.restore(json.loads(saved))
    assert [(bound.name, bound.stop, bound.set_down) for bound in rig.bounds] == [("heat", True, True)]
    assert rig.run(3, 104.0, payload=PayloadView()) == ["heat"]
    assert rig.run(30) == ["heat"], "the load is still held"
    assert rig.run(2, payload=PayloadView()) == []


def test_empty_hands_call_no_rest_and_a_winding_at_its_limit_stops_the_robot():
    assert Rig().run(3, 104.0, 0.2, PayloadView()) == []
    rig = Rig()
    assert rig.run(3, 125.0, payload=PayloadView()) == ["overheated"] and rig.bounds[0].stop


def test_silent_winding_sensors_slow_the_robot_after_two_missed_readings():
    """The last is read at 1 s. The watch judges at 2.05 s and at 3.05 s."""
    rig = Rig()
    assert rig.run(1) == rig.run(1.1, None) == []
    assert rig.run(1, None) == ["heat_unknown"] and rig.run(1) == []


@pytest.mark.parametrize(
    ("carrying_s", "weighing_s", "rests"), [(23.5, 15.5, False), (22.5, 99.0, True), (99.0, 14.5, True)]
)
def test_a_rest_ends_once_a_weighing_and_a_stint_would_each_leave_the_reserve(carrying_s, weighing_s, rests):
    """The reserve is 8 s, a stint 15 and a weighing 7. The weighing was the harder effort."""
    rig = Rig()
    rig.run(3, 40.0, 0.3, UNWEIGHED)
    rig.run(9, 40.0, 0.1, UNWEIGHED)
    assert rig.run(3, 104.0, 0.1) == ["heat"] and rig.bounds[0].stop and rig.bounds[0].set_down
    last_w, hardest_w = rig.watch._resting_from.max(axis=1)
    assert hardest_w > 3 * last_w
    rig.watch.network.time_to_derate_s = lambda w: np.full(
        len(w), weighing_s if w.max() > 2 * last_w else carrying_s
    )
    assert rig.run(1, payload=PayloadView()) == ["heat"] * rests


@pytest.mark.parametrize(
    ("left_s", "payload", "rests"),
    [(7.5, HELD, True), (8.5, HELD, False), (0.5, UNWEIGHED, True), (1.5, UNWEIGHED, False)],
)
def test_a_rest_is_called_8_s_before_the_derate_or_1_s_in_a_weighing(left_s, payload, rests):
    rig = Rig()
    rig.watch.network.time_to_derate_s = lambda w: np.full(len(w), left_s)
    assert rig.run(1.1, payload=payload) == ["heat"] * rests


def test_torques_heat_the_drives_every_40_ms_for_at_most_a_second_and_are_judged_once_a_second():
    watch, findings = HeatWatch(porter(), Schedule()), []
    watch._observer.work = work = Spy()
    for t_ms in (5000, 5020, 5040, 5060, 5090, 9000, 9500):
        watch.update(Frame(t_ns=t_ms * MS, joints=JointSample(0, None, LIMITS_NM, LIMITS_NM)), HELD, findings)
    watch.update(
        Frame(t_ns=10_000 * MS, joints=JointSample(0, None, LIMITS_NM, LIMITS_NM[1:])), HELD, findings
    )
    assert [call[2] for call in work.calls] == [0.04, 0.05, 1.0, 0.5]
    assert [finding.t_ns // MS for finding in findings] == [9000, 10_000]


def test_windings_are_still_watched_after_the_clock_steps_back():
    rig = Rig()
    rig.t_ns = 3600 * 1000 * MS
    assert rig.run(3, payload=PayloadView()) == []
    rig.t_ns = 0
    assert rig.run(3, 130.0, payload=PayloadView()) == ["overheated"]


def unmodelled(declared=True, **drive):
    """porter as `robot init` would describe it: its drives have no thermal constants."""
    robot = porter().robot
    drives = tuple(each.model_copy(update={"thermal": None, **drive}) for each in robot.actuators)
    sensors = robot.sensors.model_copy(update={} if declared else {"windings": None})
    rig = Rig()
    setup = replace(porter(), robot=robot.model_copy(update={"actuators": drives, "sensors": sensors}))
    rig.watch = HeatWatch(setup, Schedule())
    return rig


@pytest.mark.parametrize("declared", [True, False])
def test_a_drive_without_thermal_constants_is_watched_by_its_readings(declared):
    rig = unmodelled(declared)
    assert rig.run(2, 60.0, payload=PayloadView()) == [] and rig.watch.view.leg_derate == 1
    assert rig.run(0.5, 130.0, payload=PayloadView()) == ["overheated"], "on the first reading"
    assert rig.run(2, 110.0 - 3 * declared, payload=PayloadView()) == []
    assert rig.watch.view.leg_derate == pytest.approx(0.65)
    assert rig.run(4, None, payload=PayloadView()) == ["heat_unknown"] * declared


def test_such_a_drive_has_its_own_limit_and_rests_until_it_is_ten_degrees_under_its_derate():
    rig = unmodelled(False, winding_limit_c=90.0)
    assert rig.run(2, 69.0) == [] and rig.run(2, 71.0) == ["heat"]
    assert rig.run(2, 61.0, payload=PayloadView()) == ["heat"]
    assert rig.run(2, 59.0, payload=PayloadView()) == []
    assert rig.run(1, 90.0, payload=PayloadView()) == ["overheated"]


def test_a_thermal_model_with_neither_torques_nor_readings_knows_nothing():
    robot = porter().robot
    unsensed = robot.model_copy(update={"sensors": robot.sensors.model_copy(update={"windings": None})})
    watch = HeatWatch(replace(porter(), robot=unsensed), Schedule())
    for t_ms in range(0, 2500, 50):
        watch.update(Frame(t_ns=t_ms * MS), PayloadView(), [])
    assert watch.view.unread
