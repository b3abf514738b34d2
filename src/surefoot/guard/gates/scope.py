"""What a record covers, and what a gate needs. Both are a `Scope`."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from surefoot.core.evidence.admitted import AnyTrial, CheckTrial, DropTrial, FrictionTrial, WalkTrial
from surefoot.core.evidence.key import Sky, TrialKind
from surefoot.core.kinds import Condition, GroundClass, PayloadClass

WALKS = (TrialKind.WALK, TrialKind.STAIRS, TrialKind.BALLAST_WALK, TrialKind.LOADED_STAIRS)
_ROUNDING = 1e-6


@dataclass(frozen=True, slots=True)
class Scope:
    kind: TrialKind
    ground: GroundClass | None = None
    condition: Condition | None = None
    payload_class: PayloadClass | None = None
    sky: Sky | None = None
    released: bool = False
    name: str = ""
    least_kg: float = 0.0
    mass_kg: float = 0.0
    offset_m: float = 0.0
    slope_deg: float = 0.0
    step_m: float = 0.0
    speed_mps: float = 0.0
    stiffness_n_per_m: float = math.inf

    def covers(self, need: "Scope") -> bool:
        """The same subject, taken at least as far. NaN is covered by nothing."""
        return (
            self._subject == need._subject
            and self.least_kg <= need.mass_kg <= self.mass_kg
            and need.offset_m <= self.offset_m
            and need.slope_deg <= self.slope_deg + _ROUNDING
            and need.step_m <= self.step_m + _ROUNDING
            and need.speed_mps <= self.speed_mps
            and need.stiffness_n_per_m >= self.stiffness_n_per_m
        )

    @property
    def _subject(self) -> tuple[object, ...]:
        kind = TrialKind.WALK if self.kind in WALKS else self.kind
        return (kind, self.ground, self.condition, self.payload_class, self.sky, self.released, self.name)

    @property
    def detail(self) -> str:
        """Such as `DRY SAND, RIGID, to 13 kg`."""
        parts = (
            self.name,
            " ".join(filter(None, (self.condition, self.ground))),
            self.sky,
            self.payload_class,
            self.mass_kg and f"to {self.mass_kg:g} kg",
            self.offset_m and f"out to {self.offset_m:g} m",
            self.released and "released",
            self.slope_deg and f"slope {self.slope_deg:g}°",
            self.step_m and f"step {self.step_m * 1000:g} mm",
            self.stiffness_n_per_m < math.inf and f"down to {self.stiffness_n_per_m / 1000:g} kN/m",
            self.speed_mps and f"{self.speed_mps:g} m/s",
        )
        return ", ".join(str(part) for part in parts if part)

    def __str__(self) -> str:
        return f"{self.kind} ({self.detail})" if self.detail else str(self.kind)


def widest(needs: Iterable[Scope]) -> list[Scope]:
    """In the order of a bring-up, without any need that meeting another would meet too."""
    distinct = list(dict.fromkeys(needs))
    order = list(TrialKind)
    kept = (
        need
        for need in distinct
        if not any(other != need and other.kind is need.kind and other.covers(need) for other in distinct)
    )
    return sorted(kept, key=lambda need: order.index(need.kind))


def walk_kind(loaded: bool, step_m: float) -> TrialKind:
    return WALKS[2 * loaded + (step_m > 0)]


def kind_of(trial: AnyTrial) -> TrialKind:
    match trial:
        case FrictionTrial():
            return TrialKind.SLIP_ONSET
        case WalkTrial():
            return walk_kind(trial.payload_class is not None, trial.step_m)
        case DropTrial():
            return TrialKind.DROP
        case CheckTrial():
            return trial.kind
        case _:
            return TrialKind.ATTESTATION


def scopes_of(trial: AnyTrial) -> list[Scope]:
    """One, but for a walking trial that lists several conditions."""
    kind = kind_of(trial)
    match trial:
        case FrictionTrial():
            return [Scope(kind, trial.ground, trial.condition)]
        case WalkTrial():
            walked = Scope(
                kind,
                trial.ground,
                payload_class=trial.payload_class,
                least_kg=trial.mass_band_kg[0],
                mass_kg=trial.mass_band_kg[1],
                offset_m=trial.offset_band_m[1],
                slope_deg=trial.slope_deg,
                step_m=trial.step_m,
                speed_mps=trial.speed_mps,
                stiffness_n_per_m=trial.min_stiffness_n_per_m or math.inf,
            )
            return [replace(walked, condition=condition) for condition in trial.conditions]
        case DropTrial():
            least_kg, mass_kg = trial.mass_band_kg
            return [Scope(kind, payload_class=trial.payload_class, least_kg=least_kg, mass_kg=mass_kg)]
        case CheckTrial():
            where = (kind, trial.ground, trial.condition)
            return [
                Scope(
                    *where, sky=trial.sky, released=trial.released, mass_kg=trial.mass_kg, step_m=trial.step_m
                )
            ]
        case _:
            return [Scope(kind, name=trial.name)]
