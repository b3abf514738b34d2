from surefoot.core.frame import Frame
from surefoot.guard.schedule import MS, PATIENCE_NS, Job, Schedule


def on_tick(t_ms, **scan):
    schedule = Schedule()
    schedule.begin(Frame(t_ns=t_ms * MS, **scan))
    return schedule


def test_a_job_is_due_at_first_after_its_period_and_when_the_clock_steps_back():
    job = Job(10)
    assert job.is_due(0)
    job.ran_ns = 100
    assert [job.is_due(t_ns) for t_ns in (99, 100, 109, 110)] == [True, False, False, True]
    assert job.late_ns(113) == 3
    job.hurry()
    assert job.is_due(101)


def test_one_slow_job_gets_a_short_tick_and_the_next_gets_the_next():
    schedule = on_tick(2)
    assert schedule.has_room(0) and schedule.has_room(0)
    assert [schedule.reserve(0), schedule.reserve(0), schedule.has_room(0)] == [True, False, False]
    schedule.begin(Frame(t_ns=4 * MS))
    assert schedule.reserve(2 * MS)


def test_other_work_makes_way_for_a_scan():
    assert not on_tick(2, people="scan").has_room(0) and not on_tick(2, lidar="scan").has_room(0)


def test_no_job_waits_beyond_its_patience_or_on_a_clock_that_went_back():
    schedule = on_tick(2, people="scan")
    assert [schedule.reserve(late) for late in (PATIENCE_NS - 1, PATIENCE_NS, -1)] == [False, True, True]


def test_nothing_waits_for_a_slow_caller():
    schedule = on_tick(10, people="scan")
    schedule.reserve_now()
    assert schedule.reserve(0) and schedule.reserve(0)


def test_a_tick_is_short_by_its_distance_from_the_last():
    schedule = Schedule()
    for t_ms, waits in ((1000, False), (1002, True), (1002, False), (1005, False)):
        schedule.begin(Frame(t_ns=t_ms * MS, people="scan"))
        assert schedule.has_room(0) != waits
