from dataclasses import replace

import numpy as np
import pytest

from surefoot.autonomy.walking.baked import load_gaits
from surefoot.core.policy.people import FallPolicy
from surefoot.core.robot import load_robot
from surefoot.design.gaits.cycle import NoCycle, gait_cycle
from surefoot.design.gaits.floor import STILL, Floor, pendulum_s
from surefoot.design.gaits.getting_up import get_up
from surefoot.design.gaits.shoving import withstands
from surefoot.design.gaits.travelling import travel
from surefoot.guard.people.capture_exhaustion_detector import CaptureExhaustionDetector
from surefoot.guard.physics.model.body import Body
from surefoot.guard.physics.model.stance import standing_pose
from surefoot.sim.controller.running import Gait

GREETER, MARS, EARTH = load_robot("greeter"), 3.71, 9.81


def with_traits(**traits):
    return GREETER.model_copy(update={"controller": GREETER.controller.model_copy(update=traits)})


@pytest.mark.parametrize(
    ("height", "gravity", "expected"),
    [(0.894411, MARS, 0.491), (0.698801, MARS, 0.434), (0.698801, EARTH, 0.266896)],
)
def test_the_pendulum_constant(height, gravity, expected):
    assert pendulum_s(with_traits(com_height_m=height), gravity) == pytest.approx(expected, rel=1e-4)


def test_the_idle_takes_the_torque_that_statics_gives():
    cycle, body = gait_cycle(GREETER, MARS), Body(GREETER, MARS)
    body.data.qpos[:] = standing_pose(GREETER, MARS)
    body.place()
    knee = body.data.joint("left_knee").xanchor[0]
    below = sum(
        body.model.body(link).mass[0] * (body.data.body(link).xipos[0] - knee)
        for link in ("left_shank", "left_foot")
    )
    # Half the weight comes up through the sole's centre, which is at x = 0.
    expected = MARS * (39.8 / 2 * knee + below)
    assert -cycle.torque_nm[:, cycle.joint_names.index("left_knee")].mean() == pytest.approx(
        expected, abs=0.5
    )


def test_a_fresh_stride_repeats_and_is_the_shipped_one():
    cycle, shipped = gait_cycle(GREETER, MARS, 0.45), load_gaits("greeter").walk
    assert cycle.gap_rad < 1e-3
    assert cycle.period_s == pytest.approx(shipped.period_s, abs=0.01)
    assert cycle.q[np.arange(64) * len(cycle.q) // 64, :12] == pytest.approx(np.array(shipped.q), abs=0.03)
    assert np.abs(cycle.hand_acceleration_mps2.mean(axis=0)).max() < 0.02


def test_drives_that_cannot_bear_the_robot_give_no_cycle():
    weak = tuple(drive.model_copy(update={"torque_limit_nm": 3.0}) for drive in GREETER.actuators)
    with pytest.raises(NoCycle, match="falls"):
        gait_cycle(GREETER.model_copy(update={"actuators": weak}), MARS, 0.3)


@pytest.mark.parametrize(
    ("impulse", "direction", "stepping", "taken"),
    [
        (8, 0, False, True),
        (20, 0, False, False),
        (35, 180, True, True),
        (35, 90, True, True),
        # Steps of 0.7 m every 0.22 s catch a capture point up to l/(exp(T/τ) - 1) past the toe: 110 N·s.
        (150, 0, True, False),
    ],
)
def test_shoves(impulse, direction, stepping, taken):
    assert withstands(GREETER, MARS, 7, impulse, direction, stepping) is taken


def test_it_is_the_quick_steps_that_take_the_hard_shove():
    assert not withstands(with_traits(quick_steps=False), MARS, 7, 35, 90, True)


def test_the_same_code_walks_on_earth():
    (start,) = travel(GREETER, EARTH, [7], Gait.WALK, 0.6).starts
    assert start.upright
    assert start.speed_mps > 0.55
    assert start.flight_share == 0.0


def test_a_bound_is_ballistic_has_no_rig_raises_no_alarm_and_can_be_dropped_in_the_air():
    floor, heights = Floor(GREETER, MARS, 7), []
    detector, data = CaptureExhaustionDetector(GREETER, MARS, FallPolicy()), floor.world.data
    floor.controller.gait = Gait.BOUND

    def watch(floor):
        assert not detector.update(floor.state, 0.05)
        if floor.t_s > 1.0:
            assert not data.qfrc_applied[:6].any() and not data.xfrc_applied[floor.world.base].any()
        heights[:] = [] if any(floor.touching) else [*heights, data.subtree_com[floor.world.base, 2]]
        return len(heights) == 300

    assert floor.run(8.0, (1.1, 0.0, 0.0), watch)
    assert len(heights) == 300
    assert 2 * np.polyfit(0.002 * np.arange(300), heights, 2)[0] == pytest.approx(-MARS, rel=0.02)

    floor.limits = replace(floor.limits, stop=True)
    assert floor.run(0.3, (1.1, 0.0, 0.0))
    assert not floor.controller.running
    assert floor.run(4.0, STILL, lambda floor: floor.controller.standing)
    assert floor.controller.standing


def test_it_gets_up_from_its_back_and_walks_on():
    rise = get_up(GREETER, MARS, 100, 0.0)
    assert (rise.lay, rise.walked_on) == ("back", True)
