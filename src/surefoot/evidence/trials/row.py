"""What every row of results has, and what a pass rule is given and returns."""

from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Literal

from pydantic import BeforeValidator

from surefoot.core.evidence.admitted import AnyTrial
from surefoot.core.evidence.key import Sky
from surefoot.core.files.description import Section
from surefoot.core.kinds import Condition, GroundClass, PayloadClass
from surefoot.core.policy import Policy
from surefoot.core.robot import Robot
from surefoot.core.site import Site


def _upper(cell: Any) -> Any:
    return cell.upper() if isinstance(cell, str) else cell


def _known(cell: Any) -> Any:
    if _upper(cell) == Condition.UNKNOWN:
        raise ValueError("a trial is made in a known condition. Give DRY, WET, FROZEN_POSSIBLE or FROZEN.")
    return _upper(cell)


AnyCase = BeforeValidator(_upper)
Ground = Annotated[GroundClass, AnyCase]
Surface = Annotated[Condition, BeforeValidator(_known)]
LoadClass = Annotated[PayloadClass, AnyCase]
Weather = Annotated[Sky, AnyCase]


class Row(Section):
    apart_by: ClassVar[tuple[str, ...]] = ()
    """Rows that differ in any of these columns give separate records."""
    may_repeat: ClassVar[bool] = False
    """Honest repetitions can give the same row every time, so equal rows are no sign of copying."""

    origin: Literal["measured", "simulated"] = "measured"
    """`simulated` marks a row from a simulated rig."""
    key: str = ""
    """A rig writes the hash of the key that it ran under, so that its table fits no other."""


@dataclass(frozen=True, slots=True)
class Subject:
    """What is on trial."""

    robot: Robot
    site: Site
    policy: Policy


@dataclass(frozen=True, slots=True)
class Ruling:
    trial: AnyTrial
    failure: str = ""
    lacking: str = ""
    """What more is needed before it can pass. One failure needs no more."""


def first(*reasons: object) -> str:
    """The first that is a sentence, of terms such as `slid and "a foot slid"`."""
    return next((reason for reason in reasons if reason and isinstance(reason, str)), "")


def more(count: int, least: int, noun: str) -> str:
    short = least - count
    return (
        f"{count} of {least} {noun}: {short} more {'is' if short == 1 else 'are'} needed" if short > 0 else ""
    )
