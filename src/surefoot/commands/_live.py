"""`live`: the guard on ROS 2 topics."""

import gc
import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from surefoot.commands.bring_up._subject import robot_at_site
from surefoot.core.errors import InputError, suggest
from surefoot.core.evidence.admitted import AdmittedSet, load_admitted
from surefoot.core.files.outputs import DEFAULT_OUT
from surefoot.core.kinds import Exit, Mode
from surefoot.core.policy import load_policy
from surefoot.evidence.store.currency import require_current
from surefoot.guard.checkpoint.checkpoints import Checkpointer, build
from surefoot.guard.guard import Guard
from surefoot.live.dds.network import LOOPBACK, chosen_network
from surefoot.live.decoding.messages import write_package
from surefoot.live.health import DiagnosticStatus, Level, Pace
from surefoot.live.inputs.intake import Intake
from surefoot.live.inputs.tally import Tally
from surefoot.live.memory import Memory, usual_file
from surefoot.live.wiring import wire
from surefoot.logs.run.header import LIVE, RunHeader, model_text_of
from surefoot.logs.segments.segment_writer import SEGMENT_S, Rotation, writing_segments

Source = str | PathLike[str]


@dataclass(frozen=True, slots=True, kw_only=True)
class Live:
    version: int = 1
    mode: Mode
    gravity_mps2: float
    estimated: bool
    """Enough came to estimate the robot's state."""
    resumed: bool
    """Whether the node went on with the walk saved in `state`."""
    pace: Pace
    topics: tuple[Tally, ...]
    log: Path
    """The run's one segment, or the folder if it has more."""
    state: Path

    @property
    def exit_code(self) -> Exit:
        return Exit.GOOD if self.estimated else Exit.NOT_ENOUGH_EVIDENCE


@dataclass(frozen=True, slots=True, kw_only=True)
class MessagePackage:
    version: int = 1
    package: Path

    @property
    def exit_code(self) -> Exit:
        return Exit.GOOD


def live_messages(*, out: Source = DEFAULT_OUT) -> MessagePackage:
    """Write `surefoot_msgs`, for `colcon build`."""
    return MessagePackage(package=write_package(Path(out)))


def live(
    robot: Source,
    site: Source | None = None,
    *,
    map: Source | None = None,
    admitted: Source | None = None,
    policy: Source | None = None,
    mode: str = "service",
    state: Source | None = None,
    new_walk: str | None = None,
    sim_time: bool = False,
    simulated: bool = False,
    page_port: int = 0,
    duration: float | None = None,
    segment: float = SEGMENT_S,
    disk: float | None = None,
    domain: int | None = None,
    interface: str = LOOPBACK,
    peers: tuple[str, ...] = (),
    multicast: bool = False,
    dds_config: Source | None = None,
    out: Source = DEFAULT_OUT,
    ended: Callable[[], bool] = lambda: False,
    say: Callable[[str], None] = lambda _: None,
) -> Live:
    """Run for `duration` seconds, or until `ended()`. `say` is given each piece of news, off the loop's thread."""
    # These need the extra.
    from surefoot.live.dds.participant import Participant
    from surefoot.live.node import Node
    from surefoot.live.page.desk import Desk
    from surefoot.live.page.view import site_view
    from surefoot.live.reporter import Reporter

    if duration is not None and not 0 < duration < math.inf:
        raise InputError(
            f"{duration} is not a duration", "Give it in seconds, above zero.", place="--duration"
        )
    if new_walk is not None and not new_walk.strip():
        raise InputError("the reason is empty", "Say why the last walk is over.", place="--new-walk")
    if mode not in tuple(Mode):
        raise InputError(f"unknown mode '{mode}'", suggest(mode, Mode), place="--mode")
    network = chosen_network(domain, interface, peers, multicast, dds_config)
    described, place = robot_at_site(robot, site, say, simulated)
    wiring = wire(described, Mode(mode), map, simulated)
    evidence = AdmittedSet.empty(described, place) if admitted is None else load_admitted(admitted)
    if mode == Mode.SERVICE:
        require_current(evidence)
    rules = evidence.policy_with(load_policy(policy))
    guard = Guard(described, place, rules, evidence, mode)
    intake = Intake(described, rules, guard.joint_names, wiring)
    guard.warm_up()
    state_file = (
        usual_file(described.name, place.name, sim_time or simulated) if state is None else Path(state)
    )
    with Memory(state_file, described.name, place.name) as memory, ThreadPoolExecutor(1) as voice:
        if state is None:
            memory.adopt(Path(out) / "live-state.json")
        if (snapshot := None if new_walk else memory.recall()) is not None:
            try:
                guard.restore(snapshot)
            except InputError as error:
                raise memory.damaged(error) from None
        rotation = Rotation(Checkpointer(guard).take, build(), segment, disk)
        say(f"Going on with the walk in {state_file}." if snapshot else f"A new walk, kept in {state_file}.")
        header = RunHeader(
            robot=described,
            site=place,
            policy=rules,
            admitted=evidence,
            mode=Mode(mode),
            joint_names=guard.joint_names,
            model_text=model_text_of(described),
            snapshot=snapshot,
            metadata={"source": LIVE, "new_walk": new_walk, "sim_time": sim_time, "map": wiring.plan},
        )

        def tell(status: DiagnosticStatus) -> None:
            voice.submit(
                say, f"{'' if status.level is Level.OK else 'warning: '}{status.name}: {status.message}"
            )

        with (
            Desk(site_view(place, described.name, Mode(mode)), page_port, state_file) as desk,
            Participant(network, say) as participant,
            Reporter(guard, header, wiring, intake, participant, desk, tell) as reporter,
            writing_segments(Path(out), LIVE, header, rotation) as log,
        ):
            if new_walk:
                # Only now is the reason in the log.
                memory.end_walk()
            node = Node(guard, header, wiring, intake, participant, memory, sim_time, reporter)
            say(f"The operator's page is at {desk.address}")
            say(
                f"Guarding {described.name} in {mode} mode on {network}. Commands go to {wiring.velocity_topic}."
            )
            # A full collection of all that is loaded would outlast the limits.
            gc.collect()
            gc.freeze()
            until = time.monotonic() + (duration or math.inf)
            try:
                node.run(log, lambda: ended() or time.monotonic() >= until)
            finally:
                gc.unfreeze()
    return Live(
        mode=Mode(mode),
        gravity_mps2=place.gravity_mps2,
        estimated=node.estimated,
        resumed=snapshot is not None,
        pace=node.pace,
        topics=tuple(replace(inlet.tally) for inlet in intake.inlets.values()),
        log=log.logs[0] if len(log.logs) == 1 else Path(out),
        state=state_file,
    )
