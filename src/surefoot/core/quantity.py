"""A value that carries its uncertainty and where it came from."""

from dataclasses import dataclass
from enum import StrEnum


class Origin(StrEnum):
    MEASURED = "measured"
    STATED = "stated"
    ASSUMED = "assumed"
    COMPUTED = "computed"
    SIMULATED = "simulated"


@dataclass(frozen=True, slots=True)
class Quantity:
    value: float
    sigma: float
    origin: Origin

    def lower(self, sigmas: float) -> float:
        return self.value - sigmas * self.sigma

    def upper(self, sigmas: float) -> float:
        return self.value + sigmas * self.sigma
