"""Dotted keys into a description, and the units that their names carry."""

import math
import re
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from surefoot.core.errors import InputError
from surefoot.logs.mapping.units import FACTORS, Kind

_ENERGY = {"J": 1.0, "nJ": 1e-9, "uJ": 1e-6, "mJ": 1e-3, "kJ": 1e3, "MJ": 1e6, "Wh": 3600.0, "kWh": 3.6e6}
_ANGLE = FACTORS[Kind.ANGLE] | {"°": math.pi / 180}
_FAMILIES = (
    _ENERGY,
    _ANGLE,
    FACTORS[Kind.FORCE],
    FACTORS[Kind.LENGTH] | {"nm": 1e-9, "km": 1e3},
    FACTORS[Kind.MOMENT] | {"N·m": 1.0},
    FACTORS[Kind.SPEED] | {"km/h": 1 / 3.6},
    FACTORS[Kind.TIME] | {"h": 3600.0},
    {"m/s²": 1.0, "m/s2": 1.0, "m/s^2": 1.0},
    {"m²": 1.0, "m2": 1.0, "cm2": 1e-4, "mm2": 1e-6},
    {"kg": 1.0, "g": 1e-3, "lb": 0.45359237},
    {"W": 1.0, "mW": 1e-3, "kW": 1e3},
    {"A": 1.0, "mA": 1e-3},
    {"Hz": 1.0, "kHz": 1e3, "MHz": 1e6},
    {"Pa": 1.0, "kPa": 1e3, "bar": 1e5, "MPa": 1e6, "GPa": 1e9},
    {"°C": 1.0, "C": 1.0, "degC": 1.0},
    {"1": 1.0, "%": 0.01},
)
_ENDINGS = {
    "_k_per_w": "K/W",
    "_j_per_k": "J/K",
    "_w_per_mk": "W/(m·K)",
    "_j_per_mol": "J/mol",
    "_v_per_c": "V",
    "_kgm2": "kg·m²",
    "_nms": "N·m·s",
    "motor_constant": "N·m/√W",
    "_mps2": "m/s²",
    "_mps": "m/s",
    "_radps": "rad/s",
    "_m2": "m²",
    "_m": "m",
    "_nm": "N·m",
    "_n": "N",
    "_kg": "kg",
    "_s": "s",
    "_hz": "Hz",
    "_wh": "Wh",
    "_w": "W",
    "_j": "J",
    "_v": "V",
    "_a": "A",
    "_c": "°C",
    "_pa": "Pa",
    "_deg": "deg",
    "_rad": "rad",
    "_db": "dB",
    "_lux": "lux",
}
_QUANTITY = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)\s*([^\d\s.,:].*)?")


def parts(key: str) -> list[str]:
    """`actuators[0].gear_ratio` and `actuators.0.gear_ratio` are the same key."""
    return re.sub(r"\[([^\]]*)\]", r".\1", key.strip()).split(".")


def unit_of(key: str) -> str:
    name = next((part for part in reversed(parts(key)) if not part.isdecimal()), "")
    return next((unit for ending, unit in _ENDINGS.items() if name.endswith(ending)), "1")


def number_in(text: str, key: str, source: str) -> float | None:
    """A number with or without a unit, in the key's own unit. None if the text is not a number."""
    found = _QUANTITY.fullmatch(text.strip())
    if not found:
        return None
    value, given, own = float(found[1]), found[2], unit_of(key)
    if not given:
        return value
    family = next((family for family in _FAMILIES if own in family), {own: 1.0})
    if given not in family:
        remedy = "It is a plain number, or a share in %." if own == "1" else f"Use {', '.join(family)}."
        raise InputError(f"'{given}' is the wrong unit here", remedy, source, key)
    return value * family[given] / family[own]


def leaves(key: str, value: Any, stated: bool) -> Iterator[tuple[str, float, bool]]:
    """Every number under a key, and whether the description gave it."""
    if isinstance(value, BaseModel):
        for name, inner in value:
            yield from leaves(f"{key}.{name}", inner, stated and name in value.model_fields_set)
    elif isinstance(value, tuple):
        for index, inner in enumerate(value):
            yield from leaves(f"{key}.{index}", inner, stated)
    elif isinstance(value, int | float):
        yield key, float(value), stated
