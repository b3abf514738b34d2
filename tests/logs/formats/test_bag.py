import json
import sqlite3
import struct

import numpy as np
import pytest
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory
from mcap.writer import Writer
from rosbags.highlevel import AnyReader

from bench import _recordings as made
from surefoot.core.errors import InputError
from surefoot.logs.formats.mcap_file import McapFile
from surefoot.logs.mapping.log import open_log
from surefoot.logs.mapping.problems import Problems

WRIST = made.wrist(10)
ROWS = list(made.wrench_messages(WRIST, "/ft"))
STAMPS = [row[2] for row in ROWS]
WRITERS = {
    "mcap zstd": lambda path: made.write_mcap(path / "a.mcap", ROWS),
    "mcap lz4": lambda path: made.write_mcap(path / "a.mcap", ROWS, compression="LZ4"),
    "mcap without chunks": lambda path: made.write_mcap(path / "a.mcap", ROWS, use_chunking=False),
    "mcap json": lambda path: made.write_mcap(path / "a.mcap", ROWS, encoding="json"),
    "ros1": lambda path: made.write_bag(path / "a.bag", ROWS),
    "ros1 bz2": lambda path: made.write_bag(path / "a.bag", ROWS, compression="BZ2"),
    "ros1 lz4": lambda path: made.write_bag(path / "a.bag", ROWS, compression="LZ4"),
    "ros2 mcap": lambda path: made.write_bag(path / "a", ROWS),
    "ros2 db3": lambda path: made.write_bag(path / "a", ROWS, storage="sqlite3"),
    "ros2 packed file": lambda path: made.write_bag(path / "a", ROWS, storage="sqlite3", compression="FILE"),
    "ros2 packed messages": lambda path: made.write_bag(
        path / "a", ROWS, storage="sqlite3", compression="MESSAGE"
    ),
}


def whole(source, channel, fields):
    batches = list(source.read(channel, fields))
    return {name: np.concatenate([batch[name] for batch in batches]) for name in fields}


def kinds(log):
    return [problem.kind for problem in log.problems]


@pytest.mark.parametrize("way", WRITERS)
def test_a_wrench_topic_needs_no_map(tmp_path, way):
    log = open_log(WRITERS[way](tmp_path))
    rows = log.read(made.WRENCH)
    assert rows.t_ns.tolist() == STAMPS
    assert all(np.array_equal(rows[name], WRIST[name]) for name in made.WRENCH)
    assert not log.problems


@pytest.mark.parametrize("way", ["mcap zstd", "mcap without chunks", "ros1", "ros1 lz4"])
def test_a_cut_file_gives_what_is_whole_and_the_last_good_time(tmp_path, way):
    path = WRITERS[way](tmp_path)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 6 // 10])
    log = open_log(path)
    rows = log.read(["fz"])
    assert 150 < len(rows) < 400
    assert np.array_equal(rows["fz"], WRIST["fz"][: len(rows)])
    assert kinds(log) == ["truncated"]
    assert f"{STAMPS[len(rows) - 1] / 1e9:.3f}" in log.problems[0].message


def test_a_cut_database_gives_what_is_whole(tmp_path):
    (path,) = WRITERS["ros2 db3"](tmp_path).glob("*.db3")
    path.write_bytes(path.read_bytes()[:-8192])
    log = open_log(path.parent)
    assert 100 < len(log.read(["fz"])) < 500
    assert "damaged" in kinds(log)


def test_a_damaged_chunk_is_left_out_and_reported(tmp_path):
    path = made.write_mcap(tmp_path / "a.mcap", ROWS, compression="NONE")
    path.write_bytes(path.read_bytes().replace(struct.pack("<d", WRIST["fz"][250]), bytes(8)))
    log = open_log(path)
    assert 0 not in log.read(["fz"])["fz"]
    assert set(kinds(log)) == {"damaged", "gap"}


def test_a_chunk_may_not_claim_any_size(tmp_path):
    path = made.write_mcap(tmp_path / "a.mcap", ROWS[:2])
    data = bytearray(path.read_bytes())
    struct.pack_into("<Q", data, data.index(struct.pack("<QQ", *STAMPS[:2])) + 16, 2**40)
    path.write_bytes(data)
    with pytest.raises(InputError, match="over the limit of 256 MiB"):
        open_log(path)


def test_a_split_bag_is_read_in_order_and_a_missing_part_is_reported(tmp_path):
    names = [f"a_{part}.mcap" for part in range(11)]
    for part, name in enumerate(names):
        made.write_mcap(tmp_path / name, ROWS[part * 40 : part * 40 + 40])
    log = open_log(tmp_path)
    assert (log.read(["fz"]).t_ns.tolist(), kinds(log)) == (STAMPS[:440], [])
    facts = {"relative_file_paths": [*names, "a_11.mcap"], "message_count": 480}
    (tmp_path / "metadata.yaml").write_text(json.dumps({"rosbag2_bagfile_information": facts}))
    assert kinds(open_log(tmp_path)) == ["missing_file", "missing_messages"]


