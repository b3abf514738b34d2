"""Whether an orientation is one at all, and the other ways in which its numbers might have been meant."""

import numpy as np

from surefoot.core.units import Array
from surefoot.logs.checks.findings import Findings
from surefoot.logs.mapping.rotations import matrices, world_from_part
from surefoot.logs.mapping.samples import MappedSamples

_TOLERANCE = 0.05


def is_rotation(samples: MappedSamples, names: tuple[str, ...], subject: str, found: Findings) -> bool:
    values = samples.stack(names)
    values = values[np.isfinite(values).all(axis=1)]
    if not len(values):
        return False
    found.ran("orientations are rotations")
    if len(names) == 4:
        lengths = np.linalg.norm(values, axis=1)
        bad = np.abs(lengths - 1) > _TOLERANCE
        worst = lengths[np.abs(lengths - 1).argmax()]
        fault = "is all zeros" if worst == 0 else f"has length {worst:.3g}, not 1"
        kind, message = "quaternion", f"the quaternion {fault} in {bad.mean():.0%} of the samples looked at."
    else:
        rotations = values.reshape(-1, 3, 3)
        skew = np.abs(rotations @ rotations.transpose(0, 2, 1) - np.eye(3)).max(axis=(1, 2))
        bad = ~((skew <= _TOLERANCE) & (np.linalg.det(rotations) > 0))
        kind, message = (
            "rotation",
            f"r11 to r33 are not a rotation in {bad.mean():.0%} of the samples looked at.",
        )
    if bad.any():
        found.fail(
            kind, subject, f"{message} Check which fields they come from, and that the source was running."
        )
    return not bad.any()


def other_readings(samples: MappedSamples, names: tuple[str, ...]) -> list[tuple[str, str, Array]]:
    """Each with the fault's kind, its remedy, and the rotations that it gives."""
    inverse = "the orientation seems to be sensor from world. Map it with 'inverse: true'."
    readings = [("frame", inverse, world_from_part(samples, names).transpose(0, 2, 1))]
    if len(names) == 4:
        order = "the quaternion seems to be in the wrong order (xyzw or wxyz). Give its 'order' in a map."
        shifted = (matrices(np.roll(samples.stack(names), shift, axis=1)) for shift in (1, -1))
        readings = [("quaternion_order", order, rotations) for rotations in shifted] + readings
    return readings
