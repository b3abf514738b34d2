"""Fits the constants that makers do not publish, to a log's temperatures and battery power, or to a known runtime.

The unknowns are the logarithms of each drive's constants and of the electronics' power, under wide priors. A few
minutes of a log leave some of their combinations open, so the answer is a set of draws from the posterior.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import least_squares

from surefoot.core.errors import InputError
from surefoot.core.robot.actuator import Actuator
from surefoot.core.units import Array
from surefoot.design.ledger.duty.recording import Recording
from surefoot.design.ledger.physics.warming import losses_of, warming
from surefoot.design.ledger.subject import LedgerSubject
from surefoot.guard.physics.motor import resistance_ratio
from surefoot.guard.physics.thermal import ThermalNetwork
from surefoot.sim.devices.power import PowerModel

GEAR_RATIO = 20.0
"""Where none is given. Only its product with the motor constant counts."""
AWAKE_W = 60.0
PRIOR_SIGMA = 0.7
"""Of each logarithm: a constant is within a factor of 2 of its guess, two times in three."""
AIR_SIGMA_K = 4.0
READING_SIGMA_K = 0.35
POWER_SHARE = 0.05
RUNTIME_SHARE = 0.1
"""The σ of one block's temperature, and of its power and of a stated runtime as shares."""
BLOCK_S = 10
MOST_BLOCKS = 180
DRAWS = 24
THERMAL = ("winding_j_per_k", "housing_j_per_k", "winding_to_housing_k_per_w", "housing_to_air_k_per_w")
AIR = "design.air.temperature_c"
AWAKE = "electronics.awake_w"


@dataclass(frozen=True, slots=True)
class DriveFit:
    best: dict[str, float]
    draws: tuple[dict[str, float], ...]
    """Each is by key of the description."""
    housing_share: float
    """How far each housing was from the air to its winding's heat, when the log began."""


def guesses(subject: LedgerSubject) -> dict[str, Any]:
    """A value for each of those keys that the description lacks, in proportion to the drive's torque limit."""
    found: dict[str, Any] = {}
    for index, drive in enumerate(subject.robot.actuators):
        key = f"actuators.{index}"
        size = drive.torque_limit_nm / 100.0
        if drive.gear_ratio is None:
            found[f"{key}.gear_ratio"] = GEAR_RATIO
        if drive.motor_constant is None:
            found[f"{key}.motor_constant"] = 6.0 * size**0.75 / (drive.gear_ratio or GEAR_RATIO)
        if drive.thermal is None:
            found |= _thermal_guess(key, drive, size)
    if subject.robot.electronics is None:
        found |= {AWAKE: AWAKE_W, "electronics.docked_w": AWAKE_W}
    return found


def _thermal_guess(key: str, drive: Actuator, size: float) -> dict[str, Any]:
    values = (50.0 * size**0.75, 450.0 * size**0.75, 0.8 / size**0.5, 1.6 / size**0.5)
    found: dict[str, Any] = {
        f"{key}.thermal.{name}": value for name, value in zip(THERMAL, values, strict=True)
    }
    if drive.winding_limit_c is not None:
        limits = {"limit_c": drive.winding_limit_c, "derate_from_c": drive.winding_limit_c - 20.0}
        found |= {f"{key}.thermal.{name}": value for name, value in limits.items()} | {
            f"{key}.winding_limit_c": None
        }
    return found


def fit_drives(
    subject: LedgerSubject, joints: tuple[str, ...], work: Recording, runtime_s: float | None
) -> DriveFit:
    """`subject` has a value for every constant. Those that it marks as guesses are fitted, and the others stay."""
    problem = _Problem(subject, joints, work, runtime_s)
    found = least_squares(problem.residuals, np.zeros(len(problem.keys) + 1), max_nfev=60)
    # A misfit beyond the readings' own errors is the model's, and widens the posterior.
    misfit = max(2.0 * found.cost / len(found.fun), 1.0)
    root = np.linalg.cholesky(misfit * np.linalg.inv(found.jac.T @ found.jac))
    steps = np.random.default_rng(0).standard_normal((DRAWS, len(found.x))) @ root.T
    # A straight step leaves a curved valley, so each draw is fitted again to data and priors that it explains exactly.
    draws = [
        least_squares(
            lambda x, step=step: problem.residuals(x) - found.fun - found.jac @ step,
            found.x + step,
            lambda _: found.jac,
            max_nfev=8,
        ).x
        for step in steps
    ]
    return DriveFit(
        problem.values(found.x), tuple(map(problem.values, draws)), problem.housing_share(found.x)
    )


