"""The doctor's notebook: the values for the two files, and what it found and missed."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from surefoot.core.robot import Robot
from surefoot.core.robot.sensors import Mount
from surefoot.core.units import NS_PER_S
from surefoot.live.decoding.messages import MalformedError, Messages
from surefoot.live.doctor.traffic import Heard, Traffic, stamp_of
from surefoot.live.inputs.placement import Placement
from surefoot.logs.mapping.transform_chain import STATIC_SUFFIX, TRANSFORMS, RigidPose

LONGEST_LATENCY_S = 2.0
"""A stamp that is older than this on arrival is on another clock."""


class Presence(StrEnum):
    FOUND = "FOUND"
    REVIEW = "REVIEW"
    """It was drafted with a guess."""
    MISSING = "MISSING"


@dataclass(frozen=True, slots=True)
class Observation:
    subject: str
    presence: Presence
    message: str


class Draft:
    def __init__(self, robot: Robot, traffic: Traffic) -> None:
        self.robot = robot
        self.traffic = traffic
        self.messages = Messages()
        self.placement = Placement(robot)
        self.keys: dict[str, Any] = {}
        """For the top of the description."""
        self.sensors: dict[str, dict[str, Any]] = {}
        self.streams: list[dict[str, Any]] = []
        self.live: dict[str, Any] = {}
        self.observations: list[Observation] = []
        trees = [each.topic for each in traffic.of(*TRANSFORMS) if each.topic.endswith("/tf")]
        self.tf_topic = min(trees, key=len, default="/tf")
        for static, message in self.transforms():
            self.placement.tree.hear(message, static)
        if self.tf_topic != "/tf":
            self.live["tf"] = self.tf_topic

    def found(self, subject: str, message: str) -> None:
        self.observations.append(Observation(subject, Presence.FOUND, message))

    def review(self, subject: str, message: str) -> None:
        self.observations.append(Observation(subject, Presence.REVIEW, message))

    def missing(self, subject: str, message: str) -> None:
        self.observations.append(Observation(subject, Presence.MISSING, message))

    def decoded(self, heard: Heard) -> Iterator[Any]:
        for data in heard.messages:
            with suppress(MalformedError):
                yield self.messages.decode(data, self.messages.known(heard.type))

    def firsts(self, *types: str) -> list[tuple[Heard, Any]]:
        """Each topic of these types, the busiest first, with its first message that can be read."""
        pairs = ((heard, next(self.decoded(heard), None)) for heard in self.traffic.of(*types))
        return [(heard, message) for heard, message in pairs if message is not None]

    def transforms(self) -> Iterator[tuple[bool, Any]]:
        """Each message of tf, and whether it is static. Those come first."""
        for topic in (self.tf_topic + STATIC_SUFFIX, self.tf_topic):
            if (heard := self.traffic.published.get(topic)) and heard.type in TRANSFORMS:
                yield from ((topic != self.tf_topic, message) for message in self.decoded(heard))

    def mount(self, subject: str, heard: Heard, frame: str) -> dict[str, Any] | None:
        """Of a sensor's frame on the model. None, and a note of what is missing, if tf does not place it."""
        found = self.placement.tree.attachment(frame.lstrip("/"))
        if found is None:
            self.missing(
                subject,
                f"{heard.topic} is in the frame {frame!r}, which tf does not join to the robot. "
                f"Publish a static transform to it from {self.robot.base} or another link of the model.",
            )
            return None
        if not found.fixed:
            self.review(
                subject,
                f"{frame} moves on {found.link} by a joint that the model lacks.",
            )
        if described := getattr(self.robot.sensors, subject):
            try:
                self.placement.check(frame.lstrip("/"), described.mount)
            except MalformedError as error:
                self.review(subject, f"{str(error).partition('. ')[0]}. The draft has tf's.")
            else:
                return Mount.model_dump(described.mount, mode="json", exclude_defaults=True)
        return {"body": found.link, **placed(found.link_from_frame)}

    def timing(self, subject: str, heard: Heard) -> dict[str, float]:
        """Of a topic whose messages start with a header."""
        stamps_ns = [stamp_of(start) for _, start in heard.starts]
        arrivals_ns = [arrived_ns for arrived_ns, _ in heard.starts]
        timing = rate_of(stamps_ns if all(stamps_ns) else arrivals_ns)
        latency_s = float(np.median(np.subtract(arrivals_ns, stamps_ns))) / NS_PER_S
        if -0.01 < latency_s < LONGEST_LATENCY_S:
            return timing | {"latency_s": max(math.ceil(latency_s * 1000) / 1000, 0.0)}
        self.review(
            subject,
            f"The stamps of {heard.topic} are not on this computer's clock, so its latency is not known.",
        )
        return timing


def rate_of(stamps_ns: Sequence[int]) -> dict[str, float]:
    """To two figures, from the median interval, which lost messages do not move. Empty if that cannot be told."""
    intervals_ns = np.diff(np.unique(stamps_ns))
    return {"rate_hz": float(f"{NS_PER_S / np.median(intervals_ns):.2g}")} if len(intervals_ns) else {}


def placed(pose: RigidPose) -> dict[str, list[float]]:
    return {
        "position_m": (np.round(pose[:3], 4) + 0.0).tolist(),
        "quat": (np.round(pose[3:], 6) + 0.0).tolist(),
    }


def at_rate(heard: Heard, timing: dict[str, float]) -> str:
    return f"{heard.topic} at {timing['rate_hz']:g} Hz" if "rate_hz" in timing else f"{heard.topic}, once"