CUSTOM = {
    "lab/msg/Pad": "string name;uint8 flag;float64[] loads",
    "lab/msg/Foot": "std_msgs/Header header;Pad[] pads;int16[3] raw;geometry_msgs/Wrench wrench",
}


def custom_rows():
    for i in range(12):
        pads = [{"name": "p" * (i + n), "flag": n, "loads": [i + 0.5] * ((i + n) % 3)} for n in range(i % 4)]
        fields = {"header": {"stamp": 5 + i, "frame_id": "f" * i}, "pads": pads, "raw": [1, 2, -i]}
        yield "/foot", "lab/msg/Foot", 100 + i, fields | {"wrench": {"force": {"z": i / 4}}}


@pytest.mark.parametrize("name", ["a.bag", "a"])
def test_messages_whose_layout_changes_decode_together(tmp_path, name):
    path = made.write_bag(tmp_path / name, custom_rows(), made.types(name == "a.bag", **CUSTOM))
    got = whole(
        open_log(path).sources[0], "/foot", ["raw[2]", "wrench.force.z", "pads[1].loads[0]", "header.stamp"]
    )
    assert got["raw[2]"].tolist() == [-i for i in range(12)]
    assert got["wrench.force.z"].tolist() == [i / 4 for i in range(12)]
    assert got["header.stamp"].tolist() == list(range(5, 17))
    loads = [i + 0.5 if i % 4 > 1 and (i + 1) % 3 else np.nan for i in range(12)]
    assert np.array_equal(got["pads[1].loads[0]"], loads, equal_nan=True)


def test_a_type_that_the_bag_does_not_define_comes_from_a_folder(tmp_path):
    bag = made.write_bag(tmp_path / "a", custom_rows(), made.types(**CUSTOM), "sqlite3")
    database = sqlite3.connect(bag / "a.db3")
    database.execute("DROP TABLE message_definitions")
    database.close()
    assert "does not define lab/msg/Foot" in open_log(bag).sources[0].channels["/foot"].unreadable
    (tmp_path / "msg").mkdir()
    for name, text in CUSTOM.items():
        (tmp_path / "msg" / f"{name.split('/')[2]}.msg").write_text(text.replace(";", "\n"))
    (tmp_path / "map.yaml").write_text("messages: msg\nstreams: [{columns: {left_fz: wrench.force.z}}]")
    assert open_log(bag, tmp_path / "map.yaml").read(["left_fz"])["left_fz"][-1] == 2.75


def test_big_endian_messages(tmp_path):
    store = made.types()
    data = [
        bytes(store.serialize_cdr(made.message(store, r[1], **r[3]), r[1], little_endian=False))
        for r in ROWS[:9]
    ]
    path = made.write_mcap(
        tmp_path / "a.mcap", [(*row[:3], raw) for row, raw in zip(ROWS, data, strict=False)]
    )
    assert np.array_equal(open_log(path).read(["tz"])["tz"], WRIST["tz"][:9])


def test_joints_go_by_name_when_publishers_share_a_topic(tmp_path):
    orders = [(["hip", "knee"], [1, 2]), (["neck"], [3]), (["knee", "hip"], [2, 1])] * 5
    rows = [
        ("/j", "sensor_msgs/msg/JointState", i, {"name": n, "position": p}) for i, (n, p) in enumerate(orders)
    ]
    log = open_log(made.write_mcap(tmp_path / "a.mcap", rows))
    assert log.read(["q_hip"])["q_hip"].tolist() == [1] * 10
    assert log.read(["q_neck"])["q_neck"].tolist() == [3] * 5


def write_one(path, kind, language, schema, encoding, payloads):
    with path.open("wb") as file:
        writer = Writer(file)
        writer.start()
        channel = writer.register_channel("/a", encoding, writer.register_schema(kind, language, schema))
        for index, payload in enumerate(payloads):
            writer.add_message(channel, index, payload, index)
        writer.finish()
    return open_log(path)


def test_protobuf_keeps_its_zeros(tmp_path):
    file = descriptor_pb2.FileDescriptorProto(name="a.proto", package="lab", syntax="proto3")
    row = file.message_type.add(name="Row")
    row.field.add(name="t_ns", number=1, type=3, label=1)
    row.field.add(name="left_fz", number=2, type=1, label=1)
    pool = descriptor_pool.DescriptorPool()
    pool.Add(file)
    kind = message_factory.GetMessageClass(pool.FindMessageTypeByName("lab.Row"))
    payloads = [kind(t_ns=made.START_NS + i, left_fz=i).SerializeToString() for i in range(3)]
    schema = descriptor_pb2.FileDescriptorSet(file=[file]).SerializeToString()
    rows = write_one(tmp_path / "a.mcap", "lab.Row", "protobuf", schema, "protobuf", payloads).read(
        ["left_fz"]
    )
    assert (rows["left_fz"].tolist(), rows.t_ns[-1]) == ([0, 1, 2], made.START_NS + 2)


