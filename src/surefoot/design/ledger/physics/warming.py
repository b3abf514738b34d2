"""The guard's two-node model of each drive, run second by second."""

from typing import Any

import numpy as np

from surefoot.core.numerics.compiled import kernel
from surefoot.core.units import Array
from surefoot.guard.physics.thermal import temperatures_after
from surefoot.sim.devices.power import PowerModel

HOTTEST_C = 1000.0
"""A winding that runs away is held here."""


@kernel
def warming(
    joints: Any, copper_w: Array, gear_w: Array, air_c: float, winding_c: Array, housing_c: Array
) -> Array:
    """Each winding's temperature after each second. The losses are by second and joint, and the copper's at 25 °C."""
    found = np.zeros(copper_w.shape)
    for index in range(len(joints)):
        joint = joints[index]
        winding = winding_c[index]
        housing = housing_c[index]
        for second in range(len(copper_w)):
            # Heat P in the housing is as air that is warmer by P·R.
            around_c = air_c + gear_w[second, index] * joint.housing_to_air_k_per_w
            winding, housing = temperatures_after(
                joint, winding, housing, copper_w[second, index], around_c, 1.0
            )
            winding = min(winding, HOTTEST_C)
            found[second, index] = winding
    return found


def losses_of(model: PowerModel, torque_nm: Array, rate_radps: Array) -> Array:
    """By row, kind and joint: copper loss at 25 °C, gear loss, what the pack pays for that copper, and the rest.

    A joint that brakes hard pays for its own copper.
    """
    flows = model.flows(torque_nm, rate_radps)
    billed_w = flows.copper_w * (flows.drawn_w > 0.0) / model.electronics.inverter_efficiency
    return np.stack([flows.copper_w, flows.gear_w, billed_w, flows.drawn_w - billed_w], axis=1)
