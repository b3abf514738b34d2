"""`live doctor`: listen to a running stack, draft what `live` needs, and say what is missing."""

import math
import os
import shlex
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from surefoot.analysis.robot_draft.guess import guess_robot
from surefoot.commands.bring_up._subject import Name, safe_name
from surefoot.core.errors import InputError
from surefoot.core.files.description import validate
from surefoot.core.files.outputs import DEFAULT_OUT, write_text
from surefoot.core.files.yaml_text import commented_yaml
from surefoot.core.kinds import Exit
from surefoot.core.robot import Robot, load_robot
from surefoot.core.robot.sensors import Sensors
from surefoot.guard.physics.model.files import SUFFIXES
from surefoot.live.dds.network import LOOPBACK, Network, chosen_network
from surefoot.live.doctor.body import BODY, draft_body, draft_pose
from surefoot.live.doctor.control import draft_command, draft_emergency_stop
from surefoot.live.doctor.draft import Draft, Observation, Presence
from surefoot.live.doctor.perception import draft_depth, draft_lidar, draft_people
from surefoot.live.doctor.traffic import listen, read_bag

_STEPS = (draft_body, draft_pose, draft_lidar, draft_depth, draft_people, draft_emergency_stop, draft_command)
_NEEDS_A_TOPIC = (
    "feet",
    "wrists",
    "touch",
    "windings",
    "odometry",
    "localisation",
    "depth",
    "surface",
    "people",
    "lidar",
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Diagnosis:
    version: int = 1
    observations: tuple[Observation, ...]
    topics: dict[str, str]
    """The type of every topic that has a publisher."""
    description: Path | None = None
    map: Path | None = None
    """Neither is written unless the robot's IMU and joints were heard."""
    next: tuple[str, ...] = ()
    """The commands that lead on to shadow mode."""

    @property
    def exit_code(self) -> Exit:
        return Exit.GOOD if self.description else Exit.NOT_ENOUGH_EVIDENCE


def live_doctor(
    robot: Name,
    *,
    bag: Name | None = None,
    duration: float = 10.0,
    force: bool = False,
    domain: int | None = None,
    interface: str = LOOPBACK,
    peers: tuple[str, ...] = (),
    multicast: bool = False,
    dds_config: Name | None = None,
    out: Name = DEFAULT_OUT,
    ended: Callable[[], bool] = lambda: False,
    say: Callable[[str], None] = lambda _: None,
) -> Diagnosis:
    """Write `out`/NAME-live.yaml and NAME-map.yaml. `robot` is a description, a URDF or an MJCF, and is not changed."""
    if not 0 < duration < math.inf:
        raise InputError(
            f"{duration} is not a duration", "Give it in seconds, above zero.", place="--duration"
        )
    network = chosen_network(domain, interface, peers, multicast, dds_config)
    guess = guess_robot(Path(robot)) if Path(robot).suffix.lower() in SUFFIXES else None
    described = guess.robot if guess else load_robot(robot)
    folder = Path(out)
    robot_file, map_file = (folder / f"{safe_name(described.name)}-{end}.yaml" for end in ("live", "map"))
    for file in (robot_file, map_file):
        if file.exists() and not force:
            raise InputError(
                "already exists, and may hold your edits", "Give --force, or another --out.", file
            )
    if bag is None:
        from surefoot.live.dds.participant import Participant

        with Participant(network, say) as participant:
            say(f"Listening for {duration:g} s on {network}.")
            traffic = listen(participant, duration, ended)
    else:
        traffic = read_bag(Path(bag), duration)
    draft = Draft(described, traffic)
    for step in _STEPS:
        step(draft)
    topics = {topic: heard.type for topic, heard in sorted(traffic.published.items())}
    if any(each.subject == BODY and each.presence is Presence.MISSING for each in draft.observations):
        return Diagnosis(observations=tuple(draft.observations), topics=topics)
    for name in _NEEDS_A_TOPIC:
        if getattr(described.sensors, name) and name not in draft.sensors:
            draft.missing(
                name, "The description has this sensor, and no topic was drafted for it. Add one to the map."
            )
    review = dict(guess.review) if guess else {}
    for each in draft.observations:
        if each.presence is Presence.REVIEW and each.subject in draft.sensors:
            key = f"sensors.{each.subject}"
            review[key] = f"{review.get(key, '')} {each.message}".strip()
    heading = "Drafted by `surefoot live doctor`. Check each entry marked REVIEW."
    comments = {key: f"REVIEW: {why}" for key, why in review.items()}
    write_text(robot_file, commented_yaml(_description(draft, folder), heading, comments))
    mapped = {"version": 1, "streams": draft.streams, "live": draft.live}
    guessed = {"live.people": "REVIEW: field_of_view_deg is a guess. Nobody may be able to hide within it."}
    write_text(map_file, commented_yaml(mapped, heading, guessed))
    return Diagnosis(
        observations=tuple(draft.observations),
        topics=topics,
        description=robot_file,
        map=map_file,
        next=_next_commands(described, robot_file, map_file, network, "/clock" in topics and bag is None),
    )


def _description(draft: Draft, folder: Path) -> dict[str, Any]:
    """A value that the description states is kept. Only a mount gives way to tf."""
    robot = draft.robot
    hashed: Any = {
        "simulated": True,
        "model": {"digest"},
        "controller": {"digest"} if robot.controller.files or robot.controller.policy else set(),
    }
    document = {
        "version": 1,
        **robot.model_dump(mode="json", exclude_defaults=True, exclude=hashed),
        **draft.keys,
    }
    stated = robot.sensors.model_dump(mode="json", exclude_unset=True, exclude_none=True)
    sensors = document["sensors"]
    for name, drafted in draft.sensors.items():
        own = sensors.get(name, {}) | stated.get(name, {})
        sensors[name] = drafted | own | {key: drafted[key] for key in ("mount",) if key in drafted}
    validate(Sensors, sensors, "the drafted sensors")
    if robot.model.file:
        document["model"]["file"] = os.path.relpath(robot.model.file.resolve(), folder.resolve())
    if robot.controller.files:
        document["controller"]["files"] = [
            os.path.relpath(file, folder.resolve()) for file in robot.controller.files
        ]
    if robot.controller.policy:
        document["controller"]["policy"] = os.path.relpath(robot.controller.policy, folder.resolve())
    return document


def _next_commands(
    robot: Robot, robot_file: Path, map_file: Path, network: Network, has_clock: bool
) -> tuple[str, ...]:
    folder = robot_file.parent
    site = [] if robot.site else [["surefoot", "site", "init", "site", "--out", str(folder)]]
    shadow = ["surefoot", "live", "--robot", str(robot_file), "--map", str(map_file), "--mode", "shadow"]
    shadow += [] if robot.site else ["--site", str(folder / "site.yaml")]
    shadow += [*network.options(), *(["--sim-time"] if has_clock else [])]
    return tuple(map(shlex.join, (*site, shadow)))
