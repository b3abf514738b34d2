"""Messages to frames, with no DDS and a clock that the test moves."""

import math
import random
from dataclasses import replace

import numpy as np
import pytest

from bench import _ros_messages as ros
from surefoot.core.files.description import BUILTIN, load
from surefoot.core.frame import BeaconSample, Hints, Intent
from surefoot.core.kinds import GroundClass, Mode
from surefoot.core.policy import Policy
from surefoot.core.robot import load_robot
from surefoot.core.robot.sensors import FootForceTorque
from surefoot.live.health import Health, Pace
from surefoot.live.inputs import intake as intake_module
from surefoot.live.inputs.clocks import Timeline
from surefoot.live.inputs.intake import Intake
from surefoot.live.wiring import wire
from surefoot.logs.mapping.map_file import LogMap

START, MS = 1_700_000_000 * 10**9, 10**6
JOINTS = ("hip", "knee", "neck")
G1_JOINTS = load(LogMap, BUILTIN / "maps/unitree-g1.yaml").streams[0].joints
PORTER = load_robot("porter")


class Bench:
    def __init__(self, intake):
        self.intake, self.now = intake, START
        self.health = Health(intake, 0.04)
        self.wait(0)

    def wait(self, ms):
        self.now += round(ms * MS)
        self.intake.timeline.follow_simulated(self.now)

    def send(self, topic, *messages, publisher=1):
        wired = [each if isinstance(each, tuple) else ros.wire(each) for each in messages]
        inlet = self.intake.inlets[topic]
        inlet.arrive(
            self.intake.messages.known(wired[0][0]), [(publisher, data) for _, data in wired], self.now
        )
        inlet.read(self.now)
        return inlet.tally

    def frame(self):
        return self.intake.frame(self.now)

    def says(self, name):
        return next(each.message for each in self.health.review(None, Pace(), 1.0) if each.name == name)


@pytest.fixture(scope="module")
def usual_messages():
    return intake_module.Messages()


@pytest.fixture
def bench(tmp_path, monkeypatch, usual_messages):
    made = intake_module.Messages
    monkeypatch.setattr(intake_module, "Messages", lambda folder: made(folder) if folder else usual_messages)

    def make(text=None, robot=PORTER, joints=JOINTS, mode=Mode.SERVICE):
        (tmp_path / "map.yaml").write_text(text or "")
        return Bench(Intake(robot, Policy(), joints, wire(robot, mode, text and tmp_path / "map.yaml")))

    return make


def flag(value):
    return ros.make("std_msgs/Bool", value)


def low_state(tick):
    return ros.low_state(tick, (1, 2, 3), (4, 5, 6), np.arange(29), -np.arange(29), 2 * np.arange(29))


def test_unitrees_low_state_gives_the_imu_the_joints_and_the_windings(bench):
    text = (BUILTIN / "maps/unitree-g1.yaml").read_text()
    text += "live: {windings: {topic: lowstate, fields: {temperature_c: 'motor_state[*].temperature[1]'}}}"
    b = bench(text, joints=(G1_JOINTS[9], G1_JOINTS[0], G1_JOINTS[28]))
    name, data = low_state(5000)
    decoded = ros.store().deserialize_cdr(data, name)
    decoded.motor_state[9].temperature = np.array([40, 71], np.int16)
    b.send("/lowstate", decoded)
    frame = b.frame()
    assert (*frame.imu.accel_mps2, *frame.imu.gyro_radps) == (1, 2, 3, 4, 5, 6)
    assert np.array([frame.joints.q, frame.joints.dq, frame.joints.tau]).tolist() == [
        [9, 0, 28],
        [-9, 0, -28],
        [18, 0, 56],
    ]
    assert frame.windings.temperature_c.tolist() == [71, 0, 0]
    b.wait(2)
    b.send("/lowstate", low_state(5002))
    assert b.frame().windings is None and b.says("/lowstate") == "Heard."


def test_a_tick_count_keeps_its_spacing_through_jitter_a_glitch_and_a_reboot(bench):
    b = bench((BUILTIN / "maps/unitree-g1.yaml").read_text(), joints=G1_JOINTS)

    def age_ms(after_ms, tick):
        b.wait(after_ms)
        b.send("/lowstate", low_state(tick))
        sample = b.frame().imu
        return sample and round((b.now - sample.t_ns) / MS, 1)

    # The description gives a latency of 2 ms.
    assert [age_ms(0, 100), age_ms(7, 102), age_ms(0.5, 104), age_ms(2, 104)] == [2, 7, 5.5, None]
    assert [age_ms(2, 700), age_ms(2, 114), age_ms(2, 2**31), age_ms(2, 118)] == [None, 2, None, 2]
    assert [age_ms(9000, 9118), age_ms(30_000, 3), age_ms(2, 5)] == [2, 2, 2]


