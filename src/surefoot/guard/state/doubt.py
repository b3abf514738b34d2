"""How far dead reckoning may have gone wrong."""

import math
from dataclasses import dataclass
from typing import Self

from surefoot.core.numerics.quick import quick


@quick
@dataclass(frozen=True, slots=True)
class Doubt:
    """The errors of a place and a heading, kept apart by how each adds up.

    σ² = scatter + |swept|² + bias²
    """

    scatter_m2: float = 0.0
    """Errors that are independent from second to second. Their variances add."""
    bias_m: float = 0.0
    """Errors that may all lead the same way, such as odometry's bias. Their σ add."""
    heading_rad: float = 0.0
    """σ of the heading."""
    swept_m: complex = 0j
    """Where one σ of the heading has carried the place, across the way."""

    @property
    def variance_m2(self) -> float:
        return self.scatter_m2 + abs(self.swept_m) ** 2 + self.bias_m**2

    @property
    def sigma_m(self) -> float:
        return math.sqrt(self.variance_m2)

    def grown(
        self, moved_m: complex = 0j, scatter_m2: float = 0.0, bias_m: float = 0.0, heading_rad: float = 0.0
    ) -> "Doubt":
        """After a move during which these errors were added."""
        mean_heading_rad = self.heading_rad + heading_rad / 2
        return Doubt(
            self.scatter_m2 + scatter_m2,
            self.bias_m + bias_m,
            self.heading_rad + heading_rad,
            self.swept_m + mean_heading_rad * moved_m,
        )

    def snapshot(self) -> list[float]:
        return [self.scatter_m2, self.bias_m, self.heading_rad, self.swept_m.real, self.swept_m.imag]

    @classmethod
    def restored(cls, saved: list[float]) -> Self:
        scatter_m2, bias_m, heading_rad, swept_x_m, swept_y_m = map(float, saved)
        if not (min(scatter_m2, bias_m, heading_rad) >= 0.0 and sum(map(abs, saved)) < 1e100):
            raise ValueError("doubt")
        return cls(scatter_m2, bias_m, heading_rad, complex(swept_x_m, swept_y_m))


AT_THE_START = Doubt(scatter_m2=0.01**2, heading_rad=0.008)
"""The base is placed from its feet through the legs and a first guess of the tilt, which are not exact."""
