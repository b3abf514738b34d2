"""`live` against a simulated G1 that is served on DDS, each in a process of its own."""

import json
import math
import os
import shlex
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import yaml

from bench._g1_policy import G1, SIGNED
from bench._live_node import DOMAIN, node, served
from surefoot import commands
from surefoot.live.node import Velocity
from surefoot.logs.run.reader import RunLog

pytestmark = pytest.mark.xdist_group("live")

SDK_PYTHON = Path(__file__).parents[2] / ".venv-sdk/bin/python"
MAPS = "unitree-g1+unitree-walker+slam-toolbox"
EQUIPPED = """sensors:
  people: {}
  lidar: {mount: {body: pelvis, position_m: [0, 0, 0.45]}, scan: {}}
  depth: {mount: {body: pelvis, position_m: [0.1, 0, 0.3], quat: [0.183, -0.683, 0.683, -0.183]}}
"""


@pytest.fixture
def hall(data, tmp_path):
    example = G1(data, tmp_path)
    commands.site_init("hall", size=(30, 8), **SIGNED, out=tmp_path)
    scenario = {"robot": "g1.yaml", "site": "hall.yaml", "speed": 0.3, "route": [[25, 4]]}
    (tmp_path / "walk.yaml").write_text(json.dumps(scenario))
    return example


def robot_in(hall, *options):
    return served(hall.folder / "walk.yaml", "--controller", hall.controller, "--drive", *options)


def guard_in(hall, *options):
    folder = hall.folder
    subject = ["--robot", folder / "g1.yaml", "--site", folder / "hall.yaml", "--map", MAPS]
    return node(folder, *subject, "--mode", "commissioning", "--sim-time", "--simulated", *options)


@contextmanager
def sdk_walker(data, folder):
    """Gives a function that returns what the SDK has decoded so far."""
    if not SDK_PYTHON.exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("run `make sdk`")
    words = [SDK_PYTHON, "-B", Path(__file__).with_name("unitree_sdk_walker.py"), str(DOMAIN)]
    told = folder / "sdk.jsonl"
    environment = {"PYTHONPATH": str(data / "unitree-sdk")}
    with (
        told.open("w") as file,
        subprocess.Popen(words, stdin=subprocess.PIPE, stdout=file, env=environment) as process,
    ):
        try:
            yield lambda: [json.loads(line) for line in told.read_text().split("\n")[:-1] if line[:1] == "{"]
        finally:
            process.kill()


def test_the_robot_walks_by_the_guards_requests_and_its_log_breaks_no_rule(hall):
    with guard_in(hall) as guard, robot_in(hall, "--lockstep", "--duration", 6, "--rate", 10) as robot:
        truth = json.loads(robot.process.communicate(timeout=300)[0])
        log = guard.end()["log"]
    sent_mps = [velocity.sent[0] for _, velocity in RunLog(log).findings(Velocity)]
    assert truth["distance_m"] == pytest.approx(6 * sum(sent_mps) / len(sent_mps), abs=0.35)
    assert truth["distance_m"] > 0.5
    assert "/api/sport/request is heard" in guard.said or "loop:" not in guard.said
    audit = commands.audit(log, out=hall.folder)
    assert (audit.verdict, audit.reason) == (
        "INCOMPLETE",
        "A commissioning run earns admission, and never proves it.",
    )


def test_unitrees_sdk_decodes_every_request_and_none_outlives_a_killed_node(hall, data):
    with (
        sdk_walker(data, hall.folder) as decoded,
        guard_in(hall) as guard,
        robot_in(hall, "--lockstep", "--rate", 10) as robot,
    ):
        guard.until(lambda: sum(any(each.get("velocity", ())) for each in decoded()) > 50, 0.1)
        guard.process.kill()
        guard.process.wait()
        killed_s = time.time()
        time.sleep(0.6)
        robot.process.kill()
        heard = decoded()
    requests = [each for each in heard if "velocity" in each]
    assert all(len(each["velocity"]) == 3 and 0 < each["duration"] <= 0.3 for each in requests)
    assert any(requests[-1]["velocity"])
    assert requests[-1]["at_s"] + requests[-1]["duration"] < killed_s + 0.5
    states = [each for each in heard if "knee" in each]
    assert 8 < sum(math.hypot(*each["accelerometer"]) for each in states) / len(states) < 12
    assert all(0 < each["knee"] < 1.5 for each in states)


def test_three_commands_lead_from_a_running_stack_to_shadow_mode(hall, surefoot):
    folder = hall.folder
    bare = (folder / "g1.yaml").read_text()
    (folder / "bare.yaml").write_text(bare)
    (folder / "g1.yaml").write_text(bare.replace("sensors:\n", EQUIPPED))
    with robot_in(hall):
        doctor = surefoot(
            "live", "doctor", "--robot", "bare.yaml", "--duration", 4, "--domain", DOMAIN, "--json"
        )
        assert doctor.code == 0, doctor.err
        make_site, shadow = (shlex.split(each)[1:] for each in doctor.json["next"])
        assert surefoot(*make_site).code == 0
        run = surefoot(*shadow, "--duration", 4, "--json")
    assert run.code == 0, run.err
    sensors = yaml.safe_load(Path(doctor.json["description"]).read_text())["sensors"]
    assert sensors["lidar"]["mount"]["position_m"] == pytest.approx([0, 0, 0.45], abs=1e-3)
    assert sensors["depth"]["mount"]["position_m"] == pytest.approx([0.1, 0, 0.3], abs=1e-3)
    log = RunLog(run.json["log"])
    assert all(log.samples(field) for field in ("imu", "joints", "pose", "people", "lidar", "depth"))
    assert not any(topic["malformed"] for topic in run.json["topics"])
