"""The proving ground: sets up short runs in commissioning mode, on the plan's samples."""

import zlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from surefoot.analysis.robot_draft.guess import resolve_robot
from surefoot.core.evidence.admitted import AdmittedSet, AnyTrial
from surefoot.core.kinds import Condition, GroundClass, Mode
from surefoot.core.site import load_site
from surefoot.evidence.trials.plan import Plan, Samples
from surefoot.evidence.trials.row import Subject
from surefoot.sim.loop.controller_import import driven_by
from surefoot.sim.loop.run import Run
from surefoot.sim.scenarios.scenario import Scenario, stage

T = TypeVar("T")
Section = Mapping[str, Any]


class ProvingGround:
    def __init__(
        self,
        plan: Plan,
        folder: Path,
        seed: int,
        tell: Callable[[str], None] = lambda _: None,
        controller: str | None = None,
        logs: Path | None = None,
    ) -> None:
        self.logs = logs
        """Where the log of a run that fails is kept."""
        robot = resolve_robot(plan.robot, tell, folder).model_copy(update={"simulated": True})
        robot, self._controller = driven_by(robot, controller, tell), controller
        self.plan, self.tell, self._folder, self._seed = plan, tell, folder, seed
        self.subject = Subject(robot, load_site(plan.site, folder), plan.policy)
        self.earned: list[AnyTrial] = []
        """What the earlier steps have shown. Later ones walk by its friction."""
        self.home = plan.grounds[0]
        """Where trials that need no particular ground are made."""

    def random(self, *name: object) -> np.random.Generator:
        """A stream for each name, so that a plan's other trials change no result."""
        return np.random.default_rng([self._seed, zlib.crc32(" ".join(map(str, name)).encode())])

    def samples(self, ground: GroundClass, condition: Condition) -> Samples:
        return next(
            each for each in self.plan.grounds if (each.ground, each.condition) == (ground, condition)
        )

    def segment(
        self, samples: Samples, length_m: float, truth: Section | None = None, **shape: Any
    ) -> Section:
        """On the sample with the least grip. Ground that may be frozen is tried frozen."""
        worst: dict[str, Any] = {"friction": min(samples.friction)}
        if samples.condition is Condition.FROZEN_POSSIBLE:
            worst |= {"condition": Condition.FROZEN, "temperature": 1.0, "moisture": 0.05}
        where = {"length": length_m, "ground": samples.ground, "condition": samples.condition}
        return {**where, "indoor": samples.indoor, "truth": {**worst, **(truth or {})}, **shape}

    def run(
        self,
        name: tuple[object, ...],
        course: Iterable[Section],
        time_limit_s: float,
        speed_mps: float | None = None,
        braking_mps2: float | None = None,
        **sections: Any,
    ) -> Run:
        """Ready to tick. The caps are the policy's, unless the trial is of higher ones."""
        self.tell(" ".join(map(str, name)))
        policy, (robot, site) = self.plan.policy, (self.subject.robot, self.subject.site)
        caps = {"commissioning_speed_mps": speed_mps, "commissioning_braking_mps2": braking_mps2}
        guard = policy.guard.model_copy(update={key: value for key, value in caps.items() if value})
        scenario = {
            "robot": self.plan.robot,
            "site": self.plan.site,
            "mode": Mode.COMMISSIONING,
            "policy": policy.model_copy(update={"guard": guard}),
            "speed": guard.commissioning_speed_mps,
            "course": list(course),
            "time_limit": time_limit_s,
            "physics": self.plan.physics,
            **sections,
        }
        staging = stage(Scenario.model_validate(scenario), beside=self._folder, controller=self._controller)
        admitted = AdmittedSet.empty(robot, site).holding(self.earned)
        return Run(replace(staging, admitted=admitted), int(self.random(*name).integers(2**31)))


def found(findings: Iterable[object], kind: type[T]) -> list[T]:
    return [finding for finding in findings if isinstance(finding, kind)]


def known(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
