"""`surefoot live` on the system's clock, fed a G1's LowState at 500 Hz by another process on 127.0.0.1.

The samples are Unitree's policy walking in the simulator, recorded beforehand. After the walk comes a flood,
and then the robot falls silent several times. Set MINUTES for a walk of other than ten.
"""

import os
import struct
import time
from pathlib import Path

import numpy as np

from bench import _ros_messages as ros
from bench._g1_policy import g1
from bench._live_node import DOMAIN, Link, node
from surefoot.analysis.audit.moment import Breach
from surefoot.analysis.audit.replay import moments
from surefoot.analysis.audit.rules.record import Replays
from surefoot.commands.bring_up._site_init import site_init
from surefoot.live.dds.network import Network
from surefoot.live.dds.participant import Participant
from surefoot.logs.run.reader import RunLog

RATE_HZ, PERIOD_NS = 500, 2_000_000
FLOOD_S, JUNK_EACH_SAMPLE, SILENCES = 10, 10, 10


def walked(example, seconds):
    """Rows of accel, gyro, q, dq and tau."""
    run = example.run([{"length": seconds}], 0.8, 0, "none")
    rows, count = np.empty((round(seconds * RATE_HZ), 42), np.float32), 0
    while count < len(rows):
        run.tick()
        if (imu := run.frame.imu) and (joints := run.frame.joints):
            rows[count] = np.concatenate([imu.accel_mps2, imu.gyro_radps, joints.q, joints.dq, joints.tau])
            count += 1
    assert run.ending is None, run.ending
    return rows


class Robot:
    """Sends on the beat, and meanwhile notes when each tick's limits arrive."""

    def __init__(self, link, rows):
        self._link, self.rows = link, rows
        self._state = link.publisher("/lowstate", ros.LOW_STATE)
        self._command = ros.wire(ros.twist(0.8))
        link.send("/cmd_vel_raw", *self._command)
        self._start_ns, self._beat = time.time_ns(), 0
        self.sent, self.heard = [], []

    def play(self, seconds, silent=False, junk=None):
        """Returns when it began and ended."""
        began_ns = time.time_ns()
        for _ in range(round(seconds * RATE_HZ)):
            row = self.rows[self._beat]
            self._beat += 1
            _, data = ros.low_state(2 * self._beat, row[:3], row[3:6], row[6:18], row[18:30], row[30:])
            self._listen(self._start_ns + self._beat * PERIOD_NS)
            if not silent:
                self.sent.append((time.time_ns(), self._beat - 1))
                self._state.send(data)
            if self._beat % 25 == 0:
                self._link.send("/cmd_vel_raw", *self._command)
            for _ in range(JUNK_EACH_SAMPLE if junk else 0):
                junk.send(data[:200])
        return began_ns, time.time_ns()

    def _listen(self, until_ns):
        while True:
            self._link.participant.wait(until_ns - time.time_ns())
            taken, now_ns = self._link.limits.take(), time.time_ns()
            self.heard += [(struct.unpack_from("<q", data, 4)[0], now_ns) for _, data in taken]
            if now_ns >= until_ns:
                return


def replayed(log, robot):
    """Each tick's time, stop for silence and slip ceiling; the tick that answered each sample; the differing ticks."""
    ticks, took, differing, check = [], [], 0, Replays(RunLog(log).header)
    for now in moments(RunLog(log)):
        differing += isinstance(check(now), Breach)
        limits = now.logged.limits
        ticks.append((now.frame.t_ns, "state" in limits.speed_bounds, limits.binding["mu"] == "slip_ceiling"))
        while now.frame.imu and len(took) < len(robot.sent):
            took.append(now.frame.t_ns)
            if np.array_equal(robot.rows[robot.sent[len(took) - 1][1], :3], now.frame.imu.accel_mps2):
                break
    return *np.array(ticks).T, np.array(took), differing


def spread(values_ns):
    median, high, most = np.percentile(values_ns, [50, 99, 100]) / 1e6
    return f"median {median:.2f} ms, 99% {high:.1f} ms, most {most:.1f} ms"


def cpu_s(process):
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def main():
    with g1() as example:
        if example:
            measure(example, float(os.environ.get("MINUTES", 10)))


def measure(example, minutes):
    folder, rows = example.folder, walked(example, 60 * minutes + FLOOD_S + 2 * SILENCES)
    with Participant(Network(DOMAIN)) as participant:
        site = site_init(
            "hall", size=(900, 900), indoor=True, closed_to_people=True, enclosed=True, out=folder
        )
        options = ["--robot", folder / "g1.yaml", "--site", site.description, "--map", "unitree-g1"]
        with node(folder, *options, "--mode", "shadow") as running:
            link = Link(participant, running)
            junk = participant.publisher("/lowstate", ros.LOW_STATE)
            robot, before_s, loads = Robot(link, rows), cpu_s(running.process), []
            began_ns = time.time_ns()
            for _ in range(10):
                walk = began_ns, robot.play(6 * minutes)[1]
                loads.append(os.getloadavg()[0])
            used_s = cpu_s(running.process) - before_s
            flood, silences = robot.play(FLOOD_S, junk=junk), []
            for _ in range(SILENCES):
                robot.play(1.5)
                silences.append(robot.sent[-1][0])
                robot.play(0.15, silent=True)
            result = running.end()
        print(f"load average on {os.cpu_count()} cores: {min(loads):.1f} to {max(loads):.1f}", flush=True)
        t_ns, stops, slipped, took_ns, differing = replayed(result["log"], robot)
    heard_t_ns, heard_ns = np.array(robot.heard).T

    def arrival(ticks_ns):
        return heard_ns[np.minimum(np.searchsorted(heard_t_ns, ticks_ns), len(heard_ns) - 1)]

    sent_ns = np.array([when for when, _ in robot.sent])[: len(took_ns)]
    for label, (start, end) in (("walk", walk), ("flood", flood)):
        during, ticked = (start <= sent_ns) & (sent_ns < end), t_ns[(start <= t_ns) & (t_ns < end)]
        print(f"{label}, {(end - start) / 1e9:.0f} s: {len(ticked) * 1e9 / (end - start):.1f} ticks a second")
        print(f"    sample to limits: {spread((arrival(took_ns) - sent_ns)[during])} (target: median 2 ms)")
        print(
            f"    between ticks: {spread(np.diff(ticked))}; between samples: {spread(np.diff(sent_ns[during]))}"
        )
    print(
        f"the node used {used_s / (60 * minutes * RATE_HZ) * 1e6:.0f} µs of CPU for each sample of the walk"
    )
    walking = (walk[0] + 10**9 <= t_ns) & (t_ns < walk[1])
    print(
        f"in the walk: {(np.diff(stops[walking]) > 0).sum()} stops for lateness; slipped: {slipped[walking].any()}"
    )
    topic = next(each for each in result["topics"] if each["topic"] == "/lowstate")
    counts = ", ".join(f"{topic[key]:,.0f} {key}" for key in ("malformed", "skipped", "flooded_s"))
    print(f"of {FLOOD_S * RATE_HZ * JUNK_EACH_SAMPLE:,} cut messages: {counts}")
    moving = [last for last in silences if not stops[np.searchsorted(t_ns, last) - 1]]
    delays = [arrival(t_ns[(t_ns > last) & (stops > 0)][0]) - last for last in moving]
    print(
        f"last sample to a stop, in {len(moving)} silences that began with an estimate: {spread(delays or [np.nan])}"
    )
    print(
        f"ticks that replay differently: {differing} of {len(t_ns):,}; expiries: {result['pace']['expiries']}"
    )
