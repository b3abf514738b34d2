"""The node as a process of its own. Each test waits for what it expects, however long that takes."""

import socket
import struct
from dataclasses import dataclass
from pathlib import Path

import pytest
from rosbags.typesys import Stores, get_typestore

from bench import _ros_messages as ros
from bench._live_node import DOMAIN, Link, Remote, limits_in, node
from surefoot.commands import audit
from surefoot.core.robot.hold import Hold
from surefoot.guard.guard import Guard
from surefoot.live.dds.network import Network, datagram_sockets
from surefoot.live.dds.participant import Participant, Quality
from surefoot.live.inputs.tally import Tally
from surefoot.live.node import Velocity
from surefoot.logs.run.derived import codec_for
from surefoot.logs.run.reader import RunLog
from surefoot.sim.loop.run import Run
from surefoot.sim.scenarios.scenario import Scenario, stage

pytestmark = pytest.mark.xdist_group("live")

SLICK = {"at": 0.2, "length": 3, "friction": 0.03, "y": 0.3, "width": 0.6}
COURSE = [{"length": 6.0, "ground": "PAVED", "truth": {"slicks": [SLICK]}}]


def same(ours, theirs):
    return codec_for(type(ours)).encode(ours) == codec_for(type(theirs)).encode(theirs)


@dataclass
class Walk:
    folder: Path
    options: list
    remote: Remote
    twists: list
    result: dict
    walked_m: float


@pytest.fixture(scope="module")
def walk(tmp_path_factory):
    """The simulated robot obeys the node's limits until a foot slips. Then its IMU dies."""
    folder = tmp_path_factory.mktemp("live")
    staging = stage(Scenario.model_validate({"robot": "porter", "speed": 1.0, "course": COURSE}))
    (folder / "site.yaml").write_text(staging.site.model_dump_json())
    options = ["--robot", "porter", "--site", folder / "site.yaml", "--admitted", "yard"]
    run, twists = Run(staging, 1), []
    with node(folder, *options, "--sim-time") as running, Participant(Network(DOMAIN)) as participant:
        link = Link(participant, running)
        run.limiter = remote = Remote(link, Guard(staging.robot, staging.site, None, staging.admitted))
        while run.duration_s < 6 and not (
            remote.limits and remote.limits[-1].binding["mu"] == "slip_ceiling"
        ):
            link.send("/cmd_vel_raw", *ros.wire(ros.twist(2.0)))
            run.tick()
            twists += [struct.unpack_from("<6d", data, 4) for _, data in link.velocity.take()]
        walked_m, sense = run.world.data.qpos[0], run.world.sense
        run.world.sense = lambda: sense() | {"imu": None}
        for _ in range(30):
            run.tick()
        result = running.end()
    return Walk(folder, options, remote, twists, result, walked_m)


def test_the_node_gives_the_limits_that_a_guard_in_the_loop_would(walk):
    remote = walk.remote
    assert walk.walked_m > 0.15 and remote.limits[-1].binding["mu"] == "slip_ceiling"
    differing = [
        ours.t_ns
        for ours, theirs in zip(remote.limits, remote.expected, strict=True)
        if not same(ours, theirs)
    ]
    assert not differing
    assert {each["malformed"] + each["skipped"] + each["out_of_order"] for each in walk.result["topics"]} == {
        0
    }


def test_the_command_is_filtered(walk):
    forward = [twist[0] for twist in walk.twists]
    most = max(limits.forward_mps for limits in walk.remote.limits if not limits.stop)
    assert forward[0] == 0 and 0.2 < max(forward) <= most < 2
    logged = [each for _, each in RunLog(walk.result["log"]).findings(Velocity)]
    assert logged[1].asked == (2, 0, 0) and logged[-1].sent == (0, 0, 0)


def test_a_dead_sensor_stops_the_robot_within_50_ms(walk):
    last_ns = max(frame.imu.t_ns for frame in walk.remote.sent if frame.imu)
    stopped = next(each for each in walk.remote.limits if each.t_ns > last_ns and "silent" in each.reason)
    assert stopped.stop and stopped.t_ns - last_ns <= 50e6


def test_the_log_holds_what_was_sent_and_replays(walk):
    logged = [frame for frame, _ in RunLog(walk.result["log"]).ticks()]
    assert all(same(ours, theirs) for ours, theirs in zip(logged, walk.remote.sent, strict=True))
    result = audit(walk.result["log"], out=walk.folder)
    assert (result.verdict, "/imu has a gap" in result.reason) == ("INCOMPLETE", True)
    assert not any(rule.verdict == "FAIL" for rule in result.rules)


