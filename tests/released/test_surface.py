"""A program that was written against a release keeps working."""

from tests.released.surface import recorded, surface


def beyond(some, others):
    return {owner: left for owner, names in some.items() if (left := names - others.get(owner, set()))}


def test_all_that_a_release_offered_is_still_offered_and_all_that_is_new_is_recorded():
    offered, promised = surface(), recorded()
    assert beyond(promised, offered) == {}, "these were released, and must keep working"
    assert beyond(offered, promised) == {}, "these will be kept for ever: python -m tests.released.surface"
