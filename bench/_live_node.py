"""`surefoot live` as a process of its own, on 127.0.0.1 with multicast off, and a robot that talks to it."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from bench import _ros_messages as ros
from surefoot.core.limits import Limits
from surefoot.live.dds.participant import RELIABLE, SENSOR_DATA
from surefoot.live.decoding.messages import package_files
from surefoot.logs.run.derived import codec_for

DOMAIN = 20 + os.getpid() % 80
PATIENCE_S = 300
EPOCH_NS = 1000 * 10**9
LIMITS, TWIST = "surefoot_msgs/msg/Limits", "geometry_msgs/msg/Twist"


class Node:
    def __init__(self, process, errors):
        self.process, self._errors = process, errors

    @property
    def said(self):
        return self._errors.read_text(encoding="utf-8")

    def until(self, done, pause_s=0.01):
        """The first true value of `done()`."""
        deadline = time.monotonic() + PATIENCE_S
        while not (result := done()):
            assert self.process.poll() is None and time.monotonic() < deadline, self.said
            time.sleep(pause_s)
        return result

    def end(self):
        self.process.terminate()
        return json.loads(self.process.communicate(timeout=PATIENCE_S)[0])


@contextmanager
def _started(arguments, errors, greeting):
    """`surefoot live` with these arguments, once it has said the greeting."""
    words = [sys.executable, "-m", "surefoot", "live", *arguments, "--json", "--domain", DOMAIN]
    with (
        errors.open("w") as file,
        subprocess.Popen(map(str, words), stdout=subprocess.PIPE, stderr=file) as process,
    ):
        try:
            running = Node(process, errors)
            running.until(lambda: greeting in running.said, 0.1)
            yield running
        finally:
            process.kill()


def node(folder, *options):
    return _started(
        ["--out", folder, "--state", folder / "state.json", *options], folder / "said.txt", "Guarding"
    )


def served(scenario, *options):
    return _started(["robot", scenario, *options], scenario.with_name("robot-said.txt"), "Serving")


@cache
def shipped_types():
    """`surefoot_msgs` as a user's build would have it."""
    store = get_typestore(Stores.EMPTY)
    files = {name[4:-4]: text for name, text in package_files().items() if name.endswith(".msg")}
    parsed = (get_types_from_msg(text, f"surefoot_msgs/msg/{name}") for name, text in files.items())
    store.register({name: fields for each in parsed for name, fields in each.items()})
    return store


def limits_in(data):
    return codec_for(Limits).revive(shipped_types().deserialize_cdr(data, LIMITS))


class Link:
    """The robot's end."""

    def __init__(self, participant, running):
        self.participant, self.node, self._publishers = participant, running, {}
        self.limits = participant.subscribe("/surefoot/limits", LIMITS, RELIABLE)
        self.velocity = participant.subscribe("/cmd_vel", TWIST, RELIABLE)
        self.diagnostics = participant.subscribe(
            "/diagnostics", "diagnostic_msgs/msg/DiagnosticArray", RELIABLE
        )
        participant.wake_on(self.limits)
        running.until(lambda: self.limits.reader.get_subscription_matched_status().current_count)

    def publisher(self, topic, ros_type, quality=SENSOR_DATA):
        """Once the node listens to it."""
        if topic not in self._publishers:
            self._publishers[topic] = made = self.participant.publisher(topic, ros_type, quality)
            self.node.until(lambda: made.subscribers)
        return self._publishers[topic]

    def send(self, topic, ros_type, data):
        assert self.publisher(topic, ros_type).send(data)

    def release_stop(self):
        """One beat of an emergency stop that is not pressed."""
        self.send("/emergency_stop", *ros.wire(ros.make("std_msgs/Bool", False)))

    def step(self, t_ns):
        """Advance /clock, and wait for that tick's limits."""

        def answer():
            self.send("/clock", *ros.wire(ros.make("rosgraph_msgs/Clock", ros.stamp(t_ns))))
            self.participant.wait(10**9)
            return next(
                (each for _, data in self.limits.take() if (each := limits_in(data)).t_ns == t_ns), None
            )

        return self.node.until(answer, 0)


class Remote:
    """Takes the place of a simulated run's guard. A guard beside it gives the controller its estimate."""

    def __init__(self, link, local):
        self._link, self.local = link, local
        self.findings, self.sent, self.limits, self.expected = [], [], [], []

    @property
    def state(self):
        return replace(self.local.state, t_ns=self.local.state.t_ns - EPOCH_NS)

    @property
    def position(self):
        return self.local.position

    def step(self, frame):
        frame = ros.shifted(frame, EPOCH_NS)
        for message in ros.published(frame, self.local.joint_names):
            self._link.send(*message)
        self._link.release_stop()
        limits = self._link.step(frame.t_ns)
        self.sent.append(frame)
        self.limits.append(limits)
        self.expected.append(self.local.step(frame))
        return replace(limits, t_ns=limits.t_ns - EPOCH_NS, valid_until_ns=limits.valid_until_ns - EPOCH_NS)
