"""What is written comes back bit for bit, and other people's decoders read the same values."""

import dataclasses
import importlib
import math
import pkgutil
import struct
import types
import typing
from collections import Counter
from collections.abc import Mapping
from enum import Enum

import numpy as np
import pytest
from mcap.reader import NonSeekingReader, make_reader
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore
from scipy.spatial.transform import Rotation

import surefoot.core.records
from bench.run_log import JOINTS, header, stream
from surefoot.core.frame import DepthSample, Frame, ImuSample, JointSample, WrenchSample
from surefoot.core.limits import Limits
from surefoot.core.records.state import BodyState
from surefoot.logs.run.reader import RunLog
from surefoot.logs.run.standard import pose_and_twist
from surefoot.logs.run.writer import writing_run

MARKED_NAN = struct.unpack("<d", struct.pack("<Q", 0xFFF8_0000_DEAD_BEEF))[0]
AWKWARD = (MARKED_NAN, math.inf, -math.inf, -0.0, 5e-324, 0.1, 1e300)


class Unmakeable(Exception):
    pass


def invent(hint, rng):
    """Any value that fits a type hint."""
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    some = range(rng.integers(3))
    if hint is float:
        return AWKWARD[rng.integers(len(AWKWARD))]
    if hint in (int, bool):
        return int(rng.integers(-(2**60), 2**60)) if hint is int else bool(rng.integers(2))
    if hint is str:
        return 'σ<\n"a'[: rng.integers(6)]
    if hint is types.NoneType:
        return None
    if origin in (typing.Union, types.UnionType):
        return invent(arguments[rng.integers(len(arguments))], rng)
    if origin is np.ndarray:
        dtype = typing.get_args(arguments[1])[0]
        shape = [(3,), (6,), (JOINTS,), (0, 2), (2, 3)][rng.integers(5)]
        return rng.choice(AWKWARD[:4] if np.issubdtype(dtype, np.floating) else (0, 1), shape).astype(dtype)
    if origin is tuple and arguments[-1] is not Ellipsis:
        return tuple(invent(each, rng) for each in arguments)
    if origin in (tuple, frozenset):
        return origin(invent(arguments[0], rng) for _ in some)
    if origin in (dict, Mapping):
        return {invent(arguments[0], rng): invent(arguments[1], rng) for _ in some}
    if dataclasses.is_dataclass(hint):
        hints = typing.get_type_hints(hint)
        return hint(**{each.name: invent(hints[each.name], rng) for each in dataclasses.fields(hint)})
    if isinstance(hint, type) and issubclass(hint, Enum):
        return list(hint)[rng.integers(len(hint))]
    raise Unmakeable(hint)


def bits(value):
    """Equal only where every type and every bit is."""
    if dataclasses.is_dataclass(value):
        return type(value), [bits(getattr(value, each.name)) for each in dataclasses.fields(value)]
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes(), value.flags.writeable, value.flags.aligned
    if isinstance(value, tuple | list):
        return type(value), [bits(each) for each in value]
    if isinstance(value, dict):
        return bits(list(value.items()))
    return struct.pack("<d", value) if isinstance(value, float) else (type(value), value)


def written(path, ticks):
    with writing_run(path, header()) as log:
        for tick in ticks:
            log.tick(*tick)
    return path


def record_types():
    for module in pkgutil.iter_modules(surefoot.core.records.__path__, "surefoot.core.records."):
        for each in vars(importlib.import_module(module.name)).values():
            if dataclasses.is_dataclass(each) and isinstance(each, type) and each.__module__ == module.name:
                yield each


def test_any_frame_and_limits_come_back_bit_for_bit(tmp_path):
    rng = np.random.default_rng(1)
    ticks = [(invent(Frame, rng), invent(Limits, rng)) for _ in range(150)]
    run = RunLog(written(tmp_path / "run.mcap", ticks))
    assert bits(list(run.ticks())) == bits(ticks)
    assert bits(run.samples("depth")) == bits([frame.depth for frame, _ in ticks if frame.depth])
    assert run.complete and run.header == header()


