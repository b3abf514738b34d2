"""The sheet that every budget writes to. It records what each entry was worked out from."""

import math
from functools import cached_property
from typing import Any

from surefoot.core.errors import InputError
from surefoot.core.quantity import Origin
from surefoot.design.ledger.build import Build
from surefoot.design.ledger.keys import leaves, unit_of
from surefoot.design.ledger.records import Check, Entry, Plot, Verdict
from surefoot.design.ledger.subject import LedgerSubject


class Lacks(Exception):
    """A part of a budget cannot be worked out. The message says what it needs."""


class NoEntry(Lacks):
    """It needs the entry of a part that was itself skipped."""


def not_described(key: str) -> str:
    """What a part lacks when the description leaves out this key."""
    return f"'{key}' in the description"


class Sheet:
    """An entry's inputs are whatever was last `read`, so they cannot drift from the calculation."""

    def __init__(self, subject: LedgerSubject) -> None:
        self.subject = subject
        self.robot = subject.robot
        self.entries: dict[str, Entry] = {}
        self.checks: list[Check] = []
        self.plots: list[Plot] = []
        self.binding: str | None = None
        self.touched: set[str] = set()
        """Every entry that has been read, since this was last cleared."""
        self._inputs: list[str] = []

    @cached_property
    def build(self) -> Build:
        try:
            return Build(self.robot, self.subject.site.gravity_mps2)
        except ValueError as error:
            cause = "cannot be built: " + str(error).removeprefix("Error: ").replace("\n", "; ")
            raise InputError(cause, "Check its masses and sizes.", self.subject.label, "model") from None

    def read(self, *names: str) -> list[Any]:
        """Entries, or keys of the description. A key may name a whole section."""
        self._inputs = []
        return self.also(*names)

    def also(self, *names: str) -> list[Any]:
        """Read, and keep the inputs so far."""
        found = [self._fetch(name) for name in names]
        self.touched.update(self._inputs)
        return found

    def add(self, name: str, value: float, unit: str, formula: str, simulated: bool = False) -> float:
        origin = Origin.SIMULATED if simulated and not self.subject.recording else Origin.COMPUTED
        inputs = tuple(dict.fromkeys(self._inputs))
        self.entries[name] = Entry(name, float(value), unit, origin, formula, inputs)
        return float(value)

    def at_most(self, name: str, entry: str, limit: str | float, claim: str, remedy: str) -> None:
        self._check(name, entry, limit, -1.0, claim, remedy)

    def at_least(self, name: str, entry: str, limit: str | float, claim: str, remedy: str) -> None:
        self._check(name, entry, limit, 1.0, claim, remedy)

    def _check(self, name: str, entry: str, limit: str | float, sign: float, claim: str, remedy: str) -> None:
        (value,) = self.read(entry)
        bound = self.also(limit)[0] if isinstance(limit, str) else limit
        # Rounding must not fail a design that sits exactly on its limit.
        margin = (
            0.0 if math.isclose(value, bound, rel_tol=1e-12) and value < math.inf else sign * (value - bound)
        )
        verdict = Verdict.PASS if margin >= 0 else Verdict.FAIL
        unit, inputs = self.entries[entry].unit, tuple(self._inputs)
        self.checks.append(Check(name, verdict, claim, value, bound, margin, unit, inputs, remedy))

    def _fetch(self, name: str) -> Any:
        if name in self.entries and not self.entries[name].given:
            self._inputs.append(name)
            return self.entries[name].value
        value, stated = self._described(name)
        for key, number, given in leaves(name, value, stated):
            origin = Origin.STATED if given and not self.subject.guessed(key) else Origin.ASSUMED
            is_fitted = self.subject.is_fitted and key in (self.subject.draws or [()])[0]
            self.entries[key] = Entry(key, number, unit_of(key), origin, "fitted" if is_fitted else "")
            self._inputs.append(key)
        return value

    def _described(self, key: str) -> tuple[Any, bool]:
        path, stated = key.split("."), True
        node: Any = self.subject if path[0] in ("site", "policy") else self.robot
        for depth, part in enumerate(path, 1):
            if part.isdecimal():
                node = node[int(part)]
            elif node is self.subject:
                node = getattr(node, part)
            elif part in type(node).model_fields:
                node, stated = getattr(node, part), stated and part in node.model_fields_set
            else:
                raise NoEntry(key)
            # An ordinary LiDAR has no receiver of our design.
            if node is None or (
                part == "receiver" and self.robot.sensors.lidar and self.robot.sensors.lidar.scan
            ):
                raise Lacks(not_described(".".join(path[:depth])))
        return node, stated
