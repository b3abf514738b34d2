"""What an operator asks for, on the page or on the command line."""

import time
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from surefoot.core.files.description import Section
from surefoot.core.frame import InspectionSample, OperatorAction, OperatorSample
from surefoot.core.inspection import Inspection

INSPECTION: Literal["INSPECTION"] = "INSPECTION"
TOKEN_HEADER = "X-Surefoot-Token"
ADDRESS_SUFFIX = ".page"
"""A running node keeps its page's address in a file of its saved state's name, with this added."""

LABELS: dict[str, tuple[str, str]] = {
    "CONFIRM_POSITION": (
        "Confirm the position",
        "You have seen that the robot is where its localisation says. With no fix: it has not been moved.",
    ),
    "AT_START": (
        "Put it at the start",
        "The robot stands at the site's start, facing the way that is marked.",
    ),
    INSPECTION: ("Record an inspection", "You have looked at the ground, and measured its coldest spot."),
    "RESET_RUNAWAY": (
        "Reset the fault",
        "You have found why the robot did not stop, and it is safe to go on.",
    ),
    "END_WALK": (
        "End the walk",
        "What made a foot slip is gone. The slips are forgotten, and the robot may move at once, at the "
        "speed that its trials earned.",
    ),
}
"""For each action: its button, and what the operator states by it."""


def _one_line(text: str) -> str:
    """Phones and pasted text bring line breaks and no-break spaces."""
    text = " ".join(text.split())
    if not any(each.isalnum() for each in text):
        raise ValueError("it is empty. Every action needs a name and a reason.")
    if any(each < " " or "\x7f" <= each <= "\x9f" for each in text):
        raise ValueError("it holds a control character. Give plain text.")
    return text


class Act(Section):
    id: Annotated[str, StringConstraints(pattern=r"^[\w-]{8,64}$")]
    """Made when the form is opened. The same act sent twice, as by a double click, counts once."""
    run: str
    """The run of the node that the operator was looking at."""
    seen_ns: int = Field(ge=0, lt=2**63)
    """The tick that the operator was looking at."""
    action: OperatorAction | Literal["INSPECTION"]
    name: Annotated[str, StringConstraints(max_length=80), AfterValidator(_one_line)]
    reason: Annotated[str, StringConstraints(max_length=500), AfterValidator(_one_line)]
    inspection: Inspection | None = None

    @model_validator(mode="after")
    def _inspection_is_signed(self) -> Self:
        if (self.action == INSPECTION) != (self.inspection is not None):
            raise ValueError("a signed inspection comes with the action INSPECTION, and with no other.")
        if self.inspection and self.inspection.note != self.note:
            raise ValueError(
                "the inspection's note is not the name and the reason. Sign it with 'NAME: REASON'."
            )
        return self

    @property
    def note(self) -> str:
        return note_for(self.name, self.reason)

    def sample(self, t_ns: int) -> OperatorSample | InspectionSample:
        """For the frame at `t_ns`. A confirmation answers only what the guard was asking when it was seen."""
        if self.inspection:
            return self.inspection.sample(t_ns, time.time())
        action = OperatorAction(self.action)
        seen_ns = min(self.seen_ns, t_ns)
        return OperatorSample(
            seen_ns if action is OperatorAction.CONFIRM_POSITION else t_ns, action, self.note
        )


def note_for(name: str, reason: str) -> str:
    """What goes into the log, and what an inspection must be signed with."""
    return f"{' '.join(name.split())}: {' '.join(reason.split())}"
