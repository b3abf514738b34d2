"""The closed vocabularies that several packages share."""

from enum import IntEnum, StrEnum


class Exit(IntEnum):
    """The exit code of every command."""

    GOOD = 0
    BAD = 1
    UNUSABLE = 2
    NOT_ENOUGH_EVIDENCE = 3
    FAULT = 4


class Side(StrEnum):
    LEFT = "L"
    RIGHT = "R"


SIDES = (Side.LEFT, Side.RIGHT)
"""Every pair of feet or hands is in this order."""


class GroundClass(StrEnum):
    PAVED = "PAVED"
    GRAVEL = "GRAVEL"
    TURF = "TURF"
    SAND = "SAND"
    SOIL = "SOIL"
    SNOW = "SNOW"


class Condition(StrEnum):
    """The state of the ground's surface. UNKNOWN is treated as the worst that is plausible."""

    DRY = "DRY"
    WET = "WET"
    FROZEN_POSSIBLE = "FROZEN_POSSIBLE"
    FROZEN = "FROZEN"
    UNKNOWN = "UNKNOWN"


THAWED = (Condition.DRY, Condition.WET)


class PayloadClass(StrEnum):
    RIGID = "RIGID"
    LIQUID = "LIQUID"
    LOOSE = "LOOSE"
    FRAGILE = "FRAGILE"
    HAZMAT = "HAZMAT"
    UNKNOWN = "UNKNOWN"
    """Felt by joint torques alone, so it may be rigid, liquid or loose. Its trials carry all three."""


class FallProtection(StrEnum):
    """What a site may sign for a zone in place of fall trials."""

    TETHER = "TETHER"
    EXCLUSION_ZONE = "EXCLUSION_ZONE"


class Mode(StrEnum):
    """How the guard runs. In service it allows only what is admitted, and in shadow its limits are only logged."""

    SERVICE = "service"
    COMMISSIONING = "commissioning"
    SHADOW = "shadow"
