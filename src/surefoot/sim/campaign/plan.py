"""What a campaign runs, in a form that can be sent to a worker."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

from surefoot.core.files.description import PACKAGE, Document
from surefoot.core.files.digest import digest, file_digest
from surefoot.core.files.values import stated
from surefoot.sim.loop.controller_import import source_of
from surefoot.sim.loop.strategies import Strategy, at_slow_speed
from surefoot.sim.scenarios.scenario import Staging, draw_scenario, stage


@dataclass(frozen=True, slots=True, order=True)
class Job:
    """One run. With the plan, it decides the whole result."""

    strategy: Strategy
    seed: int
    slow_mps: float = 0.0
    """Zero for the other strategies, and for a `slow` that keeps its course's lowest limits."""


@dataclass(frozen=True, slots=True)
class CampaignPlan:
    document: Document
    gravity_mps2: float | None = None
    controller: str | None = None

    @property
    def name(self) -> str:
        return self.document.path.stem

    def job(self, strategy: Strategy, seed: int) -> Job:
        if strategy is not Strategy.SLOW:
            return Job(strategy, seed)
        return Job(strategy, seed, draw_scenario(self.document, seed).baselines.slow_mps or 0.0)

    def staging(self, job: Job, warn: Callable[[str], None] = lambda _: None) -> Staging:
        scenario, folder = draw_scenario(self.document, job.seed), self.document.path.parent
        staging = stage(scenario, self.name, folder, self.gravity_mps2, warn, self.controller)
        return at_slow_speed(staging, job.slow_mps) if job.slow_mps else staging

    def fingerprint(self) -> str:
        """Of all that a result depends on besides its job: the file, what it names, and Surefoot's code."""
        values = dict(self.document.values)
        baselines = values.pop("baselines", None) or {}
        staging = self.staging(Job(Strategy.MEASURED, 0))
        model, source = staging.robot.model.file, self.controller and source_of(self.controller)
        return digest(
            {
                "file": repr([values, [item for item in baselines.items() if item[0] != "slow_mps"]]),
                "descriptions": [
                    stated(each)
                    for each in (
                        staging.robot,
                        staging.site,
                        staging.admitted.model_copy(update={"read_at": None}),
                    )
                ],
                "model": model and file_digest(model),
                "controller": [self.controller, source and file_digest(source)],
                "code": _code_digest(),
            }
        )


@cache
def _code_digest() -> str:
    return digest({file.relative_to(PACKAGE).as_posix(): file_digest(file) for file in PACKAGE.rglob("*.py")})
