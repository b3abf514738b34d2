"""Sample to limits with LowState at 500 Hz, a 20,000-point cloud at 10 Hz, and the operator's page open."""

import os
import struct
import time

import numpy as np

from bench import _ros_messages as ros
from bench._browser import address_of, browser_page
from bench._g1_policy import g1
from bench._live_node import DOMAIN, Link, node
from bench.live import Robot, replayed, spread, walked
from surefoot.commands import site_init
from surefoot.live.dds.network import Network
from surefoot.live.dds.participant import Participant

POINTS = 20_000
LIDAR = "sensors:\n  lidar: {mount: {body: pelvis, position_m: [0, 0, 0.45]}, scan: {}}\n"
SECONDS = int(os.environ.get("SECONDS_OF_CLOUD", 40))


def round_room():
    random = np.random.default_rng(0)
    angles = random.uniform(0, 2 * np.pi, POINTS)
    return np.column_stack([12 * np.cos(angles), 12 * np.sin(angles), random.uniform(-1, 1, POINTS)])


def measure(example):
    folder = example.folder
    rows = walked(example, SECONDS + 1)
    robot_file = folder / "g1.yaml"
    robot_file.write_text(robot_file.read_text().replace("sensors:\n", LIDAR))
    site = site_init("hall", size=(900, 900), indoor=True, closed_to_people=True, enclosed=True, out=folder)
    options = ["--robot", robot_file, "--site", site.description, "--map", "unitree-g1", "--mode", "shadow"]
    cloud_type, cloud = ros.wire(ros.cloud(0, round_room()))
    with (
        Participant(Network(DOMAIN)) as participant,
        node(folder, *options) as running,
        browser_page() as page,
    ):
        page.goto(address_of(running))
        link = Link(participant, running)
        clouds = link.publisher("/lidar", cloud_type)
        robot = Robot(link, rows)
        for _ in range(10 * SECONDS):
            clouds.send(cloud[:4] + struct.pack("<iI", *divmod(time.time_ns(), 10**9)) + cloud[12:])
            robot.play(0.1)
        print(f"the page says: {page.inner_text('#headline')}")
        result = running.end()
    *_, took_ns, differing = replayed(result["log"], robot)
    heard_t_ns, heard_ns = np.array(robot.heard).T
    arrived_ns = heard_ns[np.minimum(np.searchsorted(heard_t_ns, took_ns), len(heard_ns) - 1)]
    sent_ns = np.array([when for when, _ in robot.sent])[: len(took_ns)]
    lidar = next(each for each in result["topics"] if each["topic"] == "/lidar")
    print(
        f"clouds: {lidar['received']} received, {lidar['malformed']} malformed; {differing} ticks replay differently"
    )
    print(f"sample to limits: {spread(arrived_ns - sent_ns)} (targets: median 1 ms, 99% 3 ms)")


def main():
    with g1() as example:
        if example:
            measure(example)