def test_limits_that_differ_only_in_their_stamps_come_back_on_every_tick(tmp_path):
    ticks = list(stream(600))
    run = RunLog(written(tmp_path / "run.mcap", ticks))
    assert bits(list(run.ticks())) == bits(ticks)
    assert (run.start_ns, run.end_ns, run.tick_count) == (0, 1_198_000_000, 600)
    assert {speed for (speed,) in run.limits("forward_mps")} == {limits.forward_mps for _, limits in ticks}
    assert len(run.limits()) < 60


def test_every_kind_of_finding_comes_back_bit_for_bit(tmp_path):
    rng, findings = np.random.default_rng(2), {}
    kinds = {kind.__name__: kind for kind in record_types() if not kind.__name__.endswith("View")}.values()
    for kind in kinds:
        try:
            findings[kind] = [invent(kind, rng) for _ in range(8)]
        except Unmakeable:
            continue
    assert len(findings) > 0.9 * len(kinds) > 20
    ticks = [(*tick, [made[index] for made in findings.values()]) for index, tick in enumerate(stream(8))]
    run = RunLog(written(tmp_path / "run.mcap", ticks))
    for kind, made in findings.items():
        assert bits(run.findings(kind)) == bits(
            [(index * 2_000_000, each) for index, each in enumerate(made)]
        )


def test_a_log_from_before_a_field_was_added_still_reads(tmp_path):
    before = dataclasses.make_dataclass("Note", [("gone", int), ("kept", float)])
    after = dataclasses.make_dataclass("Note", [("kept", float), ("added", str, "default")])
    run = RunLog(written(tmp_path / "run.mcap", [(*next(stream(1)), [before(1, 2.0)])]))
    assert run.findings(after) == [(0, after(2.0))]


def test_the_same_run_gives_the_same_bytes(tmp_path):
    first, second, other = (
        written(tmp_path / f"{n}.mcap", stream(300, seed)) for n, seed in enumerate((1, 1, 2))
    )
    assert first.read_bytes() == second.read_bytes() != other.read_bytes()


@pytest.fixture(scope="module")
def quarter_turn(tmp_path_factory):
    """A robot that faces along the world's y and walks that way."""
    path, turn = (
        tmp_path_factory.mktemp("run") / "run.mcap",
        Rotation.from_euler("z", 90, degrees=True).as_matrix(),
    )
    position, velocity, spin = (
        np.array([1.0, 2.0, 0.9]),
        np.array([0.0, 0.5, 0.0]),
        np.array([0.0, 0.0, 0.25]),
    )
    state = dataclasses.replace(
        invent(BodyState, np.random.default_rng(3)),
        t_ns=1_500_000_000,
        position_m=position,
        world_from_base=turn,
        velocity_mps=velocity,
        angular_velocity_radps=spin,
        sigma_position_m=0.5,
        sigma_velocity_mps=0.25,
    )
    ticks = list(stream(300))
    depth = DepthSample(7, np.array([[1, 2, 3], [4, 5, 6]], np.float32))
    imu = ImuSample(-1, np.array([1.0, 2.0, 3.0]), np.array([4.0, 5.0, 6.0]))
    joints = JointSample(7, np.arange(JOINTS) * 1.0, np.arange(JOINTS) * 2.0)
    known = {"imu": imu, "joints": joints, "depth": depth, "left_foot": WrenchSample(7, np.arange(6))}
    ticks[0] = (dataclasses.replace(ticks[0][0], **known), ticks[0][1])
    with writing_run(path, header()) as log:
        for tick in ticks:
            log.tick(*tick)
        log.state(state)
        log.truth(state.t_ns, position, turn, velocity, spin, joints.q, joints.dq)
        log.truth_record("the box", {"z": math.nan})
    return path, ticks, state


