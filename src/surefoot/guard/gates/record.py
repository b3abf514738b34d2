"""An evidence record: one trial's result, under the key that it rests on."""

from datetime import UTC, datetime
from functools import cached_property
from typing import Self

from pydantic import AwareDatetime, JsonValue, model_validator

from surefoot.core.evidence.admitted import AnyTrial, Attestation
from surefoot.core.evidence.key import RESTS_ON, Key, TrialKind
from surefoot.core.files.description import Section
from surefoot.core.files.digest import digest
from surefoot.core.files.values import stated
from surefoot.guard.gates.scope import Scope, kind_of, scopes_of


def now() -> datetime:
    return datetime.now(UTC)


def key_for(trial: AnyTrial, shared: Key) -> Key:
    """What a trial rests on, given the key of the set or the record that holds it."""
    return (trial.key or shared).of(kind_of(trial))


def trial_id(key: Key, trial: AnyTrial, failure: str = "") -> str:
    """A change set signs this, and the guard works it out again from the admitted set."""
    result = {name: value for name, value in stated(trial).items() if name != "key"}
    return digest(["surefoot record", stated(key_for(trial, key)), result, failure])


def attested_text(key: Key, name: str, statement: str) -> str:
    """What an outside system signs. It holds for one key alone."""
    return digest(["surefoot attestation", stated(key.of(TrialKind.ATTESTATION)), name, statement])


class Record(Section):
    key: Key
    trial: AnyTrial
    made: AwareDatetime
    failure: str = ""
    """Why the trial did not pass. Such a record admits nothing, and withdraws what it contradicts."""
    paths: tuple[str, ...] = ()
    """Where each of the trial's logs was when it was hashed."""
    robot: dict[str, JsonValue] | None = None
    """The robot's description as it was judged, which the next change set proposes to sign."""

    @model_validator(mode="after")
    def _whole(self) -> Self:
        basis = RESTS_ON[self.kind]
        named = set(stated(self.key)) - {"robot", "site"}
        sensed = named & {"parts", "sensor_suite"}
        whole = named - sensed == set(basis.fields) and len(sensed) == bool(basis.uses or basis.tests)
        if self.trial.key or not whole:
            raise ValueError(f"the key is not that of a {self.kind} trial. Record the trial again.")
        if len(scopes_of(self.trial)) != 1:
            raise ValueError("a record is for one condition. Record each by itself.")
        return self

    @cached_property
    def id(self) -> str:
        return trial_id(self.key, self.trial, self.failure)

    @property
    def kind(self) -> TrialKind:
        return kind_of(self.trial)

    @cached_property
    def scope(self) -> Scope:
        return scopes_of(self.trial)[0]

    @property
    def result(self) -> str:
        """What it found, in a few words."""
        return self.failure or (
            self.trial.statement if isinstance(self.trial, Attestation) else self.trial.note
        )
