from surefoot.guard.turns import PATIENCE_NS, Turns

MS = 1_000_000


def test_one_slow_job_gets_a_short_tick_and_the_next_gets_the_next():
    turns = Turns()
    turns.begin(2 * MS, taken=False)
    assert turns.allows(0) and turns.allows(0)
    assert [turns.grant(0), turns.grant(0), turns.allows(0)] == [True, False, False]
    turns.begin(4 * MS, taken=False)
    assert turns.grant(2 * MS)


def test_no_job_waits_beyond_its_patience_or_on_a_clock_that_went_back():
    turns = Turns()
    turns.begin(2 * MS, taken=True)
    assert [turns.grant(late) for late in (PATIENCE_NS - 1, PATIENCE_NS, -1)] == [False, True, True]


def test_nothing_waits_for_a_slow_caller():
    turns = Turns()
    turns.begin(10 * MS, taken=True)
    turns.take()
    assert turns.grant(0) and turns.grant(0)


def test_a_tick_is_short_by_its_distance_from_the_last():
    turns = Turns()
    for t_ms, waits in ((1000, False), (1002, True), (1002, False), (1005, False)):
        turns.begin(t_ms * MS, taken=True)
        assert turns.allows(0) != waits
