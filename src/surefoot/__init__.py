"""Surefoot measures the ground and the payload, and publishes the limits a humanoid may walk by."""

from typing import TYPE_CHECKING

from surefoot.core.lazy import lazy_names
from surefoot.core.version import VERSION as __version__

if TYPE_CHECKING:
    from surefoot.commands import check, demo, limits, simulate, survey, weigh
    from surefoot.commands._record import record
    from surefoot.core.control import ControllerSetup, JointCommand, Sensed
    from surefoot.core.errors import InputError, SurefootError
    from surefoot.core.frame import (
        BeaconSample,
        DepthSample,
        Frame,
        Grasp,
        Hints,
        ImuSample,
        Intent,
        JointSample,
        LidarSample,
        Manifest,
        OdometrySample,
        PeopleSample,
        SurfaceSample,
        TouchSample,
        WindingSample,
        WrenchSample,
    )
    from surefoot.core.limits import Limits
    from surefoot.core.stated_case import StatedCase
    from surefoot.core.velocity_filter import VelocityFilter
    from surefoot.guard.guard import Guard
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "commands": "check demo limits simulate survey weigh",
            "commands._record": "record",
            "core.control": "ControllerSetup JointCommand Sensed",
            "core.errors": "InputError SurefootError",
            "core.frame": "DepthSample Frame Grasp Hints ImuSample Intent JointSample Manifest OdometrySample "
            "BeaconSample LidarSample PeopleSample SurfaceSample TouchSample WindingSample WrenchSample",
            "core.limits": "Limits",
            "core.stated_case": "StatedCase",
            "core.velocity_filter": "VelocityFilter",
            "guard.guard": "Guard",
        },
    )

__all__ = [
    "BeaconSample",
    "ControllerSetup",
    "DepthSample",
    "Frame",
    "Grasp",
    "Guard",
    "Hints",
    "ImuSample",
    "InputError",
    "Intent",
    "JointCommand",
    "JointSample",
    "LidarSample",
    "Limits",
    "Manifest",
    "OdometrySample",
    "PeopleSample",
    "Sensed",
    "StatedCase",
    "SurefootError",
    "SurfaceSample",
    "TouchSample",
    "VelocityFilter",
    "WindingSample",
    "WrenchSample",
    "__version__",
    "check",
    "demo",
    "limits",
    "record",
    "simulate",
    "survey",
    "weigh",
]
