"""The heat watch alone. porter's windings derate from 100 °C, and are at their limit at 120 °C."""

import json
from types import SimpleNamespace

import numpy as np

from surefoot.core.frame import Frame, JointSample, WindingSample
from surefoot.core.records.payload import PayloadView
from surefoot.guard.carry_heat import HeatWatch
from tests.guard.glide import porter

LIMITS_NM = porter().body.torque_limits_nm
HELD = PayloadView(held=True, mass_kg=5.0)


class Rig:
    def __init__(self):
        self.watch, self.t_ns = HeatWatch(porter()), 0

    def run(self, seconds, winding_c=40.0, effort=0.0, payload=HELD):
        """The names of the last bounds. The windings are read twice a second, unless `winding_c` is None."""
        for _ in range(round(seconds * 20)):
            self.t_ns += 50_000_000
            joints = JointSample(self.t_ns, 0 * LIMITS_NM, 0 * LIMITS_NM, effort * LIMITS_NM)
            read = winding_c is not None and self.t_ns % 500_000_000 == 0
            windings = WindingSample(self.t_ns, np.full(len(LIMITS_NM), winding_c)) if read else None
            frame = Frame(t_ns=self.t_ns, joints=joints, windings=windings)
            self.watch.step(frame, SimpleNamespace(payload=payload, findings=[]))
        return [bound.name for bound in self.watch.bounds]


def test_a_rest_outlives_a_restart_and_ends_once_the_load_is_down_and_the_drives_are_cool():
    rig = Rig()
    assert rig.run(3, effort=0.2) == []
    assert rig.run(6, 104.0, 0.2) == ["heat"]
    saved, rig.watch = json.dumps(rig.watch.snapshot()), HeatWatch(porter())
    rig.watch.restore(json.loads(saved))
    assert [(bound.name, bound.stop, bound.set_down) for bound in rig.watch.bounds] == [("heat", True, True)]
    assert rig.run(3, 104.0, payload=PayloadView()) == ["heat"]
    assert rig.run(30) == ["heat"], "the load is still held"
    assert rig.run(2, payload=PayloadView()) == []


def test_empty_hands_call_no_rest_and_a_winding_at_its_limit_stops_the_robot():
    assert Rig().run(3, 104.0, 0.2, PayloadView()) == []
    rig = Rig()
    assert rig.run(3, 125.0, payload=PayloadView()) == ["overheated"] and rig.watch.bounds[0].stop


def test_silent_winding_sensors_slow_the_robot_after_two_missed_readings():
    """The last is read at 1 s. The watch judges at 2.05 s and at 3.05 s."""
    rig = Rig()
    assert rig.run(1) == rig.run(1.1, None) == []
    assert rig.run(1, None) == ["heat_unknown"] and rig.run(1) == []
