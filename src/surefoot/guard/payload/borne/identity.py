"""A weight from the scale, as the identity that the rest of the guard reads."""

import numpy as np

from surefoot.core.records.payload import IdentityVerdict, PayloadIdentity, WeighingSource
from surefoot.core.units import SIGMAS, Array, Vec3, to_ns
from surefoot.guard.payload.borne.gauge import Stretch
from surefoot.guard.payload.borne.scale import Weight
from surefoot.guard.payload.weighing.centre_of_mass import as_vector
from surefoot.guard.payload.weighing.inertia import bounding_inertia

ASSUMED_CONTAINER_M = (0.6, 0.4, 0.4)
"""Where the site signs no container: a large Euro tote."""
LEAST_SIGMA_M = 0.005
UP: Vec3 = (0.0, 0.0, 1.0)


def identity_of(
    weight: Weight, loaded: Stretch, container_m: Vec3, middle_m: Array, most_sigma_kg: float
) -> PayloadIdentity:
    """The centre of mass is from the supports' midpoint. `middle_m` is the container's middle, from there."""
    verdict = IdentityVerdict.UNKNOWN
    if not weight.is_consistent:
        verdict = IdentityVerdict.INCONSISTENT
        reason = (
            "No load on the supports explains these torques. It leans on the chest, or someone touches it."
        )
    elif weight.mass_kg < -SIGMAS * weight.sigma_kg:
        verdict = IdentityVerdict.INCONSISTENT
        reason = (
            f"The load pulls upward ({weight.mass_kg:.2f} kg): the sign is flipped, or the tare held a load."
        )
    elif not weight.sigma_kg <= most_sigma_kg:
        reason = (
            f"The torques give the mass only to ± {weight.sigma_kg:.1f} kg. Let the robot feel its empty hold first, "
            "and carry with the elbows ahead of the shoulders."
        )
    else:
        verdict = IdentityVerdict.IDENTIFIED
        reason = "One load on the supports explains the torques. The container bounds its height."
    measured = _measured(weight, container_m, middle_m) if verdict is IdentityVerdict.IDENTIFIED else {}
    return PayloadIdentity(
        verdict=verdict,
        reason=reason,
        source=WeighingSource.JOINT_TORQUE,
        bbox_m=container_m,
        t_start_ns=to_ns(loaded.start_s),
        t_end_ns=to_ns(loaded.end_s),
        **measured,  # type: ignore[arg-type]
    )


def _measured(weight: Weight, container_m: Vec3, middle_m: Array) -> dict[str, object]:
    """c = h/m, and ∂c/∂(m, h) = [−c, 1]/m. A centre is never less sure than its container makes it."""
    mass_kg = max(weight.mass_kg, 0.0)
    divisor_kg = max(mass_kg, weight.sigma_kg)
    half_m = np.array(container_m) / 2
    centre_m = np.clip(weight.load[1:] / divisor_kg, -half_m, half_m)
    slopes = np.column_stack((-centre_m, np.eye(3))) / divisor_kg
    variances = (
        np.minimum((slopes @ weight.covariance @ slopes.T).diagonal(), half_m**2 / 3) + LEAST_SIGMA_M**2
    )
    x, y, z = map(as_vector, np.diag(variances))
    return {
        "mass_kg": mass_kg,
        "sigma_mass": weight.sigma_kg,
        "com_m": as_vector(middle_m + centre_m),
        "sigma_com": as_vector(np.sqrt(variances)),
        "com_covariance": (x, y, z),
        "unseen_axis": UP,
        "bounding_inertia": bounding_inertia(mass_kg + SIGMAS * weight.sigma_kg, container_m),
    }
