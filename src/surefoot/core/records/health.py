"""What is known of each sensor's own soundness."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from surefoot.core.units import Vec3


class SensorStatus(StrEnum):
    OK = "OK"
    """Its samples are believed."""
    UNHEARD = "UNHEARD"
    """No sample has come since the start."""
    SILENT = "SILENT"
    """Its samples have stopped, or their stamps are far from the guard's time. The IMU, joints and feet get
    `stale_after_s` beyond their period. Other sensors get 0.2 s or three periods.
    """
    FROZEN = "FROZEN"
    """It repeats a reading, or holds one channel, when its own noise or the robot's motion would have changed it. A
    resting encoder or an empty scan is not frozen.
    """
    FILLER = "FILLER"
    """It sends zeros that it cannot truly read: three within 0.25 s, or one from a stream under 100 Hz."""
    INVALID = "INVALID"
    """Its readings are not finite, or of the wrong size."""
    FLAGGED = "FLAGGED"
    """It states a σ that marks it as lost, as a covariance of 9999 or −1 does."""
    SLOW = "SLOW"
    """The IMU, joints or feet give under 85 new readings a second. Any other sensor gives under 40% of its
    described rate, and under 40 a second.
    """
    BURSTY = "BURSTY"
    """It has three gaps in a second, each long enough to spoil a verdict."""
    CONTRADICTED = "CONTRADICTED"
    """It disagrees with two independent sensors: odometry with the legs and the IMU; the IMU or the feet with what
    holds the robot up; a fix with dead reckoning.
    """


@dataclass(frozen=True, slots=True, kw_only=True)
class SensorHealth:
    """Filed as a finding whenever a stream's status changes."""

    t_ns: int
    sensor: str
    """Its field of `Frame`, or `joint_torque`."""
    status: SensorStatus
    reason: str = ""
    since_ns: int = 0
    """The stamp from which its samples are in doubt."""
    retracts: bool = False
    """Samples since then had reached the feet's estimators, and what those learnt from them is taken back."""


@dataclass(frozen=True, slots=True)
class HealthView:
    """The same object until a status changes."""

    sensors: Mapping[str, SensorHealth] = field(default_factory=dict)
    """Every stream that the robot's description has, by name."""
    failed: tuple[SensorHealth, ...] = ()
    """Those that are not OK, bar any whose first sample is not yet due. Each stays until it has recovered."""
    feet_blind: tuple[str, str] = ("", "")
    """For each foot, why nothing may be learnt from it. Empty while it can be judged."""
    doubted_since_ns: int | None = None
    """Set in the one view that brings a fault which `retracts`."""


@dataclass(frozen=True, slots=True)
class OdometryInnovation:
    """The IMU's velocity in the world by one odometry sample, held against the state estimator's two accounts."""

    against_estimate_mps: Vec3
    """Less the estimated velocity."""
    less_felt_mps: Vec3
    """Less the sum of every acceleration that the IMU has felt."""
    unbroken_since_ns: int
    """That sum has had no gap since this stamp."""