def test_rosbags_finds_the_values_in_the_standard_messages(quarter_turn):
    path, ticks, _ = quarter_turn
    stock, first = get_typestore(Stores.ROS2_JAZZY), {}
    with AnyReader([path]) as reader:
        for connection, _, raw in reader.messages():
            if connection.topic not in first:
                types = stock if connection.msgtype in stock.types else reader.typestore
                first[connection.topic] = types.deserialize_cdr(raw, connection.msgtype)
                assert bytes(types.serialize_cdr(first[connection.topic], connection.msgtype)) == raw
    imu, joints, wrench, image = (first[topic] for topic in ("/imu", "/joint_states", "/left_foot", "/depth"))
    assert (imu.header.stamp.sec, imu.header.stamp.nanosec) == (-1, 999_999_999)
    assert (imu.linear_acceleration.z, imu.angular_velocity.x, imu.orientation_covariance[0]) == (3, 4, -1)
    assert (joints.name[3], joints.position[3], joints.velocity[3], len(joints.effort)) == (
        "right_joint_3",
        3,
        6,
        0,
    )
    assert (wrench.header.frame_id, wrench.wrench.force.z, wrench.wrench.torque.x) == ("left_foot", 2, 3)
    assert (image.height, image.width, image.step, image.encoding) == (2, 3, 12, "32FC1")
    assert np.diag(first["/odometry"].twist.covariance.reshape(6, 6)) == pytest.approx([4e-4] * 3 + [0] * 3)
    for base in (first["/state/base"], first["/truth/base"]):
        assert (base.header.frame_id, base.child_frame_id, base.pose.pose.position.y) == (
            "world",
            "pelvis",
            2,
        )
        assert (base.pose.pose.orientation.z, base.pose.pose.orientation.w) == pytest.approx([0.5**0.5] * 2)
        assert (base.twist.twist.linear.x, base.twist.twist.angular.z) == pytest.approx((0.5, 0.25))
    assert list(np.diag(first["/state/base"].pose.covariance.reshape(6, 6))) == [0.25] * 2 + [0] * 4
    assert list(np.diag(first["/state/base"].twist.covariance.reshape(6, 6))) == [0.0625] * 3 + [0] * 3
    assert first["/tf"].transforms[0].transform.translation.z == 0.9
    assert list(first["/limits"].__dataclass_fields__)[:-1] == [
        each.name for each in dataclasses.fields(Limits)
    ]
    assert first["/limits"].valid_until_ns == ticks[0][1].valid_until_ns


def test_mcap_finds_the_same_messages_by_the_index_and_without_it(quarter_turn):
    with quarter_turn[0].open("rb") as file:
        reader = make_reader(file, validate_crcs=True)
        summary, indexed = reader.get_summary(), [message for *_, message in reader.iter_messages()]
        assert reader.get_header().profile == "ros2"
        assert [record.name for record in reader.iter_metadata()] == ["surefoot.run", "surefoot.end"]
        file.seek(0)
        streamed = [message for *_, message in NonSeekingReader(file, validate_crcs=True).iter_messages()]
    assert indexed == streamed
    assert Counter(message.channel_id for message in indexed) == summary.statistics.channel_message_counts
    counts = {summary.channels[key].topic: n for key, n in summary.statistics.channel_message_counts.items()}
    assert (counts["/imu"], counts["/left_wrist"], counts["/truth/the_box"]) == (300, 150, 1)
    assert "/people" not in counts


def test_the_estimate_and_the_truth_come_back(quarter_turn):
    path, _, state = quarter_turn
    run = RunLog(path)
    assert bits(run.states()) == bits([state])
    assert run.truth("the box") == [(598_000_000, {"z": None})]
    (base,) = run.true_base()
    assert [*base.position_m, base.heading_rad, *base.velocity_mps] == pytest.approx(
        [1, 2, 0.9, math.pi / 2, 0, 0.5, 0]
    )


def test_quaternions_agree_with_scipy():
    half_turns = Rotation.from_rotvec(math.pi * np.eye(3))
    for turn in [*Rotation.random(50, np.random.default_rng(4)), *half_turns]:
        pose, _ = pose_and_twist(np.zeros(3), turn.as_matrix(), np.zeros(3), np.zeros(3))
        assert abs(np.dot(pose[3:], turn.as_quat())) == pytest.approx(1)
