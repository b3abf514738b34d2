import math
from types import SimpleNamespace

import mujoco
import numpy as np
import pytest
from pytest import approx

from surefoot.core.robot import load_robot
from surefoot.guard.physics.model.stance import standing_pose
from surefoot.sim.scenarios.people_script import Occluder, Person, Shove, Waypoint
from surefoot.sim.scenarios.segment import Segment
from surefoot.sim.world.body_contact import BodyContact
from surefoot.sim.world.course import Course
from surefoot.sim.world.crowd import Crowd
from surefoot.sim.world.shoves import Shoves
from surefoot.sim.world.world import World

PORTER = load_robot("porter")
BASE_X = standing_pose(PORTER, 9.81)[0]


def world_with(part):
    return World(PORTER, 9.81, Course([Segment(length=5, ground="PAVED")]), [part], seed=1)


def watch(crowd, seconds):
    """The scans that arrive, with the physics left where it started."""
    world, scans = world_with(crowd), []
    for world.t_ns in range(0, round(seconds * 1e9), 2_000_000):
        scans += [(world.t_ns, scan) for scan in world.sense().values()]
    return scans


def test_the_sensor_is_as_late_noisy_and_forgetful_as_declared():
    scans = watch(Crowd([Person(start=(3, 1))]), 30)
    found = np.vstack([scan.positions_m for _, scan in scans])
    assert {t_ns - scan.t_ns for t_ns, scan in scans[1:]} == {80_000_000}
    assert len(scans) == approx(30 * 15, abs=2)
    assert len(found) / len(scans) == approx(0.9, abs=0.04)
    assert found.mean(axis=0) == approx((3 - BASE_X, 1), abs=0.01) and found.std(axis=0) == approx(
        0.05, rel=0.1
    )


def test_someone_behind_a_box_is_unseen_until_they_step_out():
    person = Person(start=(5, 0), route=[Waypoint(to=(5, 3))], after_s=1)
    scans = watch(Crowd([person], [Occluder(centre=(3.5, 0), size=(1, 1))]), 4)
    first = next(scan for _, scan in scans if len(scan.positions_m))
    assert first.positions_m[0, 1] == approx(0.5 * 5 / 3 + 0.1, abs=0.25)
    assert scans[0][1].visible_m[[35, 36, 0, 54]] == approx((3 - BASE_X, 3 - BASE_X, 10, 10), abs=0.01)


def test_people_keep_their_speed_and_step_around_the_robot():
    crowd = Crowd([Person(start=(5, 0), route=[Waypoint(to=(-3, 0))], speed=1.6)])
    watch(crowd, 8)
    truths = [record.people[0] for record in crowd.history]
    assert max(math.hypot(*truth.velocity_mps) for truth in truths) == approx(1.6)
    assert min(math.hypot(*truth.position_m) for truth in truths) > 0.6
    assert truths[-1].position_m == approx((-3, 0), abs=0.1)


def test_someone_who_meets_the_robot_takes_what_it_offers_and_leaves():
    places = []

    def take():
        places.append(crowd.history[-1].people[0].position_m)
        load.taken = True

    load = SimpleNamespace(offered=True, taken=False, take=take)
    crowd = Crowd(
        [Person(start=(3, 1), route=[Waypoint(meet=0.65, wait=60), Waypoint(to=(3, 0))])], load=load
    )
    watch(crowd, 8)
    assert places == [approx((0.65, 0), abs=0.06)]
    assert crowd.history[-1].people[0].position_m == approx((3, 0), abs=0.1)


def test_a_waypoint_is_one_place():
    with pytest.raises(ValueError, match="one place"):
        Waypoint(wait=1)


def test_a_shove_gives_its_impulse():
    world = world_with(Shoves([Shove(at_s=0.01, impulse=31, direction_deg=90)]))
    world.data.qpos[2] += 5
    mujoco.mj_step1(world.model, world.data)
    world.data.xfrc_applied[:] = 0
    for _ in range(100):
        world.advance(np.zeros(20))
    mujoco.mj_subtreeVel(world.model, world.data)
    assert world.data.subtree_linvel[world.base, :2] == approx((0, 0.5), abs=0.005)


def test_body_contact_sleeps_while_the_robot_is_upright(monkeypatch):
    monkeypatch.setattr("surefoot.sim.world.body_contact._press_body", lambda *_: pytest.fail("it woke"))
    world = world_with(contact := BodyContact())
    for _ in range(30):
        world.advance(np.zeros(20))
    assert contact.impact(world) is None


def test_a_robot_dropped_on_its_head_lands_at_the_speed_of_free_fall_and_comes_to_rest():
    world = world_with(contact := BodyContact())
    data = world.data
    data.qpos[2:7] = (0.8 + 0.5, 0, 0, 1, 0)  # Upside down, with the crown half a metre up.
    mujoco.mj_step1(world.model, data)
    data.xfrc_applied[:] = 0
    for _ in range(170):
        world.advance(np.zeros(20))
    impact = contact.impact(world)
    assert impact.impact_ns / 1e9 == approx(math.sqrt(2 * 0.5 / 9.81), abs=0.003)
    assert impact.head_speed_mps == approx(math.sqrt(2 * 0.5 * 9.81), rel=0.01)
    for _ in range(2500):
        world.advance(-2.0 * data.qvel[6:])
    assert 0.05 < data.subtree_com[world.base, 2] < 0.35 and np.abs(data.qvel[:3]).max() < 0.05
