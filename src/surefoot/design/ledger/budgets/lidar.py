"""The LiDAR's link budget, and whether its receiver can range on that much light.

The photon model runs at three ranges. Checks: `saturation`, `accuracy`.
"""

import math
from functools import lru_cache

import numpy as np

from surefoot.core.robot.design import Ranging
from surefoot.core.robot.lidar import Receiver
from surefoot.design.ledger.records import Plot
from surefoot.design.ledger.sheet import Sheet
from surefoot.guard.physics.lidar_scan import beam_gap_m
from surefoot.sim.devices.lidar import geiger, link
from surefoot.sim.devices.lidar.accuracy import accuracy

_FRAMES = 200
_RANGED = 0.95
"""With fewer frames ranged than this, a range has no error to speak of."""


def link_budget(sheet: Sheet) -> None:
    receiver, reflectivity = sheet.read("sensors.lidar.receiver", "design.ranging.reflectivity")
    ranges_m = np.geomspace(receiver.min_range_m, receiver.max_range_m, 40)
    echo = link.echo_photoelectrons(receiver, ranges_m, reflectivity)
    load = geiger.cell_load(echo, receiver.cells)
    fired = geiger.fired_share(load)
    sheet.add("lidar.photons", link.photons(receiver.pulse_energy_j, receiver.wavelength_m), "1", "E·λ/(h·c)")
    sheet.add("lidar.far_echo", echo[-1], "1", "(N/beams)·ρ·a²/r²·T·η photoelectrons, at the longest range")
    sheet.add("lidar.far_signal_to_noise", link.shot_signal_to_noise(echo[-1]), "1", "√n, of one pulse")
    sheet.add("lidar.near_load", load[0], "1", "photoelectrons to a microcell, at the shortest range")
    sheet.add("lidar.near_fired", fired[0], "1", "1 − exp(−load)")
    sheet.add(
        "lidar.beam_gap",
        beam_gap_m(receiver, receiver.min_range_m),
        "m",
        "between beams, at the shortest range",
    )
    claim, remedy = "Microcells are left to measure the nearest echo", "Transmit less, or add microcells."
    sheet.at_most("lidar.saturation", "lidar.near_fired", geiger.SATURATED_SHARE, claim, remedy)
    sheet.plots.append(
        Plot("lidar", "Microcells that one pulse fires", "Range, m", "%", {"Fired": (ranges_m, 100 * fired)})
    )


def ranging(sheet: Sheet) -> None:
    error_m = _worst_error_m(*sheet.read("sensors.lidar.receiver", "design.ranging"))
    formula = f"the worst RMS error of three ranges, {_FRAMES} frames each, photon by photon"
    sheet.add("lidar.error", error_m, "m", formula, simulated=True)
    claim, remedy = "The LiDAR ranges well over its whole span", "Match the pulse's energy to the microcells."
    sheet.at_most("lidar.accuracy", "lidar.error", "design.ranging.error_m", claim, remedy)


@lru_cache(maxsize=16)
def _worst_error_m(receiver: Receiver, needs: Ranging) -> float:
    random = np.random.default_rng(0)
    found = (
        accuracy(receiver, range_m, needs.reflectivity, needs.daylight_lux, _FRAMES, random)
        for range_m in np.geomspace(receiver.min_range_m, receiver.max_range_m, 3).tolist()
    )
    return max(each.rms_m if each.rms_m and each.ranged_share >= _RANGED else math.inf for each in found)


PARTS = (link_budget, ranging)
