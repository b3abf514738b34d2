"""What `live` refuses before it opens a socket, and what it ships."""

import json
import re
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from surefoot.core.kinds import Mode
from surefoot.core.robot import load_robot
from surefoot.live.dds.network import Network
from surefoot.live.memory import Memory
from surefoot.live.wiring import wire

ROOT = Path(__file__).parents[2]
STATE = {"version": 1, "robot": "porter", "site": "yard", "guard": {}}


@pytest.mark.parametrize(
    ("options", "text", "named"),
    [
        (["--domain", 300], "", "--domain"),
        (["--duration", 0], "", "--duration"),
        (["--mode", "servce"], "", "'service'"),
        (["--new-walk", " "], "", "--new-walk"),
        (["--interface", "no-such-card"], "", "no interface"),
        (["--peer", "127.0.0.1"], "", "Name the robot's interface"),
        (["--map", "given"], "streams: [{part: base}]", "streams[0]: this stream names no topic"),
        (["--map", "given"], "live: {command: cmd_vel}", "both the command and the output"),
        (["--map", "given"], "live: {people: 'a b'}", "not a ROS 2 name"),
        (["--map", "given"], "live: {lidar: scan}", "porter has no such sensor"),
        (["--map", "given"], "live: {emergency_stpo: x}", "'emergency_stop'"),
        (["--map", "given"], "live: {emergency_stop: {topic: x, timeout_s: 1.01}}", "at most 1 s"),
        (["--state", "given"], '{"version": 1, "rob', "--new-walk"),
        (["--state", "given"], json.dumps(STATE), "--new-walk"),
        (["--state", "given"], json.dumps(STATE | {"site": "dock"}), "porter at dock"),
    ],
)
def test_bad_input_is_named_and_loses_nothing(surefoot, tmp_path, options, text, named):
    (tmp_path / "given").write_text(text)
    call = surefoot("live", "--robot", "porter", *options)
    assert call.code == 2 and named in call.err
    assert (tmp_path / "given").read_text() == text


def test_two_nodes_cannot_share_a_state(surefoot, tmp_path):
    with Memory(tmp_path / "state.json", "porter", "yard"):
        assert "another live" in surefoot("live", "--robot", "porter", "--state", "state.json").err


def test_the_missing_extra_is_named(surefoot, monkeypatch):
    for name in ("surefoot.live.node", "surefoot.live.dds.participant", "surefoot.live.outputs.outlets"):
        monkeypatch.delitem(sys.modules, name, raising=False)
    monkeypatch.setitem(sys.modules, "cyclonedds.builtin", None)
    call = surefoot("live", "--robot", "porter")
    assert call.code == 2 and "pip install 'surefoot[live]'" in call.err


def test_the_default_network_is_the_loopback_without_multicast():
    settings = ElementTree.fromstring(Network().cyclone_xml())
    (interface,) = settings.iter("NetworkInterface")
    assert interface.attrib == {"address": "127.0.0.1", "multicast": "false"}
    assert settings.findtext(".//AllowMulticast") == "false" and not list(settings.iter("Peer"))


def test_shadow_keeps_off_the_robots_own_topic():
    topics = [wire(load_robot("porter"), mode, None).velocity_topic for mode in (Mode.SERVICE, Mode.SHADOW)]
    assert topics == ["/cmd_vel", "/surefoot/cmd_vel"]


def test_the_shipped_messages_are_current_and_validly_named(surefoot):
    def files(folder):
        return {path.relative_to(folder): path.read_text() for path in folder.rglob("*.*")}

    written = files(Path(surefoot("live", "messages", "--json").json["package"]))
    assert written == files(ROOT / "ros/surefoot_msgs"), "Run `surefoot live messages --out ros`."
    for path, text in written.items():
        if path.suffix == ".msg":
            assert re.fullmatch(r"[A-Z][A-Za-z0-9]*", path.stem)
            assert all(re.fullmatch(r"[a-z](_?[a-z0-9])*", line.split()[1]) for line in text.splitlines())


def test_the_example_map_is_valid():
    wiring = wire(load_robot("porter"), Mode.SERVICE, ROOT / "examples/live-map.yaml")
    assert (ROOT / "examples/live-map.yaml").read_text() in (ROOT / "docs/live.md").read_text(
        encoding="utf-8"
    )
    assert wiring.inputs["emergency_stop"].timeout_s == 0.2
