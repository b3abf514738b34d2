"""`live robot`: a scenario served on DDS as a stock G1."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from surefoot.commands.bring_up._subject import Name
from surefoot.core.errors import InputError
from surefoot.core.kinds import Exit
from surefoot.live.dds.network import chosen_network
from surefoot.sim.loop.referee import Outcome
from surefoot.sim.loop.trespass import Trespass
from surefoot.sim.loop.violations import Violation, violations_in
from surefoot.sim.scenarios.scenario import load_scenario

LATE_S = 0.1


@dataclass(frozen=True, slots=True, kw_only=True)
class Served:
    """All by simulator truth."""

    version: int = 1
    simulated: bool = True
    scenario: str
    seed: int
    gravity_mps2: float
    outcome: Outcome | None
    """None for a run that was ended from outside."""
    reason: str
    distance_m: float
    duration_s: float
    commands: int
    """How many velocities the walker was sent."""
    violations: tuple[Violation, ...]
    trespasses: tuple[Trespass, ...]

    @property
    def exit_code(self) -> Exit:
        sound = self.outcome in (None, Outcome.ARRIVED) and not (self.violations or self.trespasses)
        return Exit.GOOD if sound else Exit.BAD


def live_robot(
    scenario: Name,
    *,
    controller: str | None = None,
    seed: int = 0,
    drive: bool = False,
    lockstep: bool = False,
    rate: float = 1.0,
    duration: float | None = None,
    domain: int | None = None,
    ended: Callable[[], bool] = lambda: False,
    say: Callable[[str], None] = lambda _: None,
) -> Served:
    """Run until the robot arrives or falls, for `duration` simulated seconds, or until `ended()`.

    It stays on 127.0.0.1, so that nothing meant for it can reach a real robot's network through it.
    """
    # These need the extra.
    from surefoot.live.dds.participant import Participant
    from surefoot.sim.served.robot import ServedRobot

    for option, value in (("--rate", rate), ("--duration", 1.0 if duration is None else duration)):
        if not 0 < value < math.inf:
            raise InputError(f"{value} does not fit", "Give a number above zero.", place=option)
    if seed < 0:
        raise InputError(f"{seed} is negative", "Give a whole number from 0 up.", place="--seed")
    network = chosen_network(domain)
    staging = load_scenario(scenario, seed=seed, controller=controller)
    with Participant(network, say) as participant:
        robot = ServedRobot(staging, seed, participant, drives=drive, lockstep=lockstep)
        run = robot.run
        waiting = " Each tick waits for `surefoot live --sim-time`." if lockstep else ""
        say(f"Serving a simulated {staging.robot.name} on {network}.{waiting}")
        on_time = rate == 1.0 and not lockstep
        while run.ending is None and run.duration_s < (duration or math.inf) and not ended():
            robot.tick(ended)
            if robot.keep_pace(rate) > LATE_S and on_time:
                on_time = False
                say("warning: the simulator has fallen behind the clock. Let its clients follow /clock.")
    return Served(
        scenario=staging.name,
        seed=seed,
        gravity_mps2=staging.site.gravity_mps2,
        outcome=run.ending.outcome if run.ending else None,
        reason=run.ending.reason if run.ending else f"It was served for {run.duration_s:.1f} s.",
        distance_m=run.referee.distance_m,
        duration_s=run.duration_s,
        commands=robot.walker.obeyed,
        violations=tuple(violations_in(run)),
        trespasses=tuple(run.trespasses()),
    )
