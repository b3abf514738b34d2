"""A client on Fast DDS, ROS 2's default middleware, whose types are generated from the shipped definitions."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from rosbags.interfaces import Nodetype

from bench import _ros_messages as ros
from bench._live_node import DOMAIN, EPOCH_NS, LIMITS, PATIENCE_S, TWIST, node, shipped_types
from surefoot.core.robot import load_robot
from surefoot.logs.run.reader import RunLog
from surefoot.sim.loop.run import Run
from surefoot.sim.loop.strategies import Strategy
from surefoot.sim.scenarios.scenario import Scenario, stage

pytestmark = pytest.mark.xdist_group("live")

USED = [LIMITS, TWIST, "sensor_msgs/msg/Imu", "sensor_msgs/msg/JointState", "std_msgs/msg/Bool"]
USED += ["rosgraph_msgs/msg/Clock", "diagnostic_msgs/msg/DiagnosticArray"]
SPELT = {"float64": "double", "bool": "boolean", "byte": "octet", "int32": "long", "uint32": "unsigned long"}
SPELT["int64"] = "long long"


def as_idl(names):
    """Each type after those that it uses, under the name that ROS 2 gives it in DDS."""
    definitions, structs = {**ros.store().fielddefs, **shipped_types().fielddefs}, {}

    def spelt(node, detail):
        if node == Nodetype.BASE:
            return SPELT.get(detail[0], detail[0])
        package, _, name = detail.split("/")
        if detail not in structs:
            members = " ".join(member(field, *kind) for field, kind in definitions[detail][1])
            structs[detail] = (
                f"module {package} {{ module msg {{ module dds_ {{ struct {name}_ {{ {members} }}; }}; }}; }};"
            )
        return f"{package}::msg::dds_::{name}_"

    def member(field, node, detail):
        if node == Nodetype.ARRAY:
            return f"{spelt(*detail[0])} {field}[{detail[1]}];"
        return (
            f"sequence<{spelt(*detail[0])}> {field};"
            if node == Nodetype.SEQUENCE
            else f"{spelt(node, detail)} {field};"
        )

    for name in names:
        spelt(Nodetype.NAME, name)
    return "\n".join(structs.values()) + "\n"


@pytest.fixture
def client(tmp_path):
    if not (shutil.which("fastddsgen") and shutil.which("g++")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("install g++, fastddsgen and libfastrtps-dev")
    (tmp_path / "messages.idl").write_text(as_idl(USED))
    source = Path(__file__).with_name("fast_dds_client.cpp")
    for words in (
        ["fastddsgen", "-cs", "-ppDisable", "messages.idl"],
        ["g++", "-std=c++14", "-w", "-I.", source, "-o", "client", "-lfastrtps", "-lfastcdr", "-pthread"],
    ):
        built = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
        assert built.returncode == 0, built.stdout + built.stderr
    return tmp_path / "client"


def test_a_fast_dds_robot_is_heard_and_reads_the_limits(client, tmp_path):
    course = [{"length": 6.0, "ground": "PAVED", "indoor": True, "closed_to_people": True}]
    staging = stage(Scenario.model_validate({"robot": "porter", "speed": 0.1, "course": course}))
    run, rows = Run(staging, 1, Strategy.NONE), []
    while len(rows) < 250:
        run.tick()
        if (imu := run.frame.imu) and (joints := run.frame.joints):
            values = (*imu.accel_mps2, *imu.gyro_radps, *joints.q, *joints.dq, *joints.tau)
            rows.append([EPOCH_NS + imu.t_ns, *map(float, values)])
    few = load_robot("porter").model_dump_json(
        exclude={
            "simulated": True,
            "sensors": {name for name, _ in staging.robot.sensors} - {"imu", "joint_torque"},
        }
    )
    (tmp_path / "robot.yaml").write_text(few)
    (tmp_path / "site.yaml").write_text(staging.site.model_dump_json())
    options = [
        "--robot",
        tmp_path / "robot.yaml",
        "--site",
        tmp_path / "site.yaml",
        "--mode",
        "commissioning",
    ]
    script = "\n".join(" ".join(map(str, row)) for row in (run.world.joint_names, *rows))
    with node(tmp_path, *options, "--sim-time") as running:
        said = subprocess.run(
            [client, str(DOMAIN)],
            input=script,
            capture_output=True,
            text=True,
            timeout=PATIENCE_S,
            check=True,
        )
        ticks = list(RunLog(running.end()["log"]).ticks())
    *lines, diagnostic = said.stdout.splitlines()
    heard = [line.split("\t") for line in lines]
    assert [(int(t), float(v), int(stop), int(corners), why) for t, v, stop, corners, why, _ in heard] == [
        (each.t_ns, each.forward_mps, each.stop, len(each.cop_left), each.reason) for _, each in ticks
    ]
    last = ticks[-1][0]
    assert [
        *last.imu.accel_mps2,
        *last.imu.gyro_radps,
        *last.joints.q,
        *last.joints.dq,
        *last.joints.tau,
    ] == rows[-1][1:]
    assert [frame.emergency_stop for frame, _ in ticks] == [False] * 240 + [True] * 10
    forward = [float(row[-1]) for row in heard]
    assert 0.05 < max(forward) <= 0.3 and forward[-10:] == [0] * 10
    assert diagnostic == "surefoot: guard"