class _Problem:
    """x is in units of its prior's σ. Its last entry is the housings' share."""

    def __init__(
        self, subject: LedgerSubject, joints: tuple[str, ...], work: Recording, runtime_s: float | None
    ) -> None:
        robot = subject.robot
        assert robot.electronics
        if runtime_s and robot.battery is None:
            raise InputError(
                "a runtime says nothing without the pack", "Give battery.capacity_wh.", place="--runtime"
            )
        self._runtime_w = (
            robot.battery.capacity_wh * 3600.0 / runtime_s if runtime_s and robot.battery else math.nan
        )
        self._work = work
        self._constants = ThermalNetwork(robot, joints, 0.0, 0.0).joints
        lossier = tuple(
            each.model_copy(update={"gear_efficiency": 0.9 * each.gear_efficiency})
            for each in robot.actuators
        )
        models = (
            PowerModel(each, joints) for each in (robot, robot.model_copy(update={"actuators": lossier}))
        )
        self._losses_w, lossier_w = (
            work.by_second(losses_of(each, work.torque_nm, work.rate_radps)) for each in models
        )
        # The losses are taken as linear in the gears' efficiency, and in the copper's, about their guesses.
        self._losses_slope_w = (self._losses_w - lossier_w) / (0.1 * self._constants["gear_efficiency"])
        self._given = {AWAKE: robot.electronics.awake_w, AIR: robot.design.air.temperature_c}
        self._members = {}
        for index, drive in enumerate(robot.actuators):
            assert drive.thermal and drive.motor_constant
            own = {"motor_constant": drive.motor_constant, "gear_efficiency": drive.gear_efficiency} | {
                f"thermal.{each}": getattr(drive.thermal, each) for each in THERMAL
            }
            for name, value in own.items():
                self._given[f"actuators.{index}.{name}"] = value
                self._members[f"actuators.{index}.{name}"] = np.array(
                    [robot.actuator(each) is drive for each in joints]
                )
        defaults = [
            f"actuators.{index}.gear_efficiency"
            for index, each in enumerate(robot.actuators)
            if "gear_efficiency" not in each.model_fields_set
        ]
        defaults += [] if "temperature_c" in robot.design.air.model_fields_set else [AIR]
        self.keys = [key for key in self._given if subject.guessed(key) or key in defaults]
        self._block_s = max(BLOCK_S, work.duration_s // MOST_BLOCKS)
        self._start_c = start_temperatures_c(work)

    def values(self, x: Array) -> dict[str, float]:
        return {
            key: self._moved(key, each)
            for key, each in zip(self.keys, np.clip(x, -6.0, 6.0).tolist(), strict=False)
        }

    def _moved(self, key: str, sigmas: float) -> float:
        given = self._given[key]
        if key == AIR:
            return given + AIR_SIGMA_K * sigmas
        if key.endswith("gear_efficiency"):
            return 1.0 / (1.0 + (1.0 / given - 1.0) * math.exp(PRIOR_SIGMA * sigmas / 2))
        return given * math.exp(PRIOR_SIGMA * sigmas)

    def housing_share(self, x: Array) -> float:
        return 0.7 + 0.3 * float(x[-1])

    def residuals(self, x: Array) -> Array:
        values = self._given | self.values(x)
        constants = self._constants.copy()
        for key, members in self._members.items():
            constants[key.rpartition(".")[2]][members] = values[key]
        scale = (self._constants["motor_constant"] / constants["motor_constant"]) ** 2
        start_c = np.where(np.isnan(self._start_c), values[AIR], self._start_c)
        housing_c = values[AIR] + self.housing_share(x) * (start_c - values[AIR])
        gained = constants["gear_efficiency"] - self._constants["gear_efficiency"]
        copper_w, gear_w, billed_w, other_w = (self._losses_w + gained * self._losses_slope_w).swapaxes(0, 1)
        winding_c = warming(constants, copper_w * scale, gear_w, values[AIR], start_c, housing_c).clip(
            max=400.0
        )
        warmed = resistance_ratio(winding_c)  # type: ignore[arg-type]
        power_w = values[AWAKE] + np.sum(other_w + billed_w * scale * warmed, axis=1)
        warmer_c = warming(constants, copper_w * scale, gear_w, values[AIR], start_c + 1.0, housing_c + 1.0)
        misses_k = self._blocks(winding_c - self._work.winding_c)
        heat = _less_rounding(misses_k, self._blocks(warmer_c.clip(max=400.0) - winding_c)) / READING_SIGMA_K
        power = self._blocks(
            (power_w - self._work.battery_w) / (POWER_SHARE * self._work.battery_w.clip(1.0))
        )
        runtime = np.array([math.log(power_w.mean() / self._runtime_w) / RUNTIME_SHARE])
        misses = np.concatenate([heat.ravel(), power, runtime])
        return np.concatenate([misses[np.isfinite(misses)], x])

    def _blocks(self, misses: Array) -> Array:
        """The mean of each block. Rounded readings err alike within one, so its σ is that of one reading."""
        count = max(len(misses) // self._block_s, 1)
        blocks = np.ma.masked_invalid(misses[: count * self._block_s]).reshape(count, -1, *misses.shape[1:])
        return np.asarray(blocks.mean(axis=1).filled(np.nan))


def _less_rounding(misses_k: Array, by_start: Array) -> Array:
    """A joint's first reading is rounded, and the rest may all be rounded one way. Ridge regression finds both.

    Both arguments are by block and joint. `by_start` is what a kelvin more at the start adds. Returns what is left
    of the misses, and then the errors themselves, which have the σ of one reading.
    """
    is_read = np.isfinite(misses_k)
    effects = np.stack([by_start, np.ones_like(by_start)], axis=-1) * is_read[..., None]
    normal = np.einsum("tja,tjb->jab", effects, effects) + np.eye(2)
    errors_k = np.linalg.solve(normal, np.einsum("tja,tj->ja", effects, np.nan_to_num(misses_k))[..., None])[
        ..., 0
    ]
    return np.vstack([misses_k - np.einsum("tja,ja->tj", effects, errors_k), errors_k.T])


def start_temperatures_c(work: Recording) -> Array:
    """Each joint's first reading, or NaN."""
    first: Array = work.winding_c[
        np.isfinite(work.winding_c).argmax(axis=0), np.arange(work.winding_c.shape[1])
    ]
    return first