def test_idl_definitions(tmp_path):
    idl = b"module lab { module msg { struct Row { int32 t_ns; double left_fz; }; }; };"
    payloads = [struct.pack("<4Bi4xd", 0, 1, 0, 0, i, i + 0.5) for i in range(2)]
    log = write_one(tmp_path / "a.mcap", "lab/msg/Row", "ros2idl", idl, "cdr", payloads)
    assert log.read(["left_fz"])["left_fz"].tolist() == [0.5, 1.5]


@pytest.mark.parametrize(
    ("schema", "encoding", "payload", "why"),
    [
        (b"Row inner", "cdr", b"\0\1\0\0abcd", "nests over the limit"),
        (b"Row[999999999] inner", "cdr", b"\0\1\0\0abcd", "nests over the limit"),
        (b"std_msgs/Empty[999999999] inner", "cdr", b"\0\1\0\0abcd", "over the limit of 20000 fields"),
        (b"{}", "json", b"[" * 5000 + b"]" * 5000, "nest too deeply"),
        (b"", "flatbuffer", b"abcd", "its encoding"),
    ],
    ids=["itself", "itself in an array", "endless array", "deep json", "other encoding"],
)
def test_a_topic_that_cannot_be_decoded_is_still_listed(tmp_path, schema, encoding, payload, why):
    (source,) = write_one(tmp_path / "a.mcap", "lab/msg/Row", "ros2msg", schema, encoding, [payload]).sources
    assert why in source.channels["/a"].unreadable
    assert source.count("/a") == 1


def test_every_conformance_file_reads_as_its_json_says(data):
    expectations = sorted((data / "formats/mcap-conformance").rglob("*.json"))
    assert len(expectations) > 400
    for expected in expectations:
        path = next(p for p in (expected.with_suffix(".mcap"), expected.with_suffix("")) if p.is_file())
        records = {"Schema": [], "Channel": [], "Message": [], "Metadata": []}
        for record in json.loads(expected.read_text())["records"]:
            records.get(record["type"], []).append(dict(record["fields"]))
        problems = Problems()
        file = McapFile(path, problems, path)
        schemas = {s["id"]: (s["name"], s["encoding"], bytes(map(int, s["data"]))) for s in records["Schema"]}
        assert {
            k: (t.name, t.encoding, t.type, t.schema_encoding, t.schema) for k, t in file.topics.items()
        } == {
            int(c["id"]): (c["topic"], c["message_encoding"], *schemas.get(c["schema_id"], ("", "", b"")))
            for c in records["Channel"]
        }
        got = [
            row
            for p in file.packets(file.topics)
            for row in zip(p.topic_ids, p.received_ns, p.payloads(), strict=True)
        ]
        assert got == [
            (int(m["channel_id"]), int(m["log_time"]), bytes(map(int, m["data"]))) for m in records["Message"]
        ]
        assert all(file.metadata[m["name"]] == m["metadata"] for m in records["Metadata"])
        assert (file.counts.total(), list(problems)) == (len(got), [])


@pytest.mark.parametrize("storage", ["mcap", "sqlite3"])
@pytest.mark.parametrize(("bag", "count"), [("talker", 20), ("wbag", 6074)])
def test_rosbag2_samples_read_whole(data, storage, bag, count):
    (source,) = open_log(data / "formats/rosbag2" / storage / bag).sources
    filled = [channel for channel in source.channels.values() if channel.fields]
    assert sum(len(whole(source, c.name, c.fields)["@received"]) for c in filled) == count


@pytest.mark.parametrize(
    "name", ["formats/plotjuggler/tilt_laser.bag", "slosh/y_noRot.bag", "sand-plate/force-displacement_4.bag"]
)
def test_real_bags_decode_as_rosbags_decodes_them(data, name):
    (source,) = open_log(data / name).sources
    with AnyReader([data / name]) as reader:
        for topic, facts in reader.topics.items():
            got = whole(source, topic, source.channels[topic].fields)
            assert len(got.pop("@received")) == facts.msgcount
            *_, (connection, _, raw) = reader.messages(facts.connections)
            last = reader.deserialize(raw, connection.msgtype)
            for field in (field for field in got if "comau" not in field):
                value = eval(f"last.{field}", {"last": last})
                assert got[field][-1] == (value.sec * 10**9 + value.nanosec if "stamp" in field else value)
