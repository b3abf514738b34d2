"""Findings about the payload."""

from dataclasses import dataclass

from surefoot.core.units import Vec3


@dataclass(frozen=True, slots=True)
class BodyShare:
    """The part of the payload that one link of the model carries, in that link's frame."""

    body: str
    mass_kg: float
    com_m: Vec3
    inertia_kgm2: Vec3


@dataclass(frozen=True, slots=True)
class LoadedModel:
    version: int
    shares: tuple[BodyShare, ...]
    """What to add to the empty model now, the blend included."""


@dataclass(frozen=True, slots=True)
class CarryPosture:
    payload_offset_m: float


@dataclass(frozen=True, slots=True)
class ReleaseOption:
    admitted: bool
    reason: str


@dataclass(frozen=True, slots=True)
class PayloadView:
    """What is known of the load, for the other stages."""

    loaded_model: LoadedModel | None = None
    carry_posture: CarryPosture | None = None
    release: ReleaseOption | None = None
