"""What a label or a forecast does to the ground's rules."""

from tests.guard.made_up import strip
from tests.guard.rules.test_ground import SAND, ruled

__all__ = ["ruled"]


def test_a_label_changes_nothing_on_its_own_ground_or_where_no_zone_is(ruled):
    ramp = strip("ramp", SAND, -9, 2, slope_deg=4)
    assert [len(ruled((under,), label=SAND).asked) for under in (ramp, None)] == [1, 1]
