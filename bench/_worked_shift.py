"""A shift's heat and power, integrated apart from the ledger, for drives whose constants it is not told."""

import numpy as np
import polars as pl

RATE_HZ = 50


def drawn_drives(random, torque_limits_nm):
    """Each kind of drive is within about a factor of two of a typical one."""
    kinds, which = np.unique(torque_limits_nm, return_inverse=True)
    size = kinds / 100

    def near(typical):
        return (typical * np.exp(random.uniform(-0.6, 0.6, len(kinds))))[which]

    return {
        "nm_per_root_w": near(12.0 * size**0.65),
        "winding_j_per_k": near(60 * size**0.6),
        "housing_j_per_k": near(380 * size**0.6),
        "inner_k_per_w": near(0.7 / size**0.4),
        "outer_k_per_w": near(1.3 / size**0.4),
        "efficiency": random.uniform(0.75, 0.92, len(kinds))[which],
        "idle_w": random.uniform(40, 130),
        "air_c": random.uniform(17, 30),
    }


def worked(drives, torque_nm, rate_radps, duration_s):
    """The motion is repeated. Returns each sample's winding temperatures, and the pack's power."""
    joint_w = torque_nm * rate_radps
    efficiency = drives["efficiency"]
    gain = np.where(np.abs(rate_radps) < 0.05, 1.0, np.where(joint_w > 0, 1 / efficiency, efficiency))
    cold_w = (torque_nm * gain / drives["nm_per_root_w"]) ** 2
    winding_c = np.full(torque_nm.shape[1], drives["air_c"] + 2.0)
    housing_c = winding_c.copy()
    heats_c, powers_w = [], []
    for tick in range(duration_s * RATE_HZ):
        row = tick % len(cold_w)
        copper_w = cold_w[row] * (1 + 0.00393 * (np.minimum(winding_c, 200) - 25))
        passed_w = (winding_c - housing_c) / drives["inner_k_per_w"]
        shed_w = (housing_c - drives["air_c"]) / drives["outer_k_per_w"]
        winding_c = winding_c + (copper_w - passed_w) / drives["winding_j_per_k"] / RATE_HZ
        housing_c = (
            housing_c
            + (passed_w + joint_w[row] * (gain[row] - 1) - shed_w) / drives["housing_j_per_k"] / RATE_HZ
        )
        heats_c.append(winding_c)
        powers_w.append(drives["idle_w"] + np.maximum(joint_w[row] * gain[row] + copper_w, 0).sum() / 0.93)
    return np.array(heats_c), np.array(powers_w)


def write_log(path, joints, torque_nm, rate_radps, heats_c, powers_w, random):
    """Temperatures are whole degrees, and the current has 3% of noise."""
    rows = np.arange(len(powers_w)) % len(torque_nm)
    columns = {"t": np.arange(len(rows)) / RATE_HZ, "battery_voltage": np.full(len(rows), 48.0)}
    columns["battery_current"] = -powers_w / 48 * random.normal(1, 0.03, len(rows))
    for prefix, values in (("tau", torque_nm[rows]), ("dq", rate_radps[rows]), ("winding", heats_c.round())):
        columns |= {f"{prefix}_{joint}": each for joint, each in zip(joints, values.T, strict=True)}
    pl.DataFrame(columns).write_parquet(path)
    return path
