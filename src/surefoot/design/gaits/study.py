"""What `surefoot gait` finds, and whether that is good."""

from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path

from surefoot.autonomy.walking.baked import Gaits
from surefoot.core.kinds import Exit
from surefoot.design.gaits.getting_up import Rise
from surefoot.design.gaits.shoving import Shoved
from surefoot.design.gaits.travelling import Travel

WRAP_RAD = 1e-3


class Part(StrEnum):
    BAKE = "bake"
    SHOVE = "shove"
    WALK = "walk"
    RUN = "run"
    BOUND = "bound"
    RISE = "rise"
    MAP = "map"


@dataclass(frozen=True, slots=True)
class BakedLoop:
    name: str
    period_s: float
    speed_mps: float
    turn_radps: float
    wrap_rad: float
    """The most by which a joint missed its own start after one period, before the loop was closed."""
    peak_torque_nm: float
    peak_rate_radps: float


@dataclass(frozen=True, slots=True)
class Outcome:
    part: Part
    verdict: str
    """PASS, FAIL, or SKIPPED for a part that this robot's model cannot be put to."""
    summary: str


@dataclass(frozen=True, slots=True, kw_only=True)
class GaitStudy:
    version: int = 1
    simulated: bool = True
    robot: str
    gravity_mps2: float
    pendulum_s: float
    seeds: tuple[int, ...]
    """One for each perturbed start."""
    verdict: str
    parts: tuple[Outcome, ...]
    loops: tuple[BakedLoop, ...]
    shoves: tuple[Shoved, ...]
    travels: tuple[Travel, ...]
    map: tuple[Travel, ...]
    rises: tuple[Rise, ...]
    files: tuple[Path, ...]
    report: Path
    gaits: Gaits | None = field(metadata={"json": False})

    @property
    def exit_code(self) -> Exit:
        return {"PASS": Exit.GOOD, "FAIL": Exit.BAD}.get(self.verdict, Exit.NOT_ENOUGH_EVIDENCE)