def test_a_restart_keeps_the_slip_and_only_a_logged_action_forgets_it(walk, surefoot):
    def mu_after(*more):
        state = ["--state", walk.result["state"], "--domain", DOMAIN, "--duration", 0.05, "--json"]
        call = surefoot("live", *walk.options, *state, *more)
        header = RunLog(call.json["log"]).header
        guard = Guard(header.robot, header.site, header.policy, header.admitted)
        if header.snapshot:
            guard.restore(header.snapshot)
        limits = [guard.step(ros.shifted(frame, 10**11)) for frame in walk.remote.sent[:200]]
        return limits[-1].mu, call, header

    slipped = walk.remote.limits[-1].mu
    mu, call, _ = mu_after()
    assert (mu, call.code, call.json["resumed"]) == (slipped, 3, True)
    assert audit(call.json["log"], out=walk.folder).verdict == "INCOMPLETE"
    mu, call, header = mu_after("--new-walk", "The floor was dried.")
    assert mu > 2 * slipped and header.metadata["new_walk"] == "The floor was dried."
    assert mu_after()[0] > 2 * slipped


def test_on_the_system_clock_it_ticks_alone_and_reports_bad_topics(tmp_path):
    (tmp_path / "map.yaml").write_text("live: {emergency_stop: /button}")
    options = ["--robot", "porter", "--admitted", "yard", "--map", tmp_path / "map.yaml", "--mode", "shadow"]
    reports = {}

    def hears(name, words):
        for _, data in link.diagnostics.take():
            for status in ros.store().deserialize_cdr(data, "diagnostic_msgs/msg/DiagnosticArray").status:
                reports.setdefault(status.name, set()).add(status.message)
        return any(words in message for message in reports.get(f"surefoot: {name}", ()))

    def pressed():
        latest = [limits_in(data) for _, data in link.limits.take()[-1:]]
        return latest and ("emergency_stop" in latest[0].speed_bounds,)

    def pester():
        for _ in range(200):
            link.send("/surface", "surefoot_msgs/msg/SurfaceSample", b"\0\1\0\0" + bytes(26))
        link.send("/imu", "sensor_msgs/msg/Imu", ros.wire(ros.imu(0))[1][:60])
        return hears("/surface", "floods") and hears("/imu", "does not fit")

    with Participant(Network(DOMAIN)) as participant:
        # The button spoke once, before the node started.
        button = participant.publisher("/button", "std_msgs/msg/Bool", Quality(reliable=True, latched=True))
        button.send(ros.wire(ros.make("std_msgs/Bool", False))[1])
        with node(tmp_path, *options) as running:
            link = Link(participant, running)
            running.until(lambda: pressed() == (False,))
            button.send(ros.wire(ros.make("std_msgs/Bool", True))[1])
            running.until(lambda: pressed() == (True,))
            running.until(pester, 0.05)
            _odd = participant.publisher("/depth", "acme_msgs/msg/Depth")
            running.until(lambda: hears("inputs", "Not heard: imu"))
            running.until(lambda: hears("/depth", "not known"))
            result = running.end()
    topics = {each["topic"]: each for each in result["topics"]}
    assert topics["/imu"]["malformed"] == topics["/imu"]["received"] > 0
    assert topics["/surface"]["skipped"] > 0 and topics["/surface"]["flooded_s"] > 0
    assert "acme_msgs/msg/Depth is not known" in topics["/depth"]["problem"]
    assert (running.process.returncode, "warning: /imu" in running.said) == (3, True)
    log = RunLog(result["log"])
    assert log.complete and log.tick_count == result["pace"]["ticks"]
    assert any(tally.malformed for _, tally in log.findings(Tally))


def test_by_default_every_socket_is_tied_to_the_loopback():
    before = {inode for inode, _ in datagram_sockets()}
    with Participant(Network(DOMAIN)):
        devices = [
            each.getsockopt(socket.SOL_SOCKET, socket.SO_BINDTODEVICE, 16)
            for inode, each in datagram_sockets()
            if inode not in before
        ]
    assert len(devices) >= 2 and set(devices) == {b"lo\0"}


def test_a_robot_with_a_hold_is_sent_its_carrying_pose(tmp_path):
    staging = stage(Scenario.model_validate({"robot": "porter", "speed": 1.0, "course": COURSE}))
    hands = staging.robot.hands
    hold = Hold(kind="FOREARMS", left=hands.left, right=hands.right, pose_rad={"*_elbow": -0.5})
    robot = staging.robot.model_copy(update={"hold": hold})
    (tmp_path / "robot.yaml").write_text(
        robot.model_dump_json(exclude={"simulated"}, exclude_unset=True, by_alias=True)
    )
    run = Run(staging, 1)
    options = ["--robot", tmp_path / "robot.yaml", "--mode", "shadow", "--sim-time"]
    with node(tmp_path, *options) as running, Participant(Network(DOMAIN)) as participant:
        targets = participant.subscribe("/surefoot/arm_targets", "sensor_msgs/msg/JointState")
        run.limiter = Remote(
            Link(participant, running), Guard(staging.robot, staging.site, None, staging.admitted)
        )
        heard = []
        while not heard and run.duration_s < 3:
            run.tick()
            heard = list(targets.take())
    sent = get_typestore(Stores.ROS2_JAZZY).deserialize_cdr(heard[0][1], "sensor_msgs/msg/JointState")
    assert sent.name == ["left_elbow", "right_elbow"] and sent.position == pytest.approx(-0.5, abs=0.4)
