"""What the checks are told about the robot, and where they leave their answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from surefoot.core.units import Vec2, Vec3
from surefoot.logs.mapping.problems import Problems, Severity


@dataclass(frozen=True, slots=True)
class Expected:
    gravity_mps2: float
    mass_kg: float | None = None
    up_in_imu: Vec3 | None = None
    """While the robot stands upright."""
    joint_ranges: Mapping[str, Vec2] = field(default_factory=dict)
    """By column."""


class Findings:
    """Also remembers which checks had the data to run, since one that did not run has not passed."""

    def __init__(self, problems: Problems) -> None:
        self.problems = problems
        self.made: dict[str, None] = {}

    def ran(self, check: str) -> None:
        self.made[check] = None

    def fail(self, kind: str, subject: str, message: str) -> None:
        self.problems.add(kind, Severity.FAIL, subject, f"{subject}: {message}")

    def note(self, kind: str, subject: str, message: str) -> None:
        self.problems.add(kind, Severity.NOTE, subject, f"{subject}: {message}")

    def incomplete(self, kind: str, subject: str, message: str) -> None:
        self.problems.add(kind, Severity.INCOMPLETE, subject, f"{subject}: {message}")
