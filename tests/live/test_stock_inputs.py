"""The messages of a stock G1's stack, to frames. Offsets into `LowState` are those of Unitree's definition."""

import math
import struct

import numpy as np
import pytest

from bench import _ros_messages as ros
from bench._g1_policy import G1
from surefoot.core.kinds import Mode
from surefoot.core.policy import Policy
from surefoot.core.robot import load_robot
from surefoot.live.decoding.encoding import encoded, header, xyz
from surefoot.live.inputs.intake import Intake
from surefoot.live.wiring import wire
from tests.live.test_intake import G1_JOINTS, START, Bench

SENSORS = "sensors:\n  people: {}\n  lidar: {mount: {body: pelvis, position_m: [0, 0, 0.45]}, scan: {}}\n"
PEOPLE = "version: 1\nlive: {people: {topic: /people, field_of_view_deg: 360, classes: [person]}}\n"
MODE_PR = 12
MODE_MACHINE = 13
REMOTE = -60
TF = "tf2_msgs/msg/TFMessage"
DETECTIONS = "vision_msgs/msg/Detection3DArray"


@pytest.fixture
def stack(data, tmp_path):
    G1(data, tmp_path)
    described = tmp_path / "g1.yaml"
    described.write_text(described.read_text().replace("sensors:\n", f"mode_machine: 5\n{SENSORS}"))
    (tmp_path / "people.yaml").write_text(PEOPLE)
    robot = load_robot(described)

    def make(maps="unitree-g1+unitree-remote", simulated=False):
        wiring = wire(robot, Mode.SERVICE, f"{maps}+{tmp_path / 'people.yaml'}", simulated)
        return Bench(Intake(robot, Policy(), G1_JOINTS[:12], wiring))

    return make


def low_state(tick_ms=1, mode_pr=0, mode_machine=5, sticks=(0, 0, 0)):
    ros_type, data = ros.low_state(tick_ms, (0, 0, 9.81), (0, 0, 0), *np.full((3, 12), 0.1))
    data = bytearray(data)
    data[MODE_PR] = mode_pr
    data[MODE_MACHINE] = mode_machine
    struct.pack_into("<4xff8xf", data, len(data) + REMOTE, *sticks)
    return ros_type, bytes(data)


def place(bench, child, position, rotation):
    link = {"header": header(0, "pelvis"), "child_frame_id": child}
    link["transform"] = {"translation": xyz(*position), "rotation": rotation}
    bench.send("/tf_static", (TF, encoded(ros.store(), TF, {"transforms": [link]})))


@pytest.mark.parametrize(
    ("made", "state", "said"),
    [
        ({}, {"mode_pr": 1}, "mode_pr is not 0"),
        ({}, {"mode_machine": 4}, "mode_machine is 4, and the description's is 5"),
        ({"maps": "unitree-h1-2"}, {}, "unitree-g1"),
        ({"simulated": True}, {}, "admits no real robot"),
    ],
)
def test_a_low_state_that_is_not_of_the_described_joints_gives_no_sample(stack, made, state, said):
    bench = stack(**made)
    assert said in bench.send("/lowstate", low_state(**state)).problem
    assert bench.frame().joints is None


def test_the_remotes_sticks_ask_for_a_velocity(stack):
    bench = stack()
    bench.send("/lowstate", low_state(sticks=(1.0, 0.02, 1.0)))
    assert bench.frame().joints is not None
    forward, left, yaw = bench.intake.command.at(bench.now)
    assert (forward > 0, left < 0, yaw) == (True, True, 0)


def test_a_cloud_gives_the_nearest_obstacle_in_each_sector_and_not_the_floor(stack):
    bench = stack()
    angles = np.radians(np.arange(-179.5, 180))
    ring = np.column_stack([np.cos(angles), np.sin(angles), np.zeros(360)])
    floor = 2 * ring - (0, 0, 1.24)
    post = [(0.1, 3.0, 0.0), (math.nan, 0, 0), (0, 0, 0)]
    bench.send("/lidar", ros.cloud(START, np.vstack([8 * ring, floor, post])))
    ranges_m = bench.frame().lidar.range_m
    to_the_left = 53
    assert ranges_m[to_the_left] == pytest.approx(3.0, abs=0.01)
    assert np.delete(ranges_m, to_the_left) == pytest.approx(8.0, abs=0.01)


def test_a_sensor_that_tf_puts_elsewhere_than_its_description_is_not_read(stack):
    bench = stack()
    place(bench, "livox_frame", (0, 0, 0.45), {"x": 1.0})
    assert "180°" in bench.send("/lidar", ros.cloud(START, [(3.0, 0, 0)])).problem
    assert bench.frame().lidar is None


def test_detections_are_placed_by_tf_and_only_people_count(stack):
    bench = stack()
    place(bench, "tracker", (0.5, 0, 0), {"z": math.sqrt(0.5), "w": math.sqrt(0.5)})
    found = [
        {"results": [{"hypothesis": {"class_id": name}}], "bbox": {"center": {"position": xyz(x, 0)}}}
        for name, x in (("person", 2.0), ("pallet", 1.0))
    ]
    values = {"header": header(START, "tracker"), "detections": found}
    bench.send("/people", (DETECTIONS, encoded(ros.store(), DETECTIONS, values)))
    assert bench.frame().people.positions_m == pytest.approx(np.array([[0.5, 2.0]]))