def test_a_custom_type_is_read_through_units_signs_and_a_placement(bench, tmp_path):
    (tmp_path / "msgs/acme/msg").mkdir(parents=True)
    (tmp_path / "msgs/acme/msg/Ankle.msg").write_text("uint64 micros\nfloat32[3] load\nfloat32[3] twist\n")
    b = bench("""
        messages: msgs
        streams:
          - topic: ankle
            part: left_foot
            time: {from: micros, unit: us}
            sensor: {position_m: [0, 0, 0.1], quat: [0, 1, 0, 0]}
            columns: {force: {from: load, unit: kN, scale: -1}, moment: twist}
    """)
    ankle = b.intake.messages.store.types["acme/msg/Ankle"]
    message = ankle(START // 1000 - 3000, np.array([0.125, 0, 0.5], "f4"), np.array([0, 2, 0], "f4"))
    b.send(
        "/ankle", ("acme/msg/Ankle", bytes(b.intake.messages.store.serialize_cdr(message, "acme/msg/Ankle")))
    )
    sample = b.frame().left_foot
    # Upside down, so y and z turn over. 0.1 m above the sole, −125 N along x adds −12.5 N·m about y.
    assert sample.wrench == pytest.approx([-125, 0, 500, 0, -14.5, 0])
    assert sample.t_ns == START - 3 * MS


def test_a_mapped_foot_is_given_to_the_guard_in_its_described_sensors_frame(bench):
    placed = {"position_m": (0.02, 0.0, 0.06), "quat": (0.5, 0.5, 0.5, 0.5)}
    robot = PORTER.model_copy(
        update={"sensors": PORTER.sensors.model_copy(update={"feet": FootForceTorque(**placed)})}
    )
    text = "streams: [{topic: ft, part: left_foot, sensor: {position_m: [0.02, 0, 0.06], quat: [0.5, 0.5, 0.5, 0.5]}}]"
    for b, topic in ((bench(text, robot), "/ft"), (bench(None, robot), "/left_foot")):
        b.send(topic, ros.wrench(START, [1, 2, 3, 4, 5, 6]))
        assert b.frame().left_foot.wrench == pytest.approx([1, 2, 3, 4, 5, 6])


def test_joints_from_two_publishers_are_joined_and_go_stale_together(bench):
    b = bench()
    b.send("/joint_states", ros.joint_state(b.now, ["knee", "hip"], [2, 1], [20, 10]))
    b.send("/joint_states", ros.joint_state(b.now, ["finger"], [9]), publisher=3)
    assert b.frame().joints is None and "No topic gives: q_neck." in b.says("inputs")
    b.send("/joint_states", ros.joint_state(b.now, ["neck"], [3], [30]), publisher=2)
    for ms, stamp in ((2, START + 2 * MS), (60, START)):
        b.wait(ms)
        b.send("/joint_states", ros.joint_state(b.now, ["knee", "hip"], [2, 1], [20, 10]))
        joints = b.frame().joints
        assert (joints.t_ns, *joints.q, *joints.dq, joints.tau) == (stamp, 1, 2, 3, 10, 20, 30, None)


def test_missing_speeds_are_differenced_and_fixed_joints_stay_at_zero(bench):
    b = bench("live: {fixed_joints: ['n*']}")
    for angle in (1.0, 1.01):
        b.wait(2)
        b.send("/joint_states", ros.joint_state(b.now, ["hip", "knee"], [angle, 0], tau=[7, math.nan]))
    joints = b.frame().joints
    assert [*joints.q, *joints.dq, joints.tau[0]] == pytest.approx([1.01, 0, 0, 5, 0, 0, 7])


@pytest.mark.parametrize(
    ("off_ms", "age_ms", "said"),
    [
        (-3, 3, "Heard"),
        (5, 0, "Heard"),
        (-700, 700, "old on arrival"),
        (700, None, "future"),
        (-5e6, 2, "Heard"),
    ],
)
def test_a_late_stamp_stays_late_and_only_a_far_one_is_another_clock(bench, off_ms, age_ms, said):
    b = bench()
    b.send("/imu", ros.imu(START + round(off_ms * MS)))
    sample = b.frame().imu
    assert (sample and (START - sample.t_ns) / MS) == age_ms and said in b.says("/imu")


def test_a_frozen_driver_is_silence_and_a_zero_stamp_is_arrival(bench):
    b = bench()
    for _ in range(5):
        b.wait(2)
        frozen, unstamped = b.send("/imu", ros.imu(START)), b.send("/left_foot", ros.wrench(0, np.ones(6)))
        frame = b.frame()
    assert (frame.imu, frozen.out_of_order, "repeat" in b.says("/imu")) == (None, 4, True)
    assert (frame.left_foot.t_ns, unstamped.clock) == (b.now - 2 * MS, "arrival")


def test_after_a_pause_each_imu_sample_gets_its_tick_and_its_joints(bench):
    b, stamps = bench(), [START - ms * MS for ms in range(20, 0, -2)]
    b.send("/imu", *map(ros.imu, stamps))
    b.send("/joint_states", *(ros.joint_state(t, JOINTS, np.zeros(3), np.zeros(3)) for t in stamps))
    frames = [b.frame() for _ in stamps]
    assert [(f.imu.t_ns, f.joints.t_ns) for f in frames] == [(t, t) for t in stamps] and not b.intake.ready


def test_samples_that_ticks_cannot_keep_up_with_are_counted(bench):
    b = bench()
    for _ in range(70):
        b.wait(2)
        b.send("/imu", ros.imu(b.now))
    assert b.intake.overruns == 6 and b.frame().imu.t_ns == START + 14 * MS


def test_a_flood_is_rationed_and_does_not_crowd_out_another_publisher(bench):
    b, junk, heard = bench(), ("sensor_msgs/msg/Imu", b"\0\1\0\0junk"), 0
    for _ in range(500):
        b.wait(2)
        b.send("/imu", *[junk] * 40, publisher=2)
        tally = b.send("/imu", ros.imu(b.now))
        heard += b.frame().imu is not None
    assert (heard, tally.received) == (500, 20_500)
    assert 500 <= tally.malformed <= 580 and abs(tally.malformed + tally.skipped - 20_000) <= 1
    assert "does not fit" in b.says("/imu") and tally.flooded_s == 1


def test_damaged_messages_raise_nothing(bench):
    b, draw = bench("live: {people: {topic: people, field_of_view_deg: 360}}"), random.Random(0)
    good = {
        "/imu": ros.wire(ros.imu(START)),
        "/joint_states": ros.wire(ros.joint_state(START, JOINTS, *np.ones((3, 3)))),
        "/depth": ros.wire(ros.image(START, np.ones((48, 32), "f4"))),
        "/people": ros.wire(ros.make("geometry_msgs/PoseArray", ros.header(START, "pelvis"), [ros.pose()])),
        "/intent": ros.own(Intent(((0.0, 0.0), None), ((1.0, 0.0),))),
        "/hints": ros.own(Hints(GroundClass.SAND)),
        "/cmd_vel_raw": ros.wire(ros.twist(1)),
    }
    for topic, (name, data) in good.items():
        for _ in range(150):
            at = draw.randrange(4, min(len(data), 70))
            rest = data[at + 1 :] if draw.random() < 0.8 else b""
            b.wait(100)
            tally = b.send(topic, (name, data[:at] + draw.randbytes(1) + rest))
            b.frame()
        assert 0 < tally.malformed < 150


def test_the_emergency_stop_fails_safe(bench):
    b = bench("live: {emergency_stop: {topic: stop, timeout_s: 0.2}}")

    def pressed(*values, publisher=1, after_ms=2):
        b.wait(after_ms)
        if values:
            b.send("/stop", *map(flag, values), publisher=publisher)
        return b.frame().emergency_stop

    assert [pressed(), pressed(False), pressed(after_ms=190), pressed(after_ms=20)] == [
        True,
        False,
        False,
        True,
    ]
    assert [pressed(True, *[False] * 63), pressed()] == [True, False]
    assert [pressed(True, publisher=2), pressed(False), pressed(False, publisher=2)] == [True, True, False]
    b.send("/stop", ("std_msgs/msg/Bool", b"\0\1\0\0" + bytes(12)))
    assert [pressed(), pressed(), pressed(False)] == [True, True, False]
    for publisher in (1, 2):
        b.intake.forget("/stop", publisher)
    assert pressed() and "emergency_stop" in b.says("inputs")


@pytest.mark.parametrize("mode", [Mode.SERVICE, Mode.COMMISSIONING])
@pytest.mark.parametrize("text", [None, "live: {emergency_stop: emergency_stop}"])
def test_a_robot_that_obeys_needs_an_emergency_stop_and_its_heartbeat(bench, mode, text):
    b = bench(text, mode=mode)
    assert b.frame().emergency_stop and "counts as pressed" in b.says("inputs")
    b.send("/emergency_stop", flag(False))
    pressed = []
    for ms in (0, 500, 1):
        b.wait(ms)
        pressed.append(b.frame().emergency_stop)
    assert pressed == [False, False, True]


def test_in_shadow_an_unnamed_stop_is_optional_but_outlives_its_publisher(bench):
    b = bench(mode=Mode.SHADOW)
    assert (b.frame().emergency_stop, b.frame().torque_scale) == (False, 1)
    b.send("/emergency_stop", flag(True))
    b.intake.forget("/emergency_stop", 1)
    b.send("/torque_scale", ros.make("std_msgs/Float32", 0.5))
    assert [(b.frame().emergency_stop, b.frame().torque_scale) for _ in range(2)] == [(True, 0.5)] * 2
    b.send("/emergency_stop", flag(False), publisher=2)
    b.send("/torque_scale", ros.make("std_msgs/Float32", math.nan))
    frame = b.frame()
    assert (frame.emergency_stop, frame.torque_scale) == (False, 0)


def test_a_command_expires(bench):
    b = bench()
    b.send("/cmd_vel_raw", ros.make("geometry_msgs/TwistStamped", ros.header(0), ros.twist(1, 2, 3)))
    assert [b.intake.command.at(START + ms * MS) for ms in (500, 501)] == [(1, 2, 3), (0, 0, 0)]


def test_poses_are_people_only_in_the_robots_frame_and_its_view(bench):
    def poses(frame):
        return ros.make("geometry_msgs/PoseArray", ros.header(b.now, frame), [ros.pose(2.0, -1.0)])

    b = bench()
    assert "field_of_view_deg" in b.send("/people", poses("base_link")).problem
    b = bench("live: {people: {topic: people, field_of_view_deg: 90}}")
    b.send("/people", poses("base_link"))
    people = b.frame().people
    assert people.positions_m.tolist() == [[2, -1]] and np.flatnonzero(people.visible_m).tolist() == [
        *range(27, 45)
    ]
    b.wait(70)
    assert "'map'" in b.send("/people", poses("map")).problem and b.frame().people is None


def test_a_large_millimetre_image_is_sampled_down(bench):
    b, pixels = bench(), np.add.outer(np.arange(480), np.zeros(640)).astype("u2")
    pixels[5, 10] = 0
    b.send("/depth", ros.image(START, pixels, "16UC1"))
    depth_m = b.frame().depth.depth_m
    assert depth_m.shape == (48, 32) and np.isnan(depth_m[0, 0])
    assert depth_m[:, 1] == pytest.approx(np.arange(5, 480, 10) / 1000)


def test_a_laser_scan_and_a_beacon(bench):
    greeter = load_robot("greeter")
    b, receiver = (
        bench("live: {lidar: {topic: scan, sigma_m: 0.02}}", greeter),
        greeter.sensors.lidar.receiver,
    )
    half, ranges = math.radians(receiver.fan_deg) / 2, np.full(receiver.beams, 4, "f4")
    ranges[:2] = -math.inf, math.inf
    scan = ros.make(
        "sensor_msgs/LaserScan", ros.header(START), -half, half, 0, 0, 0, 2.5, 30, ranges, ranges[:0]
    )
    b.send("/scan", scan)
    b.send("/beacon", ros.own(beacon := BeaconSample(START, "east", (1.0, 2.0), 0.5)))
    frame = b.frame()
    assert frame.lidar.saturated[:3] == (True, False, False) and frame.beacon == beacon
    assert frame.lidar.range_m[:3] == pytest.approx([math.nan, math.nan, 4], nan_ok=True)
    b.wait(200)
    assert "beams" in b.send("/scan", replace(scan, header=ros.header(b.now), angle_min=0.0)).problem


def test_a_wrong_field_in_the_map_is_named(bench):
    b = bench("streams: [{topic: imu, part: base, columns: {gyro: angular_velocty}}]")
    problem = b.send("/imu", ros.imu(START)).problem
    assert "map.yaml, streams[0].columns.gyro" in problem and "angular_velocity" in problem


@pytest.mark.parametrize("step_ms", [-3_600_000, 3_600_000])
def test_a_step_of_the_system_clock_does_not_reach_the_guard(step_ms):
    timeline = Timeline()
    timeline.follow_system(0, START, 0)
    timeline.follow_system(MS, START + MS, 9 * MS)
    assert timeline.steps == 0
    timeline.follow_system(10 * MS, START + (10 + step_ms) * MS, 10 * MS)
    assert (timeline.now_ns, timeline.shift_ns, timeline.steps) == (START + 10 * MS, -step_ms * MS, 1)
