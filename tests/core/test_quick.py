import copy
import pickle
from dataclasses import FrozenInstanceError, dataclass, field, replace

import pytest

from surefoot.core.numerics.quick import quick, replacer


@quick
@dataclass(frozen=True, slots=True)
class Reading:
    t_ns: int
    value: float = 1.5
    unit: str = field(default="m", kw_only=True)


def test_a_quick_record_is_still_a_frozen_dataclass():
    reading = Reading(3, unit="s")
    assert (type(reading), reading.t_ns, reading.value, reading.unit) == (Reading, 3, 1.5, "s")
    assert (
        reading == pickle.loads(pickle.dumps(reading)) == copy.copy(reading) == replace(Reading(3), unit="s")
    )
    with pytest.raises(FrozenInstanceError):
        reading.value = 2.0
    with pytest.raises(TypeError, match="t_ns"):
        Reading()
    with pytest.raises(TypeError, match="positional"):
        Reading(1, 2.0, "s")


def test_a_subclass_keeps_its_class():
    class Own(Reading):
        pass

    assert type(Own(3)) is Own
    assert Own(3, 2.0).value == 2.0


def test_a_replacer_changes_only_its_fields_and_only_in_the_copy():
    old = Reading(3, 2.0, unit="s")
    new = replacer(Reading, "unit", "t_ns")(old, "kg", 4)
    assert (type(new), new, old) == (Reading, Reading(4, 2.0, unit="kg"), Reading(3, 2.0, unit="s"))


def test_a_record_that_computes_a_field_is_refused():
    @dataclass(frozen=True, slots=True)
    class Listed:
        items: list = field(default_factory=list)

    with pytest.raises(TypeError, match="Listed"):
        quick(Listed)
