"""The question that is put to a gate."""

import math
from dataclasses import dataclass, replace
from typing import Self

from surefoot.core.kinds import Condition, FallProtection, GroundClass, PayloadClass
from surefoot.core.site import Zone
from surefoot.guard.gates.scope import Scope, walk_kind


@dataclass(frozen=True, slots=True)
class Case:
    """May the robot walk on this, with that? By default, the empty robot on firm, level ground outdoors."""

    ground: GroundClass
    condition: Condition
    outdoor: bool = True
    slope_deg: float = 0.0
    step_m: float = 0.0
    stiffness_n_per_m: float = math.inf
    payload_class: PayloadClass | None = None
    mass_kg: float = 0.0
    offset_m: float = 0.0
    protection: FallProtection | None = None

    @classmethod
    def in_zone(cls, zone: Zone, condition: Condition, stiffness_n_per_m: float = math.inf) -> Self:
        terrain = (zone.slope_deg, zone.step_m, stiffness_n_per_m)
        return cls(zone.ground, condition, not zone.indoor, *terrain, protection=zone.fall_protection)

    @classmethod
    def tried(cls, walk: Scope, outdoor: bool) -> Self:
        """The farthest that a walking trial went."""
        assert walk.ground and walk.condition
        terrain = (walk.slope_deg, walk.step_m, walk.stiffness_n_per_m)
        return cls(
            walk.ground, walk.condition, outdoor, *terrain, walk.payload_class, walk.mass_kg, walk.offset_m
        )

    def as_far_as(self, walk: Scope) -> Self:
        """That trial's reach, in this case's zone."""
        return replace(self.tried(walk, self.outdoor), protection=self.protection)

    @property
    def unloaded(self) -> Self:
        return replace(self, payload_class=None, mass_kg=0.0, offset_m=0.0)

    @property
    def walk(self) -> Scope:
        """The walking trial that it needs."""
        return Scope(
            walk_kind(self.payload_class is not None, self.step_m),
            self.ground,
            self.condition,
            self.payload_class,
            mass_kg=self.mass_kg,
            offset_m=self.offset_m,
            slope_deg=self.slope_deg,
            step_m=self.step_m,
            stiffness_n_per_m=self.stiffness_n_per_m,
        )
