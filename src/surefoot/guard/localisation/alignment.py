"""One belief of where the world frame lies on the site."""

import cmath
import math
from dataclasses import dataclass, field
from typing import Any, Self

from surefoot.guard.localisation.fixes import Fix, Pose
from surefoot.guard.state.doubt import Doubt

JUMP_SIGMAS = 4.0
"""A fix that misses by more has jumped. At 3σ, noise alone would jump every ten seconds."""


@dataclass(slots=True)
class Alignment:
    """site = e^(i·turn) · world + offset, with places as x + iy."""

    offset_m: complex = 0j
    turn_rad: float = 0.0
    lift_m: float = 0.0
    """The height on the site, less that in the world."""
    doubt: Doubt = field(default_factory=Doubt)
    """Of the robot's present place and heading."""

    @classmethod
    def joining(cls, site: Pose, world: Pose, doubt: Doubt, lift_m: float) -> Self:
        """The one that puts this pose of the world at that of the site. `lift_m` serves if it has no height."""
        turn_rad = math.remainder(site.heading_rad - world.heading_rad, math.tau)
        if math.isfinite(site.height_m):
            lift_m = site.height_m - world.height_m
        return cls(site.place_m - cmath.rect(1.0, turn_rad) * world.place_m, turn_rad, lift_m, doubt)

    def place(self, world_m: complex) -> complex:
        return cmath.rect(1.0, self.turn_rad) * world_m + self.offset_m

    def shift(self, about_m: complex, by_m: complex, by_rad: float) -> None:
        """Move the point `about_m` of the world across the site, and turn the world about it."""
        target_m = self.place(about_m) + by_m
        self.turn_rad = math.remainder(self.turn_rad + by_rad, math.tau)
        self.offset_m = target_m - cmath.rect(1.0, self.turn_rad) * about_m

    def miss(self, fix: Fix) -> tuple[complex, float]:
        """The fix's place and heading, less those that this alignment expects."""
        miss_rad = math.remainder(fix.site.heading_rad - fix.world.heading_rad - self.turn_rad, math.tau)
        return fix.site.place_m - self.place(fix.world.place_m), miss_rad

    def expects(self, fix: Fix) -> bool:
        miss_m, miss_rad = self.miss(fix)
        sigma_m = math.hypot(self.doubt.sigma_m, fix.sigma_m, fix.blur_m)
        sigma_rad = math.hypot(self.doubt.heading_rad, fix.sigma_rad, fix.blur_rad)
        return abs(miss_m) <= JUMP_SIGMAS * sigma_m and abs(miss_rad) <= JUMP_SIGMAS * sigma_rad

    def follow(self, fix: Fix) -> tuple[complex, float]:
        """Move toward the fix, and return the correction of place and of heading.

        gain = σ² / (σ² + σ_fix²);  σ ← (1 − gain)·σ + gain·σ_fix
        That σ holds however the two errors are correlated, so no number of fixes brings it under σ_fix.
        """
        miss_m, miss_rad = self.miss(fix)
        gain, sigma_m = _blend(self.doubt.sigma_m, fix.sigma_m)
        heading_gain, sigma_rad = _blend(self.doubt.heading_rad, fix.sigma_rad)
        self.shift(fix.world.place_m, gain * miss_m, heading_gain * miss_rad)
        if math.isfinite(fix.site.height_m):
            self.lift_m += gain * (fix.site.height_m - fix.world.height_m - self.lift_m)
        self.doubt = Doubt(sigma_m**2, 0.0, sigma_rad)
        return gain * miss_m, heading_gain * miss_rad

    def snapshot(self, ground_m: float) -> dict[str, Any]:
        """After a restart the world's height starts again from zero, where it is now `ground_m`."""
        transform = [self.offset_m.real, self.offset_m.imag, self.turn_rad, self.lift_m + ground_m]
        return {"site_from_world": transform, "doubt": self.doubt.snapshot()}

    @classmethod
    def restored(cls, saved: dict[str, Any]) -> Self:
        x_m, y_m, turn_rad, lift_m = map(float, saved["site_from_world"])
        if not math.isfinite(x_m + y_m + turn_rad + lift_m):
            raise ValueError("site_from_world")
        return cls(complex(x_m, y_m), turn_rad, lift_m, Doubt.restored(saved["doubt"]))


def _blend(sigma: float, sigma_fix: float) -> tuple[float, float]:
    gain = sigma**2 / (sigma**2 + sigma_fix**2)
    return gain, (1.0 - gain) * sigma + gain * sigma_fix
