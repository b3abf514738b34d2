"""Unit names, as people write them in headers and maps.

Pint does not serve: it reads `Nm` as a yarn count and `g` as a gram, knows neither `Nmm` nor `m/s2`, and takes
0.4 s to load. Here the column's kind settles what a name means.
"""

import math
import re
from enum import StrEnum


class Kind(StrEnum):
    TIME = "time"
    NUMBER = "plain number"
    FORCE = "force"
    MOMENT = "moment"
    LENGTH = "length"
    SPEED = "speed"
    ANGLE = "angle"
    ACCELERATION = "acceleration"
    ANGULAR_RATE = "angular rate"
    JOINT = "joint position"
    JOINT_RATE = "joint speed"
    JOINT_EFFORT = "joint torque"
    TEMPERATURE = "temperature"
    POWER = "power"
    VOLTAGE = "voltage"
    CURRENT = "current"


_STANDARD_GRAVITY = 9.80665
"""Defines the units g and kgf, wherever the robot stands."""
_INCH, _FOOT, _POUND = 0.0254, 0.3048, 0.45359237 * _STANDARD_GRAVITY
_FORCE = {
    "N": 1.0,
    "kN": 1e3,
    "daN": 10.0,
    "mN": 1e-3,
    "kgf": _STANDARD_GRAVITY,
    "lbf": _POUND,
    "kg": _STANDARD_GRAVITY,
    "lb": _POUND,
}
_LENGTH = {"m": 1.0, "cm": 1e-2, "mm": 1e-3, "um": 1e-6, "in": _INCH, "ft": _FOOT}
_ANGLE = {"rad": 1.0, "mrad": 1e-3, "deg": math.pi / 180}
_MOMENT = {
    "Nm": 1.0,
    "Nmm": 1e-3,
    "Ncm": 1e-2,
    "mNm": 1e-3,
    "kNm": 1e3,
    "lbf in": _POUND * _INCH,
    "lbf ft": _POUND * _FOOT,
    "kgf m": _STANDARD_GRAVITY,
    "kgf cm": _STANDARD_GRAVITY / 100,
}
_SPEED = {f"{name}/s": factor for name, factor in _LENGTH.items()}
_ANGULAR_RATE = {f"{name}/s": factor for name, factor in _ANGLE.items()} | {"rpm": math.tau / 60}

FACTORS: dict[Kind, dict[str, float]] = {
    Kind.TIME: {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9, "min": 60.0},
    Kind.NUMBER: {"1": 1.0},
    Kind.FORCE: _FORCE,
    Kind.MOMENT: _MOMENT,
    Kind.LENGTH: _LENGTH,
    Kind.SPEED: _SPEED,
    Kind.ANGLE: _ANGLE,
    Kind.ACCELERATION: {"m/s2": 1.0, "mm/s2": 1e-3, "g": _STANDARD_GRAVITY, "mg": _STANDARD_GRAVITY / 1e3},
    Kind.ANGULAR_RATE: _ANGULAR_RATE,
    Kind.JOINT: _ANGLE | _LENGTH,
    Kind.JOINT_RATE: _ANGULAR_RATE | _SPEED,
    Kind.JOINT_EFFORT: _MOMENT | _FORCE,
    Kind.TEMPERATURE: {"degC": 1.0, "C": 1.0, "celsius": 1.0},
    Kind.POWER: {"W": 1.0, "mW": 1e-3, "kW": 1e3},
    Kind.VOLTAGE: {"V": 1.0, "mV": 1e-3},
    Kind.CURRENT: {"A": 1.0, "mA": 1e-3},
}
_SPELLINGS = {
    "°": "deg",
    "degrees?": "deg",
    "radians?": "rad",
    "[µμ]|micro": "u",
    "milli": "m",
    "nano": "n",
    "centi": "c",
    "kilo": "k",
    "grams?(force)?": "g",
    "minutes?": "min",
    "inch(es)?": "in",
    "f(oo|ee)t": "ft",
    "pounds?(force)?|lbs": "lb",
    "^(in|ft)(lbf?)$": r"\2\1",
    "^(lb|kg)(in|ft|c?m)$": r"\1f\2",
    "sec(ond)?s?": "s",
    "met(er|re)s?": "m",
    "newtons?": "n",
    "²": "2",
    "per": "/",
    "squared": "2",
    "/s/s$": "/s2",
    "^([a-z]+)s1$": r"\1/s",
    "^([a-z]+)s2$": r"\1/s2",
    "^dps$": "deg/s",
    "^(|none|unitless|dimensionless|n/a|au|–|—|quat(ernion)?)$": "1",
}


def _canonical(unit: str) -> str:
    text = re.sub(r"[\s\[\]()*·⋅.^_-]", "", unit).lower()
    for pattern, plain in _SPELLINGS.items():
        text = re.sub(pattern, plain, text)
    return text


_BY_CANONICAL = {kind: {_canonical(n): f for n, f in names.items()} for kind, names in FACTORS.items()}


def factor(unit: str, kind: Kind) -> float | None:
    """What turns a value in this unit into SI. None if it is not a unit of that kind."""
    name = _canonical(unit)
    return 1.0 if name == "1" else _BY_CANONICAL[kind].get(name)


def is_unit(text: str, of: str = "") -> bool:
    """A, V and W are common names of columns, so they are units only `of` a battery's."""
    kinds = set(Kind) - (
        set() if of.lower().startswith("battery") else {Kind.POWER, Kind.VOLTAGE, Kind.CURRENT}
    )
    return any(factor(text, kind) is not None for kind in kinds)


def split_unit(heading: str) -> tuple[str, str | None]:
    """'Fz [kN]' is ('Fz', 'kN'). An index, as in 'q[3]', is part of the name."""
    found = re.fullmatch(r"(.*\S)\s*[\[(]([^\[\]()]*[^\d\[\]()][^\[\]()]*)[\])]", heading)
    if found:
        return found[1], found[2].strip()
    found = re.fullmatch(r"(\S+) (?:/|in) (\S+)", heading)
    return (found[1], found[2]) if found and is_unit(found[2], found[1]) else (heading, None)
