from surefoot.core.records.health import HealthView
from surefoot.guard.health.down_watch import DownWatch
from tests.guard.made_up import MS, state_at


def test_the_feet_learn_nothing_from_soon_after_the_alarm_until_the_robot_is_up():
    watch = DownWatch(com_height_m=0.9)
    lying = state_at()
    lying.com_m[2] = 0.2
    assert watch.update(100 * MS, lying, False, HealthView()) is None
    assert watch.update(1000 * MS, state_at(), True, HealthView()) is None
    down = watch.update(1600 * MS, lying, True, HealthView())
    assert all(down.feet_blind) and down.doubted_since_ns == 1200 * MS
    assert watch.update(9000 * MS, state_at(), False, HealthView()).feet_blind == ("", "")
