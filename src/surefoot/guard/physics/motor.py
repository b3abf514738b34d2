"""A motor behind a gearbox: what a joint's torque costs in heat."""

from surefoot.core.numerics.compiled import kernel

REFERENCE_C = 25.0
COPPER_PER_K = 0.00393
"""The share by which copper's resistance rises for each kelvin."""
TURNING_RADPS = 0.05
"""Well below this joint speed the gearbox only holds, and its losses neither help nor hinder."""


@kernel
def rotor_torque_nm(torque_nm: float, speed_radps: float, gear_ratio: float, efficiency: float) -> float:
    """The rotor's torque for a joint torque τ, through a gearbox of ratio N and efficiency η.

    It is τ/(N·η) while the motor drives the joint, τ·η/N while the joint drives the motor, and τ/N at rest.
    """
    # From 1 where the motor drives the joint to −1 where it is driven.
    driving = min(max(speed_radps / TURNING_RADPS, -1.0), 1.0) * (1.0 if torque_nm >= 0.0 else -1.0)
    gain = 1.0 + driving * (1.0 / efficiency - 1.0 if driving > 0.0 else 1.0 - efficiency)
    return torque_nm * gain / gear_ratio


@kernel
def copper_loss_w(rotor_nm: float, motor_constant: float) -> float:
    """I²R = (τ/K_m)², at the reference temperature. The torque is the rotor's, not the joint's."""
    return (rotor_nm / motor_constant) ** 2


@kernel
def resistance_ratio(winding_c: float) -> float:
    """The winding's resistance over that at the reference temperature: 1 + α·(T − T_ref)."""
    return 1.0 + COPPER_PER_K * (winding_c - REFERENCE_C)
