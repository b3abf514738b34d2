"""The σ of every entry, from the ranges of the inputs, and which input it owes most to."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from surefoot.core.progress import counted
from surefoot.design.ledger.account import Worked
from surefoot.design.ledger.keys import leaves
from surefoot.design.ledger.records import Account, Influence
from surefoot.design.ledger.subject import LedgerSubject

FITTED = "the fitted constants"
USUAL_RANGES = {
    "motor_constant": (0.7, 1.4),
    "thermal.housing_to_air_k_per_w": (0.7, 1.4),
    "electronics.awake_w": (0.8, 1.25),
}
"""Factors on a value that is a guess and has no range of its own. All the drives' move together."""
Changes = dict[str, float]


def with_sigmas(worked: Worked, announce: Callable[[str], None]) -> tuple[Account, tuple[Influence, ...]]:
    """An even range has σ = (high − low)/√12. The fit's draws give their own scatter. Inputs add as squares."""
    own = worked.account
    values = own.values
    variances: dict[str, float] = defaultdict(float)
    influences = []
    for name, span, variants in counted("the ranges", list(_doubts(worked.subject))):
        announce(f"the range of {name}")
        accounts = [worked.with_changes(changes, "design.ranges") for changes in variants]
        columns = [each.values for each in accounts]
        sigmas = {}
        for entry, value in values.items():
            found = np.array([column.get(entry, value) for column in columns])
            if np.any(found != value) and math.isfinite(value):
                is_bounded = np.isfinite(found).all()
                spread = math.inf if not is_bounded else np.sqrt(np.mean((found - value) ** 2))
                sigmas[entry] = float(spread if name == FITTED else spread / math.sqrt(3))
                variances[entry] += sigmas[entry] ** 2
        flipped = {check for each in accounts for check in set(each.failed) ^ set(own.failed)}
        influences.append(Influence(name, span, tuple(sorted(flipped)), sigmas))
    entries = tuple(replace(entry, sigma=math.sqrt(variances[entry.name])) for entry in own.entries)

    def effect(influence: Influence) -> tuple[int, float]:
        return len(influence.flips), sum(
            each**2 / variances[name] for name, each in influence.sigmas.items() if 0 < each < math.inf
        )

    return replace(own, entries=entries), tuple(sorted(influences, key=effect, reverse=True))


def _doubts(subject: LedgerSubject) -> Iterator[tuple[str, str, Sequence[Changes]]]:
    """Each input's name, its range in words, and the changes that span it."""
    ranges = subject.robot.design.ranges or {}
    for key, ends in ranges.items():
        yield key, f"{ends[0]:g} to {ends[1]:g}", [{key: end} for end in ends]
    if subject.draws:
        yield FITTED, f"{len(subject.draws)} draws", subject.draws
    covered = {
        place
        for key, ends in ranges.items()
        for place, _ in replace(subject, settings=()).changed({key: ends[0]}, "design.ranges").settings
    }
    covered |= {key for draw in subject.draws[:1] for key in draw}
    sections = {"actuators": subject.robot.actuators, "electronics": subject.robot.electronics}
    given = {
        key: value for name, section in sections.items() for key, value, _ in leaves(name, section, True)
    }
    for ending, factors in USUAL_RANGES.items():
        guessed = [
            key for key in given if key.endswith(ending) and subject.guessed(key) and key not in covered
        ]
        if guessed:
            name = ending if guessed == [ending] else f"actuators.*.{ending}"
            variants = [{key: factor * given[key] for key in guessed} for factor in factors]
            yield name, f"× {factors[0]:g} to {factors[1]:g}", variants
